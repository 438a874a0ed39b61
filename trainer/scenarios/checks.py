"""Settings that are each in bounds, but impossible together."""

import math
from collections.abc import Iterator

from onboard.brain.geometry import outside_area
from onboard.brain.settings import Action
from trainer.drives import DRIVES
from trainer.scenarios.schema import AnyScenario, MatchScenario, Scenario

Problems = Iterator[tuple[str, str]]


def problems(scenario: AnyScenario) -> Problems:
    """Yield a cause and a remedy for each thing that is wrong."""
    yield from _field_problems(scenario)
    second = scenario.for_robot(1).robot
    for name, robot in (("robot", scenario.robot), ("second.robot", second)):
        if robot.drive not in DRIVES:
            yield f"`{name}.drive` cannot be {robot.drive[:40]!r}", f"Choose from: {', '.join(DRIVES)}."
    if second.radius != scenario.robot.radius:
        yield "the two robots cannot differ in `radius`", "Give the larger one as `robot.radius`."
    spans = {
        "errors.delay_ticks": scenario.errors.delay_ticks,
        "dribbler.grip": scenario.dribbler.grip,
        "radio.latency_s": scenario.radio.latency_s,
        **({"match.progress_s": scenario.match.progress_s} if isinstance(scenario, MatchScenario) else {}),
    }
    for name, (least, most) in spans.items():
        if least > most:
            yield f"`{name}` runs backwards", "Give [least, most]."
    if scenario.training.steady + scenario.training.noisy > 1:
        yield "`training.steady` and `training.noisy` are over all of the episodes", "Make their sum 1 or less."
    yield from _match_problems(scenario) if isinstance(scenario, MatchScenario) else _drill_problems(scenario)


def _match_problems(scenario: MatchScenario) -> Problems:
    field, rules, radius = scenario.field, scenario.match, scenario.robot.radius
    if rules.spot[0] + radius > field.length / 2 or rules.spot[1] + radius > field.width / 2:
        yield "`match.spot` leaves no room for a robot on the field", "Give [x, y] in metres from the centre spot."
    elif outside_area(scenario.setup(), *rules.spot)[0] < radius:
        yield "`match.spot` puts a robot in a penalty area", "Give [x, y] in metres from the centre spot."
    if rules.kick_off_gap + 3 * radius > field.length / 2:
        yield "`match.kick_off_gap` leaves the defenders no room", "Lengths are in metres."


def _drill_problems(scenario: Scenario) -> Problems:
    field = scenario.field
    if scenario.attempt.pass_distance >= math.hypot(field.length, field.width):
        yield "`attempt.pass_distance` is longer than the field", "Lengths are in metres."
    for opponent in scenario.opponents:
        if abs(opponent.x) > field.length / 2 or opponent.reach > field.width / 2:
            yield f"the opponent at x = {opponent.x:g} leaves the field", "The origin is the centre spot."
    yield from _start_problems(scenario)
    yield from _action_problems(scenario)
    if scenario.training.alone and not scenario.state.mate_gone_s:
        yield "`training.alone` needs a state for a teammate that is gone", "Set `state.mate_gone_s`."


def _field_problems(scenario: AnyScenario) -> Problems:
    field, ball, robot = scenario.field, scenario.ball, scenario.robot
    units = "Lengths are in metres."
    if min(field.length, field.width) < 6 * robot.radius:
        yield "the field is less than three robots across", f"Check `robot.radius` and `field`. {units}"
    if max(robot.line_sensor_radius, scenario.kicker.reach) > robot.radius:
        yield "`robot.line_sensor_radius` and `kicker.reach` cannot exceed `robot.radius`", units
    if not 2 * ball.radius < field.goal_width <= field.width:
        yield "`field.goal_width` must be wider than the ball and no wider than the field", units
    if field.goal_depth < ball.radius:
        yield "`field.goal_depth` is less than the ball's radius", units
    if field.area_length >= field.length / 2 or field.area_width > field.width:
        yield "the penalty area does not fit on the field", units
    if field.area_corner > min(field.area_length, field.area_width / 2):
        yield "`field.area_corner` is larger than the penalty area", units


def _start_problems(scenario: Scenario) -> Problems:
    field, starts = scenario.field, scenario.start
    for name, start in (("passer", starts.passer), ("shooter", starts.shooter), ("ball", starts.ball)):
        for axis, (low, high), size in (("x", start.x, field.length), ("y", start.y, field.width)):
            wall = size / 2 + field.margin
            if not -wall <= low <= high <= wall:
                remedy = f"Give [least, most] within ±{wall:g} m of the centre spot."
                yield f"`start.{name}.{axis}` runs backwards or leaves the field", remedy
    for name, robot in (("passer", starts.passer), ("shooter", starts.shooter)):
        if not -360 <= robot.heading_deg[0] <= robot.heading_deg[1] <= 360:
            yield f"`start.{name}.heading_deg` is not a span of headings", "Give [least, most] within ±360."


def _action_problems(scenario: Scenario) -> Problems:
    actions = scenario.actions
    if len({action.name for action in actions}) < len(actions):
        yield "two actions have the same name", "Rename one."
    if not any(action.kick or action.auto_kick for action in actions):
        yield "no action kicks, so no goal can count", "Give one `kick` or `auto_kick`."
    for action in actions:
        name = f"the action {action.name!r}"
        if max(math.hypot(action.forward, action.left), abs(action.turn), action.kick, action.auto_kick) > 1.001:
            yield f"{name} asks for more than the robot has", "Give fractions of its best, from -1 to 1."
    for cause in beyond_the_robot(scenario, actions):
        yield cause, "List `actions` that this robot can do, or change `robot.drive` or `dribbler`."


def beyond_the_robot(scenario: AnyScenario, actions: tuple[Action, ...]) -> Iterator[str]:
    drive = scenario.robot.drive
    for action in actions:
        if (action.left or action.toward != "none") and not DRIVES[drive].sideways:
            yield f"the action {action.name!r} moves sideways, which a {drive} drive cannot"
        if action.dribble and not scenario.dribbler.catch_speed:
            yield f"the action {action.name!r} dribbles, but there is no dribbler"
