"""Reads the folders that inputs/files.ts writes."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.int32]
Floats: TypeAlias = NDArray[np.float32]
Relation: TypeAlias = tuple[str, str, str]


class EdgeList(NamedTuple):
    relation: Relation
    src: Ints
    dst: Ints


def batches_of(pool: Any, size: int) -> Callable[[int], Any]:
    """The same stretches of an array or a tensor, call for call, as batchesOf gives in inputs/files.ts."""
    num_batches = max(1, len(pool) // size)
    return lambda call: pool[call % num_batches * size :][:size]


class Input:
    """Keeps no array itself, so that a runner's peak memory holds only what its library needs."""

    def __init__(self, folder: str) -> None:
        self._folder = Path(folder)

    def num_nodes(self) -> dict[str, int]:
        counts: dict[str, int] = json.loads(self._shape())["numNodes"]
        return counts

    def is_typed(self) -> bool:
        return len(self.num_nodes()) > 1

    def edge_lists(self) -> Iterator[EdgeList]:
        """In a graph of several types, each relation is followed by its reverse."""
        for relation in json.loads(self._shape())["relations"]:
            source, name, target = relation["source"], relation["name"], relation["target"]
            src, dst = self._ints(f"{name}.src"), self._ints(f"{name}.dst")
            yield EdgeList((source, name, target), src, dst)
            if self.is_typed():
                yield EdgeList((target, f"rev_{name}", source), dst, src)

    def pairs(self) -> tuple[Ints, Ints]:
        """Each edge of a symmetric graph once."""
        _, src, dst = next(self.edge_lists())
        return src[src < dst], dst[src < dst]

    def weights(self) -> Floats:
        return np.fromfile(self._folder / "edge.weight.f32", np.float32)

    def root_pool(self, node_type: str) -> Ints:
        return self._ints(f"{node_type}.roots")

    def clouds(self) -> Floats:
        """Indexed by cloud, point and axis."""
        shape = json.loads(self._shape())
        return np.fromfile(self._folder / "points.f32", np.float32).reshape(shape["numClouds"], -1, shape["dim"])

    def points_and_queries(self, every: int) -> tuple[Floats, Floats]:
        cloud = self.clouds()[0]
        return np.ascontiguousarray(cloud[::every]), cloud

    def text_path(self) -> Path:
        return self._folder / "edges.tsv"

    def _shape(self) -> str:
        return (self._folder / "shape.json").read_text()

    def _ints(self, name: str) -> Ints:
        return np.fromfile(self._folder / f"{name}.i32", np.int32)
