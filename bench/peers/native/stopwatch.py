"""Follows the same rules as node/stopwatch.ts."""

from pathlib import Path
from statistics import median
from time import perf_counter

from job import AnyWorkload

FEWEST_CALLS: int = 3
# A slow implementation makes fewer calls, once it has had this many times the time asked for.
PATIENCE: int = 4


def _peak_mb() -> float:
    """Not ru_maxrss, which a process inherits from the one that started it."""
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) * 1024 / 1e6


def _first_call(workload: AnyWorkload) -> dict[str, float]:
    start = perf_counter()
    result = workload.run(0)
    return {"firstMs": 1000 * (perf_counter() - start), "size": workload.size_of(result)}


def time_calls(workload: AnyWorkload, seconds: float) -> dict[str, float]:
    first = _first_call(workload)
    times: list[float] = []
    spent = 0.0
    while spent < seconds * (PATIENCE if len(times) < FEWEST_CALLS else 1):
        start = perf_counter()
        workload.run(len(times) + 1)
        times.append(perf_counter() - start)
        spent += times[-1]
    return {"medianMs": 1000 * median(times), "calls": len(times), **first, "peakMb": _peak_mb()}
