"""Staged scenes in `junior-match`: no players and no guard, so each robot does just what a test commands."""

import numpy as np

from onboard.brain.signals import Motion
from trainer.compiler.records import LANES
from trainer.scenarios import load_scenario
from trainer.world.batch import Equipment, MatchBatch, Phases
from trainer.world.outcomes import Call

FPS = 30
RADIUS, BALL_RADIUS = 0.09, 0.021
CONTACT = RADIUS + BALL_RADIUS
GOAL_LINE, BACK_WALL, POST, WALL_X, WALL_Y, AREA_X = 1.095, 1.169, 0.3, 1.215, 0.91, 0.845
SPOT_X, SPOT_Y = 0.645, 0.39
EXACT = {f"errors.{name}": 0 for name in ("speed", "acceleration", "kick", "aim_deg", "friction")}
EXACT["errors.delay_ticks"] = [0, 0]
NO_REFEREE = {"field.fouls": False, "match.progress_s": [3600, 3600]}


class Scene:
    """`robots` maps a number to x, y and maybe a heading. Each value is one number, or one for each lane."""

    def __init__(self, robots=None, ball=(0.3, -0.7), changes=None, lanes=1, seed=0, exact=True):
        self.scenario = scenario = load_scenario("junior-match", (EXACT if exact else {}) | (changes or {}))
        self.batch = batch = MatchBatch(scenario, seed, teams=[Equipment(scenario.setups, None)] * 2)
        batch.schedule(0, lanes)
        batch.tick(Phases(kick_off=True))
        self.lanes, self.heard = lanes, Call(0)
        self.ball, self.robots = batch._memory.pitch[0]["ball"], batch._memory.robots
        if robots is not None:
            self.stage(robots, ball)

    def stage(self, robots, ball):
        for number, robot in enumerate(self.robots):
            robot["present"] = number in robots
            self.batch.place_robot(number, *robots.get(number, (1000 + 10 * number, 1000)), lane=slice(self.lanes))
        self.batch.place_ball(*ball, lane=slice(self.lanes))

    def drive(self, number, forward=0, left=0, turn=0, kick=0, dribble=False):
        motion = Motion(*(np.rint(1000 * np.asarray(value)) for value in (forward, left, turn, kick, 0)), dribble)
        self.batch.command(number, motion, slice(self.lanes))
        return self

    def ticks(self, seconds):
        for tick in range(round(seconds * FPS)):
            self.ended = self.batch.tick()
            self.heard |= Call(int(self.batch._memory.pitch[0]["match"]["calls"][0]))
            yield tick

    def run(self, seconds):
        for _ in self.ticks(seconds):
            pass
        return self.batch.state()

    def until(self, call, seconds=20):
        """Return the first lane's state at this call, which must come."""
        for _ in self.ticks(seconds):
            if (state := self.batch.state()).calls & call:
                return state
        raise AssertionError(f"no {call!r} in {seconds} s, only {self.heard!r}")

    def counts(self, name):
        notes = self.batch._memory.pitch[0]["match"]
        return int(notes["home"][name][0]), int(notes["away"][name][0])

    def of_ball(self, *names):
        return np.array([self.ball[name][: self.lanes] for name in names], float)

    def of_robots(self, *names):
        """By name, robot and lane."""
        return np.array([self.robots[name][:, : self.lanes] for name in names], float)


def spread(seed, *spans):
    """For each span, a value for every lane."""
    generator = np.random.default_rng(seed)
    return [generator.uniform(*span, LANES) for span in spans]
