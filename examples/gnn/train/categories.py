"""Trains the classifier, and a baseline that sees no edges: npm run train:categories"""

import torch
from dataset import load_data
from encoder import HIDDEN_WIDTH, Encoder
from export import rounded, save_expected, save_model
from hopkit_pyg import NeighborLoader
from torch import Tensor, nn
from torch_geometric import seed_everything
from torch_geometric.data import HeteroData
from torch_geometric.typing import EdgeType

EPOCHS = 5
BATCH_SIZE = 512
FANOUTS = [5, 3]
LEARNING_RATE = 0.02


class SenseClassifier(nn.Module):
    def __init__(self, data: HeteroData, relations: list[EdgeType]) -> None:
        super().__init__()
        self.encoder = Encoder(data, relations, ["sense"])
        self.head = nn.Linear(HIDDEN_WIDTH, int(data["sense"].y.max()) + 1)

    def forward(self, tokens: dict[str, Tensor], edges: dict[EdgeType, Tensor]) -> Tensor:
        return self.head(self.encoder(tokens, edges)["sense"])


def load_senses() -> HeteroData:
    data, arrays = load_data("categories")
    senses = data["sense"]
    senses.y = arrays["categories"]
    senses.held_out = torch.zeros(senses.num_nodes, dtype=torch.bool)
    senses.held_out[arrays["held_out"]] = True
    return data


def train(data: HeteroData, relations: list[EdgeType]) -> SenseClassifier:
    seed_everything(0)
    senses = data["sense"]
    model = SenseClassifier(data, relations)
    fanouts = FANOUTS if relations else [0]
    loader = NeighborLoader(data, fanouts, input_nodes=("sense", ~senses.held_out), batch_size=BATCH_SIZE, shuffle=True)
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, LEARNING_RATE, total_steps=EPOCHS * len(loader))
    for _ in range(EPOCHS):
        for batch in loader:
            # Only the roots' categories count: the other senses of a batch may be held out.
            roots = slice(batch["sense"].batch_size)
            logits = model(batch.x_dict, batch.edge_index_dict)
            optimizer.zero_grad()
            torch.nn.functional.cross_entropy(logits[roots], batch["sense"].y[roots]).backward()
            optimizer.step()
            schedule.step()
    return model.eval()


@torch.no_grad()
def run_on_whole_graph(model: SenseClassifier, data: HeteroData) -> tuple[Tensor, float]:
    """Gives every sense's logits, and the accuracy on those held out."""
    logits = model(data.x_dict, data.edge_index_dict)
    correct = logits.argmax(1) == data["sense"].y
    return logits, float(correct[data["sense"].held_out].double().mean())


def senses_to_record(data: HeteroData) -> list[int]:
    """A spread of held-out senses, and each relation's largest hub, where a dropped edge is likeliest."""
    spread = data["sense"].held_out.nonzero().flatten()[::50].tolist()
    hubs = [int(edges[1].bincount().argmax()) for (_, _, to), edges in data.edge_index_dict.items() if to == "sense"]
    return sorted({*spread, *hubs})


def main() -> None:
    # Sums in a fixed order make the run repeatable.
    torch.set_num_threads(1)
    data = load_senses()
    _, baseline = run_on_whole_graph(train(data, []), data)
    print(f"held-out accuracy without edges: {baseline:.1%}")
    model = train(data, data.edge_types)
    logits, accuracy = run_on_whole_graph(model, data)
    print(f"held-out accuracy with edges: {accuracy:.1%}")
    save_model("categories", model, data, {"logits": "sense"})
    senses = senses_to_record(data)
    save_expected("categories", {"accuracy": accuracy, "senses": senses, "logits": rounded(logits[senses])})


if __name__ == "__main__":
    main()
