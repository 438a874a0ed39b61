"""A smooth, rising curve through tape measurements, with the rows that do not belong left out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from scipy.optimize import lsq_linear

from calibration.tape.table import MIN_SAMPLES, Sample
from onboard.profile import Profile
from onboard.support.errors import InputError
from onboard.vision.geometry_settings import ROBOT_HEIGHTS, Heights, MeasuredTo, Range
from onboard.vision.geometry_warp import Floats

KNOTS = 40
STIFFNESSES = np.geomspace(0.1, 1e4, 11)
REACH_M = (0.15, 50)
BAD_SPREADS, BAD_SHARE = 5.0, 0.1
"""A bad row lies this many of the others' spreads off their curve, and is wrong by this share of its distance."""
MAX_ERROR_SHARE = 0.2


class BadRow(NamedTuple):
    sample: Sample
    expected_m: float

    def __str__(self) -> str:
        place, radius, distance = self.sample
        return (
            f"Left out {place}: it has {distance:g} m at {radius:g} px, where the others give {self.expected_m:.2f} m."
        )


class TapeFit(NamedTuple):
    profile: Profile
    error_m: float
    """The root mean square error of each row's distance, as foretold by a curve through all the other rows."""
    bad_rows: list[BadRow]
    used: list[Sample]


class _Smoother:
    """Radius against distance squashed into 0 to 1. That is nearly straight, and has like errors all along it."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        self.radii, distances = np.array([sample[1:] for sample in samples]).T
        self._middle = float(np.median(distances[distances > 0]))
        squashed = distances / (distances + self._middle)
        self._knots = np.linspace(squashed.min(), squashed.max(), KNOTS)
        self._basis = np.column_stack([np.interp(squashed, self._knots, unit) for unit in np.eye(KNOTS)])
        stiffness = min(STIFFNESSES, key=lambda stiffness: float(np.mean(self._left_out(stiffness)[0] ** 2)))
        self._penalty = self._roughness(stiffness)
        self.misses, self.spreads = self._left_out(stiffness)

    @staticmethod
    def _roughness(stiffness: float) -> Floats:
        bend, change = (np.diff(np.eye(KNOTS), order, axis=0) for order in (2, 3))
        return np.asarray(np.sqrt(stiffness) * np.vstack([0.2 * bend, 3 * change]))

    def _left_out(self, stiffness: float) -> tuple[Floats, Floats]:
        """Each radius's miss when it is left out, and that miss scaled by how hard the row is to foretell."""
        rough = self._roughness(stiffness)
        hat = self._basis @ np.linalg.solve(self._basis.T @ self._basis + rough.T @ rough, self._basis.T)
        free = np.maximum(1 - np.diag(hat), 1e-9)
        misses = (self.radii - hat @ self.radii) / free
        return misses, np.abs(misses) * np.sqrt(free)

    def curve(self, without: int | None = None) -> tuple[Floats, Floats]:
        """Radii and distances. The unknowns are the first radius and each rise, which cannot be negative."""
        rows, rises = np.arange(len(self.radii)) != without, np.tri(KNOTS)
        wanted = np.concatenate([self.radii[rows], np.zeros(len(self._penalty))])
        least = np.r_[0, np.full(KNOTS - 1, 0.02)]
        found = lsq_linear(np.vstack([self._basis[rows], self._penalty]) @ rises, wanted, (least, np.inf), "bvls")
        return rises @ found.x, self._middle * self._knots / (1 - self._knots)

    def distance_at(self, radius: float, without: int | None = None) -> float:
        """Past either end, the curve goes straight on."""
        radii, distances = self.curve(without)
        at = int(np.clip(np.searchsorted(radii, radius), 1, KNOTS - 1))
        slope = (distances[at] - distances[at - 1]) / (radii[at] - radii[at - 1])
        return max(0.0, float(distances[at] + slope * (radius - radii[at])))


def fit_tape(profile: Profile, samples: Sequence[Sample], source: object, measured_to: MeasuredTo = "floor") -> TapeFit:
    used = sorted(samples, key=lambda sample: sample[1:])
    bad_rows: list[BadRow] = []
    _check_samples(used, source)
    while len(bad_rows) < min(len(samples) / 5, 20) and (bad := _worst_row(used)):
        used.remove(bad.sample)
        bad_rows.append(bad)
    _check_scale(profile, used, source)

    smoother = _Smoother(used)
    errors = np.array([smoother.distance_at(row.radius, index) - row.distance for index, row in enumerate(used)])
    error = float(np.sqrt(np.mean(errors**2)))
    if error > MAX_ERROR_SHARE * max(row.distance for row in used):
        worst = used[int(np.argmax(smoother.spreads))].place
        remedy = f"Check {worst} first. Radii are pixels from the mirror's centre, and grow with distance."
        raise InputError(source, f"fits no rising curve: the leave-one-out error is {error:.2f} m", remedy)
    radii, distances = smoother.curve()
    if (last := used[-1].radius + 0.5) > radii[-1] + 0.1:
        radii, distances = np.append(radii, last), np.append(distances, smoother.distance_at(last))
    radii, distances = radii.round(2), distances.round(4)
    _, rising = np.unique(distances, return_index=True)
    curve = Range(
        radius_px=tuple(radii[rising].tolist()),
        distance_m=tuple(distances[rising].tolist()),
        measured_to=measured_to,
        error_m=round(error, 4),
        mirror_centre=profile.mirror.centre if profile.mirror else None,
    )
    heights = _likely_heights(curve) if profile.heights == Heights() else profile.heights
    return TapeFit(replace(profile, range=curve, heights=heights), error, bad_rows, used)


def describe_tape(fit: TapeFit) -> str:
    distances = [row.distance for row in fit.used]
    summary = f"Fitted {len(distances)} rows from {min(distances):g} to {max(distances):g} m."
    return "\n".join([*map(str, fit.bad_rows), f"{summary} The leave-one-out error is {fit.error_m:.3f} m."])


def _likely_heights(curve: Range) -> Heights:
    """Half way out, a junior's mirror shows the floor at about 0.15 m and a mid-size robot's at about 0.6 m."""
    half_way = np.interp(curve.radius_px[-1] / 2, (0, *curve.radius_px), (0, *curve.distance_m))
    return ROBOT_HEIGHTS["midsize" if half_way > 0.45 and curve.distance_m[-1] > 2 else "junior"]


def _varied(samples: Sequence[Sample]) -> bool:
    return min(len({row.radius for row in samples}), len({row.distance for row in samples})) >= MIN_SAMPLES


def _check_samples(samples: Sequence[Sample], source: object) -> None:
    if not _varied(samples):
        raise InputError(source, f"has fewer than {MIN_SAMPLES} different radii and distances", "Measure about ten.")
    half = len(samples) // 2
    if np.median([row.distance for row in samples[:half]]) >= np.median([row.distance for row in samples[half:]]):
        remedy = "Give radii in pixels from the mirror's centre, not x or y in the picture."
        raise InputError(source, "has distances that do not grow with the radius", remedy)


def _check_scale(profile: Profile, samples: Sequence[Sample], source: object) -> None:
    farthest, widest = max(row.distance for row in samples), samples[-1].radius
    if not REACH_M[0] <= farthest <= REACH_M[1]:
        raise InputError(source, f"ends at {farthest:g} m, which suits no soccer robot", "Check the unit.")
    if not 10 <= widest <= (1.5 * profile.mirror.outer_radius if profile.mirror else 19_000):
        remedy = "Measure radii in pixels from the mirror's centre, at the profile's resolution."
        raise InputError(source, f"ends at a radius of {widest:g} px, which does not suit this mirror", remedy)


def _worst_row(samples: list[Sample]) -> BadRow | None:
    """The row without which the rest agree best, if it is far from what they say."""
    if len(samples) < MIN_SAMPLES + 2:
        return None
    whole = _Smoother(samples)
    suspects = {0, len(samples) - 1, *np.argsort(-whole.spreads)[:6].tolist()}
    suspects.add(int(np.argmax([row.distance for row in samples])))
    rests = {index: samples[:index] + samples[index + 1 :] for index in sorted(suspects)}
    smoothers = {index: _Smoother(rest) for index, rest in rests.items() if _varied(rest)}
    if not smoothers:
        return None
    index = min(smoothers, key=lambda index: float(np.mean(smoothers[index].spreads ** 2)))
    rest, row = smoothers[index], samples[index]
    expected = rest.distance_at(row.radius)
    usual = max(1.5 * float(np.median(rest.spreads)), 0.004 * float(np.median(rest.radii)))
    radii, distances = rest.curve()
    inside = distances[0] <= row.distance <= distances[-1]
    miss = abs(row.radius - np.interp(row.distance, distances, radii)) if inside else whole.spreads[index]
    if miss > BAD_SPREADS * usual and abs(expected - row.distance) > BAD_SHARE * max(expected, 0.2):
        return BadRow(row, expected)
    return None
