"""Print haxballgym's physics ticks a second on one core. It needs Python 3.12, so it runs in its own environment."""

import os
import time

os.environ["RAYON_NUM_THREADS"] = "1"

import numpy as np
from haxballgym import make_default_env

WORLDS, TICKS_A_STEP, STEPS = 4096, 2, 300

env = make_default_env(WORLDS, n_red=2, n_blue=0, tick_skip=TICKS_A_STEP)
env.reset()
actions = np.random.default_rng(0).integers(0, (3, 3, 2), (STEPS, WORLDS, 2, 3))
start = time.perf_counter()
for action in actions:
    env.step(action)
print(WORLDS * TICKS_A_STEP * STEPS / (time.perf_counter() - start))
