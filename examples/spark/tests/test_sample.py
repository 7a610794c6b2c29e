"""Runs sample.py on a local cluster of two executors, and reads what happened from Spark's own event log."""

import json
import os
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
        job = [HERE.parent / "sample.py", sampler, self.graph, *options, "--shards", str(SHARDS), "-o", self.output]
        return subprocess.run(
            [*submit, *job],
            cwd=self.folder,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=TIMEOUT_SECONDS,
        )

    def attempts(self) -> list[Attempt]:
        """The tasks of the first stage, which is the one that samples."""
        (log,) = self.events.glob("app-*")
        return [
            Attempt(
                shard=event["Task Info"]["Index"],
                executor=event["Task Info"]["Executor ID"],
                outcome=event["Task End Reason"]["Reason"],
                error=event["Task End Reason"].get("Description", ""),
            )
            for event in map(json.loads, log.read_text().splitlines())
            if event["Event"] == "SparkListenerTaskEnd" and event["Stage ID"] == 0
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

    def test_subgraphs_of_links_from_a_shipped_file_merge_too(self) -> None:
        pairs = self.folder / "pairs.csv"
        pairs.write_text("source,target\n" + "".join(f"{node},{node + 1}\n" for node in range(2000)))
        options = ["--links-file", pairs.name, "--num-samples", "8,8", "--negatives", "2", "--shuffle", "--seed", "1"]
        job = self.submit("links", options, shipped=pairs)
        self.assertEqual(job.returncode, 0, job.stdout)
        self.assert_same_as_one_process("links", options)


if __name__ == "__main__":
    unittest.main(verbosity=2)
