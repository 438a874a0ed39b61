"""Pictures of what the robot sees, for people."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from onboard.images import Image
from onboard.profile import Profile
from onboard.vision.eye import CLASSES
from onboard.vision.geometry import Geometry
from onboard.vision.settings import Mirror
from onboard.vision.sightings import Scene, Sighting

PAINT = {
    "nothing": (0, 0, 0),
    "floor": (50, 110, 40),
    "yellow": (0, 230, 255),
    "blue": (255, 150, 40),
    "marker": (255, 80, 255),
    "ball": (0, 120, 255),
    "masked": (70, 70, 70),
}
_WHITE = (255, 255, 255)


def paint_mask(mask: Image) -> Image:
    """Return a mask from `Eye.classify` in colour."""
    return np.array([PAINT[name] for name in CLASSES], np.uint8)[mask]


def describe(sighting: Sighting, degrees: str = "°") -> str:
    """Return a sighting's bearing and range in words."""
    distance = sighting.range
    far = "" if distance is None else " far" if math.isinf(distance) else f" {distance:.2f} m"
    return f"{round(math.degrees(sighting.bearing)):+d}{degrees}{far}"


def draw_overlay(frame: Image, scene: Scene, profile: Profile) -> Image:
    """Return a copy of the frame with the ring, the struts, the way ahead and each sighting drawn on it."""
    picture = np.array(frame, order="C")
    mirror = profile.mirror
    if mirror is None:
        return picture
    scale = max(min(picture.shape[:2]) / 480, 0.7)
    pen = round(scale)
    for radius in (mirror.inner_radius, mirror.outer_radius):
        cv2.circle(picture, _spot(mirror, 0, 0), round(radius), _WHITE, pen, cv2.LINE_AA)
    for direction, _ in mirror.struts:
        ends = [_spot(mirror, math.radians(direction), radius) for radius in (mirror.inner_radius, mirror.outer_radius)]
        cv2.line(picture, ends[0], ends[1], (160, 160, 160), pen, cv2.LINE_AA)
    colours = profile.here.colours
    for x, y, reach in colours.blind_spots if colours else ():
        cv2.circle(picture, (round(x), round(y)), round(reach), _WHITE, pen, cv2.LINE_AA)
    geometry = Geometry(profile)
    if profile.forward:
        tip = _arc(geometry, mirror, max(mirror.inner_radius, 20), 0, 0.1).mean(axis=0)
        cv2.arrowedLine(picture, _spot(mirror, 0, 0), (int(tip[0]), int(tip[1])), _WHITE, pen, cv2.LINE_AA, 0, 0.25)
    for name, sighting in (*(("robot", robot) for robot in scene.robots), *scene.targets().items()):
        if sighting is None:
            continue
        x, y = map(round, sighting.pixel)
        cv2.circle(picture, (x, y), round(11 * scale), _WHITE, pen, cv2.LINE_AA)
        if sighting.open_width:
            radius = math.dist(sighting.pixel, mirror.centre)
            spans = ((sighting.bearing, sighting.width, pen), (sighting.open_bearing, sighting.open_width, 3 * pen))
            for bearing, width, thickness in spans:
                cv2.polylines(picture, [_arc(geometry, mirror, radius, bearing, width)], False, _WHITE, thickness)
        # A robot's caption goes below it, clear of the caption of the marker that it may wear.
        above = (x, y + round((28 if name == "robot" else -18) * scale))
        _caption(picture, f"{name} {describe(sighting, ' deg')}", above, PAINT.get(name, _WHITE), scale)
    return picture


def _spot(mirror: Mirror, angle: float, radius: float) -> tuple[int, int]:
    return round(mirror.centre[0] + radius * math.cos(angle)), round(mirror.centre[1] + radius * math.sin(angle))


def _arc(geometry: Geometry, mirror: Mirror, radius: float, bearing: float, width: float) -> NDArray[np.int32]:
    """Return, in order, the pixels at one radius whose bearings lie within a span."""
    angles = np.radians(np.arange(0, 360, 0.5))
    points = mirror.centre + radius * np.column_stack([np.cos(angles), np.sin(angles)])
    off = (geometry.locate_all(*points.T)[0] - bearing + math.pi) % math.tau - math.pi
    inside = np.flatnonzero(abs(off) <= max(width / 2, abs(off).min()))
    return np.asarray(np.rint(points[inside[np.argsort(off[inside])]]), np.int32)


def _caption(picture: Image, text: str, above: tuple[int, int], colour: tuple[int, int, int], scale: float) -> None:
    font, size, pen = cv2.FONT_HERSHEY_SIMPLEX, 0.45 * scale, round(scale)
    (width, height), below = cv2.getTextSize(text, font, size, pen)
    x, y = max(min(above[0] - width // 2, picture.shape[1] - width), 0), max(above[1], height)
    cv2.rectangle(picture, (x - 2, y - height - 1), (x + width + 2, y + below), (0, 0, 0), cv2.FILLED)
    cv2.putText(picture, text, (x, y), font, size, colour, pen, cv2.LINE_AA)
