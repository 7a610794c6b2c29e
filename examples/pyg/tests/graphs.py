"""Small seeded graphs, with no parallel edges and no tied times."""

import torch
from torch_geometric.data import Data, HeteroData

WRITES, CITES = ("author", "writes", "paper"), ("paper", "cites", "paper")
WRITTEN = ("paper", "rev_writes", "author")


def random_edges(num_sources, num_targets, count):
    cells = torch.randperm(num_sources * num_targets)[:count]
    return torch.stack([cells // num_targets, cells % num_targets])


def add_edges(store, edge_index):
    count = edge_index.size(1)
    store.edge_index, store.edge_attr = edge_index, torch.randn(count, 2)
    store.edge_time, store.edge_weight = torch.randperm(count), torch.rand(count) + 0.1


def homogeneous():
    torch.manual_seed(1)
    data = Data(x=torch.randn(60, 3), y=torch.arange(60) % 4, time=torch.randperm(60), name="a graph")
    add_edges(data, random_edges(60, 60, 200))
    return data


def heterogeneous():
    torch.manual_seed(2)
    data = HeteroData()
    data["paper"].x, data["paper"].time = torch.randn(50, 3), torch.randperm(50)
    data["author"].num_nodes = 30
    data["venue"].x = torch.randn(4, 2)
    add_edges(data[WRITES], random_edges(30, 50, 90))
    add_edges(data[CITES], random_edges(50, 50, 120))
    add_edges(data[WRITTEN], data[WRITES].edge_index.flip(0))
    data[WRITTEN].edge_time = data[WRITES].edge_time
    return data


def pairs_of(edge_index):
    return [tuple(pair) for pair in edge_index.t().tolist()]
