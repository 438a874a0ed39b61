"""Print haxballgym's physics ticks a second on one core: haxball_peer.py [PLAYERS [TICKS_A_STEP [WORLDS [STEPS]]]]

Two players are one team, as in a drill. Four are two teams, as in a match. It needs Python 3.12, so it runs in its own
environment.
"""

import os
import sys
import time

os.environ["RAYON_NUM_THREADS"] = "1"

import numpy as np
from haxballgym import make_default_env


def ticks_a_second(players: int = 2, ticks_a_step: int = 2, worlds: int = 4096, steps: int = 300) -> float:
    env = make_default_env(worlds, n_red=2, n_blue=players - 2, tick_skip=ticks_a_step)
    env.reset()
    actions = np.random.default_rng(0).integers(0, (3, 3, 2), (steps, worlds, players, 3))
    start = time.process_time()
    for action in actions:
        env.step(action)
    return worlds * ticks_a_step * steps / (time.process_time() - start)


if __name__ == "__main__":
    print(ticks_a_second(*map(int, sys.argv[1:])))
