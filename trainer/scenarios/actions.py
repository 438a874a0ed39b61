"""A drill's actions, chosen from the robot's parts and numbers."""

import math
from collections.abc import Iterator

from msgspec.structs import replace

from onboard.brain.settings import Action, Target
from trainer.drives import DRIVES
from trainer.scenarios.schema import Scenario

JUNIOR_RADIUS = 0.09
_CREEP_M_S, _CHASE_M_S = 0.35, 1.5
"""For a junior robot. Any faster, and it overshoots the ball before it sees that it is there."""
_PASS_M_S, _PASS_SHARE = 1.5, 0.68
"""A pass is this share of the speed that the teammate's dribbler can catch, or this speed if it has none."""
_CLEARANCE = 2.3
"""In distances from the robot's centre to a ball that touches it."""
_NAMES: dict[Target, str] = {"mate": "the teammate", "opening": "the opening"}


def actions_for(scenario: Scenario) -> tuple[tuple[Action, ...], tuple[Action, ...]]:
    """Return robot 0's actions, and robot 1's if they differ. Each stands still for an action of the other's alone."""
    robots = scenario.for_robot(0), scenario.for_robot(1)
    first, second = ({action.name: action for action in _own_actions(*pair)} for pair in (robots, robots[::-1]))
    actions, others = (tuple(own.get(name, Action(name)) for name in first | second) for own in (first, second))
    return actions, () if others == actions else others


def _own_actions(own: Scenario, mate: Scenario) -> Iterator[Action]:
    robot, dribbles = own.robot, own.dribbler.catch_speed > 0
    size = robot.radius / JUNIOR_RADIUS
    pace, creep = min(_CHASE_M_S * size / robot.speed, 1), min(_CREEP_M_S * size / robot.speed, _CREEP_M_S)
    targets: tuple[Target, ...] = ("opening",) if own.team_size == 1 else ("mate", "opening")
    actions = list(_dribbling(own, mate, pace, creep) if dribbles else _lining_up(own, mate, pace, creep))
    if pace < 1:
        actions.append(Action("rush to the ball", 1, toward="ball", face="ball", turn=1, dribble=dribbles))
    for action in actions:
        if "mate" in targets or "mate" not in (action.face, action.line_up):
            action = replace(action, forward=round(action.forward, 2), left=round(action.left, 2))
            slides = action.toward != "none"
            yield replace(action, face="path", offset_deg=0) if slides and not DRIVES[robot.drive].sideways else action


def _to_ball(pace: float, creep: float) -> Iterator[Action]:
    yield Action("watch the ball", face="ball", turn=1)
    for name, forward, left in (
        ("chase the ball", pace, 0.0),
        ("creep to the ball", creep, 0.0),
        ("sidestep left", 0.0, 0.6 * pace),
        ("sidestep right", 0.0, -0.6 * pace),
    ):
        yield Action(name, forward, left, toward="ball", face="ball", turn=1)


def _about_goal(pace: float) -> Iterator[Action]:
    for name, forward, left in (
        ("advance", 0.8, 0.0),
        ("fall back", -0.6, 0.0),
        ("drift left", 0.0, 0.6),
        ("drift right", 0.0, -0.6),
    ):
        yield Action(name, forward * pace, left * pace, toward="goal", face="opening", turn=1)


def _aims() -> Iterator[Action]:
    for target, name in _NAMES.items():
        yield Action(f"aim at {name}", face=target, turn=1)


def _dribbling(own: Scenario, mate: Scenario, pace: float, creep: float) -> Iterator[Action]:
    """Catch the ball, turn with it, and then kick it or let it roll."""
    power = _pass_power(own, mate)
    actions = [*_to_ball(pace, creep), *_aims(), *_about_goal(pace)]
    actions += [Action("pass", face="mate", turn=1, kick=power)] * (power > 0)
    for side, offset in (("left", 4), ("right", -4)):
        actions.append(Action(f"aim {side} in the opening", face="opening", offset_deg=offset, turn=1))
    actions += [Action("shoot", face="opening", turn=1, kick=1)] * (power > 0)
    yield from (replace(action, dribble=True) for action in actions)
    too_hard = power * own.kicker.speed > (mate.dribbler.catch_speed or math.inf)
    for target, name in _NAMES.items():
        if not power or (too_hard and target == "mate"):
            yield Action(f"roll the ball to {name}", pace, toward=target, face=target, turn=1)
            yield Action(f"let go toward {name}", face=target, turn=1)


def _lining_up(own: Scenario, mate: Scenario, pace: float, creep: float) -> Iterator[Action]:
    """With no dribbler, a robot must get behind the ball, and then kick or push it as they meet."""
    power, clearance = _pass_power(own, mate), round(_CLEARANCE * (own.robot.radius + own.ball.radius), 2)
    yield from (*_to_ball(pace, creep), *_aims(), *_about_goal(pace))
    for target, name in _NAMES.items():
        behind = Action("behind", toward="ball", face=target, turn=1, line_up=target, clearance_m=clearance)
        yield replace(behind, name=f"line up with {name}", forward=creep)
        yield replace(behind, name=f"push the ball to {name}", forward=pace)
        if not power:
            yield replace(behind, name=f"tap the ball to {name}", forward=(creep + pace) / 2.4)
            yield replace(behind, name=f"nudge the ball to {name}", forward=creep / 2)
        elif target == "mate":
            yield replace(behind, name="pass", forward=creep, auto_kick=power)
        else:
            yield replace(behind, name="shoot quickly", forward=creep, auto_kick=1)
            # At a narrow gap, the robot needs time to settle on its aim.
            for side, offset in (("", 0), (" left", 4), (" right", -4)):
                yield replace(behind, name=f"shoot{side}", forward=creep / 2, offset_deg=offset, auto_kick=1)


def _pass_power(own: Scenario, mate: Scenario) -> float:
    """The share of full power that comes nearest to a pass which the teammate can stop. Zero is no kicker."""
    kicker = own.kicker
    if not kicker.speed:
        return 0.0
    wanted = min((_PASS_SHARE * mate.dribbler.catch_speed or _PASS_M_S) / kicker.speed, 1)
    if not kicker.powers:
        return max(round(wanted, 2), 0.01)
    return max(round(wanted * kicker.powers - 0.1), 1) / kicker.powers
