"""Measures one library on one case: python run.py MODULE JOB

A with_*.py module has its library's VERSIONS, and a function named after each sampler that it offers.
"""

import json
import os
import sys
from importlib import import_module

from stopwatch import time_calls

THREAD_LIMITS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS")


def main(module: str, job_text: str) -> None:
    job = json.loads(job_text)
    # The libraries read these as they load, so they are imported only now.
    os.environ.update(dict.fromkeys(THREAD_LIMITS, str(job["task"].get("threads", 1))), DGLBACKEND="pytorch")
    os.environ.pop("OPENBLAS_CORETYPE", None)  # It could hold a rival to older instructions than the processor has.
    library = import_module(module)
    from inputs import Input

    workload = getattr(library, job["task"]["sampler"])(job["task"], Input(job["folder"]))
    print(json.dumps({**time_calls(workload, job["seconds"]), "versions": library.VERSIONS}))


if __name__ == "__main__":
    main(*sys.argv[1:])
