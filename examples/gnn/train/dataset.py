"""Reads what write-inputs.ts wrote."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch_geometric.data import HeteroData

FOLDER = Path(__file__).parent.parent / "data"


def load_data(name: str) -> tuple[HeteroData, dict[str, Tensor]]:
    """Gives the graph with its tokens, and the file's other arrays."""
    arrays = np.load(FOLDER / f"{name}.npz")
    data = HeteroData()
    data.num_buckets = int(arrays["num_buckets"][0])
    others = {}
    for path in arrays:
        match path.split("/"):
            case ["tokens", node_type]:
                data[node_type].x = torch.from_numpy(arrays[path])
            case ["edges", relation, "src"]:
                ends = np.stack([arrays[path], arrays[f"edges/{relation}/dst"]])
                data[tuple(relation.split(":"))].edge_index = torch.from_numpy(ends).long()
            case [other]:
                others[other] = torch.from_numpy(arrays[path]).long()
    return data, others
