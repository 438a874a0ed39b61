"""The parts in which a profile's robot differs from the one that a policy was trained for.

A part that either of them does not state is no difference.
"""

from collections.abc import Iterator
from typing import NamedTuple

from onboard.brain.policy import AnyPolicy, DrillPolicy, Policy
from onboard.brain.settings import is_kick_power
from onboard.match.trained import trained_setting, trained_with
from onboard.profile import Profile

_DRIVES = {"omni": "omni wheels", "differential": "a differential drive"}


class Difference(NamedTuple):
    found: str
    setting: str
    """What says so in the profile."""
    init_option: str = ""
    """What tells `trainer init` of this robot's part, if its default does not."""


def other_parts(policy: AnyPolicy, profile: Profile, number: int, alone: bool) -> list[Difference]:
    return list(_differences(policy, profile, number, alone)) if policy.scenario else []


def _differences(policy: AnyPolicy, profile: Profile, number: int, alone: bool) -> Iterator[Difference]:
    robot, drive = profile.robot, str(trained_setting(policy, "robot", "drive", number))
    if robot.drive and drive in _DRIVES and drive != robot.drive:
        found = f"it had {_DRIVES[drive]}, and this one has {_DRIVES[robot.drive]}"
        yield Difference(found, "robot.drive", f"--drive {robot.drive}")
    # In a drill, the radio only stands in for the teammate's band.
    radio = None if alone or isinstance(policy, DrillPolicy) else profile.radio is not None
    for part, key, has, setting in (
        ("kicker", "speed", robot.has_kicker, "robot.kicker"),
        ("dribbler", "catch_speed", robot.has_dribbler, "robot.dribbler"),
        ("radio", "rate", radio, "[radio]"),
    ):
        trained = trained_setting(policy, part, key, number)
        if has is not None and trained is not None and has != bool(trained):
            found = f"it had no {part}, and this one has one" if has else f"it had a {part}, and this one has none"
            yield Difference(found, setting, "" if has else f"--without {part}")
    if robot.has_kicker and robot.kick_powers is not None:
        yield from _other_powers(policy, robot.kick_powers, number)
    if robot.infrared_ball != bool(trained_setting(policy, "ball", "infrared")):
        trained, own = ("camera", "infrared") if robot.infrared_ball else ("infrared", "camera")
        found = f"it found the ball by {trained}, and this one finds it by {own}"
        yield Difference(found, "robot.infrared_ball", "--infrared-ball" * robot.infrared_ball)


def _other_powers(policy: AnyPolicy, powers: int, number: int) -> Iterator[Difference]:
    full, trained = trained_with(policy, "kicker", "speed", number), trained_with(policy, "kicker", "powers", number)
    if not full or powers == (trained or 0):
        return
    if isinstance(policy, Policy):  # A table asks for only a few powers, and needs no others.
        kicks = {kick for action in policy.brain.for_robot(number).actions for kick in (action.kick, action.auto_kick)}
        if all(is_kick_power(kick / full, powers) for kick in kicks):
            return
    found = f"its kicker had {_powers(trained or 0)}, and this one has {_powers(powers)}"
    yield Difference(found, "robot.kick_powers", f"--kick-powers {powers}")


def _powers(count: float) -> str:
    return {0: "any power", 1: "one power"}.get(int(count), f"{count:g} powers")
