"""With full fanouts, the batches are PyG's own. Needs pyg-lib and torch_sparse."""

import hopkit_pyg
import pytest
import torch
import torch_geometric.loader
from graphs import CITES, WRITES, WRITTEN, heterogeneous, homogeneous, random_edges
from torch_geometric.data import HeteroData

FULL = [-1, -1]


def described(batch):
    """Every field of every store, with nodes named by their ids and roots, and rows in a fixed order."""

    def names(node_type):
        store = batch[node_type] if isinstance(batch, HeteroData) else batch
        roots = store.batch.tolist() if "batch" in store else [0] * len(store.n_id)
        return list(zip(store.n_id.tolist(), roots, strict=True))

    def named(index, key):
        sources, targets = names(key and key[0]), names(key and key[2])
        return [(sources[src], targets[dst]) for src, dst in index.t().tolist()]

    fields = {}
    for store in batch.stores:
        for key, value in store.items():
            if not isinstance(value, torch.Tensor):
                fields[store._key, key] = value
                continue
            rows = value.tolist()
            if key == "edge_label_index":
                rows = named(value, store._key)
            elif key == "edge_index":
                rows = sorted(named(value, store._key))
            elif key in ("x", "y", "time", "n_id", "batch"):
                rows = sorted(zip(names(store._key), rows, strict=True)), rows[: store.get("batch_size", 0)]
            elif key in ("e_id", "edge_attr", "edge_time", "edge_weight"):
                rows = sorted(zip(named(store.edge_index, store._key), rows, strict=True))
            fields[store._key, key] = value.dtype, value.shape, rows
    return fields


def both(name, data, *arguments, ours=None, **options):
    mine = getattr(hopkit_pyg, name)(data, *arguments, batch_size=8, **options, **(ours or {}))
    theirs = getattr(torch_geometric.loader, name)(data, *arguments, batch_size=8, **options)
    assert len(mine) == len(theirs) > 1
    return zip(mine, theirs, strict=True)


def assert_same(*arguments, **options):
    for mine, theirs in both(*arguments, **options):
        assert type(mine) is type(theirs)
        assert described(mine) == described(theirs)


OPTIONS = [
    {},
    {"drop_last": True},
    {"disjoint": True},
    {"replace": True},
    {"weight_attr": "edge_weight"},
    {"subgraph_type": "induced"},
    {"time_attr": "time"},
    {"time_attr": "time", "input_time": torch.arange(20) * 3},
    {"time_attr": "edge_time", "input_time": torch.arange(20) * 7},
    {"transform": lambda batch: batch.update({"seen": True}) if not isinstance(batch, HeteroData) else batch},
]


@pytest.mark.parametrize("options", OPTIONS, ids=lambda options: " ".join(options))
def test_neighbors(options):
    assert_same("NeighborLoader", homogeneous(), FULL, torch.arange(60) % 3 == 1, **options)
    assert_same("NeighborLoader", heterogeneous(), FULL, ("paper", torch.arange(45, 25, -1)), **options)


def test_all_nodes_and_fanouts_by_relation():
    assert_same("NeighborLoader", homogeneous(), FULL)
    assert_same("NeighborLoader", heterogeneous(), {WRITES: [-1, 0], CITES: [0, -1], WRITTEN: FULL}, "paper")


def test_bidirectional():
    data = homogeneous()
    # Where both directions are edges, PyG keeps the id of either.
    data = data.edge_subgraph(data.edge_index[0] < data.edge_index[1]).contiguous()
    assert_same("NeighborLoader", data, FULL, subgraph_type="bidirectional")
    assert_same("NeighborLoader", heterogeneous(), FULL, "paper", subgraph_type="bidirectional")


@pytest.mark.parametrize("start", [0, 1_700_000_000 * 10**9], ids=["small", "nanoseconds"])
def test_latest_edges(start):
    data = homogeneous()
    data.edge_time += start
    times = {"time_attr": "edge_time", "input_time": start + torch.arange(60) * 3}
    assert_same("NeighborLoader", data, [2, 2], temporal_strategy="last", **times)


def test_hgt():
    assert_same("HGTLoader", heterogeneous(), [100, 100], "paper")


@pytest.mark.parametrize("options", [{}, {"disjoint": True}, {"subgraph_type": "induced"}], ids=str)
def test_links_left_in(options):
    options = {**options, "ours": {"hide": False}}
    assert_same("LinkNeighborLoader", homogeneous(), FULL, edge_label=torch.arange(200), **options)
    assert_same("LinkNeighborLoader", heterogeneous(), FULL, WRITES, **options)
    assert_same("LinkNeighborLoader", heterogeneous(), FULL, CITES, **options)


def test_links_of_a_relation_that_the_graph_lacks():
    assert_same("LinkNeighborLoader", heterogeneous(), FULL, (("author", "likes", "paper"), random_edges(30, 50, 20)))


def test_timed_links_see_what_pyg_shows_a_moment_before():
    data = heterogeneous()
    times = data[WRITES].edge_time
    options = {"edge_label_index": WRITES, "time_attr": "edge_time", "batch_size": 8}
    mine = hopkit_pyg.LinkNeighborLoader(data, FULL, edge_label_time=times, **options)
    theirs = torch_geometric.loader.LinkNeighborLoader(data, FULL, edge_label_time=times - 1, **options)
    for batch, expected in zip(mine, theirs, strict=True):
        expected[WRITES].edge_label_time += 1
        assert described(batch) == described(expected)


@pytest.mark.parametrize("negatives", ["binary", ("binary", 0.3), ("binary", 2.5), "triplet", ("triplet", 3)], ids=str)
@pytest.mark.parametrize("is_timed", [False, True])
def test_negatives_have_pygs_fields(negatives, is_timed):
    for data, links, count in [(homogeneous(), None, 200), (heterogeneous(), WRITES, 90)]:
        options = {"neg_sampling": negatives}
        if is_timed:
            options |= {"time_attr": "edge_time", "edge_label_time": torch.arange(count)}
        if "binary" in negatives:
            options["edge_label"] = torch.arange(count) % 3
        for mine, theirs in both("LinkNeighborLoader", data, FULL, links, **options):
            for store, expected in zip(mine.stores, theirs.stores, strict=True):
                assert set(store) == set(expected)
                for key in {"edge_label", "edge_label_time", "seed_time", "input_id"} & set(store):
                    assert torch.equal(store[key], expected[key])
                for key in {"edge_label_index", "src_index", "dst_pos_index", "dst_neg_index"} & set(store):
                    assert store[key].shape == expected[key].shape
