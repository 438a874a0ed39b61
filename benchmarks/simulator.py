"""Time `trainer eval`, `play` and `fit` beside haxballgym, the fastest other soccer simulator that we know of.

Run on a quiet machine: python -m benchmarks.simulator. PEER_PYTHON names a Python 3.12 or later for the peer.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.running import run
from tests.trained import trained

PEER_VENV = Path(__file__).parents[1] / ".venv-peer"
ROUNDS, MATCH_EPISODES = 2, 15_000
PEERS = {"haxballgym, 2 players": "2", "haxballgym, 4 players": "4"}


def peer_python() -> Path | None:
    """Build the peer's environment with the first Python that is new enough."""
    if (PEER_VENV / "ready").exists():
        return PEER_VENV / "bin/python"
    names = os.environ.get("PEER_PYTHON"), sys.executable, "python3.12", "python3.13", "python3.14"
    for python in filter(None, map(shutil.which, filter(None, names))):
        new_enough = [python, "-c", "import sys; assert sys.version_info >= (3, 12)"]
        if subprocess.run(new_enough, capture_output=True).returncode == 0:
            subprocess.run([python, "-m", "venv", PEER_VENV], check=True)
            subprocess.run([PEER_VENV / "bin/pip", "install", "--quiet", "haxballgym==1.0.1"], check=True)
            (PEER_VENV / "ready").touch()
            return PEER_VENV / "bin/python"
    return None


def rate(*words: object) -> float:
    report = run("trainer", *words, "--json").objects[0]
    return report["ticks"] / report["seconds"]


def main() -> None:
    peer = peer_python()
    script = Path(__file__).with_name("haxball_peer.py")
    cases = {name: lambda n=n: float(subprocess.check_output([peer, script, n])) for name, n in PEERS.items() if peer}
    if not peer:
        print("No Python 3.12 or later was found, so the peer is left out. Set PEER_PYTHON.")
    for name in ("midsize", "junior"):
        for threads in (1, 2):
            playing = ("eval", trained(name), "--episodes", 200_000, "--threads", threads)
            learning = ("fit", name, "--episodes", 300_000, "--threads", threads)
            cases[f"eval {name}, {threads} thread(s)"] = lambda words=playing: rate(*words)
            cases[f"fit {name}, {threads} thread(s)"] = lambda words=learning: rate(*words)
    team = trained("junior-match")
    for threads in (1, 2):
        playing = ("play", team, team, "--matches", 128, "--set", "match.half_s=300", "--threads", threads)
        learning = ("fit", "junior-match", "--episodes", MATCH_EPISODES, "--threads", threads)
        cases[f"play junior-match, {threads} thread(s)"] = lambda words=playing: rate(*words)
        cases[f"fit junior-match, {threads} thread(s)"] = lambda words=learning: rate(*words)
    best = dict.fromkeys(cases, 0.0)
    for _ in range(ROUNDS):
        for name, measure in cases.items():
            best[name] = max(best[name], measure())
    for name, ticks in sorted(best.items()):
        same_players = f"haxballgym, {4 if 'match' in name else 2} players"
        ratio = f"{ticks / best[same_players]:5.1f} times haxballgym" if peer and name not in PEERS else ""
        print(f"{name:32} {ticks / 1e6:6.2f} million ticks a second  {ratio}")
    with tempfile.TemporaryDirectory() as cache:
        for state in ("empty", "warm"):
            fit = run("trainer", "fit", "--json", NUMBA_CACHE_DIR=cache)
            goals = fit.objects[0]["goal_rate"]
            print(f"fit, {state} cache: {fit.seconds:.1f} s, {fit.megabytes:.0f} MB, {goals:.1%} goals")


if __name__ == "__main__":
    main()
