"""The three loaders. Their arguments mean what those of torch_geometric.loader do."""

import itertools
import math
import os
import weakref
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np
import torch
from torch import Tensor
from torch_geometric.data import HeteroData
from torch_geometric.loader.utils import get_edge_label_index, get_input_nodes
from torch_geometric.sampler import NegativeSampling
from torch_geometric.sampler.base import NumNeighbors, SubgraphType

from .batches import Reply, make_batch, store_of, to_long
from .child import Child
from .features import Gatherer
from .graphs import Features, Graph, open_paged, relation_name, send_graph, type_name

Transform = Callable[[Any], Any]
GraphOrPlace: TypeAlias = Graph | str | os.PathLike[str]
BATCHES_AHEAD = 2


class Loader:
    """Owns the child, and asks it for batches ahead of the one in use."""

    def __init__(
        self,
        data: GraphOrPlace,
        transform: Transform | None,
        features: Features | None = None,
        /,
        *,
        batch_size: int = 1,
        shuffle: bool | None = False,
        drop_last: bool = False,
        num_workers: int = 0,
        persistent_workers: bool = False,  # The child always persists.
        **others: object,
    ) -> None:
        if others:
            raise TypeError(f"hopkit's {type(self).__name__} does not take the argument {', '.join(others)}")
        self._is_paged = isinstance(data, str | os.PathLike)
        if not self._is_paged and not isinstance(data, Graph):
            raise TypeError(f"data is a {type(data).__name__}, but must be a Data, a HeteroData, a path or a URL")
        if not self._is_paged and features is not None:
            raise ValueError("features goes with a paged graph: a Data or HeteroData holds its own")
        self.transform, self.batch_size, self.drop_last = transform, batch_size, bool(drop_last)
        self._options = {"batchSize": batch_size, "shuffle": bool(shuffle), "dropLast": self.drop_last}
        self._options |= {"workers": num_workers, "seed": 0}
        self._subgraph_type = SubgraphType.induced  # As HGT's samples are.
        self._passes = itertools.count()
        self._gather = Gatherer()
        self._child = Child()
        self.close = weakref.finalize(self, self._child.close)
        self.data: Graph = open_paged(self._child, data, features or {}) if self._is_paged else data

    def __len__(self) -> int:
        return (math.floor if self.drop_last else math.ceil)(len(self.dataset) / self.batch_size)

    def __iter__(self) -> Iterator[Any]:
        # The epoch's number is all its randomness, so torch.manual_seed fixes it.
        return self._batches({"key": next(self._passes), "epoch": int(torch.randint(2**31 - 1, ()))})

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"

    def _batches(self, epoch: dict[str, int]) -> Iterator[Any]:
        try:
            ahead = deque(self._child.call("next", epoch) for _ in range(BATCHES_AHEAD))
            while reply := ahead.popleft().result():
                ahead.append(self._child.call("next", epoch))
                batch = self._batch(reply, to_long(reply["positions"]))
                yield batch if self.transform is None else self.transform(batch)
        finally:
            if not self._child.ending:
                self._child.call("stop", epoch["key"])

    def _batch(self, reply: Reply, positions: Tensor) -> Graph:
        raise NotImplementedError

    def _subgraph(self, reply: Reply) -> Graph:
        kind = self._subgraph_type
        has_hops, is_bidirectional = kind == SubgraphType.directional, kind == SubgraphType.bidirectional
        return make_batch(self.data, reply, self._gather, has_hops, is_bidirectional)

    def _prepare(self, count: int, options: dict[str, Any], **inputs: object) -> None:
        self.dataset = range(count)
        is_induced = options["sampler"] == "neighbors" and self._subgraph_type == SubgraphType.induced
        self._child.call("prepare", {"options": self._options | options, "isInduced": is_induced, **inputs}).result()

    def _neighbor_options(
        self,
        num_neighbors: Any,
        replace: bool,
        subgraph_type: SubgraphType | str,
        disjoint: bool,
        temporal_strategy: str,
        time_attr: str | None,
        weight_attr: str | None,
    ) -> dict[str, Any]:
        self._subgraph_type = SubgraphType(subgraph_type)
        if self._subgraph_type == SubgraphType.induced and (disjoint or time_attr or self._is_paged):
            raise ValueError("subgraph_type='induced' cannot go with disjoint, time_attr or a paged graph")
        if temporal_strategy not in ("uniform", "last"):
            raise ValueError(f"temporal_strategy is {temporal_strategy!r}, but must be 'uniform' or 'last'")
        if not isinstance(num_neighbors, NumNeighbors):
            num_neighbors = NumNeighbors(num_neighbors)
        if isinstance(self.data, HeteroData):
            fanouts = {relation_name(key): each for key, each in num_neighbors.get_values(self.data.edge_types).items()}
        else:
            fanouts = num_neighbors.values
        options = {"fanouts": fanouts, "replace": bool(replace), "disjoint": bool(disjoint), "weights": weight_attr}
        return options | ({"method": temporal_strategy, "time": {"attribute": time_attr}} if time_attr else {})


class NodeLoader(Loader):
    _input_time: Tensor | None = None

    def _find_roots(self, input_nodes: Any) -> dict[str, Any]:
        if isinstance(self.data, HeteroData):
            node_type, nodes = input_nodes if isinstance(input_nodes, tuple | list) else (input_nodes, None)
            if not isinstance(node_type, str) or node_type not in self.data.node_types:
                raise ValueError(f"input_nodes must name one of the node types {self.data.node_types}")
        else:
            node_type, nodes = None, input_nodes
        if nodes is not None:
            # PyG would read a mask that is not a tensor as the ids 0 and 1.
            nodes = torch.as_tensor(nodes).cpu()
            count = store_of(self.data, node_type).num_nodes
            if nodes.dtype == torch.bool and nodes.shape != (count,):
                raise ValueError(f"input_nodes is a mask of shape {[*nodes.shape]}, but there are {count} nodes")
            nodes = nodes if nodes.numel() else nodes.long()
        self._input_type, ids, self._input_id = get_input_nodes(self.data, (node_type, nodes) if node_type else nodes)
        return {"type": type_name(node_type), "ids": ids}

    def _batch(self, reply: Reply, positions: Tensor) -> Graph:
        batch = self._subgraph(reply)
        roots = store_of(batch, self._input_type)
        roots.input_id = positions if self._input_id is None else self._input_id[positions]
        roots.seed_time = None if self._input_time is None else self._input_time[positions]
        roots.batch_size = len(positions)
        return batch


class NeighborLoader(NodeLoader):
    def __init__(
        self,
        data: GraphOrPlace,
        num_neighbors: Any,
        input_nodes: Any = None,
        input_time: Tensor | None = None,
        replace: bool = False,
        subgraph_type: SubgraphType | str = "directional",
        disjoint: bool = False,
        temporal_strategy: str = "uniform",
        time_attr: str | None = None,
        weight_attr: str | None = None,
        transform: Transform | None = None,
        *,
        features: Features | None = None,
        **kwargs: Any,
    ) -> None:
        if input_time is not None and time_attr is None:
            raise ValueError("input_time needs time_attr")
        super().__init__(data, transform, features, **kwargs)
        options = self._neighbor_options(
            num_neighbors, replace, subgraph_type, disjoint, temporal_strategy, time_attr, weight_attr
        )
        roots = self._find_roots(input_nodes)
        until = self._input_time = None if input_time is None else torch.as_tensor(input_time).cpu()
        if not self._is_paged:
            until = send_graph(self._child, self.data, time_attr, weight_attr, until)
            store = store_of(self.data, self._input_type)
            if time_attr and until is None and not (time_attr in store and store.is_node_attr(time_attr)):
                raise ValueError(f"input_time is needed, since the input nodes have no attribute {time_attr!r}")
        if time_attr:
            options["time"]["until"] = until
        self._prepare(len(roots["ids"]), {"sampler": "neighbors", "options": options}, roots=roots)


class HGTLoader(NodeLoader):
    def __init__(
        self,
        data: GraphOrPlace,
        num_samples: list[int] | dict[str, list[int]],
        input_nodes: Any,
        *,
        transform: Transform | None = None,
        features: Features | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(data, transform, features, **kwargs)
        roots = self._find_roots(input_nodes)
        if not self._is_paged:
            send_graph(self._child, self.data)
        self._prepare(len(roots["ids"]), {"sampler": "hgt", "options": {"numSamples": num_samples}}, roots=roots)


class LinkNeighborLoader(Loader):
    """`hide=False` leaves the links' own edges in their batches, as PyG does."""

    def __init__(
        self,
        data: Graph,
        num_neighbors: Any,
        edge_label_index: Any = None,
        edge_label: Tensor | None = None,
        edge_label_time: Tensor | None = None,
        replace: bool = False,
        subgraph_type: SubgraphType | str = "directional",
        disjoint: bool = False,
        temporal_strategy: str = "uniform",
        neg_sampling: Any = None,
        neg_sampling_ratio: float | None = None,
        time_attr: str | None = None,
        weight_attr: str | None = None,
        transform: Transform | None = None,
        *,
        hide: bool = True,
        **kwargs: Any,
    ) -> None:
        if not isinstance(data, Graph):
            raise TypeError(f"data is a {type(data).__name__}, but LinkNeighborLoader takes a Data or a HeteroData")
        if (edge_label_time is None) != (time_attr is None):
            raise ValueError("edge_label_time and time_attr must be given together")
        if isinstance(data, HeteroData) and not isinstance(edge_label_index, tuple | list):
            raise ValueError("edge_label_index must name an edge type, since data is heterogeneous")
        self._link_type, (src, dst) = get_edge_label_index(data, edge_label_index)
        if edge_label is not None and len(edge_label) != len(src):
            raise ValueError(f"edge_label has {len(edge_label)} rows, but there are {len(src)} links")
        negatives = NegativeSampling.cast(("binary", neg_sampling_ratio) if neg_sampling_ratio else neg_sampling)
        if negatives and negatives.src_weight is not None:
            raise ValueError("neg_sampling takes no src_weight, since a negative keeps its link's source")
        if negatives and edge_label is not None:
            if negatives.is_triplet():
                raise ValueError("edge_label cannot go with neg_sampling in triplet mode")
            # As in PyG, zero is kept for the negatives.
            edge_label = edge_label + 1 if len(edge_label) and edge_label.min() == 0 else edge_label
        self.neg_sampling = negatives
        self._labels, self._times = (None if each is None else each.cpu() for each in (edge_label, edge_label_time))

        super().__init__(data, transform, **kwargs)
        options = self._neighbor_options(
            num_neighbors, replace, subgraph_type, disjoint, temporal_strategy, time_attr, weight_attr
        )
        dst_weight = negatives and negatives.dst_weight
        times = send_graph(self._child, data, time_attr, weight_attr, self._times, self._link_type, dst_weight)
        job = {"sampler": "neighbors", "options": options, "hide": hide}
        if negatives:
            weights = None if dst_weight is None else "dst_weight"
            job["negatives"] = {"count": math.ceil(negatives.amount), "weights": weights}
        links = {"relation": relation_name(self._link_type), "src": src, "dst": dst, "times": times}
        self._prepare(len(src), job, links=links)

    def _batch(self, reply: Reply, positions: Tensor) -> Graph:
        count, negatives = len(positions), self.neg_sampling
        source, _, target = self._link_type or (None, None, None)
        # hopkit lists negatives link by link. PyG goes round the links, so that pair i belongs to link i % count.
        pairs = np.stack(reply["pairs"])
        pairs = np.hstack([pairs[:, :count], pairs[:, count:].reshape(2, count, -1).transpose(0, 2, 1).reshape(2, -1)])
        link_of_pair = np.arange(pairs.shape[1]) % count
        if root_of := reply["rootOf"]:
            link_of_root = np.empty(pairs.size, np.int64)
            for node_type, ends in zip((source, target), pairs, strict=True):
                link_of_root[root_of[type_name(node_type)][ends]] = link_of_pair
            reply["rootOf"] = {name: link_of_root[roots] for name, roots in root_of.items()}

        batch = self._subgraph(reply)
        links = store_of(batch, self._link_type)
        links.input_id = positions
        if negatives and negatives.is_triplet():
            sources, targets = store_of(batch, source), store_of(batch, target)
            sources.src_index, targets.dst_pos_index = to_long(pairs[:, :count])
            targets.dst_neg_index = to_long(pairs[1, count:].reshape(-1, count).T.copy()).squeeze(-1)
            sources.seed_time = targets.seed_time = None if self._times is None else self._times[positions]
            links.edge_label_index = links.edge_label_time = None
            return batch
        labels = None if self._labels is None else self._labels[positions]
        num_negatives = math.ceil(count * negatives.amount) if negatives else 0
        if negatives:
            labels = torch.ones(count) if labels is None else labels
            labels = torch.cat([labels, labels.new_zeros(num_negatives, *labels.shape[1:])])
        kept = slice(count + num_negatives)
        links.edge_label_index, links.edge_label = to_long(pairs[:, kept]), labels
        links.edge_label_time = None if self._times is None else self._times[positions[link_of_pair[kept]]]
        return batch
