from importlib.metadata import version

import numpy as np
from inputs import Input
from job import AnyWorkload, Task, Versions, Workload
from pykdtree.kdtree import KDTree

VERSIONS: Versions = {"pykdtree": version("pykdtree")}


def knn(task: Task, data: Input) -> AnyWorkload:
    points, queries = data.points_and_queries(task["every"])
    return Workload(lambda _: KDTree(points).query(queries, k=task["k"])[1], np.size)
