"""Our robots in someone else's physics. Our world lends them its camera, and moves nothing."""

import math
from collections import deque
from collections.abc import Sequence

from onboard.brain.signals import Motion
from onboard.match.pilot import command_within
from onboard.match.settings import Limits
from onboard.players import measuring
from onboard.players.teams import Team
from trainer.identification import Identified, identify
from trainer.identification.trace import Frame, trace_of
from trainer.rehearsal.measuring import Helper, empty_field
from trainer.scenarios.schema import AnyScenario, MatchScenario
from trainer.world.batch import Batch, Phases
from trainer.world.teams import match_for

DELAY_FRAMES = 2
"""From a picture to the wheels. It is the middle of the delays that our scenarios deal."""

Pose = tuple[float, float, float]
Place = tuple[float, float]


def cameras_of(scenario: MatchScenario, seed: int, games: int = 1) -> Batch:
    """Place the robots and the ball, and then tick with `Phases(look=True)`."""
    cameras = match_for((None, None), scenario, seed)
    cameras.schedule(0, games)
    cameras.tick(Phases(kick_off=True))
    return cameras


def senses_ball(scenario: AnyScenario, pose: Pose, ball: Place) -> bool:
    """The ball sensor in the robot's front."""
    x, y = ball[0] - pose[0], ball[1] - pose[1]
    near = math.hypot(x, y) <= scenario.robot.radius + scenario.ball.radius + scenario.kicker.reach
    off_ahead = abs(math.remainder(math.atan2(y, x) - pose[2], math.tau))
    return near and off_ahead <= math.radians(scenario.kicker.half_angle_deg)


class Measuring:
    """One run of `onboard measure`. It records only the robot's commands and noisy sightings."""

    def __init__(self, base: AnyScenario, camera: Batch) -> None:
        self._base, self._camera, setup = base, camera, base.setup()
        self._controller = Team("the routine", measuring.Strategy).controller(setup, empty_field(base).limits)
        self._limits = Limits(setup.speed, setup.turn_rate, full_kick_m_s=setup.kick_speed or None)
        self._on_their_way = deque([Motion()] * DELAY_FRAMES)
        self.helper, self.ball_start = Helper(base), (0.0, setup.width / 4)
        self.frames: list[Frame] = []

    @property
    def finished(self) -> bool:
        return len(self.frames) * self._base.tick >= measuring.SECONDS

    def step(self, pose: Pose, ball: Place) -> Motion:
        """Look at one frame, and return the motion that now reaches the wheels."""
        self._camera.place_ball(*ball)
        self._camera.place_robot(0, *pose)
        self._camera.tick(Phases(look=True))
        senses = self._camera.senses(0)._replace(held=senses_ball(self._base, pose, ball))
        number, frame_ms = len(self.frames), 1000 * self._base.tick
        elapsed_ms = round(frame_ms * (number + 1)) - round(frame_ms * number)
        motion = self._controller.step(senses, elapsed_ms).motion
        self.frames.append(Frame(elapsed_ms, senses, command_within(self._limits, motion), playing=number > 0))
        self._on_their_way.append(motion)
        return self._on_their_way.popleft()


def measuring_runs(base: AnyScenario, seed: int, count: int) -> list[Measuring]:
    """They are runs of one robot, so they share its camera."""
    camera = cameras_of(empty_field(base), seed)
    return [Measuring(base, camera) for _ in range(count)]


def identified(runs: Sequence[Measuring], base: AnyScenario) -> Identified:
    return identify(trace_of((frame for run in runs for frame in run.frames), "the routine's record"), base)
