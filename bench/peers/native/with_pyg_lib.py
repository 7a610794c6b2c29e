import pyg_lib
import torch
from columns import Columns, compress, sort_each_column
from inputs import Input
from job import AnyWorkload, Task, Versions, Workload
from tensors import adjacency, count_edges, count_visits, root_batches, typed_adjacency

VERSIONS: Versions = {"pyg-lib": pyg_lib.__version__, "PyTorch": torch.__version__}


def _typed_neighbors(task: Task, data: Input) -> AnyWorkload:
    indptr, indices = typed_adjacency(data)
    roots, root_type = root_batches(task, data, torch.int64), task["roots"]["type"]
    node_types, relations = list(data.num_nodes()), [tuple(key.split("__")) for key in indptr]
    fanouts = dict.fromkeys(indptr, task["fanouts"])
    sample = torch.ops.pyg.hetero_neighbor_sample
    return Workload(
        lambda call: sample(node_types, relations, indptr, indices, {root_type: roots(call)}, fanouts, csc=True)[0],
        count_edges,
    )


def _timed_neighbors(task: Task, data: Input) -> AnyWorkload:
    """pyg-lib needs whole times, and each column in order of time. It samples every root apart, as hopkit does."""
    ticks = 2**30
    columns = compress(next(data.edge_lists()), data.num_nodes(), (data.weights() * ticks).astype("int32"))
    sort_each_column(Columns(columns.indptr, indices=columns.values, values=columns.indices))
    indptr, indices, times = (torch.from_numpy(array).long() for array in columns)
    roots, sample = root_batches(task, data, torch.int64), torch.ops.pyg.neighbor_sample
    until = torch.full_like(roots(0), round(task["until"] * ticks))
    options = {"edge_time": times, "seed_time": until, "csc": True, "disjoint": True}
    return Workload(lambda call: sample(indptr, indices, roots(call), task["fanouts"], **options)[0], len)


def neighbors(task: Task, data: Input) -> AnyWorkload:
    if "until" in task:
        return _timed_neighbors(task, data)
    if data.is_typed():
        return _typed_neighbors(task, data)
    indptr, indices, weights = adjacency(task, data, torch.int64)
    roots, sample = root_batches(task, data, torch.int64), torch.ops.pyg.neighbor_sample
    return Workload(
        lambda call: sample(indptr, indices, roots(call), task["fanouts"], edge_weight=weights, csc=True)[0], len
    )


def walks(task: Task, data: Input) -> AnyWorkload:
    indptr, indices, _ = adjacency(task, data, torch.int64)
    roots = root_batches(task, data, torch.int64)
    return Workload(
        lambda call: pyg_lib.sampler.random_walk(indptr, indices, roots(call), task["length"]), count_visits
    )
