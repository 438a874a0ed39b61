"""Different or harder versions of a drill, which show how far a score can be trusted."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from trainer.scenarios import Scenario, changed
from trainer.scores import MISSES, Score

_KEEPER_SCALES = {
    "lag": (0.25, 0.5, 0.75, 1, 1.5, 2, 4),
    "speed": (0, 0.25, 0.5, 1, 2, 3),
    "reach": (0, 0.5, 1, 1.5, 2),
}


class Trial(NamedTuple):
    factor: str
    level: float
    scenario: Scenario


def mirrored(scenario: Scenario) -> Scenario:
    start = scenario.start
    passer, shooter = (
        replace(robot, y=_negated(robot.y), heading_deg=_negated(robot.heading_deg))
        for robot in (start.passer, start.shooter)
    )
    ball = replace(start.ball, y=_negated(start.ball.y))
    return replace(scenario, start=replace(start, passer=passer, shooter=shooter, ball=ball))


def _negated(span: tuple[float, float]) -> tuple[float, float]:
    return -span[1], -span[0]


def swapped(scenario: Scenario) -> Scenario:
    start = scenario.start
    return replace(scenario, start=replace(start, passer=start.shooter, shooter=start.passer))


def stress_trials(scenario: Scenario) -> Iterator[Trial]:
    """Vary one error at a time, leaving the others as the scenario has them."""
    errors = scenario.errors
    for ticks in (0, 2, 4, 6, 8, 10):
        yield Trial("delay (ticks)", ticks, changed(scenario, {"errors.delay_ticks": [ticks, ticks]}))
    for times in (0, 1, 2, 3, 4, 6):
        noise = {
            "errors.bearing_deg": min(errors.bearing_deg * times, 45),
            "errors.range": min(errors.range * times, 0.9),
            "errors.dropped": min(errors.dropped * times, 1),
        }
        yield Trial("camera noise (times the scenario's)", times, changed(scenario, noise))
    for name in ("speed", "kick"):
        for percent in (0, 15, 30, 45, 60, 75):
            yield Trial(f"{name} error (±%)", percent, changed(scenario, {f"errors.{name}": percent / 100}))
    if scenario.opponents:
        yield from _keeper_trials(scenario)


def _keeper_trials(scenario: Scenario) -> Iterator[Trial]:
    """Vary each of the opponents' settings both ways. A speed, reach or `follow` of zero parks the keeper."""

    def trial(factor: str, level: float, name: str, values: Iterable[float]) -> Trial:
        opponents = (replace(own, **{name: value}) for own, value in zip(scenario.opponents, values, strict=True))
        return Trial(f"keeper's {factor}", level, replace(scenario, opponents=tuple(opponents)))

    for name, levels in _KEEPER_SCALES.items():
        for times in levels:
            values = [getattr(own, name) * times for own in scenario.opponents]
            yield trial(f"{name} (times the scenario's)", times, name, values)
    for follow in (-0.5, 0, 0.3, 0.6, 0.8, 1, 1.5):
        yield trial("follow", follow, "follow", [follow] * len(scenario.opponents))
    end = scenario.field.length / 2
    for radii in (-3, -2, -1, 0, 1, 2):
        places = [min(max(own.x + radii * scenario.robot.radius, -end), end) for own in scenario.opponents]
        yield trial("x (change in robot radii)", radii, "x", places)


def stress_table(results: list[tuple[Trial, Score]]) -> str:
    seen = [name for name in MISSES if any(score.miss_rates()[name] for _, score in results)]
    width = max(len(trial.factor) for trial, _ in results)
    lines, last = [], ""
    for trial, score in results:
        if trial.factor != last:
            lines += ["", f"{trial.factor:>{width}}   goals  " + "  ".join(name.rjust(6) for name in seen)]
        misses = "  ".join(f"{score.miss_rates()[name]:.1%}".rjust(max(len(name), 6)) for name in seen)
        lines.append(f"{trial.level:>{width}g}  {score.goal_rate:6.1%}  {misses}")
        last = trial.factor
    return "\n".join(lines)
