"""The life of the child process."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
import torch
from graphs import homogeneous
from hopkit_pyg import HopkitError, NeighborLoader

PATIENCE = 60


def loader_and_child(**options):
    loader = NeighborLoader(homogeneous(), [2, 2], batch_size=4, **options)
    return loader, psutil.Process(loader._child.process.pid)


def roots(batches):
    return torch.cat([batch.n_id[: batch.batch_size] for batch in batches]).tolist()


@pytest.mark.parametrize("num_workers", [0, 2])
def test_epochs_may_overlap_or_be_left(num_workers):
    (loader, _), (other, _) = loader_and_child(num_workers=num_workers), loader_and_child()
    held = iter(loader)
    first = next(held)
    for _ in loader:
        break
    for batches in zip(*zip(loader, loader, other, strict=True), strict=True):
        assert roots(batches) == list(range(60))
    assert roots([first, *held]) == list(range(60))


def test_the_child_has_no_port_and_ends_with_its_loader():
    loader, child = loader_and_child()
    next(iter(loader))
    assert child.net_connections() == []
    del loader
    child.wait(PATIENCE)


def test_a_dead_child_is_an_error_and_no_hang():
    loader, child = loader_and_child()
    batches = iter(loader)
    next(batches)
    child.kill()
    for again in (batches, loader):
        with pytest.raises(HopkitError, match="ended unexpectedly"):
            list(again)


def test_a_missing_command_or_another_version(monkeypatch, tmp_path):
    command = tmp_path / "an old hopkit"
    monkeypatch.setenv("HOPKIT", str(command))
    with pytest.raises(HopkitError, match="could not be run.*HOPKIT"):
        loader_and_child()
    command.write_text('#!/bin/sh\n[ "$1" = --version ] && echo 0.0.9\n')
    command.chmod(0o755)
    with pytest.raises(HopkitError, match=r"another version or build \(0.0.9\)"):
        loader_and_child()


TRAINING = """
import signal
from graphs import homogeneous
from hopkit_pyg import NeighborLoader

signal.signal(signal.SIGINT, signal.default_int_handler)
loader = NeighborLoader(homogeneous(), [2, 2], batch_size=4)
while True:
    try:
        print(sum(batch.batch_size for batch in loader), flush=True)
        while True:
            list(loader)
    except KeyboardInterrupt:
        pass
"""


def test_a_loader_outlives_ctrl_c_and_its_child_does_not_outlive_kill():
    command, folder = [sys.executable, "-c", TRAINING], Path(__file__).parent
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, start_new_session=True) as python:
        try:
            for _ in range(10):
                assert python.stdout.readline() == b"60\n"
                os.killpg(python.pid, signal.SIGINT)
            (child,) = psutil.Process(python.pid).children()
        finally:
            python.kill()
    # Whoever adopts it may be slow to reap it.
    _, alive = psutil.wait_procs([child], timeout=5)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
