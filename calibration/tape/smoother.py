"""Radius as a smooth function of a ray's angle, because that is nearly linear and has even errors."""

from collections.abc import Sequence

import numpy as np
from scipy.interpolate import make_interp_spline
from scipy.optimize import lsq_linear

from calibration.tape.table import Sample
from onboard.vision.geometry_warp import Floats

KNOTS = 40
STIFFNESSES = np.geomspace(0.01, 1e4, 13)


class Smoother:
    def __init__(self, samples: Sequence[Sample], stiffness: float | None = None) -> None:
        """Without a stiffness, take the one that best predicts rows that are left out."""
        self.radii, distances = np.array([sample[1:] for sample in samples]).T
        # Most mirrors show 45° about half way out, so the distance there stands in for the mirror's height.
        half_way = np.interp(0.55 * np.percentile(self.radii, 80), np.sort(self.radii), np.sort(distances))
        self._height = float(max(half_way, 0.4 * np.median(distances[distances > 0])))
        angles = np.arctan2(distances, self._height)
        self._knots = np.linspace(angles.min(), angles.max(), KNOTS)
        self._basis = np.column_stack([np.interp(angles, self._knots, unit) for unit in np.eye(KNOTS)])
        worth = np.hypot(distances, self._height)  # A pixel is a larger share of the range far out.
        stiffness = stiffness or min(
            STIFFNESSES, key=lambda each: float(np.linalg.norm(worth * self._left_out(each)[0]))
        )
        self._penalty = _roughness(stiffness)
        self.residuals = self._left_out(stiffness)[1]

    def curve(self, without: int | None = None) -> tuple[Floats, Floats]:
        """Radii and distances. The unknowns are the first radius and each rise, which cannot be negative."""
        rows, rises = np.arange(len(self.radii)) != without, np.tri(KNOTS)
        wanted = np.concatenate([self.radii[rows], np.zeros(len(self._penalty))])
        least = np.r_[0, np.full(KNOTS - 1, 0.02)]
        found = lsq_linear(np.vstack([self._basis[rows], self._penalty]) @ rises, wanted, (least, np.inf), "bvls")
        return rises @ found.x, self._height * np.tan(self._knots)

    def distance_at(self, radius: float, without: int | None = None) -> float:
        """Past either end, the curve goes straight on."""
        return max(0.0, float(make_interp_spline(*self.curve(without), k=1)(radius)))

    def residual_px(self, row: Sample) -> float:
        """Pixels by which another row misses the curve, counting for less the farther it lies past the ends."""
        angle, (first, last) = np.arctan2(row.distance, self._height), self._knots[[0, -1]]
        beyond = max(first - angle, angle - last, 0) / (last - first)
        return float(abs(make_interp_spline(self._knots, self.curve()[0], k=1)(angle) - row.radius) / (1 + 4 * beyond))

    def _left_out(self, stiffness: float) -> tuple[Floats, Floats]:
        """Each radius's miss when it is left out, and that miss scaled by how hard the row is to predict."""
        rough = _roughness(stiffness)
        hat = self._basis @ np.linalg.solve(self._basis.T @ self._basis + rough.T @ rough, self._basis.T)
        free = np.maximum(1 - np.diag(hat), 1e-9)
        misses = (self.radii - hat @ self.radii) / free
        return misses, np.abs(misses) * np.sqrt(free)


def _roughness(stiffness: float) -> Floats:
    bend, change = (np.diff(np.eye(KNOTS), order, axis=0) for order in (2, 3))
    return np.asarray(np.sqrt(stiffness) * np.vstack([0.2 * bend, 3 * change]))
