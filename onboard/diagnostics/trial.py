"""Trying a strategy before it drives, with every combination of things seen and not seen."""

import itertools
import time
from contextlib import suppress
from typing import Any

from onboard.brain.settings import robot_number
from onboard.match.deadline import STEP_SECONDS, SlowStepError, TimedStrategy
from onboard.match.equipment import build_of, within
from onboard.players import Ball, Goal, Opening, Pose, Robot, View
from onboard.players.teams import Team
from onboard.profile import Profile

_SEEN: dict[str, Any] = {
    "pose": Pose(-0.3, 0.0, 0.0),
    "ball": Ball(0.0, 0.3, 0.0, 0.0, 0.0, 0.0, 0.0),
    "goal": Goal(0.0, 1.47),
    "own_goal": Goal(3.14, 0.87),
    "opening": Opening(0.0, 0.4),
    "mate": Robot(1.571, 0.4, -0.3, 0.4),
    "opponents": (Robot(0.0, 0.9, 0.6, 0.0),),
    "held": True,
    "line": 1.0,
}
_UNSEEN: dict[str, Any] = dict.fromkeys(_SEEN) | {"opponents": (), "held": False}


def situations(dt: float) -> list[View]:
    """Every mixture of seen and unseen that a robot can meet."""
    views = []
    for number, missing in enumerate(itertools.product((False, True), repeat=len(_SEEN))):
        things = {name: (_UNSEEN if gone else _SEEN)[name] for name, gone in zip(_SEEN, missing, strict=True)}
        views.append(View(dt, number * dt, **things))
    return [view for view in views if bool(view.goal) == bool(view.opening) and (view.ball or not view.held)]


def try_strategy(team: Team, profile: Profile, role: str | int) -> tuple[int, float]:
    """Return how many situations it answered, and its longest time in seconds. Its first failure is raised."""
    assert callable(team.source)
    setup = within(profile.limits, build_of(profile).setup._replace(number=robot_number(role)))
    views = situations(1 / profile.camera.fps)
    with suppress(SlowStepError):  # Once may be the fault of a busy computer.
        return _time(TimedStrategy(team.source, setup, STEP_SECONDS), views)
    return _time(TimedStrategy(team.source, setup, STEP_SECONDS), views)


def _time(strategy: TimedStrategy, views: list[View]) -> tuple[int, float]:
    times = []
    for view in views:
        began = time.perf_counter()
        strategy.step(view)
        times.append(time.perf_counter() - began)
    return len(times), max(times)
