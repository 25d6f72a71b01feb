"""Running a long fit in a process of its own, at a low priority.

In a thread it would hold the GIL for long stretches, and moves in the same process would wait.
Starting a process takes about a second, so short fits run in the calling thread.
"""

import os
import subprocess
import sys

import django
from django.utils.module_loading import import_string

MANY_RESULTS = 10_000
MOST_SECONDS = 3600


def run(results: int, function: str, *arguments: str) -> None:
    """Call a function by its dotted name and wait, in a child process if `results` is large."""
    if results < MANY_RESULTS:
        import_string(function)(*arguments)
        return
    command = [sys.executable, "-P", "-m", __name__, function, *arguments]
    threads = {"OPENBLAS_NUM_THREADS": "1"}
    subprocess.run(command, env=os.environ | threads, check=True, timeout=MOST_SECONDS)


if __name__ == "__main__":
    os.nice(10)
    django.setup()
    import_string(sys.argv[1])(*sys.argv[2:])
