import numpy as np
import pytest

from trainer.compiler.records import LANES
from trainer.scenarios import load_scenario
from trainer.world.batch import DrillBatch, Phases

PERFECT = {
    "errors": {
        "delay_ticks": [0, 0],
        **dict.fromkeys(("speed", "kick", "friction", "range_bias", "bearing_deg", "range", "dropped"), 0),
    }
}


class Table:
    """Worlds to arrange by hand. Any value may be one number, or one for each lane."""

    def __init__(self, name="midsize", perfect=True, seed=0, alone=-1, **changes):
        changes = {key.replace("__", "."): value for key, value in changes.items()}
        self.scenario = load_scenario(name, (PERFECT if perfect else {}) | changes)
        self.batch = DrillBatch(self.scenario, seed, alone=alone)
        self.batch.tick(Phases(kick_off=True))
        self.ball, self.robots = self.batch.pitch, self.batch.robots
        self.endings = np.zeros(LANES, int)

    def place(self, number, x, y, heading=0.0):
        robot = self.robots[number]
        robot["x"], robot["y"], robot["heading"] = x, y, heading
        robot["cos"], robot["sin"] = np.cos(heading), np.sin(heading)

    def roll(self, x, y, vx=0.0, vy=0.0):
        self.ball["x"], self.ball["y"], self.ball["vx"], self.ball["vy"] = x, y, vx, vy

    def order(self, number, **motion):
        for name in self.robots[number]["motion"].dtype.names:
            self.robots[number]["motion"][name] = np.round(np.multiply(motion.get(name, 0), 1000))

    def move(self, ticks=1, **phases):
        for _ in range(ticks):
            self.batch.tick(Phases(move=True, **phases))
            self.endings = np.where(self.endings, self.endings, self.ball["ending"])

    def look(self, number, thing):
        self.batch.tick(Phases(look=True))
        seen = self.robots[number][thing]
        return seen["seen_bearing"] / 1000, seen["seen_range"] / 1000


@pytest.fixture
def table():
    return Table
