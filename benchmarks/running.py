"""Timing the installed commands as a user runs them."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple


class Run(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float
    objects: list[dict]


def run(command: str, *words: object, **environment: str) -> Run:
    """Run a command in an empty folder, and return its wall time, peak memory and JSON lines."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as said:
        start = time.perf_counter()
        with subprocess.Popen(
            [Path(sys.executable).with_name(command), *map(str, words)],
            cwd=folder,
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            stderr=said,
            text=True,
        ) as process:
            lines = process.stdout.readlines()
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            said.seek(0)
            raise SystemExit(f"{command} {words} failed: {said.read()[-500:]}")
    return Run(
        seconds,
        usage.ru_utime + usage.ru_stime,
        usage.ru_maxrss / 1000,
        [json.loads(line) for line in lines if line.startswith("{")],
    )
