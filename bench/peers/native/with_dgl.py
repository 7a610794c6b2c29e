import dgl
import dgl.geometry
import torch
from inputs import Input
from job import AnyWorkload, Task, Versions, Workload
from tensors import adjacency, count_matched, count_visits, root_batches

VERSIONS: Versions = {"DGL": dgl.__version__, "PyTorch": torch.__version__}


def _graph(task: Task, data: Input, dtype: torch.dtype = torch.int32) -> dgl.DGLGraph:
    if data.is_typed():
        lists = {relation: (torch.from_numpy(src), torch.from_numpy(dst)) for relation, src, dst in data.edge_lists()}
        return dgl.heterograph(lists, data.num_nodes())
    indptr, indices, weights = adjacency(task, data, dtype)
    graph = dgl.graph(("csr", (indptr, indices, torch.arange(len(indices), dtype=dtype))), num_nodes=len(indptr) - 1)
    if weights is not None:
        graph.edata["weight"] = weights
    return graph


def _node2vec(task: Task, data: Input) -> AnyWorkload:
    # This sampler takes only 64-bit ids.
    graph, roots = _graph(task, data, torch.int64), root_batches(task, data, torch.int64)
    p, q = float(task["node2vec"]["p"]), float(task["node2vec"]["q"])
    return Workload(
        lambda call: dgl.sampling.node2vec_random_walk(graph, roots(call), p, q, task["length"]), count_visits
    )


def walks(task: Task, data: Input) -> AnyWorkload:
    if "node2vec" in task:
        return _node2vec(task, data)
    graph, roots = _graph(task, data), root_batches(task, data, torch.int32)
    length, cycle, prob = task["length"], task.get("metapath"), "weight" if task.get("weighted") else None
    metapath = (cycle * length)[:length] if cycle else None
    return Workload(
        lambda call: dgl.sampling.random_walk(graph, roots(call), metapath=metapath, length=length, prob=prob)[0],
        count_visits,
    )


def pinsage(task: Task, data: Input) -> AnyWorkload:
    graph, roots = _graph(task, data), root_batches(task, data, torch.int32)
    root_type, _, other_type = graph.to_canonical_etype(task["metapath"][0])
    sampler = dgl.sampling.PinSAGESampler(
        graph, root_type, other_type, task["numTraversals"], task["stopProb"], task["numWalks"], task["numNeighbors"]
    )
    return Workload(lambda call: sampler(roots(call)), lambda frontier: frontier.num_edges())


def matching(task: Task, data: Input) -> AnyWorkload:
    graph = _graph(task, data)
    weights = graph.edata.get("weight")
    return Workload(lambda _: dgl.geometry.neighbor_matching(graph, weights, relabel_idx=False), count_matched)


def fps(task: Task, data: Input) -> AnyWorkload:
    clouds = torch.from_numpy(data.clouds())
    return Workload(lambda _: dgl.geometry.farthest_point_sampler(clouds, task["count"], start_idx=0), torch.numel)


def blocks(task: Task, data: Input) -> AnyWorkload:
    indptr, indices, _ = adjacency(task, data, torch.int64)
    graph = dgl.graph(("csc", (indptr, indices, torch.arange(len(indices)))), num_nodes=len(indptr) - 1)
    # DGL lists fanouts from the input layer, which is the last hop.
    sampler, roots = dgl.dataloading.NeighborSampler(task["fanouts"][::-1]), root_batches(task, data, torch.int64)
    return Workload(
        lambda call: sampler.sample_blocks(graph, roots(call))[2],
        lambda layers: sum(layer.num_edges() for layer in layers),
    )


def first_walks(task: Task, data: Input) -> AnyWorkload:
    _, src, dst = next(data.edge_lists())
    ends, num_nodes = (torch.from_numpy(src), torch.from_numpy(dst)), data.num_nodes()["node"]
    roots, walk = root_batches(task, data, torch.int32), dgl.sampling.random_walk
    return Workload(
        lambda call: walk(dgl.graph(ends, num_nodes=num_nodes), roots(call), length=task["length"])[0], count_visits
    )
