import torch
from inputs import Input
from job import AnyWorkload, Task, Versions, Workload

VERSIONS: Versions = {"PyTorch": torch.__version__}


def shuffle(task: Task, _data: Input) -> AnyWorkload:
    return Workload(lambda _: torch.randperm(task["count"], dtype=torch.int32), len)


def knn(task: Task, data: Input) -> AnyWorkload:
    """By matrix products, a few queries at a time so that their distances stay in cache."""
    points, queries = map(torch.from_numpy, data.points_and_queries(task["every"]))
    return Workload(
        lambda _: [torch.cdist(some, points).topk(task["k"], largest=False).indices for some in queries.split(256)],
        lambda parts: sum(map(torch.numel, parts)),
    )
