"""A small ray tracer that shows a field through a mirror. It shares no code with the vision it tests.

The robot stands at the origin and faces the top of the picture. Its left is clockwise from there.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.colours import learn_colours
from onboard.profile import Profile
from onboard.vision.geometry_settings import Forward, Heights, Range
from onboard.vision.settings import Mirror

ORANGE, YELLOW, BLUE, PINK = (20, 110, 245), (30, 205, 225), (200, 95, 25), (190, 50, 220)
GREEN, BLACK = (55, 135, 45), (28, 26, 26)


@dataclass(frozen=True)
class Rig:
    heights: Heights
    robot_radius: float
    half_field: tuple[float, float]
    wall_height: float
    goal: tuple[float, float]
    scale: int = 1
    struts: tuple[float, ...] = (50, 170, 290)

    @property
    def centre(self):
        return 326.0 * self.scale, 236.0 * self.scale

    def radius(self, angle):
        """Pixels from the centre at which a ray `angle` from straight down is seen, as in a paraboloid."""
        return 180 * self.scale * np.tan(angle / 2)

    def pixel(self, x, y, height):
        out = self.radius(math.atan2(math.hypot(x, y), self.heights.mirror - height)) / math.hypot(x, y)
        return self.centre[0] + out * y, self.centre[1] - out * x

    @property
    def mirror(self):
        body = float(self.radius(math.atan2(self.robot_radius, self.heights.mirror - self.heights.ball)))
        return Mirror(self.centre, body, 230.0 * self.scale, tuple((turn - 90.0, 2.0) for turn in self.struts))

    def teaching_scene(self):
        """A photo with everything in it, and a click on each thing."""
        length, size = self.half_field[0], self.robot_radius
        ball, mate = (3 * size, -2 * size), (-size, 5 * size)
        clicks = {
            "ball": self.pixel(*ball, self.heights.ball),
            "yellow": self.pixel(length, 0.1 * size, self.goal[1] / 2),
            "blue": self.pixel(-length, 0.1 * size, self.goal[1] / 2),
            "marker": self.pixel(0.8 * mate[0], 0.8 * mate[1], self.heights.marker),
        }
        return self.photo(ball=ball, mate=mate), clicks

    def profile(self, ranged=True):
        photo, clicks = self.teaching_scene()
        angles = np.radians(np.linspace(5, 89.3, 60))
        curve = Range(tuple(self.radius(angles).tolist()), tuple((self.heights.mirror * np.tan(angles)).tolist()))
        profile = Profile(mirror=self.mirror, forward=Forward(0), range=curve if ranged else None, heights=self.heights)
        profile = profile.for_picture(photo.shape[1::-1], "photo")
        return profile.with_here(colours=learn_colours(photo, self.mirror, clicks))

    def photo(self, ball=None, mate=None, posts=(), field=(0, 0), heading=0.0, light=1.0, seed=0):
        """`field` is where the centre spot lies, and each post is x, y, radius, bottom, top and colour."""
        rows, columns = (np.mgrid[: 960 * self.scale, : 1280 * self.scale].astype(np.float32) - 0.5) / 2
        u, v = columns - self.centre[0], rows - self.centre[1]
        inside = np.hypot(u, v) < 230 * self.scale
        u, v = u[inside], v[inside]
        turn, out = np.arctan2(u, -v) + np.float32(heading), np.hypot(u, v) / (180 * self.scale) + 1e-6
        view = _View(np.cos(turn), np.sin(turn), (1 - out**2) / (2 * out), self.heights.mirror)
        self._field(view, field)
        if mate:
            band = (0.75 * self.heights.marker, 1.25 * self.heights.marker)
            view.post(*mate, self.robot_radius, 0, self.heights.mirror * 1.1, BLACK)
            view.post(*mate, self.robot_radius * 1.001, *band, PINK)
        for post in posts:
            view.post(*post)
        if ball:
            view.ball(*ball, self.heights.ball)
        view.colour[out * 180 * self.scale < self.mirror.inner_radius] = BLACK
        for strut in self.struts:
            view.colour[np.cos(turn - heading - math.radians(strut)) > math.cos(math.radians(1.5))] = BLACK
        picture = np.full((*inside.shape, 3), 70, np.float32)
        picture[inside] = view.colour
        picture = cv2.GaussianBlur(cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), (3, 3), 0.5)
        noise = np.random.default_rng(seed).standard_normal(picture.shape, np.float32)
        return np.clip(picture * light + 2 * noise, 0, 255).astype(np.uint8)

    def _field(self, view, field):
        (length, width), (goal_width, goal_height) = self.half_field, self.goal
        reach = view.eye / np.maximum(view.fall, 1e-6)
        x, y = abs(reach * view.x - field[0]), abs(reach * view.y - field[1])
        line = abs(np.maximum(x - length, y - width) + 1.3 * self.robot_radius) < 0.11 * self.robot_radius
        view.paint(view.fall > 0, reach, GREEN)
        view.colour[line & (view.fall > 0)] = 235
        with np.errstate(divide="ignore"):
            end, side = (
                (field[0] + np.copysign(length, view.x)) / view.x,
                (field[1] + np.copysign(width, view.y)) / view.y,
            )
        reach = np.minimum(end, side)
        height = view.eye - reach * view.fall
        goal = (end < side) & (abs(reach * view.y - field[1]) < goal_width / 2) & (height < goal_height)
        view.paint(goal & (view.x > 0), reach, YELLOW)
        view.paint(goal & (view.x < 0), reach, BLUE)
        view.paint(height < self.wall_height, reach, BLACK)


class _View:
    """Rays with a level direction (x, y) that drop by `fall` each metre, and the nearest thing that each has met."""

    def __init__(self, x, y, fall, eye):
        self.x, self.y, self.fall, self.eye = x, y, fall, eye
        self.depth = np.full(len(x), np.inf, np.float32)
        self.colour = np.full((len(x), 3), 150, np.float32)

    def paint(self, hit, reach, colour):
        hit = hit & (reach < self.depth) & (reach > 0)
        self.depth[hit], self.colour[hit] = reach[hit], colour
        return hit

    def post(self, x, y, radius, bottom, top, colour):
        along = self.x * x + self.y * y
        inside = radius**2 - (x * x + y * y - along**2)
        reach = along - np.sqrt(np.maximum(inside, 0))
        height = self.eye - reach * self.fall
        self.paint((inside > 0) & (height > bottom) & (height < top), reach, colour)

    def ball(self, x, y, radius):
        drop, stretch = self.eye - radius, 1 + self.fall**2
        along = (self.x * x + self.y * y + self.fall * drop) / stretch
        inside = along**2 - (x * x + y * y + drop**2 - radius**2) / stretch
        reach = along - np.sqrt(np.maximum(inside, 0))
        hit = self.paint(inside > 0, reach, ORANGE)
        self.colour[hit] *= 0.55 + 0.45 * (self.eye - reach[hit] * self.fall[hit])[:, None] / (2 * radius)


JUNIOR = Rig(Heights(), 0.09, (1.215, 0.91), 0.22, (0.6, 0.1))
MIDSIZE = Rig(Heights(mirror=0.75, ball=0.11, marker=0.375), 0.22, (4, 2), 0.4, (2, 0.9))


def scatter(rig, rng):
    """Return a random moment of play, as arguments for `Rig.photo`."""
    room = np.array(rig.half_field) - 1.2 * rig.robot_radius
    while True:
        me, mate, ball = rng.uniform(-room, room, (3, 2))
        if min(math.dist(me, mate), math.dist(me, ball), math.dist(mate, ball)) > 2.2 * rig.robot_radius:
            places = {
                "ball": tuple((ball - me).tolist()),
                "mate": tuple((mate - me).tolist()),
                "field": tuple((-me).tolist()),
            }
            return places | {"heading": rng.uniform(-math.pi, math.pi), "seed": int(rng.integers(1 << 30))}
