"""Trains the model, and a baseline that sees no edges, then writes model/: npm run train"""

import torch
from dataset import load_data
from export import save_expected, save_model
from model import SenseClassifier
from torch import Tensor
from torch_geometric import seed_everything
from torch_geometric.data import HeteroData
from torch_geometric.loader import NeighborLoader
from torch_geometric.typing import EdgeType

EPOCHS = 5
BATCH_SIZE = 512
FANOUTS = [5, 3]
LEARNING_RATE = 0.02


def train(data: HeteroData, relations: list[EdgeType]) -> SenseClassifier:
    seed_everything(0)
    senses = data["sense"]
    model = SenseClassifier(data.node_types, relations, data.num_buckets, int(senses.y.max()) + 1)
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


def main() -> None:
    # Sums in a fixed order make the run repeatable.
    torch.set_num_threads(1)
    data = load_data()
    _, baseline = run_on_whole_graph(train(data, []), data)
    print(f"held-out accuracy without edges: {baseline:.1%}")
    model = train(data, data.edge_types)
    logits, accuracy = run_on_whole_graph(model, data)
    print(f"held-out accuracy with edges: {accuracy:.1%}")
    save_model(model, data)
    save_expected(data, logits, accuracy)


if __name__ == "__main__":
    main()
