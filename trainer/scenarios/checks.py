"""Settings that are each in bounds, but impossible together."""

import math
from collections.abc import Iterator

from onboard.brain.geometry import outside_area
from onboard.brain.policy import Policy
from onboard.brain.settings import Action, Brain, is_kick_power
from onboard.brain.setup import setup_of
from trainer.drives import DRIVES
from trainer.scenarios.schema import AnyScenario, MatchScenario, Robot, Scenario

Problems = Iterator[tuple[str, str]]


def problems(scenario: AnyScenario) -> Problems:
    """Yield a cause and a remedy for each thing that is wrong."""
    yield from _field_problems(scenario)
    for number, prefix in enumerate(("", "second.")):
        yield from _part_problems(scenario.for_robot(number), prefix)
    yield from useless_dribblers(scenario)
    if scenario.for_robot(1).robot.radius != scenario.robot.radius:
        yield "the two robots cannot differ in `radius`", "Give the larger one as `robot.radius`."
    spans = {
        "errors.delay_ticks": scenario.errors.delay_ticks,
        "dribbler.grip": scenario.dribbler.grip,
        "second.dribbler.grip": scenario.for_robot(1).dribbler.grip,
        "radio.latency_s": scenario.radio.latency_s,
        **({"match.progress_s": scenario.match.progress_s} if isinstance(scenario, MatchScenario) else {}),
    }
    for name, (least, most) in spans.items():
        if least > most:
            yield f"`{name}` runs backwards", "Give [least, most]."
    if scenario.training.steady + scenario.training.noisy > 1:
        yield "`training.steady` and `training.noisy` are over all of the episodes", "Make their sum 1 or less."
    yield from _match_problems(scenario) if isinstance(scenario, MatchScenario) else _drill_problems(scenario)


def useless_dribblers(scenario: AnyScenario) -> Problems:
    """A stored policy may have been trained with one, so this is a problem only where it is new."""
    remedy = "Give how far off ahead it still catches, such as 30. With no dribbler, `catch_speed` is 0."
    for number, prefix in enumerate(("", "second.")):
        dribbler = scenario.for_robot(number).dribbler
        if dribbler.catch_speed and not dribbler.half_angle_deg:
            yield f"the dribbler can catch nothing, as `{prefix}dribbler.half_angle_deg` is 0", remedy


def _part_problems(own: AnyScenario, prefix: str) -> Problems:
    robot = own.robot
    if robot.drive not in DRIVES:
        yield f"`{prefix}robot.drive` cannot be {robot.drive[:40]!r}", f"Choose from: {', '.join(DRIVES)}."
    lengths = {
        "robot.line_sensor_radius": robot.line_sensor_radius,
        "robot.wheel_distance": robot.wheel_distance,
        "kicker.reach": own.kicker.reach,
    }
    for name, length in lengths.items():
        if length > robot.radius:
            yield f"`{prefix}{name}` cannot exceed `robot.radius`", "Lengths are in metres."
    if robot.wheels_deg and robot.drive in DRIVES:
        yield from _wheel_problems(robot, f"`{prefix}robot.wheels_deg`")


def _wheel_problems(robot: Robot, name: str) -> Problems:
    places = {round(angle) % 360 for angle in robot.wheels_deg}
    if not DRIVES[robot.drive].sideways:
        if places != {90, 270}:
            remedy = "Give [90, 270], or [] to leave the wheels out."
            yield f"{name} does not suit a differential drive, whose wheels sit at its two sides", remedy
    elif len(places) < max(len(robot.wheels_deg), 3):
        remedy = "Say where each sits, anticlockwise from the front, such as [45, 135, 225, 315] or [60, 180, 300]."
        yield f"{name} needs three or four omni wheels, each in a place of its own", remedy
    elif max(map(abs, robot.wheels_deg)) < 2 * math.pi:
        yield f"{name} has all of the wheels at the front", "The angles are in degrees."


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
    actions, robots = scenario.actions, [scenario.for_robot(number) for number in range(2)]
    choose = "Leave `actions` out" if scenario.automatic else "Put `automatic = true` at the top of the scenario"
    choose += ", and they are chosen for this robot."
    if len({action.name for action in actions}) < len(actions):
        yield "two actions have the same name", "Rename one."
    if [action.name for action in scenario.actions_of(1)] != [action.name for action in actions]:
        yield "`second_actions` does not name the same actions as `actions`, in the same order", choose
    if robots[1].kicker.speed and not any(action.kick or action.auto_kick for action in scenario.actions_of(1)):
        yield "no action kicks, so no goal can count", "Give one `kick` or `auto_kick`."
    for action in (*actions, *scenario.second_actions):
        name = f"the action {action.name!r}"
        if max(math.hypot(action.forward, action.left), abs(action.turn), action.kick, action.auto_kick) > 1.001:
            yield f"{name} asks for more than the robot has", "Give fractions of its best, from -1 to 1."
    for pair in zip(actions, scenario.actions_of(1), strict=False):
        # One list may serve two robots that differ, so an action need suit only one of them.
        causes = [
            _missing_part(own, action) or _other_kick(own, action) for own, action in zip(robots, pair, strict=True)
        ]
        if causes[0] and causes[1]:
            yield causes[0], f"{choose} Or list `actions` that it can do."


def _other_kick(own: Scenario, action: Action, full: float = 1.0) -> str | None:
    """`full` is the action's number for a kick at full power."""
    powers = own.kicker.powers
    for share in (action.kick / full, action.auto_kick / full):
        if share and not own.kicker.speed:
            return f"the action {action.name!r} kicks, but there is no kicker"
        if not is_kick_power(share, powers):
            return f"the action {action.name!r} kicks at {share:.0%} power, which `kicker.powers = {powers}` rules out"
    return None


def other_kick_power(scenario: Scenario, policy: Policy) -> str | None:
    """Say which of a policy's kicks this scenario's kickers cannot make, if any."""
    for number in range(2):
        full = setup_of(policy.scenario, number).kick_speed or 1.0
        for action in policy.brain.for_robot(number).actions:
            if cause := _other_kick(scenario.for_robot(number), action, full):
                return cause
    return None


def unplayable(scenario: AnyScenario, brain: Brain) -> str | None:
    """Say which of a table's actions neither robot has the drive or the dribbler for, if any."""
    robots = [scenario.for_robot(number) for number in range(2)]
    for pair in zip(brain.actions, brain.for_robot(1).actions, strict=True):
        first, second = map(_missing_part, robots, pair)
        if first and second:
            return first
    return None


def _missing_part(own: AnyScenario, action: Action) -> str | None:
    drive = own.robot.drive
    if (action.left or action.toward != "none") and action.face != "path" and not DRIVES[drive].sideways:
        return f"the action {action.name!r} moves sideways, which a {drive} drive cannot"
    if action.dribble and not own.dribbler.catch_speed:
        return f"the action {action.name!r} dribbles, but there is no dribbler"
    return None
