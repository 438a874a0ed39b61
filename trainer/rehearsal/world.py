"""A simulated world in which the real loops of two robots play."""

from collections import Counter
from contextlib import ExitStack

import numpy as np
from msgspec.structs import replace

from onboard.brain.signals import Motion, Polar, Senses
from onboard.images import Image
from onboard.match.equipment import Build
from onboard.match.ticks import Tick
from onboard.radio.link import Radio
from onboard.vision.eye import Eye
from trainer.evaluation import role_number
from trainer.rehearsal.air import linked
from trainer.rehearsal.optics import MOUNTS, MirrorCamera, Shot
from trainer.rehearsal.plan import Plan, opened
from trainer.rehearsal.pose_errors import pose_error
from trainer.rehearsal.robot import WiredRobot
from trainer.rehearsal.vision_errors import Pair, sighting_pairs
from trainer.scenarios import as_drill
from trainer.world.batch import Batch, DrillBatch, Equipment, Phases
from trainer.world.outcomes import TEAM
from trainer.world.state import WorldState

LIGHT_SPREAD = 0.15
"""How much brighter or dimmer than at calibration an episode may be."""
RADIO_KEY = bytes(16)


class RehearsalWorld:
    """Call `begin`, and then play `batch` like any other. The loops are among its drivers."""

    def __init__(self, plan: Plan, batch: Batch) -> None:
        self.plan, self.batch = plan, batch
        batch.drivers.append(self._drive)
        self.robots: dict[int, WiredRobot] = {}
        self.ticks: dict[int, Tick] = {}
        """What each loop last saw and did."""
        self._teams = [opened(plan.team) for _ in MOUNTS]
        self._cameras = [MirrorCamera(plan.scenario, mount) for mount in MOUNTS]
        self._eyes = [Eye(profile) for profile in plan.profiles]
        self._parts = ExitStack()

    def begin(self, episode: int) -> None:
        """Switch the robots on, where the simulator alone starts this episode and with the same imperfections."""
        self.close()
        self.batch.schedule(episode, 1)
        self.batch.tick(Phases(kick_off=True))
        scenario, self._rng = self.plan.scenario, np.random.default_rng([self.plan.seed, episode])
        self._brightness = 1 + self._rng.uniform(-LIGHT_SPREAD, LIGHT_SPREAD)
        self._looks = int(self._rng.integers(2**31))
        self.antennas = linked(scenario.radio, self._rng)
        self.stops = Counter[str]()
        """Ticks in which a loop stood still though it should have played, by its reason."""
        self.pose_errors: list[tuple[float, float]] = []
        self.sightings: list[list[Pair]] = []
        bodies = self.batch.state().robots
        self.robots, self.ticks = {number: self._wire(number) for number in range(TEAM) if bodies[number].present}, {}

    def shot(self, number: int, state: WorldState) -> Shot:
        """What stands before one robot's camera."""
        body, ball = state.robots[number], (state.ball.x, state.ball.y)
        places = {other: (robot.x, robot.y) for other, robot in enumerate(state.robots) if robot.present}
        mates = [place for other, place in places.items() if other < TEAM and other != number]
        opponents = [place for other, place in places.items() if other >= TEAM]
        looks = body.range_scale, self._brightness, self._looks, self.plan.scenario.camera.band
        return Shot((body.x, body.y), body.heading, ball, mates, opponents, *looks)

    def close(self) -> None:
        self._parts.close()

    def _wire(self, number: int) -> WiredRobot:
        scenario = self.plan.scenario
        radio = Radio(self.antennas[number], RADIO_KEY) if scenario.radio.rate else None
        build, profile = Build(scenario.setup(number), scenario.limits), self.plan.profiles[number]
        return WiredRobot(self._teams[number], build, profile, self._eyes[number].see, radio, self._parts)

    def _drive(self) -> None:
        raise NotImplementedError

    def _photo(self, number: int, state: WorldState) -> Image:
        return self._cameras[number].photograph(self.shot(number, state), self._rng)

    def _play(self, number: int, picture: Image, senses: Senses) -> Motion:
        self.ticks[number], motion = self.robots[number].play(picture, senses)
        return motion

    def _judge(self, number: int, state: WorldState) -> None:
        """Take note of a tick in which this robot should be playing."""
        tick, belief = self.ticks[number], self.robots[number].loop.pilot.controller.belief
        if stop := tick.situation.stop:
            self.stops[": ".join([stop, *tick.detail.splitlines()[-1:]])] += 1
        else:
            self.pose_errors.append(pose_error(belief.pose, state.robots[number]))


class DrillWorld(RehearsalWorld):
    def __init__(self, plan: Plan) -> None:
        drill = as_drill(plan.scenario)
        # The world's own sightings reach no loop. Without their noise they are the truth to judge vision by.
        exact = replace(drill, errors=replace(drill.errors, bearing_deg=0, range=0, dropped=0))
        unguarded = Equipment(drill.setups, None)
        super().__init__(plan, DrillBatch(exact, plan.seed, equipment=unguarded, alone=role_number(plan.alone)))

    def _drive(self) -> None:
        state = self.batch.state()
        for number in self.robots:
            senses = self.batch.senses(number)
            self.batch.command(number, self._play(number, self._photo(number, state), senses))
            self._judge(number, state)
            by_camera = senses._replace(ball=Polar()) if self.plan.scenario.ball.infrared else senses
            self.sightings.append(sighting_pairs(by_camera, self.ticks[number].situation))
