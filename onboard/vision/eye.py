"""From one mirror frame to a scene."""

import math

import numpy as np

from onboard.images import Image
from onboard.profile import Profile
from onboard.support.errors import InputError
from onboard.vision.finders.ball import BallFinder
from onboard.vision.finders.band_scan import Band, Point
from onboard.vision.finders.bands import BandFinder
from onboard.vision.finders.robots import RobotFinder
from onboard.vision.geometry import Geometry
from onboard.vision.labels import BITS, FAINT_BALL
from onboard.vision.lattice import Lattice
from onboard.vision.sightings import Scene, Sighting

CLASSES = ("nothing", "floor", "yellow", "blue", "marker", "ball", "masked")
"""What each number in a mask from `Eye.classify` stands for."""


class Eye:
    """Sees ball, goals, marker and robots in 8-bit BGR frames. It remembers nothing between frames."""

    def __init__(self, profile: Profile, source: object = "The profile") -> None:
        mirror, colours, size = profile.mirror, profile.here.colours, profile.camera.resolution
        if mirror is None or size is None:
            raise InputError(source, "has no calibrated mirror", "Run `calibrate mirror` first.")
        if colours is None:
            raise InputError(
                source, f"has no colours for the venue {profile.venue!r}", "Run `calibrate colours` first."
            )
        if mirror.centre[0] >= size[0] or mirror.centre[1] >= size[1]:
            raise InputError(source, "has its mirror's centre outside the picture", "Run `calibrate mirror` again.")
        self._profile, self._shape = profile, (size[1], size[0], 3)
        self._geometry = Geometry(profile)
        self._lattice = Lattice(mirror, colours, size)
        self._ball = BallFinder(self._lattice, self._geometry, colours.ball_size)
        self._bands = BandFinder(self._lattice)
        # Only its size tells a robot from a wall or a stain, and that takes a range curve.
        can_size = self._geometry.calibrated and self._lattice.knows_floor
        self._robots = RobotFinder(self._lattice, self._geometry, profile.heights.ball) if can_size else None
        self._band_names = [name for name in ("yellow", "blue", "marker") if colours.shades(name)]
        self._band_bits = tuple(BITS[name] for name in self._band_names)

    def see(self, frame: Image, source: object = "The frame") -> Scene:
        self._check(frame, source)
        glance = self._lattice.glance(frame)
        seen = {}
        if ball := self._ball.find(glance):
            seen["ball"] = Sighting(
                (ball.x, ball.y), *self._geometry.locate(ball.x, ball.y, self._profile.heights.ball)
            )
        robots = self._robots.find(glance.labels, seen.get("ball")) if self._robots else ()
        if self._band_bits:
            for name, band in zip(
                self._band_names, self._bands.find(glance, self._band_bits, ball, robots), strict=True
            ):
                if band:
                    seen[name] = self._teammate(band) if name == "marker" else self._goal(band)
        return Scene(seen.get("ball"), seen.get("yellow"), seen.get("blue"), seen.get("marker"), robots)

    def classify(self, frame: Image, source: object = "The frame") -> Image:
        """Return a mask of the frame's size that holds, for each pixel, an index into `CLASSES`."""
        self._check(frame, source)
        label, index = np.arange(256), np.zeros(256, np.uint8)
        for name, bit in BITS.items():
            index[label & bit > 0] = CLASSES.index(name)
        index[FAINT_BALL:] = CLASSES.index("ball")
        mask = index[self._lattice.label(frame)]
        mask[self._lattice.usable == 0] = CLASSES.index("masked")
        return mask

    def _check(self, frame: Image, source: object) -> None:
        if frame.shape != self._shape or frame.dtype != np.uint8:
            if frame.ndim >= 2:
                self._profile.check_picture((frame.shape[1], frame.shape[0]), source)
            raise InputError(source, f"is {frame.dtype} with shape {frame.shape}", "Give 8-bit BGR pixels.")

    def _goal(self, band: Band) -> Sighting:
        bearing, width = self._span(band.ends)
        opening = (bearing, width) if band.open_ends == band.ends else self._span(band.open_ends)
        return Sighting(band.pixel, bearing, self._geometry.locate(*band.foot)[1], width, *opening)

    def _teammate(self, band: Band) -> Sighting:
        bearing, width = self._span(band.ends)
        distance = self._geometry.locate(*band.middle, self._profile.heights.marker)[1]
        # We see the band's near side. A round robot's centre lies farther by its radius, which its width reveals.
        behind = 1 - math.sin(min(width, math.pi / 3) / 2)
        return Sighting(band.pixel, bearing, distance and distance / behind)

    def _span(self, ends: tuple[Point, Point]) -> tuple[float, float]:
        """Return the bearing half way between two pixels, and the angle between them."""
        start = self._geometry.locate(*ends[0])[0]
        turn = math.remainder(self._geometry.locate(*ends[1])[0] - start, math.tau)
        return math.remainder(start + turn / 2, math.tau), abs(turn)
