"""Saves a model as ONNX, and records PyG's answers for the tests."""

import io
import json
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn
from torch_geometric.data import HeteroData

FOLDER = Path(__file__).parent.parent / "model"


class FlatInputs(nn.Module):
    """ONNX takes a list of tensors: here each type's tokens, then each relation's edge index."""

    def __init__(self, model: nn.Module, data: HeteroData) -> None:
        super().__init__()
        self.model = model
        self.node_types, self.relations = data.metadata()

    def forward(self, *inputs: Tensor) -> Tensor | tuple[Tensor, ...]:
        nodes, edges = inputs[: len(self.node_types)], inputs[len(self.node_types) :]
        return self.model(
            dict(zip(self.node_types, nodes, strict=True)), dict(zip(self.relations, edges, strict=True))
        )


def shorten_names(graph: onnx.GraphProto) -> None:
    """The exporter's names for inner values take more room than the weights."""
    outputs = {output.name for output in graph.output}
    inner = [name for node in graph.node for name in node.output if name and name not in outputs]
    short = {name: f"v{i}" for i, name in enumerate(inner)}
    for node in graph.node:
        node.ClearField("name")
        node.input[:] = [short.get(name, name) for name in node.input]
        node.output[:] = [short.get(name, name) for name in node.output]


def save_model(stem: str, model: nn.Module, data: HeteroData, outputs: dict[str, str]) -> None:
    """`outputs` names the model's results, each with the node type that it has rows for."""
    relations = [":".join(relation) for relation in data.edge_types]
    axes = {name: {0: f"num_{name}"} for name in data.node_types} | {name: {1: f"num_{name}"} for name in relations}
    buffer = io.BytesIO()
    torch.onnx.export(
        FlatInputs(model, data).eval(),
        (*data.x_dict.values(), *data.edge_index_dict.values()),
        buffer,
        input_names=data.node_types + relations,
        output_names=list(outputs),
        dynamic_axes=axes | {name: {0: f"num_{node_type}"} for name, node_type in outputs.items()},
        # Before opset 16, a scatter cannot add up the edges that share a target.
        opset_version=17,
        dynamo=False,
    )
    exported = onnx.load_from_string(buffer.getvalue())
    shorten_names(exported.graph)
    onnx.save(exported, FOLDER / f"{stem}.onnx")


def rounded(matrix: Tensor) -> list[list[float]]:
    return [[round(value, 6) for value in row] for row in matrix.tolist()]


def save_expected(stem: str, answers: dict[str, object]) -> None:
    (FOLDER / f"{stem}.json").write_text(json.dumps(answers) + "\n")
