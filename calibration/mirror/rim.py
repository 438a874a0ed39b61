"""Where the mirror ends. Too wide a ring costs a little time, but too narrow a one hides the far ball."""

import itertools

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d, maximum_filter1d, uniform_filter1d

from calibration.mirror.circles import Array, Edges
from calibration.mirror.unroll import RAYS, unroll
from calibration.palette import is_green
from onboard.images import Image
from onboard.vision.shades import Floats, Hsv

Marks = NDArray[np.bool_]

_SECTORS = 72
_MOSTLY = 0.6


def rim_radius(image: Image, edges: Edges, centre: Array) -> float:
    """Return the radius of the mirror's edge, or of the frame's corners if no edge shows."""
    corner = float(np.hypot(*np.maximum(centre, image.shape[1::-1] - centre)))
    rays, framed = unroll(image, centre, corner + 2)
    sectors = rays.reshape(_SECTORS, RAYS // _SECTORS, -1, 3).mean(axis=1)
    framed = np.asarray(framed.reshape(_SECTORS, RAYS // _SECTORS, -1).all(axis=1))
    colours = Hsv.of(sectors)
    carpet = _share(is_green(colours) & (colours.chroma > 30) & (colours.saturation > 0.4), framed)
    # The carpet's edge can be a fair circle too, so a circle beside carpet must be a perfect one.
    by_carpet = (np.roll(carpet, -8) > 0.15) | (np.roll(carpet, 8) > 0.3)
    least = min(image.shape[:2]) // 4
    doubtful = by_carpet | (np.arange(len(carpet)) < least)
    radius, certain = _clear_rim(edges, centre, colours.value, framed, doubtful)
    if not certain:
        radius = max(radius, _faint_rim(sectors.mean(axis=2), framed, by_carpet, max(least, int(radius) + 8)))
    return radius or corner


def _share(marks: Marks, framed: Marks) -> Array:
    """Return, for each radius, the share of the sectors in view that are marked."""
    return np.asarray((marks & framed).sum(axis=0) / np.maximum(framed.sum(axis=0), _SECTORS / 3))


def _clear_rim(edges: Edges, centre: Array, value: Floats, framed: Marks, doubtful: Marks) -> tuple[float, bool]:
    """Return the outermost good circle of edges, or 0, and whether it is certainly the rim."""
    offset, radius, facing = edges.polar(complex(*centre))
    on_ring = np.abs(facing.imag) < 0.2
    sector = np.floor(np.angle(offset[on_ring]) * _SECTORS / (2 * np.pi)).astype(np.intp) % _SECTORS
    seen = np.zeros_like(framed)
    seen[sector, radius[on_ring].astype(np.intp)] = True
    complete = uniform_filter1d(_share(maximum_filter1d(seen, 7), framed), 3)
    exact = maximum_filter1d(_share(maximum_filter1d(seen, 3), framed), 9) > 0.75
    complete[doubtful] = 0
    # The room's vertical edges stop at the true rim.
    spokes = np.bincount(radius[np.abs(facing.real) < 0.15].astype(np.intp), minlength=len(complete))
    density = uniform_filter1d(spokes * _SECTORS / np.maximum(framed.sum(axis=0), _SECTORS / 3), 20)
    complete[np.roll(density, -14) > np.maximum(0.8 * np.roll(density, 14), 12)] = 0
    if complete.max() < _MOSTLY:
        return 0.0, False
    last = int(np.flatnonzero(complete >= max(_MOSTLY, 0.8 * complete.max()))[-1])
    near = radius[on_ring & (radius > last - 7) & (radius < last + 3)]
    # The top of a black wall can be as round as a rim, but the room beyond it is brighter.
    darker_beyond = value[:, last + 3 : last + 9].sum() < value[:, last - 12 : last - 6].sum()
    return float(np.median(near)) if near.size else float(last), bool(exact[last] and darker_beyond)


def _faint_rim(brightness: Array, framed: Marks, strict: Marks, least: int) -> float:
    """Return the reach of a slightly off-centre circle at which nearly every sector steps the same way, or 0."""
    slope = gaussian_filter1d(brightness, 1.5, order=1)
    slope -= uniform_filter1d(slope, 21)
    angles, radii = (np.arange(_SECTORS) + 0.5) * 2 * np.pi / _SECTORS, np.arange(brightness.shape[1])
    reach = 0.0
    for x, y in itertools.product(range(-12, 13, 2), repeat=2):
        shifted = np.clip(radii + np.rint(x * np.cos(angles) + y * np.sin(angles)).astype(int)[:, None], 0, radii[-1])
        steps, in_view = np.take_along_axis(slope, shifted, 1), np.take_along_axis(framed, shifted, 1)
        agreeing = np.maximum((in_view & (steps > 0.5)).sum(axis=0), (in_view & (steps < -0.5)).sum(axis=0))
        needed = 0.85 * np.where(strict, _SECTORS, np.maximum(in_view.sum(axis=0), _SECTORS / 2))
        circles = np.flatnonzero((agreeing > needed)[least:])
        if circles.size:
            reach = max(reach, least + float(circles[-1]))
    return reach
