"""Finding an exposure at which the ball is bright, but none of its colour channels is clipped."""

from collections import deque
from collections.abc import Callable

import numpy as np
from msgspec.structs import replace

from onboard.cameras.live import LiveCamera, light_matches
from onboard.cameras.settings import ControlLimits, Light
from onboard.images import Image
from onboard.support.errors import InputError
from onboard.vision.settings import Mirror

BallFinder = Callable[[Image, Mirror], tuple[float, float] | None]

BALL_LEVELS = (175, 225)
"""The wanted level of the lit side's red. The rest of the scale is for the brighter parts of the field."""
CLIPPED = 250
BRIGHTEST_FLOOR = 170
"""A ball in a shadow must not make us overexpose the rest of the picture."""
GAMMA = 2.2
SHARP_EXPOSURE_US = 10_000
"""A longer exposure smears a rolling ball. This one also spans a whole flicker of lamps on 50 Hz mains."""
LOW_NOISE_GAIN = 8.0
TRIES, TRIES_WITH_NO_BALL = 8, 3
STEADY_FRAMES, MOST_FRAMES = 8, 90
LATE_FRAMES = 3
"""A USB camera reports a new exposure before its pictures show it."""


def lock_automatic(camera: LiveCamera) -> Light | None:
    """Lock the camera's automatic exposure, once it is steady. None if the camera reports no exposure."""
    camera.set_light(None)
    recent: deque[Light] = deque(maxlen=STEADY_FRAMES)
    for _ in range(MOST_FRAMES):
        if (light := camera.read().light) is None:
            return None
        recent.append(light)
        if len(recent) == STEADY_FRAMES and all(light_matches(light, earlier) for earlier in recent):
            break
    light = brightened(recent[-1], 1, camera.limits)
    camera.set_light(light)
    return light


def expose_for_ball(camera: LiveCamera, light: Light, mirror: Mirror, find_ball: BallFinder) -> Light:
    """Starting from the locked `light`, leave the camera in the light that suits the ball, and return that."""
    misses = 0
    for _ in range(TRIES):
        image = [camera.read() for _ in range(LATE_FRAMES + 1)][-1].image
        if (ball := find_ball(image, mirror)) is None:
            # A ball that is far too bright looks yellow or white.
            misses, factor = misses + 1, 0.5
            if misses == TRIES_WITH_NO_BALL:
                break
        elif (level := ball_level(image, ball, mirror)) >= CLIPPED:
            factor = 0.5
        else:
            room = max((BRIGHTEST_FLOOR / _floor_level(image, mirror)) ** GAMMA, 1)
            factor = min(float(np.mean(BALL_LEVELS) / level) ** GAMMA, room, 4)
            if BALL_LEVELS[0] <= level <= BALL_LEVELS[1] or 1 <= factor < 1.1:
                return light
        changed = brightened(light, factor, camera.limits)
        if changed == light:
            break
        camera.set_light(light := changed)
    if ball is None:
        raise InputError("The picture", "shows no orange ball", "Put the ball on the field, near the robot.")
    if level >= CLIPPED:
        raise InputError("The ball", "is too bright for this camera", "Move it away from sunlight or a spotlight.")
    return light


def ball_level(image: Image, ball: tuple[float, float], mirror: Mirror) -> float:
    """The red of the ball's lit side. A small highlight does not count, and may clip."""
    (x, y), reach = map(round, ball), max(round(0.04 * mirror.outer_radius), 3)
    blue, green, red = image[max(y - reach, 0) : y + reach + 1, max(x - reach, 0) : x + reach + 1].T.astype(float)
    orange = (red >= green) & (red > 1.5 * blue)
    return max(float(np.percentile(red[orange], 85)) if orange.any() else float(image[y, x, 2]), 1)


def brightened(light: Light, factor: float, limits: ControlLimits) -> Light:
    """A light that is `factor` times as bright, or as near to that as the camera can go."""
    shortest, longest = limits.exposure_us or (100, max(light.exposure_us, SHARP_EXPOSURE_US))
    if light.colour_gains:
        least, most = limits.gain or (1, LOW_NOISE_GAIN)
        total = factor * light.exposure_us * light.gain
        exposure = max(min(total / least, SHARP_EXPOSURE_US), total / min(LOW_NOISE_GAIN, most))
        exposure = min(max(exposure, shortest), longest)
        gain = min(max(round(total / exposure, 3), least), most)
    else:
        # A USB camera's gain has no known scale, so it is changed only when the exposure can go no further.
        least, most = limits.gain or (light.gain, light.gain)
        exposure = min(max(round(factor * light.exposure_us, -2), shortest), longest)
        stuck = exposure == light.exposure_us and exposure in (shortest, longest)
        gain = min(max(light.gain + stuck * round(float(np.sign(factor - 1)) * (most - least) / 5), least), most)
    return replace(light, exposure_us=round(exposure), gain=gain)


def _floor_level(image: Image, mirror: Mirror) -> float:
    rows, columns = np.mgrid[: image.shape[0] : 8, : image.shape[1] : 8]
    radius = np.hypot(columns - mirror.centre[0], rows - mirror.centre[1])
    ring = image[::8, ::8][(radius > mirror.inner_radius) & (radius < mirror.outer_radius)]
    return max(float(np.percentile(ring.max(axis=1), 75)), 1)
