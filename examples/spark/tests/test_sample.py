"""Runs the example on a local cluster of two executors, and reads what happened from Spark's own event log."""

import json
import os
import random
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
CLI = HERE.parents[2] / "dist/cli.js"
SHARDS = 4
VICTIM = 2
MAX_ATTEMPTS = 3
KILLED = "status -9 after 1500000 bytes"
TIMEOUT_SECONDS = 300
WALKS = ["--length", "80", "--walks-per-root", "2", "--seed", "1"]


class Attempt(NamedTuple):
    shard: int
    executor: str
    outcome: str
    error: str


class SampleTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.graph = self.folder / "a graph #1; $saved 100%.hopkit"  # No shell or URI parser may see this name.
        self.output = self.folder / "output/merged"
        self.events = self.folder / "events"
        self.kill_log = self.folder / "kills"
        self.output.parent.mkdir()
        self.events.mkdir()
        self.kill_log.touch()
        subprocess.run(["node", HERE / "graph.js", self.graph], check=True, timeout=TIMEOUT_SECONDS)

    def submit(
        self, sampler: str, options: list[str], kills: int = 0, shipped: Path | None = None
    ) -> subprocess.CompletedProcess[str]:
        return self.run_job("sample.py", [sampler, str(self.graph), *options], kills, shipped)

    def run_job(
        self, script: str, arguments: list[str], kills: int, shipped: Path | None = None
    ) -> subprocess.CompletedProcess[str]:
        settings = {
            "spark.master": "local-cluster[2,1,1024]",
            "spark.ui.enabled": "false",
            "spark.task.maxFailures": MAX_ATTEMPTS,
            # Otherwise the first executor to start could take every shard.
            "spark.cores.max": 2,
            "spark.scheduler.minRegisteredResourcesRatio": 1,
            "spark.scheduler.maxRegisteredResourcesWaitingTime": "120s",
            "spark.eventLog.enabled": "true",
            "spark.eventLog.dir": self.events.as_uri(),
            "spark.eventLog.compress": "false",
            "spark.eventLog.rolling.enabled": "false",
        }
        environment = {
            **os.environ,
            "PATH": f"{HERE}{os.pathsep}{os.environ['PATH']}",
            "PYSPARK_PYTHON": sys.executable,
            # These JVMs live for seconds, so their optimising compiler would only cost time.
            "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
            "SPARK_LOCAL_IP": "127.0.0.1",
            "SPARK_LOCAL_HOSTNAME": "127.0.0.1",
            "KILL_LOG": str(self.kill_log),
            "KILL_SHARD": f"{VICTIM}/{SHARDS}",
            "KILLS": str(kills),
        }
        submit = ["spark-submit", *(f"--conf={key}={value}" for key, value in settings.items())]
        if shipped:
            submit.append(f"--files={shipped}")
        job = [str(HERE.parent / script), *arguments, "--shards", str(SHARDS), "-o", str(self.output)]
        return subprocess.run(
            [*submit, *job],
            cwd=self.folder,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=TIMEOUT_SECONDS,
        )

    def attempts(self, stage: int = 0) -> list[Attempt]:
        """The first stage is the one that samples, or that imports the files."""
        (log,) = self.events.glob("app-*")
        return [
            Attempt(
                shard=event["Task Info"]["Index"],
                executor=event["Task Info"]["Executor ID"],
                outcome=event["Task End Reason"]["Reason"],
                error=event["Task End Reason"].get("Description", ""),
            )
            for event in map(json.loads, log.read_text().splitlines())
            if event["Event"] == "SparkListenerTaskEnd" and event["Stage ID"] == stage
        ]

    def assert_same_as_one_process(self, sampler: str, options: list[str]) -> None:
        expected = subprocess.check_output(
            ["node", CLI, sampler, self.graph, *options], cwd=self.folder, timeout=TIMEOUT_SECONDS
        )
        self.assertGreater(len(expected), 0)
        self.assertTrue(self.output.read_bytes() == expected, "the merged output differs from one process's")
        self.assertEqual(list(self.output.parent.iterdir()), [self.output])

    def test_a_killed_task_is_retried_and_changes_nothing(self) -> None:
        job = self.submit("walks", WALKS, kills=1)
        self.assertEqual(job.returncode, 0, job.stdout)
        self.assert_same_as_one_process("walks", WALKS)

        self.assertEqual(self.kill_log.read_text().splitlines(), [KILLED])
        attempts = self.attempts()
        self.assertEqual(len(attempts), SHARDS + 1)
        self.assertEqual(len({attempt.executor for attempt in attempts if attempt.outcome == "Success"}), 2)
        killed, retry = (attempt for attempt in attempts if attempt.shard == VICTIM)
        self.assertIn("ended with status -9", killed.error)
        self.assertEqual(retry.outcome, "Success")

    def test_a_shard_that_always_fails_fails_the_job_and_leaves_no_output(self) -> None:
        job = self.submit("walks", WALKS, kills=sys.maxsize)
        self.assertNotEqual(job.returncode, 0, job.stdout)
        self.assertIn(f"--shard {VICTIM}/{SHARDS} ended with status -9", job.stdout)
        self.assertEqual(self.kill_log.read_text().splitlines(), [KILLED] * MAX_ATTEMPTS)
        self.assertEqual(list(self.output.parent.iterdir()), [])

    def write_edges(self, name: str, rows: list[str]) -> str:
        (self.folder / name).write_text("source,target,weight\n" + "".join(rows))
        return name

    def test_a_graph_built_through_a_kill_is_one_machines_and_is_sampled_in_place(self) -> None:
        dice = random.Random(1)
        cites = [f"{dice.randrange(3000)},{dice.randrange(3000)},{row}\n" for row in range(20_000)]
        writes = [f"a{dice.randrange(500)},{dice.randrange(3000)},{row}\n" for row in range(5000)]
        (self.folder / "authors.csv").write_text("id\n" + "".join(f"a{author}\n" for author in range(500)))
        flags = ["--nodes=author=authors.csv", "--num-nodes", "paper=3000", "--undirected", "--add-reverse"]
        first, last, whole = (
            f"paper:cites:paper={self.write_edges(f'cites-{i}.csv', rows)}"
            for i, rows in enumerate([cites[:7000], cites[7000:], cites])
        )
        authors = f"author:writes:paper={self.write_edges('writes.csv', writes)}"
        job = self.run_job("build.py", [first, authors, last, *flags], kills=1)
        self.assertEqual(job.returncode, 0, job.stdout)
        self.assertEqual(list(self.output.parent.iterdir()), [self.output])
        self.assertEqual(len(self.attempts()), 3)
        killed, retry = (attempt for attempt in self.attempts(stage=1) if attempt.shard == VICTIM)
        self.assertIn("ended with status -9", killed.error)
        self.assertEqual(retry.outcome, "Success")

        self.output.replace(self.graph)
        saved, alone = (
            subprocess.check_output(["node", str(CLI), "import", *graph], cwd=self.folder, timeout=TIMEOUT_SECONDS)
            for graph in ([str(self.graph)], [whole, authors, *flags])
        )
        self.assertTrue(saved == alone, "the built graph differs from one machine's")

        pairs = self.folder / "pairs.csv"
        pairs.write_text("source,target\n" + "".join(f"{node},{node + 1}\n" for node in range(2000)))
        options = ["--relation", "cites", "--links-file", pairs.name, "--fanouts", "4,4", "--negatives", "2"]
        options += ["--shuffle", "--seed", "1"]
        job = self.submit("links", options, shipped=pairs)
        self.assertEqual(job.returncode, 0, job.stdout)
        self.assert_same_as_one_process("links", options)
        (shipped,) = (line for line in job.stdout.splitlines() if "Added file" in line)
        self.assertIn(pairs.name, shipped)


if __name__ == "__main__":
    unittest.main(verbosity=2)
