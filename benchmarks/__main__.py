"""`make bench`: every timing, each beside its peer, one after another."""

import subprocess
import sys

from tests.needs import REAL_DATA

real_frames = ["--real", str(REAL_DATA)] if REAL_DATA.is_dir() else []
statuses = []
for module, *options in (
    ["simulator"],
    ["vision", "--only", "speed", *real_frames],
    ["tick"],
    ["radio"],
    ["commands"],
    ["geometry", "--only", "speed"],
    ["environment"],
):
    print(f"\n== {module}", flush=True)
    statuses.append(subprocess.run([sys.executable, "-m", f"benchmarks.{module}", *options]).returncode)
sys.exit(any(statuses))
