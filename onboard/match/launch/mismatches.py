"""What is wrong with a policy, or differs between the robot that it was trained for and a profile."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from onboard.brain.policy import AnyPolicy, Policy
from onboard.brain.settings import robot_number
from onboard.brain.setup import setup_of
from onboard.match.equipment import limits_for
from onboard.match.launch.parts import other_parts
from onboard.match.league import ball_radius, reach_of, stated_field
from onboard.match.trained import trained_alone, trained_field, trained_with
from onboard.profile import Profile
from onboard.vision.geometry_settings import Heights, Range

_SLACK = 1.02
_LEAST_REACH = 0.85
"""The share of its last edge that a policy can make do with. Below it, goals fall away and collisions begin."""
_LEAST_MARKER_REACH = 0.7
_LEAST_GOAL_RATE = 0.5
_OTHER_FIELD = 1.15
"""The guard steers by the trained field's size, so on one this many times larger or smaller it goes wrong."""
_OTHER_BALL = 2.0


class Mismatch(NamedTuple):
    found: str
    remedy: str
    unfit: bool = False
    """Whether the robot would collide or play wrongly, and so may not drive a real port."""
    part: str = "policy"
    """Or "range", if that calibration step can correct it."""


def mismatches(
    policy: AnyPolicy, profile: Profile, alone: bool = False, role: str | int | None = None
) -> Iterator[Mismatch]:
    numbers, alone = (0, 1) if role is None else (robot_number(role),), alone or trained_alone(policy)
    yield from _failed(policy)
    yield from _other_league(policy, profile)
    yield from _other_parts(policy, profile, alone, numbers)
    if (curve := profile.current_range) and isinstance(policy, Policy):
        yield from _short_curve(policy, curve, reach_of(profile), profile.heights, alone or bool(profile.radio))
    yield from _past_limits(policy, profile, numbers[0])


def _failed(policy: AnyPolicy) -> Iterator[Mismatch]:
    """The first release stored only the goal rate, and not its verdict."""
    rate = policy.score.get("goal_rate")
    if policy.score.get("failed") or (rate is not None and rate < _LEAST_GOAL_RATE):
        score = "" if rate is None else f" (it scores in {rate:.0%} of its attempts)"
        yield Mismatch(f"failed to learn{score}", "Train again with `trainer fit`, with more --episodes.", unfit=True)


def _other_league(policy: AnyPolicy, profile: Profile) -> Iterator[Mismatch]:
    trained, own = trained_field(policy), stated_field(profile)
    ball, own_ball = trained_with(policy, "ball", "radius"), ball_radius(profile)
    remedy = "Train a policy for this robot. If the profile is wrong, correct its `field` and `[heights]`."
    if trained and own and max(_ratio(trained.length, own.length), _ratio(trained.width, own.width)) > _OTHER_FIELD:
        sizes = f"{trained.length:g} × {trained.width:g} m, and the profile's is {own.length:g} × {own.width:g} m"
        yield Mismatch(f"was trained on a field of {sizes}", remedy, unfit=True)
    elif ball and own_ball and _ratio(ball, own_ball) > _OTHER_BALL:
        sizes = f"{2 * ball:.3g} m across, and the profile is for one of {2 * own_ball:.3g} m"
        yield Mismatch(f"was trained with a ball {sizes}", remedy, unfit=True)
    elif trained and not own and not own_ball and (reach := reach_of(profile)) > 2 * trained.length:
        found = f"was trained on a field {trained.length:g} m long, but the profile's ranges go up to {reach:.3g} m"
        yield Mismatch(found, remedy, unfit=True)


def _other_parts(policy: AnyPolicy, profile: Profile, alone: bool, numbers: Sequence[int]) -> Iterator[Mismatch]:
    """With no role given, the robot need only suit one of the two."""
    differences = min((other_parts(policy, profile, number, alone) for number in numbers), key=len)
    if differences:
        role = f" in role {numbers[0]}" if len(numbers) == 1 and policy.scenario.get("second") else ""
        found = f"was trained for another robot{role}: " + "; ".join(each.found for each in differences)
        options = " ".join(each.init_option for each in differences if each.init_option)
        train = f"Train a policy for this robot (`trainer init {options or '--help'}`)."
        settings = " and ".join(f"`{each.setting}`" for each in differences)
        yield Mismatch(found, f"{train} If the profile is wrong, correct its {settings}.", unfit=True)


def _ratio(one: float, other: float) -> float:
    return max(one / other, other / one)


def _short_curve(policy: Policy, curve: Range, reach: float, heights: Heights, alone: bool) -> Iterator[Mismatch]:
    """Beyond the curve all ranges look alike, to the table and to the guard."""
    brain, trained = policy.brain, trained_with(policy, "camera", "calibrated_range") or math.inf
    to_edge = max((*brain.state.ball.ranges_m, *brain.state.goal.ranges_m, *brain.state.mate.ranges_m), default=0.0)
    to_goal = min(math.hypot(brain.guard.goal_x, brain.guard.limit_y), trained) if brain.guard else 0.0
    mate_edges = (0.0,) if alone else brain.state.mate.ranges_m or (0.0,)
    # The curve's last ray meets a high band long before it meets the floor.
    fall = (heights.mirror - heights.marker) / (heights.mirror - heights.ball * (curve.measured_to == "ball"))
    marker_reach = reach * fall + (trained_with(policy, "robot", "radius") or 0.0)

    ends = f"range is calibrated only up to {reach:.3g} m"
    remedy = f"Calibrate range farther out, or train with `camera.calibrated_range = {reach:.3g}`."
    if to_edge > _SLACK * reach:
        unfit = reach < _LEAST_REACH * to_edge
        yield Mismatch(f"needs ranges up to {to_edge:.3g} m, but {ends}", remedy, unfit, "range")
    elif reach < _LEAST_REACH * to_goal:
        yield Mismatch(f"will drive very slowly wherever both goals are out of range, as {ends}", remedy, part="range")
    if marker_reach < _LEAST_MARKER_REACH * mate_edges[-1] and reach >= _LEAST_REACH * to_edge:
        found = f"needs its teammate's range up to {mate_edges[-1]:.3g} m"
        yield Mismatch(
            f"{found}, but a marker at this height has a range only up to {marker_reach:.2g} m",
            "Calibrate range farther out, or fit the marker lower and correct `heights.marker`.",
            unfit=marker_reach < mate_edges[0],  # A teammate within touching distance would count as far away.
            part="range",
        )


def _fastest(policy: AnyPolicy, number: int) -> tuple[float, float, float]:
    """The most speed, turn and kick that a policy asks for."""
    if not isinstance(policy, Policy):
        setup = setup_of(policy.scenario, number)
        return setup.speed, setup.turn_rate, setup.kick_speed
    actions = policy.brain.for_robot(number).actions
    speed = max(math.hypot(action.forward, action.left) for action in actions)
    kick = max(max(action.kick, action.auto_kick) for action in actions)
    return speed, max(abs(action.turn) for action in actions), kick


def _past_limits(policy: AnyPolicy, profile: Profile, number: int) -> Iterator[Mismatch]:
    """A limit is the team's own choice, and costs goals but causes no collision or foul."""
    (speed, turn, kick), limits = _fastest(policy, number), limits_for(profile, policy, number)
    kick = 0.0 if profile.robot.has_kicker is False else kick  # That is told as a part that differs.
    hardest = "kick_power" if limits.kick_power < 1 else "full_kick_m_s"
    for verb, asked, allowed, unit, setting in (
        ("drives", speed, limits.speed_m_s, "m/s", "speed_m_s"),
        ("turns", turn, limits.turn_rad_s, "rad/s", "turn_rad_s"),
        ("kicks", kick, limits.kick_power * limits.kicker_speed, "m/s", hardest),
    ):
        if asked > _SLACK * allowed:
            found = f"{verb} at {asked:.3g} {unit}, and the profile allows {allowed:.3g}"
            remedy = f"Train a policy that keeps to this limit, or raise `limits.{setting}`."
            yield Mismatch(found, f"It will not play as trained. {remedy}")
