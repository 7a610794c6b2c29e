"""Reads what write-data.ts wrote."""

import json
from pathlib import Path

import numpy as np
import torch
from torch_geometric.data import HeteroData

FOLDER = Path(__file__).parent.parent / "data"


def read(name: str) -> torch.Tensor:
    return torch.from_numpy(np.fromfile(FOLDER / f"{name}.i32", dtype=np.int32))


def load_data() -> HeteroData:
    schema = json.loads((FOLDER / "schema.json").read_text())
    data = HeteroData()
    data.num_buckets = schema["numBuckets"]
    for node_type in schema["nodeTypes"]:
        data[node_type].x = read(f"tokens-{node_type}").view(-1, schema["tokensPerNode"])
    for i, relation in enumerate(schema["relations"]):
        data[tuple(relation.split(":"))].edge_index = torch.stack([read(f"src-{i}"), read(f"dst-{i}")]).long()
    senses = data["sense"]
    senses.y = read("categories").long()
    senses.held_out = torch.zeros(senses.num_nodes, dtype=torch.bool)
    senses.held_out[read("held-out").long()] = True
    return data
