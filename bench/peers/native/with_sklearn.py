import numpy as np
import sklearn
from inputs import Input
from job import AnyWorkload, Task, Versions, Workload
from sklearn.neighbors import NearestNeighbors

VERSIONS: Versions = {"scikit-learn": sklearn.__version__}


def knn(task: Task, data: Input) -> AnyWorkload:
    """By matrix products, which beat any tree in many dimensions."""
    points, queries = data.points_and_queries(task["every"])
    search = NearestNeighbors(n_neighbors=task["k"], algorithm="brute")
    return Workload(lambda _: search.fit(points).kneighbors(queries)[1], np.size)
