import numpy as np
import scipy
from columns import with_edge_ids
from inputs import Input
from job import AnyWorkload, Task, Versions, Workload
from scipy.spatial import KDTree

VERSIONS: Versions = {"SciPy": scipy.__version__}


def build(_task: Task, data: Input) -> AnyWorkload:
    edges, num_nodes = next(data.edge_lists()), data.num_nodes()
    return Workload(lambda _: with_edge_ids(edges, num_nodes).indices, len)


def knn(task: Task, data: Input) -> AnyWorkload:
    points, queries = data.points_and_queries(task["every"])
    return Workload(lambda _: KDTree(points, balanced_tree=False).query(queries, task["k"])[1], np.size)
