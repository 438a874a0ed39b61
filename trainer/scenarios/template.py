"""The short scenario that `trainer init` writes."""

from collections.abc import Iterator
from typing import Any

import tomlkit

from trainer.scenarios import AnyScenario, MatchScenario, as_table, load_scenario

PARKED_KEEPER = "The keeper stands still, because a rolled ball almost never beats a quick one."
_NOTES = {
    "robot": {
        "radius": "Half of the robot's width.",
        "drive": '"omni" can move sideways, and "differential" cannot.',
        "wheels_deg": "Where each wheel sits, anticlockwise from the front, as [60, 180, 300].",
        "speed": "Its top speed. Drive at full speed, and time one metre.",
        "turn_rate": "Time five spins, and divide 31.4 by the seconds.",
        "lag": "How far it rolls after a stop command, divided by its speed.",
        "acceleration": "Its top speed, divided by the time to reach it. 1000 means at once.",
        "gyro": "Whether the board has a gyro.",
    },
    "kicker": {
        "speed": "The ball's speed after a full kick. With no kicker, write 0.",
        "powers": "How many strengths of kick it has. If it has any strength, write 0.",
        "carry": "The ball's extra speed after a kick at full speed, divided by the robot's speed.",
        "recharge": "The shortest time between two kicks.",
    },
    "dribbler": {
        "catch_speed": "The fastest ball that it catches. With no dribbler, write 0.",
        "half_angle_deg": "How far to the left or right of straight ahead it still catches the ball.",
        "grip": "The least and most acceleration, sideways or backward, that loses the ball.",
    },
    "ball": {
        "infrared": "Write true if infrared sensors find the ball, and not the camera.",
        "friction": "In each second, the ball loses this much speed,",
        "drag": "and also this share of its speed.",
    },
    "camera": {
        "calibrated_range": "Where your range calibration ends. 25 means that it covers the field.",
        "marker_height": "The height of the middle of the teammate's coloured band.",
        "fps": "Frames a second, as `onboard bench` measures them.",
        "robot_sight": "How far away it sees other robots.",
    },
    "radio": {"rate": "Messages a second between the robots. With no radio, write 0."},
    "match": {"home_robots": "How many robots your team has.", "away_robots": "How many the other team has."},
    "training": {"alone": "The share of practice with no teammate. For a team of one robot, write 1."},
    "errors": {
        "delay_ticks": "The least and most time from light to wheels, in thirtieths of a second.",
        "speed": "How much the speed changes as the battery runs down. 0.15 is 15% up or down.",
        "kick": "The same for the kick.",
        "bearing_deg": "How far a direction jumps, either way, from one frame to the next.",
        "range": "The same for a distance. 0.06 is 6%.",
        "infrared_bearing_deg": "How far the infrared ball's direction jumps.",
        "infrared_range": "The same for its distance.",
    },
}
_HEADINGS = {"errors": "  # Do not make these too small. A policy for a perfect robot fails on a real one."}
_NO_SECOND = """\
# If your second robot differs, say how under [second.robot], [second.kicker] or [second.dribbler]. For example:
# [second.kicker]
# speed = 0
"""


def starter(base: str, scenario: AnyScenario) -> str:
    """`scenario` is the base with the team's changes."""
    table, usual, left_out = as_table(scenario), as_table(load_scenario(base)), set(_left_out(scenario))
    lines = [
        "# Our robot. Lengths are in metres, times in seconds, and angles in radians unless a name ends in _deg.",
        "# docs/reference/scenario.md says how to measure each number. What is not here comes from the base.",
        "# After a change, see what the trainer chooses for this robot with: trainer init THIS_FILE --show",
        f'base = "{base}"',
    ]
    if table.get("automatic") != usual.get("automatic"):
        lines.append("automatic = true  # Choose the actions and the state for this robot.")
    if table.get("opponents") != usual.get("opponents"):
        keepers = (", ".join(f"{key} = {value:g}" for key, value in keeper.items()) for keeper in table["opponents"])
        lines += ["", f"# {PARKED_KEEPER}", "# To try one that moves, delete the next line."]
        lines.append(f"opponents = [{', '.join(f'{{ {keeper} }}' for keeper in keepers)}]")
    for name, notes in _NOTES.items():
        if name not in left_out:
            settings = {key: table[name][key] for key in notes if f"{name}.{key}" not in left_out}
            lines += ["", f"[{name}]{_HEADINGS.get(name, '')}", *_lines(name, settings)]
    for name, settings in table["second"].items():
        lines += ["", f"[second.{name}]  # How the second robot, number 1, differs.", *_lines(name, settings)]
    return "\n".join([*lines, "", *[_NO_SECOND] * (not table["second"] and scenario.team_size > 1)])


def _lines(table: str, settings: dict[str, Any]) -> Iterator[str]:
    for key, value in settings.items():
        note = _NOTES[table].get(key)
        yield f"{key} = {tomlkit.item(value).as_string()}" + (f"  # {note}" if note else "")


def _left_out(scenario: AnyScenario) -> Iterator[str]:
    """The tables and settings that do not matter to this team."""
    robots, is_match = [scenario.for_robot(number) for number in range(2)], isinstance(scenario, MatchScenario)
    yield from ["training"] if is_match else ["match", "radio", "robot.gyro", "camera.fps", "camera.robot_sight"]
    if not any(own.kicker.speed for own in robots):
        yield from ("kicker.powers", "kicker.carry", "kicker.recharge")
    if not any(own.dribbler.catch_speed for own in robots):
        yield from ("dribbler.half_angle_deg", "dribbler.grip")
    if not is_match:
        yield "dribbler.grip"
    if not scenario.camera.band or scenario.team_size == 1:
        yield "camera.marker_height"
    if not scenario.ball.infrared:
        yield from ("errors.infrared_bearing_deg", "errors.infrared_range")
