"""Builds one paged graph from many edge lists on Spark: a task for each file, then one for each stretch of nodes."""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from pyspark import SparkContext

RELATION = re.compile(r"([^:=/\\]+):(?!//|\\)([^=]+):([^:=/\\]+)=")


def run(arguments: list[str], folder: Path) -> str:
    """Returns the command's warnings. Raises if it fails, so that Spark tries again."""
    done = subprocess.run(["hopkit", *arguments], cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        raise RuntimeError(f"hopkit {arguments[0]} ended with status {done.returncode}\n{done.stderr}")
    return done.stderr


def run_all(spark: SparkContext, commands: list[list[str]]) -> None:
    folder = Path.cwd()
    warnings = spark.parallelize(commands, len(commands)).map(lambda command: run(command, folder)).collect()
    sys.stderr.writelines(warnings)


def names_in(file: str) -> set[str]:
    """The keys by which options such as --nodes paper=papers.csv can apply to a file."""
    relation = RELATION.match(file)
    return {*relation.groups(), ":".join(relation.groups())} if relation else set()


def joins_two_types(file: str) -> bool:
    relation = RELATION.match(file)
    return relation is not None and relation[1] != relation[3]


def options_for(file: str, files: list[str], options: list[str]) -> list[str]:
    """Leaves out what is meant only for other files, which hopkit would refuse."""
    foreign = set().union(*map(names_in, files)) - names_in(file)
    own: list[str] = []
    for word in options:
        if "=" in word and word.split("=")[0] in foreign:
            own.pop()
        elif word != "--undirected" or not joins_two_types(file) or all(map(joins_two_types, files)):
            own.append(word)
    return own


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to hopkit.", allow_abbrev=False)
    parser.add_argument("files", nargs="+", help="edge lists in order, each perhaps as source:name:target=FILE")
    parser.add_argument("--shards", type=int, required=True, help="the number of stretches")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the paged graph, on shared storage")
    parser.add_argument("--memory", default="256M", help="the most that edges take in each task's memory")
    parser.add_argument("--temp-folder", help="where a task's other edges wait (default: beside the output)")
    args, rest = parser.parse_known_args()
    options = [part for word in rest for part in (word.split("=", 1) if word.startswith("--") else [word])]
    if args.shards < 1:
        parser.error("--shards must be at least 1")
    if not {"--ids", "--nodes", "--num-nodes"} & set(options):
        parser.error("all files must number their nodes alike: give --ids index, --num-nodes or --nodes")
    room = ["--memory", args.memory, *(["--temp-folder", args.temp_folder] if args.temp_folder else [])]

    with tempfile.TemporaryDirectory(prefix="hopkit-", dir=args.output.resolve().parent) as work:
        pieces = [f"{work}/piece-{i}" for i in range(len(args.files))]
        stretches = [f"{work}/stretch-{i}" for i in range(args.shards)]
        imports = [
            ["import", file, "--paged", *options_for(file, args.files, options), *room, "-o", piece]
            for file, piece in zip(args.files, pieces, strict=True)
        ]
        merges = [
            ["join", *pieces, "--shard", f"{i}/{args.shards}", *room, "-o", stretch]
            for i, stretch in enumerate(stretches)
        ]
        with SparkContext(appName="hopkit build") as spark:
            run_all(spark, imports)
            run_all(spark, merges)
        run(["join", *pieces, "--stretches", *stretches, "-o", str(args.output)], Path.cwd())


if __name__ == "__main__":
    main()
