"""One world with real loops in it."""

from contextlib import ExitStack
from typing import NamedTuple, Self

import numpy as np
from msgspec.structs import replace

from onboard.brain.policy import Policy
from onboard.brain.settings import ROLES
from onboard.brain.signals import NO_LINE
from onboard.match.ticks import Tick
from onboard.profile import Profile
from onboard.vision.eye import Eye
from trainer.compiler.records import Records
from trainer.evaluation import role_number
from trainer.rehearsal.optics import MOUNTS, MirrorCamera, Shot
from trainer.rehearsal.pit import calibrate
from trainer.rehearsal.robot import Robot
from trainer.scenarios.schema import Scenario
from trainer.world.batch import DrillBatch, Phases
from trainer.world.outcomes import TEAM

LIGHT_SPREAD = 0.15
"""How much brighter or dimmer than at calibration an episode may be."""


class Plan(NamedTuple):
    """All that a rehearsal's episodes depend on, besides their numbers."""

    policy: Policy
    scenario: Scenario
    profiles: tuple[Profile, ...]
    seed: int = 0
    alone: str | None = None

    @classmethod
    def calibrated(cls, policy: Policy, scenario: Scenario, seed: int = 0, alone: str | None = None) -> Self:
        return cls(policy, scenario, tuple(calibrate(scenario, mount) for mount in MOUNTS), seed, alone)


class Stage:
    """Call `kick_off`, then `tick` until it returns an outcome, or for as long after that as you like."""

    def __init__(self, plan: Plan) -> None:
        self.plan, scenario = plan, plan.scenario
        # The world's own sightings reach no loop. Without their noise they are the truth to judge vision by.
        exact = replace(scenario, errors=replace(scenario.errors, bearing_deg=0, range=0, dropped=0))
        self.batch = DrillBatch(exact, plan.seed, brain=plan.policy.brain, alone=role_number(plan.alone))
        self.robots: dict[int, Robot] = {}
        self.ticks: dict[int, Tick] = {}
        """What each loop last saw and did."""
        self._cameras = [MirrorCamera(scenario, mount) for mount in MOUNTS]
        self._eyes = [Eye(profile) for profile in plan.profiles]
        self._parts = ExitStack()

    def kick_off(self, episode: int) -> None:
        """Switch the robots on, where `trainer eval` starts this episode and with the same imperfections."""
        self.close()
        self.batch.schedule(episode, 1)
        self.batch.tick(Phases(kick_off=True))
        self._chance = np.random.default_rng([self.plan.seed, episode])
        self._brightness = 1 + self._chance.uniform(-LIGHT_SPREAD, LIGHT_SPREAD)
        self.robots = {
            number: Robot(self.plan.policy, role, self.plan.profiles[number], self._eyes[number].see, self._parts)
            for number, role in enumerate(ROLES)
            if self.batch.state().robots[number].present
        }

    def tick(self) -> Records:
        """Return the episode's outcome if this tick ended it, and otherwise no records."""
        self.batch.tick(Phases(look=True))
        for number, robot in self.robots.items():
            picture, senses = (
                self._cameras[number].photograph(self.shot(number), self._chance),
                self.batch.senses(number),
            )
            self.ticks[number], motion = robot.play(
                picture, senses.held, None if senses.line == NO_LINE else senses.line
            )
            self.batch.command(number, motion)
        return self.batch.tick(Phases(move=True))

    def shot(self, number: int) -> Shot:
        """What stands before one robot's camera."""
        state = self.batch.state()
        body, places = state.robots[number], [(robot.x, robot.y) for robot in state.robots]
        mates, ball = [places[other] for other in self.robots if other != number], (state.ball.x, state.ball.y)
        return Shot(places[number], body.heading, ball, mates, places[TEAM:], body.range_scale, self._brightness)

    def close(self) -> None:
        self._parts.close()
