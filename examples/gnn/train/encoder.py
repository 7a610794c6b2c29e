"""Two layers of GraphSAGE with mean aggregation and weights per relation, over bags of hashed words."""

import warnings

from torch import Tensor, nn
from torch_geometric.data import HeteroData
from torch_geometric.nn import HeteroConv, SAGEConv
from torch_geometric.typing import EdgeType

EMBEDDING_WIDTH = 16
HIDDEN_WIDTH = 32

# The last layer updates only the types that are asked for, on purpose.
warnings.filterwarnings("ignore", "There exist node types")


class Layer(nn.Module):
    def __init__(self, width: int, targets: list[str], relations: list[EdgeType]) -> None:
        super().__init__()
        # A node's own term has one weight per type, where SAGEConv would repeat it for each relation.
        self.own = nn.ModuleDict({target: nn.Linear(width, HIDDEN_WIDTH) for target in targets})
        self.neighbours = HeteroConv(
            {
                relation: SAGEConv(width, HIDDEN_WIDTH, root_weight=False, bias=False)
                for relation in relations
                if relation[2] in targets
            }
        )

    def forward(self, x: dict[str, Tensor], edges: dict[EdgeType, Tensor]) -> dict[str, Tensor]:
        messages = self.neighbours(x, edges)
        return {target: (own(x[target]) + messages.get(target, 0)).relu() for target, own in self.own.items()}


class Encoder(nn.Module):
    def __init__(self, data: HeteroData, relations: list[EdgeType], targets: list[str]) -> None:
        super().__init__()
        self.embedding = nn.Embedding(data.num_buckets, EMBEDDING_WIDTH)
        nn.init.normal_(self.embedding.weight, std=0.1)
        self.first = Layer(EMBEDDING_WIDTH, data.node_types, relations)
        self.second = Layer(HIDDEN_WIDTH, targets, relations)

    def embed(self, tokens: Tensor) -> Tensor:
        present = (tokens > 0).float().unsqueeze(2)
        return (self.embedding(tokens) * present).sum(1) / present.sum(1).clamp(min=1)

    def forward(self, tokens: dict[str, Tensor], edges: dict[EdgeType, Tensor]) -> dict[str, Tensor]:
        x = {node_type: self.embed(rows) for node_type, rows in tokens.items()}
        return self.second(self.first(x, edges), edges)
