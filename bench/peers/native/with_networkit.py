import networkit
import numpy as np
from inputs import Input, batches_of
from job import AnyWorkload, Task, Versions, Workload

VERSIONS: Versions = {"NetworKit": networkit.__version__}


def _graph(data: Input) -> networkit.Graph:
    ends = tuple(ids.astype(np.uint64) for ids in data.pairs())
    return networkit.GraphFromCoo(ends, n=data.num_nodes()["node"], directed=False)


def communities(_task: Task, data: Input) -> AnyWorkload:
    graph, modularity = _graph(data), networkit.community.Modularity()
    return Workload(
        lambda _: networkit.community.ParallelLeiden(graph).run(),
        lambda found: round(1e6 * modularity.getQuality(found.getPartition(), graph)),
    )


def components(_task: Task, data: Input) -> AnyWorkload:
    graph = _graph(data)
    return Workload(lambda _: networkit.components.ConnectedComponents(graph).run().numberOfComponents(), int)


def paths(task: Task, data: Input) -> AnyWorkload:
    graph, roots = _graph(data), batches_of(data.root_pool("node"), task["roots"]["perCall"])

    def count_nodes(source: int, target: int) -> int:
        search = networkit.distance.BidirectionalBFS(graph, source, target).run()
        # Its path leaves out both ends.
        return len(search.getPath()) + 2 if search.getDistance() < graph.numberOfNodes() else 0

    return Workload(lambda call: sum(count_nodes(*ends) for ends in roots(call).reshape(-1, 2).tolist()), int)
