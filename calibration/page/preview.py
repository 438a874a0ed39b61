"""A frame as the page shows it, with its mask, its sightings and the view from above."""

import base64
import math
import statistics
import threading
import time
from collections import deque
from typing import Any

import cv2
import numpy as np

from calibration.page.feed import Snapshot
from calibration.page.messages import for_page
from onboard.cameras.blur import Blur, measure_blur
from onboard.images import Image
from onboard.profile import Profile
from onboard.support.errors import InputError
from onboard.vision.eye import Eye
from onboard.vision.geometry import Geometry
from onboard.vision.overlay import describe, paint_mask
from onboard.vision.sightings import Sighting

LONGEST_SIDE = 1280
ABOVE_SIDE = 400
BLUR_SECONDS = 0.5
REACHES_M = (0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0)


class Preview:
    """Sees frames as a robot with this one profile would."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self._eye = Eye(profile) if profile.mirror and profile.here.colours and profile.camera.resolution else None
        self._geometry = Geometry(profile) if profile.mirror else None
        self._times: deque[float] = deque(maxlen=30)
        self._blur: tuple[str, float, Blur | None] = "", 0, None
        self._lock = threading.Lock()
        curve = profile.current_range
        # Half the distance that the curve ends at holds most of the pixels.
        reach = min(curve.distance_m[-1], curve.tilt.reach_m / 2 if curve.tilt else math.inf) if curve else 1.0
        self._reach = min(REACHES_M, key=lambda choice: abs(choice - reach))
        self._maps = self._maps_from_above()

    def look(self, snapshot: Snapshot, above: bool) -> dict[str, Any]:
        image = snapshot.frame.image
        shown = {"frame": snapshot.number, "size": snapshot.size, "light": snapshot.frame.light, "reach_m": self._reach}
        shown |= {"picture": _data_url(_shrunk(image, cv2.INTER_AREA), "jpeg")}
        shown |= {"glare": float((image[::4, ::4].max(axis=2) > 250).mean())}
        try:
            self.profile.check_picture(snapshot.size, snapshot.name, snapshot.frame.crop)
        except InputError as error:
            return shown | {"problem": for_page(str(error))}
        if blur := self._blur_of(snapshot):
            shown |= {"blur_px": blur.width_px, "blurred": blur.blurred}
        if self._geometry and self.profile.forward:
            shown["directions"] = self._directions(self._geometry)
        if above and self._maps:
            shown["above"] = _data_url(np.asarray(cv2.remap(image, *self._maps, cv2.INTER_LINEAR), np.uint8), "jpeg")
        if self._eye:
            with self._lock:
                started = time.perf_counter()
                scene = self._eye.see(image)
                self._times.append(1000 * (time.perf_counter() - started))
                shown["vision_ms"] = statistics.median(self._times)
                if not above:
                    shown["mask"] = _data_url(paint_mask(_shrunk(self._eye.classify(image), cv2.INTER_NEAREST)), "png")
            shown["seen"] = {name: _sighting(seen) for name, seen in scene.targets().items() if seen}
            shown["robots"] = [_sighting(robot) for robot in scene.robots]
        return shown

    def _blur_of(self, snapshot: Snapshot) -> Blur | None:
        """A live picture is measured only now and then, since that takes longer than seeing it."""
        name, when, blur = self._blur
        if snapshot.name != name or time.monotonic() - when > BLUR_SECONDS:
            blur = measure_blur(snapshot.frame.image, self.profile.mirror)
            self._blur = snapshot.name, time.monotonic(), blur
        return blur

    def _directions(self, geometry: Geometry) -> dict[str, list[float]]:
        """The pixels near the rim that lie ahead and on the left."""
        mirror = self.profile.mirror
        assert mirror
        turn = np.exp(1j * np.radians(np.arange(0, 360, 0.5)))
        circle = complex(*mirror.centre) + 0.93 * mirror.outer_radius * turn
        bearings = geometry.locate_all(circle.real, circle.imag)[0]
        found = {name: circle[np.argmin(abs(bearings - way))] for name, way in (("ahead", 0), ("left", math.pi / 2))}
        return {name: [float(pixel.real), float(pixel.imag)] for name, pixel in found.items()}

    def _maps_from_above(self) -> tuple[np.ndarray, np.ndarray] | None:
        """For each pixel of the floor, with ahead up, the pixel of the frame that shows it."""
        geometry, mirror = self._geometry, self.profile.mirror
        if not (geometry and mirror and geometry.calibrated):
            return None
        side = np.linspace(self._reach, -self._reach, ABOVE_SIDE)
        floor = side[:, None] + 1j * side
        x, y = geometry.pixel_all(np.angle(floor), np.abs(floor))
        ranges = geometry.locate_all(x, y)[1]
        assert ranges is not None
        radius = np.hypot(x - mirror.centre[0], y - mirror.centre[1])
        x[(np.abs(ranges - np.abs(floor)) > 0.01) | (radius > mirror.outer_radius)] = -10
        return x.astype(np.float32), y.astype(np.float32)


def _sighting(seen: Sighting) -> dict[str, Any]:
    return seen._asdict() | {"range": None if seen.range == math.inf else seen.range, "words": describe(seen)}


def _shrunk(image: Image, method: int) -> Image:
    """By a whole factor, which OpenCV does many times faster."""
    shrink = 1 / math.ceil(max(image.shape[:2]) / LONGEST_SIDE)
    return np.asarray(cv2.resize(image, None, fx=shrink, fy=shrink, interpolation=method), np.uint8)


def _data_url(image: Image, kind: str) -> str:
    _, data = cv2.imencode(f".{kind}", image, [cv2.IMWRITE_JPEG_QUALITY, 85] if kind == "jpeg" else [])
    return f"data:image/{kind};base64,{base64.b64encode(data.tobytes()).decode()}"
