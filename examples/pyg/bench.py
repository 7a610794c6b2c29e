"""Times whole epochs, features included, beside PyG's loaders: npm run bench:pyg"""

import argparse
import os
import time
from collections.abc import Callable
from typing import Any

import hopkit_pyg
import numpy as np
import psutil
import torch
import torch_geometric.loader
from torch import Tensor
from torch_geometric.data import Data, HeteroData

rng = np.random.default_rng(0)
End = tuple[str, float]


def endpoints(num_nodes: int, count: int, skew: float) -> Tensor:
    """Nodes drawn by log-normal popularity, so that degrees are heavy-tailed and ids have no locality."""
    popularity = rng.lognormal(0, skew, num_nodes)
    ids = np.repeat(np.arange(num_nodes), rng.multinomial(count, popularity / popularity.sum()))
    return torch.from_numpy(rng.permutation(ids))


def social() -> Data:
    edges = torch.stack([endpoints(1_000_000, 10_000_000, 1.1) for _ in range(2)])
    return Data(edge_index=torch.cat([edges, edges.flip(0)], 1), num_nodes=1_000_000)


def typed(num_nodes: dict[str, int], relations: list[tuple[End, str, End, int]]) -> HeteroData:
    data = HeteroData({name: {"num_nodes": count} for name, count in num_nodes.items()})
    for source, name, target, count in relations:
        edges = torch.stack([endpoints(num_nodes[end], count, skew) for end, skew in (source, target)])
        data[source[0], name, target[0]].edge_index = edges
        data[target[0], f"rev_{name}", source[0]].edge_index = edges.flip(0)
    return data


def academic() -> HeteroData:
    """With the node and edge counts of ogbn-mag."""
    return typed(
        {"paper": 736_389, "author": 1_134_649, "field": 59_965, "institution": 8_740},
        [
            (("author", 1.3), "writes", ("paper", 1.0), 7_145_660),
            (("paper", 0.9), "cites", ("paper", 1.4), 5_416_271),
            (("paper", 0.2), "has_topic", ("field", 2.2), 7_505_078),
            (("author", 0.4), "affiliated_with", ("institution", 1.9), 1_043_998),
        ],
    )


def ratings() -> HeteroData:
    """With those of MovieLens 10M."""
    return typed({"user": 69_878, "item": 10_677}, [(("user", 1.1), "rates", ("item", 1.7), 10_000_054)])


# The graph, the loader, its sizes per hop, the roots' type, the batch size, and the batches in an epoch.
CASES: dict[str, tuple[Callable[[], Any], str, list[int], str | None, int, int]] = {
    "social": (social, "NeighborLoader", [15, 10, 5], None, 1024, 16),
    "academic": (academic, "HGTLoader", [1024] * 4, "paper", 1024, 8),
    "ratings": (ratings, "HGTLoader", [1024] * 4, "item", 1024, 8),
}


def clocks() -> np.ndarray:
    """The time, and the CPU time of this process and its children."""
    children = sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())
    return np.array([time.perf_counter(), time.process_time() + children])


def run(case: str, width: int, rounds: int) -> None:
    make_graph, name, sizes, root_type, batch_size, num_batches = CASES[case]
    data = make_graph()
    for store in data.node_stores:
        store.x = torch.from_numpy(rng.random((store.num_nodes, width), np.float32))
        store.y = torch.arange(store.num_nodes)
    roots = torch.randperm((data[root_type] if root_type else data).num_nodes)[: batch_size * num_batches]
    sides = {"PyG": torch_geometric.loader, "hopkit": hopkit_pyg}
    loaders, setups, edges = {}, {}, {}
    epochs: dict[str, list[np.ndarray]] = {side: [] for side in sides}
    for side, module in sides.items():
        start = clocks()
        inputs = (root_type, roots) if root_type else roots
        loaders[side] = getattr(module, name)(data, sizes, inputs, batch_size=batch_size, shuffle=True)
        setups[side] = clocks() - start
    for _ in range(rounds):
        for side, loader in loaders.items():
            start = clocks()
            edges[side] = sum(batch.num_edges for batch in loader) // num_batches
            epochs[side].append(clocks() - start)
    best = {side: np.min(times, 0) for side, times in epochs.items()}
    print(case, name, "{:.1f}x by the clock, {:.1f}x in CPU time".format(*best["PyG"] / best["hopkit"]))
    for side, (wall, cpu) in best.items():
        print(f"  {side}: {wall:.2f} s ({cpu:.2f} CPU), setup {setups[side][1]:.1f} CPU, {edges[side]:,} edges a batch")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--case", choices=CASES, action="append", help="by default, all")
    parser.add_argument("--width", type=int, default=128, help="floats a node (default: 128)")
    parser.add_argument("--rounds", type=int, default=2, help="epochs, of which the fastest counts (default: 2)")
    parser.add_argument("--overlap", action="store_true", help="let the child have a core of its own")
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    if not options.overlap:
        # The child inherits this, so hopkit too has one core in all.
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    for case in options.case or CASES:
        run(case, options.width, options.rounds)


if __name__ == "__main__":
    main()
