"""Runs `hopkit pyg`, and calls it over its pipes. The other side of the frames is src/cli/frames.ts."""

import contextlib
import itertools
import json
import os
import shlex
import shutil
import struct
import subprocess
import sys
import threading
from concurrent.futures import Future
from typing import Any

import numpy as np
from torch import Tensor

VERSION = "0.1.0"
MARKER = ":array"
# The most that Linux grants by default. With its usual 64 KiB, a batch takes hundreds of turns.
PIPE_BYTES = 1 << 20


class HopkitError(RuntimeError):
    """hopkit refused something, in these words, or could not be run."""


def to_array(tensor: Tensor) -> np.ndarray:
    """In one of the types that a frame can hold, with no value changed."""
    tensor = tensor.detach().cpu()
    if tensor.element_size() < 4:
        tensor = tensor.float() if tensor.is_floating_point() else tensor.int()
    return tensor.contiguous().view(-1).numpy()


class Child:
    process: Any

    def __init__(self) -> None:
        name = os.environ.get("HOPKIT") or "hopkit"
        command = [name] if shutil.which(name) else shlex.split(name)
        try:
            # In a session of its own, it does not get the terminal's Ctrl-C. It ends when its input does.
            self.process = subprocess.Popen(
                [*command, "pyg"], bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
            )
        except OSError as error:
            raise HopkitError(
                f"the command {name!r} could not be run ({error.strerror}): install hopkit with npm, "
                "or name its command in the environment variable HOPKIT"
            ) from None
        self.owner = os.getpid()
        if self.process.stdout.readline(100) != f"hopkit pyg {VERSION}\n".encode():
            self.process.kill()
            self.process.communicate()
            found = subprocess.run([*command, "--version"], input="", capture_output=True, text=True).stdout.strip()
            raise HopkitError(
                f"hopkit_pyg {VERSION} needs the hopkit that it came with, but the command {name!r} is of another "
                f"version or build ({found or 'it gives no version'}): install both from one release"
            )
        if sys.platform == "linux":
            import fcntl

            with contextlib.suppress(OSError):
                fcntl.fcntl(self.process.stdout, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
        self.ids = itertools.count()
        self.waiting: dict[int, Future[Any]] = {}
        self.ending: str | None = None
        # Ctrl-C reaches only the main thread, so it never leaves a frame half read.
        threading.Thread(target=self._receive, daemon=True).start()

    def call(self, method: str, argument: object) -> Future[Any]:
        """A call without tensors is one short write, which neither Ctrl-C nor another thread can split."""
        if os.getpid() != self.owner:
            raise HopkitError("a loader works only in the process that made it: make another after the fork")
        arrays: list[np.ndarray] = []

        def mark(value: Any) -> object:
            if not isinstance(value, Tensor):
                return np.asarray(value).tolist() if isinstance(value, np.ndarray | np.generic) else repr(value)
            arrays.append(to_array(value))
            return {MARKER: [len(arrays) - 1, arrays[-1].dtype.name, len(arrays[-1])]}

        number = next(self.ids)
        text = json.dumps({"id": number, "method": method, "argument": argument}, default=mark, allow_nan=False)
        future = self.waiting[number] = Future()
        if self.ending:
            raise HopkitError(self.ending)
        # If the child has gone, the receiving thread says why.
        with contextlib.suppress(BrokenPipeError):
            for part in [struct.pack("<I", len(text)) + text.encode(), *(array.data for array in arrays if array.size)]:
                left = memoryview(part).cast("B")
                while left:
                    left = left[self.process.stdin.write(left) :]
        return future

    def close(self) -> None:
        if os.getpid() == self.owner:
            self.ending = "the loader is closed"
            self.process.stdin.close()
            self.process.kill()

    def _read(self, count: int) -> np.ndarray:
        buffer = np.empty(count, np.uint8)
        left = buffer.data
        while left:
            if not (taken := self.process.stdout.readinto(left)):
                raise EOFError
            left = left[taken:]
        return buffer

    def _read_frame(self) -> Any:
        length, num_values = struct.unpack("<II", self._read(8).data)
        text = self._read(length).tobytes()
        values = self._read(4 * num_values).view(np.int32)
        return json.loads(text, object_hook=lambda item: values[slice(*item[MARKER])] if MARKER in item else item)

    def _receive(self) -> None:
        try:
            while True:
                reply = self._read_frame()
                if "error" in reply:
                    self.waiting.pop(reply["id"]).set_exception(HopkitError(reply["error"]))
                else:
                    self.waiting.pop(reply["id"]).set_result(reply.get("result"))
        except EOFError:
            status = self.process.wait()
            self.ending = self.ending or f"hopkit ended unexpectedly, with status {status}"
        except Exception as error:
            self.ending = f"hopkit's answer could not be read: {error!r}"
        self.process.stdout.close()
        while self.waiting:
            self.waiting.popitem()[1].set_exception(HopkitError(self.ending))
