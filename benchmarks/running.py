"""Timing the installed commands as a user runs them."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

# A child's peak memory starts from its parent's, so a small process stands between.
_STOPWATCH = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000)
sys.exit(bool(status))
"""


class Run(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float
    objects: list[dict]


def run(command: str, *words: object, **environment: str) -> Run:
    """Run a command in an empty folder, and return its wall time, peak memory and JSON lines."""
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            [sys.executable, "-c", _STOPWATCH, Path(sys.executable).with_name(command), *map(str, words)],
            cwd=folder,
            env=os.environ | environment,
            capture_output=True,
            text=True,
        )
    if done.returncode:
        raise SystemExit(f"{command} {words} failed: {done.stderr[-500:]}")
    *lines, usage = done.stdout.splitlines()
    return Run(*map(float, usage.split()), [json.loads(line) for line in lines if line.startswith("{")])
