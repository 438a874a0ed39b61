"""Making a robot's profile as a team does: photos through its own camera, given to the real calibration."""

import math

import numpy as np
from msgspec.structs import replace

from calibration.colours import learn_colours
from calibration.forward import find_ball, with_ahead, with_left
from calibration.mirror import find_mirror
from calibration.tape.curve import fit_tape
from calibration.tape.table import Sample
from onboard.cameras.settings import CameraSettings
from onboard.images import Image
from onboard.match.settings import Limits, RobotSettings
from onboard.profile import Profile
from onboard.support.errors import InputError
from onboard.vision.eye import Eye
from onboard.vision.geometry_settings import Heights
from trainer.rehearsal.optics import HEIGHT, WIDTH, MirrorCamera, Mount, Point, Shot
from trainer.rehearsal.robot import INFRARED_CURVE
from trainer.scenarios.schema import World

TAPE_MARKS = 14
_SOURCE = "the rendered photo"
_ASKEW = math.radians(10)
"""A heading at which no strut stands before a thing to click on."""


def calibrate(scenario: World, mount: Mount) -> Profile:
    try:
        return _Session(scenario, mount).calibrate()
    except InputError as error:
        cause = f"cannot be rehearsed, as its camera fails calibration ({error.source} {error.cause})"
        remedy = "Check `ball.radius`, `robot.radius` and the settings under `camera` against the size of the field."
        raise InputError(scenario.name, cause, remedy) from None


class _Session:
    def __init__(self, scenario: World, mount: Mount) -> None:
        self._scenario, self._camera, self._rng = scenario, MirrorCamera(scenario, mount), np.random.default_rng(0)
        self._touching = scenario.robot.radius + scenario.ball.radius
        self._near = min(2.5 * self._touching, scenario.field.width / 2 - scenario.ball.radius)

    def calibrate(self) -> Profile:
        scenario, robot = self._scenario, self._scenario.robot
        heights = Heights(float(self._camera.sizes.mirror), scenario.ball.radius, scenario.camera.marker_height)
        limits = Limits(robot.speed, robot.turn_rate, full_kick_m_s=scenario.kicker.speed or None)
        infrared = INFRARED_CURVE if scenario.ball.infrared else ()
        parts = RobotSettings(kicker=scenario.kicker.speed > 0, infrared_ball=bool(infrared), infrared=infrared)
        camera = CameraSettings(fps=scenario.camera.fps)
        profile = Profile(field=scenario.field, camera=camera, heights=heights, limits=limits, robot=parts)
        profile = self._with_mirror_and_colours(profile)
        ahead, left = (self._photo(Shot((0, 0), 0, ball)) for ball in ((self._near, 0), (0, self._near)))
        profile = with_ahead(profile, find_ball(profile, ahead, _SOURCE), _SOURCE)
        profile = with_left(profile, find_ball(profile, left, _SOURCE), _SOURCE)
        return replace(fit_tape(profile, self._tape(profile), "the tape", "ball").profile, heights=heights)

    def _with_mirror_and_colours(self, profile: Profile) -> Profile:
        """One photo from the centre spot, with the ball on the left and the teammate on the right."""
        scenario, pixel = self._scenario, self._camera.pixel
        to_mate = min(4 * scenario.robot.radius, scenario.field.width / 2)
        to_goal = scenario.field.length / 2 + scenario.field.goal_depth
        photo = self._photo(Shot((0, 0), _ASKEW, (0, self._near), [(0, -to_mate)] * scenario.camera.band))
        goal_middle = self._camera.sizes.goal / 2
        clicks = {
            "ball": pixel(math.pi / 2 - _ASKEW, self._near, scenario.ball.radius),
            "yellow": pixel(-_ASKEW, to_goal, goal_middle),
            "blue": pixel(math.pi - _ASKEW, to_goal, goal_middle),
            "marker": pixel(-math.pi / 2 - _ASKEW, to_mate - scenario.robot.radius, scenario.camera.marker_height),
        }
        if not scenario.camera.band:
            del clicks["marker"]
        mirror = find_mirror(photo, source=_SOURCE)
        profile = replace(profile.for_picture((WIDTH, HEIGHT), _SOURCE), mirror=mirror)
        return profile.with_here(colours=learn_colours(photo, mirror, clicks))

    def _tape(self, profile: Profile) -> list[Sample]:
        """From one corner, move the ball toward the opposite one, and note each place at which the robot sees it."""
        assert profile.mirror
        field, eye = self._scenario.field, Eye(profile)
        corner = self._touching - field.length / 2, self._touching - field.width / 2
        heading = math.atan2(-corner[1], -corner[0])
        reach = min(2 * math.hypot(*corner), self._scenario.camera.calibrated_range)
        samples = []
        for distance in np.geomspace(1.1 * self._touching, reach, TAPE_MARKS).tolist():
            ball: Point = corner[0] + distance * math.cos(heading), corner[1] + distance * math.sin(heading)
            if seen := eye.see(self._photo(Shot(corner, heading, ball))).ball:
                samples.append(Sample(f"{distance:.2f} m", math.dist(seen.pixel, profile.mirror.centre), distance))
        return samples

    def _photo(self, shot: Shot) -> Image:
        return self._camera.photograph(shot, self._rng)
