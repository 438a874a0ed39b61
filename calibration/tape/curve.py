"""A smooth, rising curve through tape measurements, with the rows that do not belong left out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from calibration.tape.smoother import Smoother
from calibration.tape.table import MIN_SAMPLES, Sample
from onboard.profile import Profile
from onboard.support.errors import InputError
from onboard.vision.geometry_settings import ROBOT_HEIGHTS, Heights, MeasuredTo, Range

JUDGING_STIFFNESS = 1000.0
MAX_BAD_ROWS = 20
REACH_M = (0.15, 50)
BAD_RESIDUALS, BAD_SHARE = 5.0, 0.1
"""A bad row misses the others' curve by this many typical residuals, and by this share of its distance."""
MAX_ERROR_SHARE = 0.2


class BadRow(NamedTuple):
    sample: Sample
    expected_m: float

    def __str__(self) -> str:
        place, radius, distance = self.sample
        return (
            f"Left out {place}: it has {distance:g} m at {radius:g} px, but the other rows predict "
            f"{self.expected_m:.2f} m."
        )


class TapeFit(NamedTuple):
    profile: Profile
    error_m: float
    """The root mean square error of each row's distance, as predicted by a curve through all the other rows."""
    bad_rows: list[BadRow]
    used: list[Sample]


def fit_tape(profile: Profile, samples: Sequence[Sample], source: object, measured_to: MeasuredTo = "floor") -> TapeFit:
    # A row of zeros is not a measurement, and the curve runs on to it anyway.
    ordered = sorted((row for row in samples if row.radius or row.distance), key=lambda sample: sample[1:])
    _check_samples(ordered, source)
    bad_rows = _bad_rows(ordered)
    used = [row for row in ordered if row not in [bad.sample for bad in bad_rows]]
    _check_typos(used, source)
    _check_scale(profile, used, source)

    smoother = Smoother(used)
    errors = np.array([smoother.distance_at(row.radius, index) - row.distance for index, row in enumerate(used)])
    error = float(np.sqrt(np.mean(errors**2)))
    if error > MAX_ERROR_SHARE * max(row.distance for row in used):
        worst = used[int(np.argmax(smoother.residuals))].place
        remedy = f"Check {worst} first. Radii are pixels from the mirror's centre, and grow with distance."
        raise InputError(
            source, f"fits no rising curve. A typical row is {error:.2f} m from what the others predict", remedy
        )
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
    return "\n".join([*map(str, fit.bad_rows), f"{summary} The typical error is {fit.error_m:.3f} m."])


def _likely_heights(curve: Range) -> Heights:
    """Half way out, a junior's mirror shows the floor at about 0.15 m and a mid-size robot's at about 0.6 m."""
    half_way = np.interp(curve.radius_px[-1] / 2, (0, *curve.radius_px), (0, *curve.distance_m))
    return ROBOT_HEIGHTS["midsize" if half_way > 0.45 and curve.distance_m[-1] > 2 else "junior"]


def _varied(samples: Sequence[Sample]) -> bool:
    return min(len({row.radius for row in samples}), len({row.distance for row in samples})) >= MIN_SAMPLES


def _check_samples(samples: Sequence[Sample], source: object) -> None:
    if not _varied(samples):
        raise InputError(
            source, f"has fewer than {MIN_SAMPLES} different radii and distances", "Measure about ten places."
        )
    distances = np.array([row.distance for row in samples])
    rises = np.sign(distances - distances[:, None])[np.triu_indices(len(samples), 1)]
    if rises.mean() < -0.3:
        remedy = "Give radii in pixels from the mirror's centre, not x or y in the picture."
        raise InputError(source, "has distances that do not grow with the radius", remedy)


def _check_typos(rows: list[Sample], source: object) -> None:
    """Refuse a wrong row when there are too few other rows to leave it out safely."""
    remedy = "Correct it or remove it, and measure more places."
    if typo := _out_of_order(rows):
        cause = f"{typo.place} has {typo.distance:g} m at {typo.radius:g} px, which is out of order with the others"
        raise InputError(source, cause, f"Distances must grow with the radius. {remedy}")
    # A typo at either end keeps the order, but the distance jumps tenfold and the radius does not.
    for end, beside in ((rows[0], rows[1]), (rows[-1], rows[-2])):
        near, far = sorted((end, beside), key=lambda row: row.distance)
        if 0 < 10 * near.distance < far.distance and 4 * near.radius > far.radius:
            cause = f"{end.place} has {end.distance:g} m, but the one beside it has {beside.distance:g} m"
            raise InputError(source, cause, remedy)


def _out_of_order(rows: list[Sample]) -> Sample | None:
    """The row that most often lies clearly farther out in the picture than another, yet nearer on the floor."""
    radii, distances = np.array([row[1:] for row in rows]).T
    clashes = (radii[:, None] > radii + 0.02 * radii[-1]) & (distances[:, None] < (1 - BAD_SHARE) * distances)
    clashes |= (radii[:, None] >= radii) & (distances[:, None] < distances / 3)
    counts = clashes.sum(axis=0) + clashes.sum(axis=1)
    if not counts.any():
        return None
    # Of two rows that clash only with each other, blame the one farther from the usual distance.
    oddness = np.abs(np.log((distances + 1e-3) / (np.median(distances) + 1e-3)))
    return rows[int(np.lexsort((oddness, counts))[-1])]


def _check_scale(profile: Profile, samples: Sequence[Sample], source: object) -> None:
    farthest, widest = max(row.distance for row in samples), samples[-1].radius
    if not REACH_M[0] <= farthest <= REACH_M[1]:
        raise InputError(
            source, f"ends at {farthest:g} m, which is too near or too far for a soccer robot", "Check the unit."
        )
    if not 10 <= widest <= (1.5 * profile.mirror.outer_radius if profile.mirror else 19_000):
        remedy = "Measure radii in pixels from the mirror's centre, at the profile's resolution."
        raise InputError(
            source, f"ends at a radius of {widest:g} px, which is too small or too large for this mirror", remedy
        )


def _bad_rows(samples: list[Sample]) -> list[BadRow]:
    """Set aside the rows that agree least, then take back each one that fits the rest."""
    trusted = list(samples)
    suspects: list[Sample] = []
    while len(suspects) < min(len(samples) / 5, MAX_BAD_ROWS) and len(trusted) > MIN_SAMPLES + 1:
        worst = int(np.argmax(Smoother(trusted, JUDGING_STIFFNESS).residuals))
        if not _varied(trusted[:worst] + trusted[worst + 1 :]):
            break
        suspects.append(trusted.pop(worst))
    while suspects:
        rest = Smoother(trusted)
        usual = max(1.5 * float(np.median(rest.residuals)), 0.006 * float(np.median(rest.radii)))
        judged = [BadRow(row, rest.distance_at(row.radius)) for row in suspects]
        plausible = [
            row
            for row, expected in judged
            if rest.residual_px(row) < BAD_RESIDUALS * usual
            or abs(expected - row.distance) < BAD_SHARE * max(expected, 0.2)
        ]
        if not plausible:
            return judged
        trusted += plausible
        suspects = [row for row in suspects if row not in plausible]
    return []
