"""On graphs it calls the operators themselves, since their Python wrappers would sort the edge list at each call."""

import torch
import torch_cluster
from inputs import Input
from job import AnyWorkload, Task, Versions, Workload
from tensors import adjacency, count_matched, count_visits, root_batches

VERSIONS: Versions = {"torch_cluster": torch_cluster.__version__, "PyTorch": torch.__version__}


def walks(task: Task, data: Input) -> AnyWorkload:
    indptr, indices, _ = adjacency(task, data, torch.int64)
    roots, bias = root_batches(task, data, torch.int64), task.get("node2vec", {"p": 1, "q": 1})
    length, p, q = task["length"], float(bias["p"]), float(bias["q"])
    return Workload(
        lambda call: torch.ops.torch_cluster.random_walk(indptr, indices, roots(call), length, p, q)[0], count_visits
    )


def matching(task: Task, data: Input) -> AnyWorkload:
    graph = adjacency(task, data, torch.int64)
    return Workload(lambda _: torch.ops.torch_cluster.graclus(*graph), count_matched)


def fps(task: Task, data: Input) -> AnyWorkload:
    clouds = torch.from_numpy(data.clouds())
    num_clouds, num_points, _ = clouds.shape
    points, offsets = clouds.flatten(0, 1), num_points * torch.arange(num_clouds + 1)
    # The count is the ratio's share rounded up, so aim half a point short of it.
    ratio = torch.tensor((task["count"] - 0.5) / num_points)
    return Workload(lambda _: torch.ops.torch_cluster.fps(points, offsets, ratio, False), len)


def knn(task: Task, data: Input) -> AnyWorkload:
    points, queries = map(torch.from_numpy, data.points_and_queries(task["every"]))
    return Workload(lambda _: torch_cluster.knn(points, queries, task["k"])[0], len)
