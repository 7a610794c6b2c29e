import numpy as np
import scipy
from columns import with_edge_ids
from inputs import Input, Ints, batches_of
from job import AnyWorkload, Task, Versions, Workload
from scipy.sparse import csr_array, diags_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

VERSIONS: Versions = {"SciPy": scipy.__version__}


def build(_task: Task, data: Input) -> AnyWorkload:
    edges, num_nodes = next(data.edge_lists()), data.num_nodes()
    return Workload(lambda _: with_edge_ids(edges, num_nodes).indices, len)


def knn(task: Task, data: Input) -> AnyWorkload:
    points, queries = data.points_and_queries(task["every"])
    k, workers = task["k"], task.get("threads", 1)
    return Workload(lambda _: KDTree(points, balanced_tree=False).query(queries, k, workers=workers)[1], np.size)


def _matrix(data: Input) -> csr_array:
    (source, _, target), src, dst = next(data.edge_lists())
    return csr_array((np.ones(len(src)), (src, dst)), (data.num_nodes()[source], data.num_nodes()[target]))


def components(_task: Task, data: Input) -> AnyWorkload:
    """The graph is symmetric, so its strong components are the weak ones, and need no transpose."""
    matrix = _matrix(data)
    return Workload(lambda _: connected_components(matrix, connection="strong")[0], int)


def recommend(task: Task, data: Input) -> AnyWorkload:
    """A batch's users go through each product together, as the columns of a dense matrix."""
    ratings, users = _matrix(data), batches_of(data.root_pool("user"), task["roots"]["perCall"])
    by_user, by_item = (diags_array(1 / edges.sum(axis=1).clip(1)) @ edges for edges in (ratings, ratings.T))
    to_users, to_items = by_item.T.tocsr(), by_user.T.tocsr()
    discounts = 1 / np.sqrt(ratings.sum(axis=0).clip(1))[:, np.newaxis]

    def best(call: int) -> Ints:
        rated = by_user[users(call)].toarray().T
        scores = (to_items @ (to_users @ rated)) * discounts * (rated == 0)
        items = np.argpartition(-scores, task["count"], axis=0)[: task["count"]]
        found: Ints = items[np.take_along_axis(scores, items, axis=0) > 0]
        return found

    return Workload(best, len)
