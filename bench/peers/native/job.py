"""What the command asks of a runner, as in job.ts, and what a library's module gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeAlias, TypedDict, TypeVar

Result = TypeVar("Result")
Versions: TypeAlias = dict[str, str]


class Roots(TypedDict):
    type: str
    perCall: int


class Task(TypedDict, total=False):
    sampler: str
    threads: int
    roots: Roots
    weighted: bool
    numSamples: list[int]
    fanouts: list[int]
    labor: bool
    length: int
    node2vec: dict[str, float]
    metapath: list[str]
    numTraversals: int
    stopProb: float
    numWalks: int
    numNeighbors: int
    count: int
    until: float
    k: int
    every: int
    size: float
    dim: int
    window: int
    negatives: int


@dataclass(frozen=True)
class Workload(Generic[Result]):
    """`run` is told how many calls came before it. `size_of` is kept off the clock."""

    run: Callable[[int], Result]
    size_of: Callable[[Result], int]


AnyWorkload: TypeAlias = Workload[Any]
