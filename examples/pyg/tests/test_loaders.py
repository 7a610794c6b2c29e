"""What is drawn at random, what is hidden, paged graphs and bad input."""

import functools
import http.server
import os
import subprocess
import threading
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import torch
from graphs import WRITES, WRITTEN, heterogeneous, homogeneous, pairs_of
from hopkit_pyg import HGTLoader, HopkitError, LinkNeighborLoader, NeighborLoader
from torch_geometric.data import Data


def epoch(loader):
    return [(batch.n_id.tolist(), batch.edge_index.tolist()) for batch in loader]


def test_the_seed_fixes_an_epoch_whatever_the_workers():
    loaders = [NeighborLoader(homogeneous(), [2, 2], batch_size=8, shuffle=True, num_workers=n) for n in (0, 2)]
    epochs = []
    for loader in loaders * 2:
        torch.manual_seed(5)
        epochs.append(epoch(loader))
    assert epochs == [epochs[0]] * 4
    assert epoch(loaders[0]) != epochs[0]
    roots = torch.cat([batch.input_id for batch in loaders[0]]).tolist()
    assert roots != sorted(roots) == list(range(60))


def test_weights_set_the_chances():
    star = Data(edge_index=torch.tensor([[1, 2, 3], [0, 0, 0]]), w=torch.tensor([1.0, 3, 0]), num_nodes=4)
    torch.manual_seed(0)
    (batch,) = NeighborLoader(star, [1], [0] * 4000, weight_attr="w", disjoint=True, batch_size=4000)
    counts = Counter(batch.e_id.tolist())
    assert counts[1] == pytest.approx(3000, abs=110) and counts[2] == 0


def test_large_features_and_later_changes_to_data():
    data = homogeneous()
    loader = NeighborLoader(data, [-1], np.arange(60) >= 30, batch_size=30)
    data.x = torch.randn(60, 200, 200).bfloat16()
    del loader.data.y
    (batch,) = loader
    assert batch.n_id[:30].tolist() == list(range(30, 60))
    assert torch.equal(batch.x, data.x[batch.n_id]) and "y" not in batch


def test_rows_that_are_held_are_not_reused():
    data = homogeneous()
    data.x = torch.randn(60, 300_000)
    loader = NeighborLoader(data, [0], batch_size=2)
    held = [batch.x[1].detach().numpy() for i, batch in enumerate(loader) if i % 3 == 0]
    assert np.array_equal(held, data.x[1::6])
    assert 0 < len(loader._gather.spares) <= 3


@pytest.mark.parametrize("subgraph_type", ["directional", "bidirectional", "induced"])
def test_links_are_hidden_both_ways(subgraph_type):
    for batch in LinkNeighborLoader(heterogeneous(), [-1, -1], WRITES, subgraph_type=subgraph_type, batch_size=8):
        seen = {*pairs_of(batch[WRITES].edge_index), *pairs_of(batch[WRITTEN].edge_index.flip(0))}
        assert seen and not seen & set(pairs_of(batch[WRITES].edge_label_index))
    for batch in LinkNeighborLoader(homogeneous(), [-1, -1], subgraph_type=subgraph_type, batch_size=8):
        seen = {*pairs_of(batch.edge_index), *pairs_of(batch.edge_index.flip(0))}
        assert seen and not seen & set(pairs_of(batch.edge_label_index))


def test_negatives_keep_their_source_and_are_no_edge_or_link_of_any_batch():
    data = homogeneous()
    links, known = data.edge_index[:, :100], set(pairs_of(data.edge_index))
    data.edge_index = data.edge_index[:, 100:]
    for batch in LinkNeighborLoader(data, [2], links, neg_sampling_ratio=20, disjoint=True, batch_size=10):
        pairs = batch.n_id[batch.edge_label_index]
        assert torch.equal(pairs[:, :10], links[:, batch.input_id])
        assert torch.equal(pairs[0], pairs[0, :10].repeat(21))
        assert torch.equal(batch.batch[batch.edge_label_index], torch.arange(10).repeat(2, 21))
        assert not known & set(pairs_of(pairs[:, 10:]))


def test_triplets_follow_dst_weight():
    data = heterogeneous()
    negatives = {"mode": "triplet", "amount": 5, "dst_weight": torch.arange(50) % 2}
    for batch in LinkNeighborLoader(data, [2], WRITES, neg_sampling=negatives, batch_size=9):
        authors = batch["author"].n_id[batch["author"].src_index]
        papers = batch["paper"].n_id[batch["paper"].dst_neg_index]
        drawn = torch.stack([authors.repeat_interleave(5), papers.flatten()])
        assert (papers % 2 == 1).all() and not set(pairs_of(drawn)) & set(pairs_of(data[WRITES].edge_index))


def write_paged(path, graph):
    script = f"""
        import {{ Graph }} from "hopkit";
        import {{ importGraph }} from "hopkit/paged";
        await importGraph(Graph.{graph}, process.argv[1]);"""
    subprocess.run(["node", "--input-type=module", "-e", script, path], cwd=Path(__file__).parent, check=True)


def as_source(edge_index):
    return f"{{ src: {edge_index[0].tolist()}, dst: {edge_index[1].tolist()} }}"


@pytest.mark.parametrize("options", [{}, {"time_attr": "time"}], ids=str)
def test_a_paged_graph_with_a_memmap_gives_the_batches_of_memory(tmp_path, options):
    data = homogeneous()
    nodes = f"{{ numNodes: 60, nodeAttributes: {{ time: {data.time.tolist()} }} }}"
    write_paged(tmp_path / "graph", f"fromEdges({as_source(data.edge_index)}, {nodes})")
    np.save(tmp_path / "x.npy", data.x.numpy())
    features = {"node": {"x": np.load(tmp_path / "x.npy", mmap_mode="r"), "y": data.y}}
    epochs = []
    for graph, more in [(data, {}), (tmp_path / "graph", {"features": features})]:
        torch.manual_seed(0)
        epochs.append(list(NeighborLoader(graph, [2, 2], batch_size=8, shuffle=True, **options, **more)))
    for expected, batch in zip(*epochs, strict=True):
        assert batch.num_nodes == expected.num_nodes
        assert all(torch.equal(batch[key], expected[key]) for key in ("x", "y", "n_id", "e_id", "edge_index"))
    with pytest.raises(ValueError, match="has 59 rows, but needs 60"):
        NeighborLoader(tmp_path / "graph", [2], features={"node": {"x": data.x[1:]}})


class Ranges(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        whole = Path(self.translate_path(self.path)).read_bytes()
        first, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
        part = whole[first : last + 1]
        self.send_response(206)
        self.send_header("Content-Range", f"bytes {first}-{first + len(part) - 1}/{len(whole)}")
        self.send_header("Content-Length", str(len(part)))
        self.send_header("ETag", '"1"')
        self.end_headers()
        self.wfile.write(part)


def test_hgt_on_a_paged_graph_at_a_url(tmp_path):
    data = heterogeneous()
    relations = f'{{ "author:writes:paper": {as_source(data[WRITES].edge_index)} }}'
    write_paged(tmp_path / "graph", f"fromRelations({relations}, {{ numNodes: {{ paper: 50 }}, addReverse: true }})")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Ranges, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url, features = f"http://127.0.0.1:{server.server_port}/graph", {"paper": {"x": data["paper"].x.numpy()}}
        batches = list(HGTLoader(url, [5, 5], "paper", features=features, batch_size=25))
        server.shutdown()
    assert len(batches) == 2
    for batch in batches:
        src, dst = batch[WRITES].edge_index
        ends = torch.stack([batch["author"].n_id[src], batch["paper"].n_id[dst]])
        assert len(src) and torch.equal(ends, data[WRITES].edge_index[:, batch[WRITES].e_id])
        assert torch.equal(batch["paper"].x, data["paper"].x[batch["paper"].n_id])


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"pin_memory": True}, TypeError, "does not take the argument pin_memory"),
        ({"input_nodes": [60]}, HopkitError, "is 60, but the graph has 60 nodes"),
        ({"input_nodes": torch.ones(59, dtype=torch.bool)}, ValueError, "but there are 60 nodes"),
        ({"weight_attr": "absent"}, HopkitError, '"absent", but no edge attribute has that name'),
        ({"time_attr": "edge_time"}, ValueError, "input_time is needed"),
        ({"subgraph_type": "induced", "disjoint": True}, ValueError, "cannot go with disjoint"),
        ({"batch_size": 0}, HopkitError, "batchSize is 0"),
        ({"data": os.devnull + "/absent"}, HopkitError, "absent"),
    ],
)
def test_bad_input_is_named(options, error, words):
    with pytest.raises(error, match=words):
        list(NeighborLoader(**{"data": homogeneous(), "num_neighbors": [2], **options}))


def test_no_roots_give_no_batches():
    assert list(NeighborLoader(homogeneous(), [2], [])) == []
