"""A robot's mirror camera, sized to a scenario."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from onboard.images import Image
from trainer.compiler.jit import compiled, f32, i32
from trainer.rehearsal.builds import builds_of
from trainer.rehearsal.rays import Array, Rays, Row, Sizes, Viewpoint, trace
from trainer.scenarios.schema import World
from trainer.world.arena import arena_of

Point = tuple[float, float]

WIDTH, HEIGHT = 640, 480
RIM_PX = 228
BLUR_PX = 0.8
NOISE_LEVELS = 4.0
STRUTS_DEG, STRUT_WIDTH_DEG = (60, 180, 300), 2.0
_RIM_ANGLE = math.radians(100)
"""From straight down."""
_BULGE = 0.9
"""Of a hyperbolic mirror, in the unified camera model: 0 is flat and 1 a paraboloid."""
_FOCAL_PX = RIM_PX * (_BULGE + math.cos(_RIM_ANGLE)) / math.sin(_RIM_ANGLE)
_OWN_HULL, _STRUT, _CEILING = 0x303034, 0x141414, 0x5A5854


class Mount(NamedTuple):
    """How one robot's camera was fixed. The loop learns it only by calibration."""

    centre: Point
    ahead_deg: float
    """Clockwise from the top of the picture."""


MOUNTS = Mount((326.4, 236.7), 4.0), Mount((311.8, 244.3), -7.0)


class Shot(NamedTuple):
    """Where everything stands for one picture."""

    place: Point
    heading: float
    ball: Point
    mates: Sequence[Point] = ()
    opponents: Sequence[Point] = ()
    range_scale: float = 1.0
    brightness: float = 1.0
    looks: int = 0
    """Seeds how each robot is built and painted."""
    band: bool = True
    """Whether the teammates wear a coloured band."""


def sizes_of(scenario: World) -> Sizes:
    """A junior robot's proportions: a mirror at 0.16 m, walls of 0.22 m and goals of 0.1 m."""
    band = scenario.camera.marker_height
    mirror = max(2.3 * band, 1.75 * scenario.robot.radius, 4 * scenario.ball.radius)
    return Sizes(*map(f32, (mirror, 1.37 * mirror, 0.62 * mirror, 0.75 * band, 1.25 * band)))


class MirrorCamera:
    def __init__(self, scenario: World, mount: Mount) -> None:
        self.sizes, self._mount = sizes_of(scenario), mount
        self._arena = arena_of(scenario)
        across, down = np.meshgrid(np.arange(WIDTH) - mount.centre[0], np.arange(HEIGHT) - mount.centre[1])
        radius, bearing = np.hypot(across, down), np.arctan2(across, -down) - math.radians(mount.ahead_deg)
        angles = np.linspace(1e-3, _RIM_ANGLE, 2000)
        slope = -1 / np.tan(np.interp(radius, _radius_at(angles), angles))

        # The robot's own hull hides the near half of a ball that touches it.
        touching = self.pixel(0, scenario.robot.radius + scenario.ball.radius, scenario.ball.radius)
        hull, mirror = radius < math.dist(touching, mount.centre), radius < RIM_PX
        strut = np.any([np.cos(bearing - way) > _cos_half(STRUT_WIDTH_DEG) for way in np.radians(STRUTS_DEG)], axis=0)
        self._pixels = np.select([hull, mirror], [_OWN_HULL, _STRUT], _CEILING).astype("<u4")
        gain = np.where(mirror & ~hull & ~strut, 1 - 0.25 * (radius / RIM_PX) ** 2, 0)
        first = mirror.argmax(axis=1)
        spans = np.column_stack([first, first + mirror.sum(axis=1)])
        ahead, left, slope, gain = np.array([np.cos(bearing), np.sin(bearing), slope, gain], np.float32)
        self._rays = Rays(ahead, left, slope, gain, spans)
        x, y, slope, distance, shade = np.zeros((5, WIDTH), np.float32)
        self._scratch = Row(x, y, slope, distance, shade, np.zeros(WIDTH, np.uint32))
        # Fresh noise would cost ten times the rest of a frame, so each frame takes a random stretch of this.
        noise = np.random.default_rng(0).standard_normal(2 * HEIGHT * WIDTH * 3, np.float32) * NOISE_LEVELS
        self._noise = np.rint(noise).astype(np.int8)

    def photograph(self, shot: Shot, chance: np.random.Generator) -> Image:
        turn = math.cos(shot.heading), math.sin(shot.heading)
        eye = Viewpoint(*map(f32, (*shot.place, *turn, shot.range_scale, shot.brightness)))
        things = np.array([shot.ball, *shot.mates, *shot.opponents], np.float32)
        builds = builds_of(shot.looks, len(shot.mates), len(shot.opponents), shot.band, float(self.sizes.mirror))
        trace(self._rays, eye, things, builds, self._arena, self.sizes, self._scratch, self._pixels)
        sharp = cv2.cvtColor(self._pixels.view(np.uint8).reshape(HEIGHT, WIDTH, 4), cv2.COLOR_BGRA2BGR)
        picture = np.asarray(cv2.GaussianBlur(sharp, (3, 3), BLUR_PX), np.uint8)
        noise = self._noise[chance.integers(picture.size) :][: picture.size]
        _add_noise(picture.reshape(-1), noise)
        return picture

    def pixel(self, bearing: float, distance: float, height: float) -> Point:
        """Where a thing appears, which is where a person would click on it."""
        radius = float(_radius_at(np.arctan2(distance, self.sizes.mirror - height)))
        (x, y), angle = self._mount.centre, bearing + math.radians(self._mount.ahead_deg)
        return x + radius * math.sin(angle), y - radius * math.cos(angle)


def _radius_at(angle: Array) -> Array:
    return np.asarray(_FOCAL_PX * np.sin(angle) / (_BULGE + np.cos(angle)))


def _cos_half(degrees: float) -> float:
    return math.cos(math.radians(degrees / 2))


@compiled
def _add_noise(levels: Array, noise: Array) -> None:
    for i in range(len(levels)):
        levels[i] = min(max(i32(i32(levels[i]) + i32(noise[i])), i32(0)), i32(255))
