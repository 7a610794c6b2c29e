"""Hands a graph to the child, or has it open a paged one."""

import os
from collections.abc import Mapping
from typing import Any, TypeAlias

import torch
from torch import Tensor
from torch_geometric.data import Data, HeteroData
from torch_geometric.typing import EdgeType

from .child import Child

Graph: TypeAlias = Data | HeteroData
Features = Mapping[str, Mapping[str, Any]]


def type_name(node_type: str | None) -> str:
    """hopkit's name for it. PyG's key is None in a homogeneous graph."""
    return "node" if node_type is None else node_type


def relation_name(edge_type: EdgeType | None) -> str:
    return ":".join(edge_type or ("node", "edge", "node"))


def no_edges() -> Tensor:
    return torch.empty(2, 0, dtype=torch.long)


def open_paged(child: Child, place: str | os.PathLike[str], features: Features) -> Graph:
    """Gives a graph with the file's types and the features, but no edges."""
    found = child.call("open", os.fspath(place)).result()
    counts = dict(found["numNodes"])
    if found["isHeterogeneous"]:
        data = HeteroData({name: {"num_nodes": count} for name, count in counts.items()})
        for relation in found["relations"]:
            source, rest = relation.split(":", 1)
            data[(source, *rest.rsplit(":", 1))].edge_index = no_edges()
    else:
        data = Data(edge_index=no_edges(), num_nodes=counts["node"])
    stores = dict(zip(counts, data.node_stores, strict=True))
    for name, arrays in features.items():
        if name not in stores or not isinstance(arrays, Mapping):
            raise ValueError(f"features has {name!r}, but must be {{type: {{name: array}}}} for the types {[*stores]}")
        for key, array in arrays.items():
            if len(array) != counts[name]:
                raise ValueError(f"features[{name!r}][{key!r}] has {len(array)} rows, but needs {counts[name]}")
            stores[name][key] = array
    return data


def as_exact(times: list[Tensor]) -> list[Tensor]:
    """hopkit holds times as float64. Integers too large for it, such as nanoseconds, become their ranks."""
    if any(each.is_floating_point() for each in times) or not any((each.long().abs() > 2**53).any() for each in times):
        return times
    ranks = torch.cat([each.cpu().flatten() for each in times]).unique(return_inverse=True)[1]
    return list(ranks.split([each.numel() for each in times]))


def send_graph(
    child: Child,
    data: Graph,
    time_attr: str | None = None,
    weight_attr: str | None = None,
    cut_offs: Tensor | None = None,
    link_type: EdgeType | None = None,
    dst_weight: Tensor | None = None,
) -> Tensor | None:
    """Sends the edges, and the attributes that sampling reads. Gives `cut_offs` on the scale of the times sent."""
    nodes: dict[str, dict[str, Tensor]] = {type_name(store._key): {} for store in data.node_stores}
    # The links to predict may be of a relation that the graph lacks.
    edges: dict[str, dict[str, Any]] = {relation_name(link_type): {"src": [], "dst": []}} if link_type else {}
    timed: list[tuple[dict[str, Tensor], Tensor]] = []
    is_weighted = any(weight_attr in store for store in data.edge_stores)
    for store in data.edge_stores:
        if "adj_t" in store or "adj" in store:
            raise ValueError("data has a sparse matrix, adj_t or adj, but its edges must be in edge_index")
        src, dst = store.get("edge_index", no_edges()).as_subclass(Tensor)
        attributes: dict[str, Tensor] = {}
        edges[relation_name(store._key)] = {"src": src, "dst": dst, "attributes": attributes}
        if weight_attr and is_weighted:
            # As in PyG, a relation without weights is sampled uniformly.
            attributes[weight_attr] = torch.as_tensor(
                store[weight_attr] if weight_attr in store else torch.ones(len(src))
            )
        if time_attr in store and (store._key or not store.is_node_attr(time_attr)):
            timed.append((attributes, torch.as_tensor(store[time_attr])))
    for store in data.node_stores:
        if time_attr in store and (store._key or store.is_node_attr(time_attr)):
            timed.append((nodes[type_name(store._key)], torch.as_tensor(store[time_attr])))
    if time_attr:
        exact = as_exact([times for _, times in timed] + ([] if cut_offs is None else [cut_offs]))
        for (attributes, _), times in zip(timed, exact, strict=False):
            attributes[time_attr] = times
        cut_offs = None if cut_offs is None else exact[-1]
    if dst_weight is not None:
        nodes[type_name(link_type and link_type[2])]["dst_weight"] = dst_weight

    counts = {type_name(store._key): store.num_nodes or 0 for store in data.node_stores}
    if isinstance(data, HeteroData):
        graph = {"isHeterogeneous": True, "edges": edges, "options": {"numNodes": counts, "nodeAttributes": nodes}}
    else:
        options = {"numNodes": counts["node"], "nodeAttributes": nodes["node"]}
        graph = {"edges": edges[relation_name(None)], "options": options}
    child.call("build", graph).result()
    return cut_offs
