import polars
import scipy
from columns import with_edge_ids
from inputs import EdgeList, Input, Ints
from job import AnyWorkload, Task, Versions, Workload

VERSIONS: Versions = {"polars": polars.__version__, "SciPy": scipy.__version__}


def read_text(_task: Task, data: Input) -> AnyWorkload:
    """polars is told the file's layout and types, which hopkit works out."""
    schema, num_nodes = dict.fromkeys(("src", "dst"), polars.Int32), data.num_nodes()

    def read(_call: int) -> Ints:
        src, dst = polars.read_csv(data.text_path(), has_header=False, separator="\t", schema=schema)
        return with_edge_ids(EdgeList(("node", "edge", "node"), src.to_numpy(), dst.to_numpy()), num_nodes).indices

    return Workload(read, len)
