"""Edge lists to compressed columns. SciPy's own kernels are called, since its public path merges parallel edges."""

from typing import Any, NamedTuple

import numpy as np
from inputs import EdgeList, Ints
from numpy.typing import NDArray
from scipy.sparse._sparsetools import coo_tocsr, csr_sort_indices


class Columns(NamedTuple):
    indptr: Ints
    indices: Ints
    values: NDArray[Any]


def compress(edges: EdgeList, num_nodes: dict[str, int], values: NDArray[Any] | None = None) -> Columns:
    """`values` are put in the order of the columns. Without any, a byte an edge stands in."""
    source, _, target = edges.relation
    count = len(edges.src)
    if values is None:
        values = np.zeros(count, np.int8)
    columns = Columns(np.empty(num_nodes[target] + 1, np.int32), np.empty(count, np.int32), np.empty_like(values))
    coo_tocsr(num_nodes[target], num_nodes[source], count, edges.dst, edges.src, values, *columns)
    return columns


def with_edge_ids(edges: EdgeList, num_nodes: dict[str, int]) -> Columns:
    """The columns carry each edge's id, as hopkit's do."""
    return compress(edges, num_nodes, np.arange(len(edges.src), dtype=np.int32))


def sort_each_column(columns: Columns) -> None:
    csr_sort_indices(len(columns.indptr) - 1, *columns)
