import torch
import torch_geometric
from inputs import Input, batches_of
from job import AnyWorkload, Task, Versions, Workload
from torch_geometric.data import Data
from torch_geometric.sampler import EdgeSamplerInput, NegativeSampling, NeighborSampler
from torch_geometric.transforms import GridSampling

VERSIONS: Versions = {"PyG": torch_geometric.__version__, "PyTorch": torch.__version__}


def links(task: Task, data: Input) -> AnyWorkload:
    """The sampler inside LinkNeighborLoader, without the loader's own overhead. It runs on pyg-lib."""
    _, *ends = next(data.edge_lists())
    edge_index = torch.stack([torch.from_numpy(ids) for ids in ends]).long()
    sampler = NeighborSampler(Data(edge_index=edge_index, num_nodes=data.num_nodes()["node"]), task["fanouts"])
    src, dst = (batches_of(ids, task["count"]) for ids in edge_index)
    one_target_each = NegativeSampling("triplet", amount=1)
    return Workload(
        lambda call: sampler.sample_from_edges(EdgeSamplerInput(None, src(call), dst(call)), one_target_each).row, len
    )


def voxels(task: Task, data: Input) -> AnyWorkload:
    points, size = torch.from_numpy(data.clouds()[0]), task["size"]
    # By default the grid would start at the cloud's corner, and so have other cells than hopkit's.
    to_means = GridSampling(size, start=(points.amin(0) / size).floor() * size)
    return Workload(lambda _: to_means(Data(pos=points)).pos, len)
