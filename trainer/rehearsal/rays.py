"""What each of a camera's rays meets. The loops have no branches, so that they run many pixels in one instruction.

A ray is a unit direction along the floor and a slope, and distances along it are measured along the floor.
"""

from math import sqrt
from typing import Any, NamedTuple

from numpy.typing import NDArray

from onboard.brain.geometry import outside_area
from trainer.compiler.jit import compiled, f32, inlined, kernel, u32
from trainer.compiler.maths import HALF, ONE, TINY, ZERO, signed
from trainer.world.arena import Arena

Array = NDArray[Any]

CARPET, LINE, WALL, HALL, HULL = u32(0x2E7D43), u32(0xE2E6E0), u32(0x1C1C1E), u32(0x8C8884), u32(0x38383C)
YELLOW, BLUE, BALL, MARKER = u32(0xE0C828), u32(0x2456C4), u32(0xF5661A), u32(0xDC46B4)
NEVER = f32(1e6)
_SIDE_SHADE = f32(0.75)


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
def _meet_robot(row: Row, x: float, y: float, radius: float, band: int, sizes: Sizes) -> None:
    """A drum that stands higher than the mirror, at `x` and `y` from the camera."""
    top, per_radius = sizes.mirror * f32(1.125), ONE / radius
    for i in range(len(row.x)):
        along, across = x * row.x[i] + y * row.y[i], x * row.y[i] - y * row.x[i]
        depth = sqrt(max(radius * radius - across * across, ZERO))
        distance = along - depth
        height = sizes.mirror + row.slope[i] * distance
        met = (depth > ZERO) & (distance > ZERO) & (distance < row.distance[i]) & (height < top)
        colour = band if (height > sizes.band_low) & (height < sizes.band_high) else HULL
        row.colour[i] = colour if met else row.colour[i]
        row.shade[i] = f32(0.6) + f32(0.35) * depth * per_radius if met else row.shade[i]
        row.distance[i] = distance if met else row.distance[i]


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
    rays: Rays, eye: Viewpoint, things: Array, mates: int, arena: Arena, sizes: Sizes, scratch: Row, pixels: Array
) -> None:
    """Paint 0xRRGGBB into each pixel that has gain.

    `things` has a row of x and y for the ball, then for `mates` robots with a band, then for those without.
    """
    x, y, slope, distance, shade, colour = scratch
    for line in range(len(pixels)):
        first, last = rays.spans[line]
        count = last - first
        row = Row(x[:count], y[:count], slope[:count], distance[:count], shade[:count], colour[:count])
        _aim(row, rays.ahead[line][first:last], rays.left[line][first:last], rays.slope[line][first:last], eye)
        _meet_field(row, eye, arena, sizes)
        for number in range(1, len(things)):
            band = MARKER if number <= mates else HULL
            _meet_robot(row, things[number, 0] - eye.x, things[number, 1] - eye.y, arena.robot_radius, band, sizes)
        _meet_ball(row, things[0, 0] - eye.x, things[0, 1] - eye.y, arena.ball_radius, sizes)
        _expose(row, rays.gain[line][first:last], eye.brightness, pixels[line][first:last])
