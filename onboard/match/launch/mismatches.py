"""Where a robot's profile differs from the robot that its policy was trained for."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from onboard.brain.policy import Policy
from onboard.match.settings import Limits
from onboard.profile import Profile
from onboard.vision.geometry_settings import Range
from onboard.vision.settings import TARGETS

_LIMIT_SLACK = 1.02
_KICKER_SLACK = 0.1


class Mismatch(NamedTuple):
    found: str
    remedy: str


def mismatches(policy: Policy, profile: Profile) -> Iterator[Mismatch]:
    yield from _past_limits(policy, profile.limits)
    yield from _other_kicker(policy, profile.limits)
    if curve := profile.current_range:
        yield from _short_curve(policy, curve)
    if (colours := profile.here.colours) and (untaught := [name for name in TARGETS if not colours.shades(name)]):
        found = f"looks for {', '.join(untaught)}, which the profile has no colour for"
        yield Mismatch(found, "Click each in `calibrate serve`.")


def _past_limits(policy: Policy, limits: Limits) -> Iterator[Mismatch]:
    actions = policy.brain.actions
    speed = max(math.hypot(action.forward, action.left) for action in actions)
    turn = max(abs(action.turn) for action in actions)
    kick = max(max(action.kick, action.auto_kick) for action in actions)
    hardest = "kick_power" if limits.kick_power < 1 else "full_kick_m_s"
    for verb, asked, allowed, unit, setting in (
        ("drives", speed, limits.speed_m_s, "m/s", "speed_m_s"),
        ("turns", turn, limits.turn_rad_s, "rad/s", "turn_rad_s"),
        ("kicks", kick, limits.kick_power * limits.full_kick_m_s, "m/s", hardest),
    ):
        if asked > _LIMIT_SLACK * allowed:
            found = f"{verb} at {asked:.3g} {unit}, and the profile allows {allowed:.3g}"
            yield Mismatch(found, f"It will not play as trained. Train within that, or raise `limits.{setting}`.")


def _other_kicker(policy: Policy, limits: Limits) -> Iterator[Mismatch]:
    """A kicker that is weaker than the profile says is given too little power for every kick."""
    trained, full = _trained_with(policy, "kicker", "speed"), limits.full_kick_m_s
    if trained and trained < (1 - _KICKER_SLACK) * limits.kick_power * full:
        found = f"was trained for a kicker of {trained:g} m/s, and the profile's is {full:g} m/s"
        yield Mismatch(found, "If that is not the speed that you measured, correct `limits.full_kick_m_s`.")


def _short_curve(policy: Policy, curve: Range) -> Iterator[Mismatch]:
    """Beyond the curve all ranges look alike, to the table and to the guard."""
    state, guard = policy.brain.state, policy.brain.guard
    to_nearer_goal = math.hypot(guard.goal_x, guard.limit_y) if guard else 0.0
    needed = max(to_nearer_goal, *state.ball.ranges_m, *state.goal.ranges_m, *state.mate.ranges_m, 0.0)
    needed = min(needed, _trained_with(policy, "camera", "calibrated_range") or math.inf)
    reach = min(curve.distance_m[-1], curve.tilt.reach_m if curve.tilt else math.inf)
    if needed > _LIMIT_SLACK * reach:
        found = f"needs ranges out to {needed:.2g} m, and the profile's curve ends at {reach:.2g} m"
        yield Mismatch(found, f"Calibrate range farther out, or train with `camera.calibrated_range = {reach:.2g}`.")


def _trained_with(policy: Policy, table: str, key: str) -> float | None:
    settings = policy.scenario.get(table)
    value = settings.get(key) if isinstance(settings, dict) else None
    return value if isinstance(value, int | float) else None
