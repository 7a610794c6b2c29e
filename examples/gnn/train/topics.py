"""Trains the link predictor on the batches of `hopkit links`, with and without hiding: npm run train:topics"""

import io
import subprocess
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from dataset import FOLDER, edge_index, load_data
from encoder import HIDDEN_WIDTH, Encoder
from export import rounded, save_expected, save_model
from torch import Tensor, nn
from torch_geometric import seed_everything
from torch_geometric.data import HeteroData
from torch_geometric.typing import EdgeType

EPOCHS = 12
BATCH_SIZE = 256
NEGATIVES = 63
FANOUTS = "5,3"
LEARNING_RATE = 0.02
RELATION = ("sense", "in_topic", "topic")
ENDS = ["sense", "topic"]


class LinkPredictor(nn.Module):
    """A link's score is the dot product of its sense's vector and its topic's."""

    def __init__(self, data: HeteroData) -> None:
        super().__init__()
        self.encoder = Encoder(data, data.edge_types, ENDS)
        self.heads = nn.ModuleDict({end: nn.Linear(HIDDEN_WIDTH, HIDDEN_WIDTH) for end in ENDS})

    def forward(self, tokens: dict[str, Tensor], edges: dict[EdgeType, Tensor]) -> tuple[Tensor, ...]:
        hidden = self.encoder(tokens, edges)
        return tuple(head(hidden[end]) for end, head in self.heads.items())


class Batch(NamedTuple):
    tokens: dict[str, Tensor]
    edges: dict[EdgeType, Tensor]
    pairs: Tensor


def batches(data: HeteroData, epoch: int, hide: bool) -> Iterator[Batch]:
    command = ["hopkit", "links", str(FOLDER / "topics.hopkit"), "--relation", ":".join(RELATION)]
    command += f"--fanouts {FANOUTS} --negatives {NEGATIVES} --batch-size {BATCH_SIZE}".split()
    command += f"--shuffle --drop-last --seed {epoch} --output-format npz {'' if hide else '--no-hide'}".split()
    arrays = np.load(io.BytesIO(subprocess.check_output(command)))
    for i in range(data[RELATION].num_edges // BATCH_SIZE):
        yield Batch(
            {node_type: x[arrays[f"{i}/nodes/{node_type}"]] for node_type, x in data.x_dict.items()},
            {relation: edge_index(arrays, f"{i}/edges/{':'.join(relation)}") for relation in data.edge_types},
            edge_index(arrays, f"{i}/pairs"),
        )


def loss_of(model: LinkPredictor, batch: Batch) -> Tensor:
    """Each link competes with its own negatives, which come after all the links and in the same order."""
    senses, topics = model(batch.tokens, batch.edges)
    scores = (senses[batch.pairs[0]] * topics[batch.pairs[1]]).sum(1)
    rivals = torch.cat([scores[:BATCH_SIZE, None], scores[BATCH_SIZE:].view(BATCH_SIZE, NEGATIVES)], 1)
    return -rivals.log_softmax(1)[:, 0].mean()


def train(data: HeteroData, hide: bool) -> LinkPredictor:
    seed_everything(0)
    model = LinkPredictor(data)
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=0.1)
    steps_per_epoch = data[RELATION].num_edges // BATCH_SIZE
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, LEARNING_RATE, total_steps=EPOCHS * steps_per_epoch)
    for epoch in range(EPOCHS):
        total = 0.0
        for batch in batches(data, epoch, hide):
            loss = loss_of(model, batch)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
            total += loss.item()
        print(f"links {'hidden' if hide else 'left in'}, epoch {epoch}: loss {total / steps_per_epoch:.3f}", flush=True)
    return model.eval()


@torch.no_grad()
def best_topics(model: LinkPredictor, data: HeteroData, senses: Tensor) -> dict[str, object]:
    """Each sense's ten highest scores, from the whole graph."""
    vectors, topics = model(data.x_dict, data.edge_index_dict)
    best = (vectors[senses] @ topics.T).topk(10)
    return {"senses": senses.tolist(), "topics": best.indices.tolist(), "scores": rounded(best.values)}


def main() -> None:
    # Sums in a fixed order make the run repeatable.
    torch.set_num_threads(1)
    data, arrays = load_data("topics")
    outputs = {f"{end}_vectors": end for end in ENDS}
    model = train(data, hide=True)
    save_model("topics", model, data, outputs)
    save_expected("topics", best_topics(model, data, arrays["held_out_senses"][::40]))
    save_model("topics-unhidden", train(data, hide=False), data, outputs)


if __name__ == "__main__":
    main()
