"""Time both forms of the environment, and the batched one beside haxballgym: python -m benchmarks.environment

Both sides get the same players, worlds and ticks in a step, with random actions, on one core. Both return
observations, rewards and endings at every step.
"""

import subprocess
import time
from collections.abc import Callable
from itertools import cycle
from pathlib import Path

import numpy as np

from benchmarks.simulator import peer_python
from trainer.environment.batched import Worlds
from trainer.environment.parallel import parallel_env

SCENARIOS = {2: ("midsize", "junior"), 4: ("junior-match",)}
"""By the number of players."""
SIZES, HOLDS, ROUNDS, SECONDS = (256, 1024, 4096), (1, 2), 2, 0.3
AIM = 4


def _calls_a_second(call: Callable[[], object]) -> float:
    call()
    start, calls = time.process_time(), 0
    while (spent := time.process_time() - start) < SECONDS:
        call()
        calls += 1
    return calls / spent


def batched(scenario: str, count: int, hold: int = 1, continuous: bool = False) -> float:
    worlds, random = Worlds(scenario, count, continuous=continuous, hold=hold), np.random.default_rng(0)
    shape, choices = (16, len(worlds.robots), count), len(worlds.action_names)
    actions = cycle(random.uniform(-1, 1, (*shape, choices)) if continuous else random.integers(choices, size=shape))
    return count * hold * _calls_a_second(lambda: worlds.step(next(actions)))


def parallel(scenario: str) -> float:
    env = parallel_env(scenario)
    actions = cycle([{agent: env.action_space(agent).sample() for agent in env.possible_agents} for _ in range(101)])
    return _calls_a_second(lambda: env.step(next(actions)) if env.agents else env.reset())


def peer(python: Path, players: int, count: int, hold: int) -> float:
    script = Path(__file__).with_name("haxball_peer.py")
    return float(subprocess.check_output([python, script, *map(str, (players, hold, count, 300_000 // count))]))


def beside_the_peer() -> None:
    if not (python := peer_python()):
        print("No Python 3.12 or later was found, so the peer is left out. Set PEER_PYTHON.")
    print(f"Millions of ticks a processor second. In brackets: times haxballgym, where the aim is {AIM}.")
    print("| Players | Ticks a step | |", *(f"{size:,} worlds |" for size in SIZES), "Each at its best size |")
    print("|---" * (len(SIZES) + 4) + "|")
    for players, scenarios in SCENARIOS.items():
        for hold in HOLDS:
            rates = np.zeros((1 + len(scenarios), len(SIZES)))
            for column, size in list(enumerate(SIZES)) * ROUNDS:
                ours = (batched(scenario, size, hold) for scenario in scenarios)
                measured = [peer(python, players, size, hold) if python else np.nan, *ours]
                rates[:, column] = np.maximum(rates[:, column], measured)
            theirs, *rows = np.column_stack([rates, rates.max(axis=1)]) / 1e6
            print(f"| {players} | {hold} | haxballgym |", *(f"{rate:.2f} |" for rate in theirs))
            for scenario, row in zip(scenarios, rows, strict=True):
                cells = (f"{rate:.2f} ({rate / other:.1f}) |" for rate, other in zip(row, theirs, strict=True))
                print(f"| {players} | {hold} | `{scenario}` |", *cells, flush=True)


def other_forms() -> None:
    print("\n| Steps a processor second | PettingZoo | 64 worlds | 1,024 worlds, continuous |\n|---|---|---|---|")
    for scenario in (name for names in SCENARIOS.values() for name in names):
        rates = parallel(scenario), batched(scenario, 64), batched(scenario, 1024, continuous=True)
        print(f"| `{scenario}` |", *(f"{rate:,.0f} |" for rate in rates))


if __name__ == "__main__":
    beside_the_peer()
    other_forms()
