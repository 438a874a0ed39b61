"""Time both forms of the environment: python -m benchmarks.environment"""

import time
from collections.abc import Callable
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np

from trainer.environment.batched import Worlds
from trainer.environment.parallel import parallel_env
from trainer.world.outcomes import TEAM

_SECONDS, _SIZES = 0.5, (1, 64, 4096)


def _calls_a_second(call: Callable[[], object]) -> float:
    call()
    start, calls = time.process_time(), 0
    while (spent := time.process_time() - start) < _SECONDS:
        call()
        calls += 1
    return calls / spent


def _batched(scenario: str, count: int, continuous: bool, hold: int) -> float:
    worlds, random = Worlds(scenario, count, continuous=continuous, hold=hold), np.random.default_rng(0)
    shape, choices = (16, TEAM, count), len(worlds.action_names)
    actions = cycle(random.uniform(-1, 1, (*shape, choices)) if continuous else random.integers(choices, size=shape))
    return count * _calls_a_second(lambda: worlds.step(next(actions)))


def _parallel(scenario: str, count: int) -> float:
    envs = [parallel_env(scenario) for _ in range(count)]
    space = envs[0].action_space("passer")
    actions = cycle([{"passer": space.sample(), "shooter": space.sample()} for _ in range(101)])

    def step() -> list[Any]:
        return [env.step(next(actions)) if env.agents else env.reset() for env in envs]

    return count * _calls_a_second(step)


def main() -> None:
    forms: dict[str, Callable[[str, int], float]] = {
        "PettingZoo": _parallel,
        "Worlds": partial(_batched, continuous=False, hold=1),
        "Worlds, continuous": partial(_batched, continuous=True, hold=1),
        "Worlds, hold=4": partial(_batched, continuous=False, hold=4),
    }
    print(f"{'World steps a processor second':30}", *(f"{size:12,}" for size in _SIZES))
    for scenario in ("midsize", "junior"):
        for name, rate in forms.items():
            print(f"{f'{scenario}, {name}':30}", *(f"{rate(scenario, size):12,.0f}" for size in _SIZES))


if __name__ == "__main__":
    main()
