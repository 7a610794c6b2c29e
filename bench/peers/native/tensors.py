"""Inputs as the tensors that PyTorch's libraries take, and the sizes of what they return."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from columns import Columns, compress, sort_each_column
from inputs import Input, batches_of
from job import Task
from torch import Tensor


class Adjacency(NamedTuple):
    indptr: Tensor
    indices: Tensor
    weights: Tensor | None


def _sorted_columns(data: Input, weighted: bool) -> Columns:
    columns = compress(next(data.edge_lists()), data.num_nodes(), data.weights() if weighted else None)
    sort_each_column(columns)
    return columns


def adjacency(task: Task, data: Input, dtype: torch.dtype) -> Adjacency:
    """Of a graph with one node type. It is symmetric, so its columns serve as rows. node2vec needs them sorted."""
    weighted = task.get("weighted", False)
    indptr, indices, values = map(torch.from_numpy, _sorted_columns(data, weighted))
    return Adjacency(indptr.to(dtype), indices.to(dtype), values if weighted else None)


def typed_adjacency(data: Input) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
    """`indptr` and `indices`, under PyG's names for relations."""
    indptr: dict[str, Tensor] = {}
    indices: dict[str, Tensor] = {}
    for edges in data.edge_lists():
        key, columns = "__".join(edges.relation), compress(edges, data.num_nodes())
        indptr[key], indices[key] = torch.from_numpy(columns.indptr).long(), torch.from_numpy(columns.indices).long()
    return indptr, indices


def root_batches(task: Task, data: Input, dtype: torch.dtype) -> Callable[[int], Tensor]:
    return batches_of(torch.from_numpy(data.root_pool(task["roots"]["type"])).to(dtype), task["roots"]["perCall"])


def count_edges(by_relation: dict[str, Tensor]) -> int:
    return sum(map(len, by_relation.values()))


def count_visits(traces: Tensor) -> int:
    return int(torch.count_nonzero(traces >= 0))


def count_matched(labels: Tensor) -> int:
    return 2 * int(torch.count_nonzero(labels != torch.arange(len(labels), dtype=labels.dtype)))
