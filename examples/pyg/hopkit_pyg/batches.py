"""Turns the child's arrays into PyG's batches."""

import copy
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch_geometric.data import HeteroData
from torch_geometric.sampler import HeteroSamplerOutput, SamplerOutput

from .features import Gatherer
from .graphs import Graph, relation_name, type_name

Reply = dict[str, Any]


def to_long(ids: Any) -> Tensor:
    return torch.from_numpy(np.array(ids, dtype=np.int64))


def both_ways(edges: dict[Any, tuple[Tensor, Tensor | None]]) -> dict[Any, tuple[Tensor, Tensor | None]]:
    """By PyG's own rule, which drops a heterogeneous graph's edge ids."""
    if None in edges:
        (row, col), ids = edges[None]
        out = SamplerOutput(None, row, col, ids).to_bidirectional()
        return {None: (torch.stack([out.row, out.col]), out.edge)}
    rows, cols = ({key: index[end] for key, (index, _) in edges.items()} for end in (0, 1))
    out = HeteroSamplerOutput({}, rows, cols, {key: ids for key, (_, ids) in edges.items()}).to_bidirectional()
    return {key: (torch.stack([out.row[key], out.col[key]]), out.edge[key]) for key in edges}


def store_of(batch: Graph, key: Any) -> Any:
    return batch[key] if isinstance(batch, HeteroData) else batch


def make_batch(data: Graph, reply: Reply, gather: Gatherer, has_hops: bool, is_bidirectional: bool) -> Graph:
    """The sampled part of `data`, with its features."""
    batch = copy.copy(data)
    for store, out in zip(data.node_stores, batch.node_stores, strict=True):
        name = type_name(store._key)
        nodes = to_long(reply["nodes"][name])
        for key, value in store.items():
            if key == "num_nodes":
                out.num_nodes = len(nodes)
            elif key != "edge_index" and store.is_node_attr(key):
                out[key] = gather(value, nodes, data.__cat_dim__(key, value, store))
        if "n_id" not in out:
            out.n_id = nodes
        if name in reply["rootOf"]:
            out.batch = to_long(reply["rootOf"][name])
        if has_hops:
            out.num_sampled_nodes = reply["nodesPerHop"][name]

    edges: dict[Any, tuple[Tensor, Tensor | None]] = {}
    for store in data.edge_stores:
        found = reply["edges"][relation_name(store._key)]
        edges[store._key] = to_long([found["src"], found["dst"]]), to_long(found["ids"])
    if is_bidirectional:
        edges = both_ways(edges)
    for store, out in zip(data.edge_stores, batch.edge_stores, strict=True):
        index, ids = edges[store._key]
        out.edge_index = index.to(store.get("edge_index", index).device)
        for key, value in store.items():
            if key != "edge_index" and store.is_edge_attr(key):
                out[key] = None if ids is None else gather(value, ids, data.__cat_dim__(key, value, store))
        if "e_id" not in out:
            out.e_id = ids
        if has_hops:
            out.num_sampled_edges = reply["edgesPerHop"][relation_name(store._key)]
    return batch
