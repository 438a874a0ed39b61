"""Every pose on a coarse grid, scored against the lines that a photo shows.

Seen from the robot, a line is a curve over bearing and the angle from straight down. A turn of the robot only slides
that picture along the bearings, so one Fourier transform scores all headings at once.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from calibration.lines.carpet import Mask
from calibration.lines.field import Markings, Points
from onboard.vision.geometry_warp import Floats

Spectra = NDArray[np.complex64]

STEPS_ALONG = 27
BEARINGS, HARMONICS, HEADINGS = 120, 17, 60
STEEPEST, FLATTEST = math.radians(25), math.radians(91)
ROWS, BANDS = 54, 18
"""Lines are drawn in rows, from steep to flat, and then blurred into fewer bands."""
_ROW_TO_BAND = np.exp(-0.5 * ((np.arange(ROWS)[:, None] + 0.5) * BANDS / ROWS - np.arange(BANDS) - 0.5) ** 2 / 0.7**2)
_TAPER = np.exp(-0.5 * (np.arange(HARMONICS) / (0.6 * HARMONICS)) ** 2) * np.sqrt([1] + [2] * (HARMONICS - 1))
_WAVES = _TAPER[:, None] * np.exp(-1j * math.tau * np.outer(np.arange(HARMONICS), np.arange(BEARINGS) / BEARINGS))


class Rays(NamedTuple):
    """Where one photo's ridges lie, with a row for each of several guesses at the mirror."""

    bearings: Floats
    angles: Floats
    """From straight down."""
    dark: Mask
    in_view: Floats
    """The steepest and the flattest angle that the mirror shows."""


class PoseGrid:
    """Half the field is enough, since its lines look the same from the opposite pose."""

    def __init__(self, field: Markings, height: float) -> None:
        length, width = field.half_size
        self.step = 2 * length / (STEPS_ALONG - 1)
        across = np.arange(0, width + self.step / 2, self.step)
        self.places: Points = np.add.outer(1j * across, np.linspace(-length, length, STEPS_ALONG)).ravel()
        self.headings = np.arange(HEADINGS) * math.tau / HEADINGS
        floor = field.places - self.places[:, None]
        self._lines = _spectra(np.angle(floor), np.arctan2(np.abs(floor), height), field.dark)
        self._energy = (np.abs(self._lines) ** 2).sum(axis=0).reshape(len(self.places), 2, BANDS).sum(axis=1)
        turns = np.outer(np.arange(HARMONICS), self.headings)
        self._turning = np.vstack([np.cos(turns), -np.sin(turns)]).astype(np.float32)

    def scores(self, rays: Rays) -> NDArray[np.float32]:
        """From 0 to 1, by guess at the mirror, place and heading: how alike the seen and the expected lines are."""
        seen = _spectra(rays.bearings, rays.angles, rays.dark)
        steepest, flattest = _row(rays.in_view).T[..., None] * BANDS / ROWS
        shown = (np.arange(BANDS) + 0.5 > steepest) & (np.arange(BANDS) < flattest)
        norms = np.sqrt((np.abs(seen) ** 2).sum(axis=(0, 2))[:, None] * (shown @ self._energy.T)) + 1e-6
        products = seen.conj() @ self._lines.transpose(0, 2, 1) / norms.astype(np.float32)
        parts = np.concatenate([products.real, products.imag]).reshape(2 * HARMONICS, -1)
        return np.asarray(parts.T @ self._turning).reshape(*norms.shape, HEADINGS)


def _row(angles: Floats) -> Floats:
    """Rows lie closer together toward the horizon, where a step on the grid changes an angle least."""
    beyond = FLATTEST + math.radians(8)
    return np.asarray(
        ROWS
        * np.log((beyond - STEEPEST) / np.maximum(beyond - angles, 1e-3))
        / math.log((beyond - STEEPEST) / (beyond - FLATTEST))
    )


def _spectra(bearings: Floats, angles: Floats, dark: Mask) -> Spectra:
    """By harmonic, picture and band. White lines and dark lines have bands of their own."""
    drawn = np.zeros((len(bearings), BEARINGS, 2, ROWS + 2), np.float32)
    columns = np.rint(bearings * BEARINGS / math.tau).astype(int) % BEARINGS
    rows = np.clip(np.floor(_row(angles)).astype(int) + 1, 0, ROWS)
    drawn[np.c_[: len(bearings)], columns, dark.astype(int), rows] = 1
    bands = (drawn[..., 1:-1].reshape(-1, ROWS) @ _ROW_TO_BAND.astype(np.float32)).reshape(len(drawn), BEARINGS, -1)
    return np.ascontiguousarray((_WAVES.astype(np.complex64) @ bands).transpose(1, 0, 2))
