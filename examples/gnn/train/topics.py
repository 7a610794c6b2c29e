"""Trains the link predictor, with its links hidden and left in: npm run train:topics"""

import torch
from dataset import load_data
from encoder import HIDDEN_WIDTH, Encoder
from export import rounded, save_expected, save_model
from hopkit_pyg import LinkNeighborLoader
from torch import Tensor, nn
from torch_geometric import seed_everything
from torch_geometric.data import HeteroData
from torch_geometric.typing import EdgeType

EPOCHS = 12
BATCH_SIZE = 256
NEGATIVES = 63
FANOUTS = [5, 3]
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


def loss_of(model: LinkPredictor, batch: HeteroData) -> Tensor:
    """Each link competes with its own negatives."""
    senses, topics = model(batch.x_dict, batch.edge_index_dict)
    rivals = torch.column_stack([batch["topic"].dst_pos_index, batch["topic"].dst_neg_index])
    scores = (senses[batch["sense"].src_index, None] * topics[rivals]).sum(2)
    return -scores.log_softmax(1)[:, 0].mean()


def train(data: HeteroData, hide: bool) -> LinkPredictor:
    seed_everything(0)
    model = LinkPredictor(data)
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=0.1)
    loader = LinkNeighborLoader(
        data,
        FANOUTS,
        edge_label_index=RELATION,
        neg_sampling={"mode": "triplet", "amount": NEGATIVES},
        hide=hide,
        batch_size=BATCH_SIZE,
        shuffle=True,
        drop_last=True,
    )
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, LEARNING_RATE, total_steps=EPOCHS * len(loader))
    for epoch in range(EPOCHS):
        total = 0.0
        for batch in loader:
            loss = loss_of(model, batch)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
            total += loss.item()
        print(f"links {'hidden' if hide else 'left in'}, epoch {epoch}: loss {total / len(loader):.3f}", flush=True)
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
