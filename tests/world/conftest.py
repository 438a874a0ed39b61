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


class Scene:
    """Worlds to arrange by hand. Any value may be one number, or one for each lane."""

    def __init__(self, name="midsize", perfect=True, seed=0, alone=-1, **changes):
        changes = {key.replace("__", "."): value for key, value in changes.items()}
        self.scenario = load_scenario(name, (PERFECT if perfect else {}) | changes)
        self.batch = DrillBatch(self.scenario, seed, alone=alone)
        self.batch.tick(Phases(kick_off=True))
        self.pitch, self.robots = self.batch._memory.pitch[0], self.batch._memory.robots
        self.ball, self.notes = self.pitch["ball"], self.pitch["drill"]
        self.place, self.roll = self.batch.place_robot, self.batch.place_ball
        self.endings = np.zeros(LANES, int)

    def order(self, number, **motion):
        for name in self.robots[number]["motion"].dtype.names:
            self.robots[number]["motion"][name] = np.round(np.multiply(motion.get(name, 0), 1000))

    def move(self, ticks=1, **phases):
        for _ in range(ticks):
            self.batch.tick(Phases(move=True, **phases))
            self.endings = np.where(self.endings, self.endings, self.pitch["ending"])

    def look(self, number, thing):
        self.batch.tick(Phases(look=True))
        seen = self.robots[number]["senses"][thing]
        return seen["bearing"] / 1000, seen["range"] / 1000


@pytest.fixture
def table():
    return Scene
