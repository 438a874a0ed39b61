"""The mirror and the poses together, when neither is known."""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np

from calibration.auto.goals import Landmarks
from calibration.auto.search import PoseGrid, Rays
from calibration.lines.align import COARSE, FINE, FINE_POINTS, Alignment, refine, thinned
from calibration.lines.field import Markings
from calibration.lines.fit import ring_of_lines
from calibration.lines.model import APEX, FLARE, LEAN, SIZE, Pose, Projection
from calibration.lines.ridges import Ridges
from onboard.profile import Profile
from onboard.vision.geometry_warp import Floats, Warp

ROUNDED = [(flare, 0) for flare in (0.15, 0.4, 0.65, 0.9)]
POINTED = [(1.0, apex) for apex in (25, 40, 52, 62)]
ROUNDED_LEANS = list(product((-2, 0, 2), repeat=2))
POINTED_LEANS = [lean for lean in product((-6, -3, 0, 3, 6), repeat=2) if math.hypot(*lean) < 7]
OUTERMOST_DEG = (73, 76, 78, 79.5, 81, 82.5, 84, 85.5, 87, 89)
"""Angles from straight down at which the outermost lines might lie."""
STARTS, FINALISTS = 16, 4
GOAL_SCORE, GOAL_COST = 0.15, 25.0
"""A goal in the right place adds this to a score on the grid, and takes this off an alignment's cost."""
ROUGH_POINTS = 150

Mirrors = list[tuple[Projection, Floats]]


class PoseFinder:
    def __init__(self, profile: Profile, field: Markings, ridges: Sequence[Ridges], goals: Sequence[Landmarks]) -> None:
        assert profile.mirror and profile.forward
        self._ring, self._forward, self._height = profile.mirror, profile.forward, profile.heights.mirror
        self._field, self._goals = field, goals
        self._scale = ring_of_lines(profile.mirror, ridges)
        self._ridges = [thinned(view.without_struts(profile.mirror), FINE_POINTS) for view in ridges]
        self._few = [thinned(view, ROUGH_POINTS) for view in self._ridges]
        self._grid = grid = PoseGrid(field, self._height)
        self._bonus = [GOAL_SCORE * np.maximum(*each.agreement(grid.places[:, None], grid.headings)) for each in goals]

    def alignments(self) -> list[Alignment]:
        """The best few, best first."""
        # A pointed mirror hides the near lines, so its scores on the grid run higher. Each kind gets its own starts.
        starts = self._starts(pointed=False) + self._starts(pointed=True)
        rough = _by_cost([self._refined(start, self._few, COARSE[1:]) for start in starts])
        again = [self._placed_again(found) for found in rough[:FINALISTS]]
        return _by_cost([self._refined(found[1:], self._ridges, FINE) for found in again])

    def _starts(self, pointed: bool) -> Mirrors:
        """The likeliest mirrors of one kind, each with the poses that suit it best. No two have the same poses."""
        mirrors = self._mirrors(pointed)
        best = [self._best_poses(mirrors, view) for view in range(len(self._ridges))]
        starts: dict[int, list[Pose]] = {}
        for index in np.argsort(-np.sum([scores for scores, _ in best], axis=0)):
            poses = [poses[index] for _, poses in best]
            if not any(all(map(self._near, poses, other)) for other in starts.values()):
                starts[index] = poses
            if len(starts) == STARTS:
                break
        return [self._posed(*mirrors[index], poses) for index, poses in starts.items()]

    def _mirrors(self, pointed: bool) -> Mirrors:
        white = np.concatenate([view.pixels[~view.dark] for view in self._ridges])
        outermost = np.percentile(np.abs(white - complex(*self._ring.centre)), 85)
        model, mirrors = self._model([], pointed), []
        shapes, leans = (POINTED, POINTED_LEANS) if pointed else (ROUNDED, ROUNDED_LEANS)
        for (flare, apex), degrees, lean in product(shapes, OUTERMOST_DEG, leans):
            values = model.expected.copy()
            values[LEAN], values[SIZE], values[FLARE], values[APEX] = lean, 1, flare, math.radians(apex)
            values[SIZE] = outermost / model.radii(model.guess(values), np.radians([degrees]))[0]
            mirrors.append((model, model.guess(values)))
        return mirrors

    def _best_poses(self, mirrors: Mirrors, view: int) -> tuple[Floats, list[Pose]]:
        """For each mirror, the best score of one view, and its pose."""
        scores, cells = [], []
        for start in range(0, len(mirrors), 64):
            table = self._grid.scores(self._rays(mirrors[start : start + 64], self._ridges[view]))
            table += self._bonus[view].astype(np.float32)
            flat = table.reshape(len(table), -1)
            cells += flat.argmax(axis=1).tolist()
            scores += flat.max(axis=1).tolist()
        places, headings = np.unravel_index(cells, self._bonus[view].shape)
        found = zip(self._grid.places[places], self._grid.headings[headings], strict=True)
        return np.array(scores), [Pose(place.real, place.imag, heading) for place, heading in found]

    def _rays(self, mirrors: Mirrors, ridges: Ridges) -> Rays:
        bearings, angles, in_view = [], [], []
        for model, guess in mirrors:
            warp, table = Warp(model.tilt(guess)), np.linspace(0, 1.65, 60)
            radii = np.maximum.accumulate(model.radii(guess, table))
            u, v, radius = warp.polar(ridges.pixels.real, ridges.pixels.imag)
            angle = np.interp(radius, radii, table)
            u, v, down = warp.ray(u * np.sin(angle), v * np.sin(angle), np.cos(angle))
            bearings.append((-1 if model.flipped else 1) * (np.arctan2(v, u) - model.ahead))
            angles.append(np.arccos(np.clip(down, -1, 1)))
            in_view.append(np.interp([self._ring.inner_radius + 1, self._ring.outer_radius], radii, table))
        return Rays(np.array(bearings), np.array(angles), ridges.dark, np.array(in_view))

    def _placed_again(self, found: Alignment) -> Alignment:
        """The views with correct poses have improved the mirror's fit, so search again for the poses of the others."""
        old = [Pose(*pose) for pose in found.model.poses(found.guess).tolist()]
        new = [self._best_poses([found[1:]], view)[1][0] for view in range(len(old))]
        if all(map(self._near, old, new)):
            return found
        poses = [before if self._near(before, now) else now for before, now in zip(old, new, strict=True)]
        return _by_cost([found, self._refined(self._posed(*found[1:], poses), self._few, COARSE[1:])])[0]

    def _refined(
        self, start: tuple[Projection, Floats], views: Sequence[Ridges], tolerances: Sequence[float]
    ) -> Alignment:
        cost, model, guess = refine(*start, views, tolerances)
        for goals, (x, y, heading) in zip(self._goals, model.poses(guess), strict=True):
            cost -= GOAL_COST * float(max(goals.agreement(complex(x, y), heading))) / len(self._goals)
        return Alignment(cost, model, guess)

    def _model(self, poses: Sequence[Pose], pointed: bool) -> Projection:
        spread = 2 * self._grid.step, 2 * self._grid.step, math.radians(15)
        return Projection(self._scale, self._forward, self._height, self._field, poses, pointed, spread)

    def _posed(self, model: Projection, guess: Floats, poses: Sequence[Pose]) -> tuple[Projection, Floats]:
        shared = guess[: len(guess) - model.poses(guess).size]
        return self._model(poses, model.pointed), np.concatenate([shared, np.zeros(3 * len(poses))])

    def _near(self, one: Pose, other: Pose) -> bool:
        return any(
            math.dist(one[:2], pose[:2]) < 1.6 * self._grid.step
            and abs(math.remainder(one.heading - pose.heading, math.tau)) < math.radians(13)
            for pose in (other, other.opposite)
        )


def _by_cost(alignments: list[Alignment]) -> list[Alignment]:
    return sorted(alignments, key=lambda found: found.cost)
