import igraph
import numpy as np
from inputs import Input, batches_of
from job import AnyWorkload, Task, Versions, Workload

VERSIONS: Versions = {"igraph": igraph.__version__}


def pagerank(task: Task, data: Input) -> AnyWorkload:
    """igraph's solver has no tolerance to set."""
    _, src, dst = next(data.edge_lists())
    graph = igraph.Graph(data.num_nodes()["node"], np.column_stack([src, dst]).tolist(), directed=True)
    roots = batches_of(data.root_pool("node"), task["roots"]["perCall"])
    return Workload(
        lambda call: graph.personalized_pagerank(reset_vertices=roots(call).tolist()),
        lambda scores: sum(score > 1 / len(scores) for score in scores),
    )


def communities(_task: Task, data: Input) -> AnyWorkload:
    graph = igraph.Graph(data.num_nodes()["node"], np.column_stack(data.pairs()).tolist())
    return Workload(
        lambda _: graph.community_leiden("modularity", n_iterations=2),
        lambda found: round(1e6 * graph.modularity(found)),
    )
