"""Runs the hopkit command on Spark, one shard a task, and merges the shards into one file."""

import argparse
import os
import re
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from pyspark import SparkContext, SparkFiles, StorageLevel

CHUNK_BYTES = 1 << 20
URL = re.compile(r"https?://")
PAGED_VERSION = 4


def run_shard(command: list[str]) -> Iterator[bytes]:
    """Yields the command's output. Raises if it fails, so that Spark drops what came and tries again."""
    shipped = SparkFiles.getRootDirectory()
    # Errors go to a file, since a second pipe could fill up while we wait on the first.
    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        with subprocess.Popen(command, cwd=shipped, stdout=subprocess.PIPE, stderr=errors) as process:
            assert process.stdout is not None
            while chunk := process.stdout.read(CHUNK_BYTES):
                yield chunk
        if process.returncode != 0:
            errors.seek(0)
            # A URL's query may be a secret.
            shown = " ".join(word.split("?")[0] if URL.match(word) else word for word in command)
            raise RuntimeError(f"{shown} ended with status {process.returncode}\n{errors.read()}")


def write_whole(path: Path, chunks: Iterable[bytes]) -> None:
    """Replaces the file only once all of it is written."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with partial.open("wb") as file:
            file.writelines(chunks)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def share(spark: SparkContext, graph: str) -> str:
    """Returns the graph's name in a task. A URL or a paged graph is read in place, and any other is shipped."""
    if URL.match(graph):
        return graph
    path = Path(graph).resolve()
    with path.open("rb") as file:
        if int.from_bytes(file.read(12)[8:], "little") == PAGED_VERSION:
            return str(path)
    # Spark reads a plain path as a URI, and would cut a name short at "#".
    spark.addFile(path.as_uri())
    return f"./{path.name}"


def sample(spark: SparkContext, sampler: str, graph: str, options: list[str], shards: int) -> Iterator[bytes]:
    """Yields every shard's output, in order."""
    # Spark gives a task one core.
    commands = [
        ["hopkit", sampler, graph, "--workers", "0", *options, "--shard", f"{i}/{shards}"] for i in range(shards)
    ]
    chunks = spark.parallelize(commands, shards).flatMap(run_shard).persist(StorageLevel.DISK_ONLY)
    # The iterator alone would run the shards one after another. Counting runs them all, onto the executors' disks.
    chunks.count()
    yield from chunks.toLocalIterator()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to hopkit.", allow_abbrev=False)
    parser.add_argument("sampler", choices=["walks", "hgt", "neighbors", "links"])
    parser.add_argument("graph", help="a saved graph, or a paged one on shared storage or at a URL")
    parser.add_argument("--seed", required=True, help="makes every shard and retry part of the same run")
    parser.add_argument("--shards", type=int, required=True, help="the number of tasks")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the merged file")
    args, options = parser.parse_known_args()
    if args.shards < 1:
        parser.error("--shards must be at least 1")
    if args.output.suffix == ".npz" or "--output-format npz" in " ".join(options).replace("=", " "):
        parser.error("NPZ shards cannot be joined end to end: write JSON Lines")
    if not URL.match(args.graph) and not Path(args.graph).is_file():
        parser.error(f"{args.graph} is not a file")

    with SparkContext(appName=f"hopkit {args.sampler}") as spark:
        chunks = sample(spark, args.sampler, share(spark, args.graph), [*options, "--seed", args.seed], args.shards)
        write_whole(args.output, chunks)


if __name__ == "__main__":
    main()
