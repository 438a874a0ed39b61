"""What each of a camera's rays meets. The loops have no branches, so that they run many pixels in one instruction.

A ray is a unit direction along the floor and a slope, and distances along it are measured along the floor.
"""

from math import sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from onboard.brain import geometry
from onboard.brain.geometry import outside_area
from trainer.compiler.jit import Record, compiled, f32, inlined, kernel, share, u32
from trainer.compiler.maths import HALF, ONE, TINY, ZERO, signed
from trainer.world.arena import Arena

share(geometry)

Array = NDArray[Any]

CARPET, LINE, WALL, HALL = u32(0x2E7D43), u32(0xE2E6E0), u32(0x1C1C1E), u32(0x8C8884)
YELLOW, BLUE, BALL, MARKER = u32(0xE0C828), u32(0x2456C4), u32(0xF5661A), u32(0xDC46B4)
NEVER = f32(1e6)
_SIDE_SHADE, _SHADOW = f32(0.75), f32(0.55)
_STRIDE = 12  # Pixels. The farthest robot is wider than this, with the margin that `_span` adds.

BUILD = np.dtype(
    [(name, "f4") for name in ("skirt_low", "skirt_high", "wheel", "top", "core", "cos", "sin")]
    + [(name, "u4") for name in ("paint", "inside", "tyre", "band")]
)
"""One robot: four heights, its core's share of the radius, how its wheels are turned, and colours. No band is 0."""


class Sizes(NamedTuple):
    """Heights above the floor, which a flat world does not have."""

    mirror: float
    wall: float
    goal: float
    band_low: float
    band_high: float


class Viewpoint(NamedTuple):
    x: float
    y: float
    cos: float
    sin: float
    range_scale: float
    """Steepens every ray, as a bent mirror would, so that all things look this many times as far."""
    brightness: float


class Rays(NamedTuple):
    """By row and column of the picture."""

    ahead: Array
    left: Array
    slope: Array
    gain: Array
    """The share of the light that reaches the pixel."""
    spans: Array
    """For each row, the first column that shows the mirror and the one after the last."""


class Row(NamedTuple):
    """One row's rays in the field's axes, and the nearest thing that each has met so far."""

    x: Array
    y: Array
    slope: Array
    distance: Array
    shade: Array
    colour: Array


@inlined
def _part(row: Row, start: int, stop: int) -> Row:
    x, y, slope, distance, shade, colour = row
    return Row(
        x[start:stop], y[start:stop], slope[start:stop], distance[start:stop], shade[start:stop], colour[start:stop]
    )


@kernel
def _aim(row: Row, ahead: Array, left: Array, slope: Array, eye: Viewpoint) -> None:
    for i in range(len(ahead)):
        row.x[i], row.y[i] = ahead[i] * eye.cos - left[i] * eye.sin, ahead[i] * eye.sin + left[i] * eye.cos
    for i in range(len(ahead)):
        row.slope[i] = slope[i] * eye.range_scale


@inlined
def _on_line(arena: Arena, x: float, y: float) -> bool:
    half = arena.half_line
    outside = max(abs(x) - arena.goal_line, abs(y) - arena.side_line)
    return (abs(outside + half) < half) | ((abs(outside_area(arena, x, y)[0] + half) < half) & (outside < ZERO))


@kernel
def _meet_field(row: Row, eye: Viewpoint, arena: Arena, sizes: Sizes) -> None:
    """Floor, lines, walls and goals. Each ray is mirrored so that it runs toward greater x and y."""
    recessed = arena.back_x > arena.wall_x
    for i in range(len(row.x)):
        dx, dy, slope = abs(row.x[i]) + TINY, abs(row.y[i]) + TINY, row.slope[i]
        x, y = signed(ONE, row.x[i]) * eye.x, signed(ONE, row.y[i]) * eye.y
        per_x, per_y, per_drop = ONE / dx, ONE / dy, ONE / max(-slope, TINY)
        to_floor, to_goal_top = sizes.mirror * per_drop, (sizes.mirror - sizes.goal) * per_drop

        to_end = (arena.wall_x - x) * per_x
        in_mouth = recessed & (abs(y + dy * to_end) < arena.post_y) & (to_end > to_goal_top)
        to_wall = min(NEVER if in_mouth else to_end, (arena.wall_y - y) * per_y)
        colour = WALL if sizes.mirror + slope * to_wall < sizes.wall else HALL
        floor = LINE if _on_line(arena, x + dx * to_floor, y + dy * to_floor) else CARPET
        colour, distance = floor if to_floor < to_wall else colour, min(to_floor, to_wall)

        to_back, to_inside = (arena.back_x - x) * per_x, (arena.post_y - y) * per_y
        to_outside = (-arena.post_y - y) * per_y
        to_paint = min(to_back, to_inside)
        painted = (to_paint > max(to_outside, to_goal_top)) & (x + dx * to_paint > arena.goal_line)
        painted &= to_paint < distance
        colour = (YELLOW if row.x[i] > ZERO else BLUE) if painted else colour
        distance = to_paint if painted else distance
        beside = (x + dx * to_outside > arena.goal_line) & (to_outside < min(to_back, distance))
        beside &= to_outside > to_goal_top
        row.colour[i], row.distance[i] = WALL if beside else colour, to_outside if beside else distance

        # The lamps hang over the centre spot.
        lit_x, lit_y = x + dx * distance, y + dy * distance
        light = ONE - f32(0.15) * (lit_x * lit_x + lit_y * lit_y) * (ONE / (arena.wall_x * arena.wall_x))
        row.shade[i] = max(light, HALF) * (_SIDE_SHADE if painted & (to_inside < to_back) else ONE)


@kernel
def _span(row: Row, x: float, y: float, radius: float) -> tuple[int, int]:
    """Return a stretch of the row that holds every ray that passes over a robot's footprint."""
    first, last = len(row.x), 0
    for i in range(0, len(row.x), _STRIDE):
        along, across = x * row.x[i] + y * row.y[i], x * row.y[i] - y * row.x[i]
        if abs(across) < radius + f32(0.02) * along and along > ZERO and along - f32(2) * radius < row.distance[i]:
            first, last = min(first, i), i + _STRIDE
    return max(first - _STRIDE, 0), last


@inlined
def _crosses(low: float, high: float, bottom: float, top: float) -> bool:
    return (low < top) & (high > bottom)


@kernel
def _meet_robot(row: Row, x: float, y: float, radius: float, build: Record, sizes: Sizes) -> None:
    """A robot at `x` and `y` from the camera: round plates on four wheels, a core between them, and a mirror's tower.

    Each part is tested at the heights where the ray enters and leaves its circle. Later parts are nearer.
    """
    skirt_low, skirt_high, wheel, top, cos, sin = (
        build.skirt_low,
        build.skirt_high,
        build.wheel,
        build.top,
        build.cos,
        build.sin,
    )
    paint, inside, tyre, band = build.paint, build.inside, build.tyre, build.band
    core, tower, plate = build.core * radius, f32(0.25) * radius, f32(0.025) * sizes.mirror
    per_radius, per_wheel = ONE / radius, f32(2) / wheel
    for i in range(len(row.x)):
        dx, dy, slope, behind = row.x[i], row.y[i], row.slope[i], row.distance[i]
        along, across = x * dx + y * dy, x * dy - y * dx
        depth, to_core = (
            sqrt(max(radius * radius - across * across, ZERO)),
            sqrt(max(core * core - across * across, ZERO)),
        )
        distance, middle = along - depth, sizes.mirror + slope * along
        entry, low, high = middle - slope * depth, middle - abs(slope) * depth, middle + abs(slope) * depth
        over = (depth > ZERO) & (distance > ZERO) & (distance < behind)

        on_tower = (abs(across) < tower) & (middle > top) & (middle < f32(1.125) * sizes.mirror)
        fall = abs(slope) * to_core
        on_core = (to_core > ZERO) & _crosses(middle - fall, middle + fall, f32(0.3) * wheel, top)
        on_skirt = _crosses(low, high, skirt_low, skirt_high)
        on_deck = _crosses(low, high, top, top + plate)
        on_edge = _crosses(entry, entry, skirt_low, skirt_high) | _crosses(entry, entry, wheel, wheel + plate)
        out_x, out_y = (dx * distance - x) * per_radius, (dy * distance - y) * per_radius
        # The product is 0 at four places round the rim, where the wheels are.
        round_rim = f32(3.4) * (out_x * cos + out_y * sin) * (out_y * cos - out_x * sin)
        upward = entry * per_wheel - ONE
        on_wheel = round_rim * round_rim + upward * upward < ONE
        on_band = (band != u32(0)) & (entry > sizes.band_low) & (entry < sizes.band_high)

        painted = on_deck | on_edge | ~(on_core | on_tower)
        colour = band if on_band else tyre if on_wheel & (skirt_high < top) else paint if painted else inside
        met = over & (on_tower | on_core | on_skirt | on_deck | on_edge | on_wheel | on_band)
        shade = f32(0.6) + f32(0.35) * depth * per_radius
        underneath = over & (behind < along + depth)
        row.colour[i] = colour if met else row.colour[i]
        row.shade[i] = shade if met else row.shade[i] * (_SHADOW if underneath else ONE)
        row.distance[i] = distance if met else behind


@kernel
def _meet_ball(row: Row, x: float, y: float, radius: float, sizes: Sizes) -> None:
    z, per_radius = radius - sizes.mirror, ONE / radius
    outside = x * x + y * y + z * z - radius * radius
    for i in range(len(row.x)):
        slope = row.slope[i]
        along, square = x * row.x[i] + y * row.y[i] + z * slope, ONE + slope * slope
        discriminant = along * along - square * outside
        distance = (along - sqrt(max(discriminant, ZERO))) / square
        met = (discriminant > ZERO) & (distance > ZERO) & (distance < row.distance[i])
        upward = (slope * distance - z) * per_radius
        row.colour[i] = BALL if met else row.colour[i]
        row.shade[i] = f32(0.7) + f32(0.3) * upward if met else row.shade[i]


@inlined
def _channel(colour: int, shift: int, light: float) -> int:
    return u32(u32(min(f32(u32(colour >> shift) & u32(255)) * light, f32(255))) << shift)


@kernel
def _expose(row: Row, gain: Array, brightness: float, pixels: Array) -> None:
    for i in range(len(gain)):
        colour, light = row.colour[i], max(row.shade[i] * gain[i] * brightness, ZERO)
        lit = u32(_channel(colour, u32(0), light) | _channel(colour, u32(8), light) | _channel(colour, u32(16), light))
        pixels[i] = lit if gain[i] > ZERO else pixels[i]


@compiled
def trace(
    rays: Rays, eye: Viewpoint, things: Array, builds: Array, arena: Arena, sizes: Sizes, scratch: Row, pixels: Array
) -> None:
    """Paint 0xRRGGBB into each pixel that has gain.

    `things` has a row of x and y for the ball, and then for each robot in `builds`.
    """
    for line in range(len(pixels)):
        first, last = rays.spans[line]
        row = _part(scratch, 0, last - first)
        _aim(row, rays.ahead[line][first:last], rays.left[line][first:last], rays.slope[line][first:last], eye)
        _meet_field(row, eye, arena, sizes)
        for number in range(len(builds)):
            robot_x, robot_y = things[number + 1, 0] - eye.x, things[number + 1, 1] - eye.y
            start, stop = _span(row, robot_x, robot_y, arena.robot_radius)
            _meet_robot(_part(row, start, stop), robot_x, robot_y, arena.robot_radius, builds[number], sizes)
        _meet_ball(row, things[0, 0] - eye.x, things[0, 1] - eye.y, arena.ball_radius, sizes)
        _expose(row, rays.gain[line][first:last], eye.brightness, pixels[line][first:last])
