"""Where a robot's profile differs from the robot that its policy was trained for."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from onboard.brain.policy import Policy
from onboard.match.settings import Limits
from onboard.match.trained import trained_with, with_kicker
from onboard.profile import Profile
from onboard.vision.geometry_settings import Heights, Range
from onboard.vision.settings import Colours

_SLACK = 1.02
_LEAST_REACH = 0.85
"""The share of its last edge that a policy can make do with. Below it, goals fall away and collisions begin."""
_LEAST_MARKER_REACH = 0.7


class Mismatch(NamedTuple):
    found: str
    remedy: str
    unfit: bool = False
    """Whether the robot would collide or play wrongly, and so may not drive a real port."""


def mismatches(policy: Policy, profile: Profile, alone: bool = False) -> Iterator[Mismatch]:
    if colours := profile.here.colours:
        yield from _untaught(colours, alone)
    if curve := profile.current_range:
        yield from _short_curve(policy, curve, profile.heights, alone)
    yield from _past_limits(policy, with_kicker(profile.limits, policy))


def _untaught(colours: Colours, alone: bool) -> Iterator[Mismatch]:
    teach = "Click it in `calibrate serve`"
    for goal in ("yellow", "blue"):
        if not colours.shades(goal):
            yield Mismatch(f"steers by the {goal} goal, which the profile has no colour for", f"{teach}.", unfit=True)
    if not colours.marker and not alone:
        found = "would run into its teammate, whose marker the profile has no colour for"
        yield Mismatch(found, f"{teach}, or add --alone if no teammate is on the field.", unfit=True)


def _short_curve(policy: Policy, curve: Range, heights: Heights, alone: bool) -> Iterator[Mismatch]:
    """Beyond the curve all ranges look alike, to the table and to the guard."""
    brain, trained = policy.brain, trained_with(policy, "camera", "calibrated_range") or math.inf
    reach = min(curve.distance_m[-1], curve.tilt.reach_m if curve.tilt else math.inf)
    to_edge = max((*brain.state.ball.ranges_m, *brain.state.goal.ranges_m, *brain.state.mate.ranges_m), default=0.0)
    to_goal = min(math.hypot(brain.guard.goal_x, brain.guard.limit_y), trained) if brain.guard else 0.0
    mate_edges = (0.0,) if alone else brain.state.mate.ranges_m or (0.0,)
    # The curve's last ray meets a high band long before it meets the floor.
    fall = (heights.mirror - heights.marker) / (heights.mirror - heights.ball * (curve.measured_to == "ball"))
    marker_reach = reach * fall + (trained_with(policy, "robot", "radius") or 0.0)

    ends = f"and the profile's curve ends at {reach:.3g} m"
    remedy = f"Calibrate range farther out, or train with `camera.calibrated_range = {reach:.3g}`."
    if to_edge > _SLACK * reach:
        yield Mismatch(f"needs ranges out to {to_edge:.3g} m, {ends}", remedy, unfit=reach < _LEAST_REACH * to_edge)
    elif reach < _LEAST_REACH * to_goal:
        yield Mismatch(f"will creep wherever its guard has no goal in range, {ends}", remedy)
    if marker_reach < _LEAST_MARKER_REACH * mate_edges[-1] and reach >= _LEAST_REACH * to_edge:
        found = f"needs its teammate's range out to {mate_edges[-1]:.3g} m"
        yield Mismatch(
            f"{found}, and a band so high is far from {marker_reach:.2g} m",
            "Calibrate range farther out, or lower the band and `heights.marker`.",
            unfit=marker_reach < mate_edges[0],  # A teammate within touching distance would count as far away.
        )


def _past_limits(policy: Policy, limits: Limits) -> Iterator[Mismatch]:
    """A limit is the team's own choice, and costs goals but causes no collision or foul."""
    actions = policy.brain.actions
    speed = max(math.hypot(action.forward, action.left) for action in actions)
    turn = max(abs(action.turn) for action in actions)
    kick = max(max(action.kick, action.auto_kick) for action in actions)
    hardest = "kick_power" if limits.kick_power < 1 else "full_kick_m_s"
    for verb, asked, allowed, unit, setting in (
        ("drives", speed, limits.speed_m_s, "m/s", "speed_m_s"),
        ("turns", turn, limits.turn_rad_s, "rad/s", "turn_rad_s"),
        ("kicks", kick, limits.kick_power * limits.kicker_speed, "m/s", hardest),
    ):
        if asked > _SLACK * allowed:
            found = f"{verb} at {asked:.3g} {unit}, and the profile allows {allowed:.3g}"
            yield Mismatch(found, f"It will not play as trained. Train within that, or raise `limits.{setting}`.")
