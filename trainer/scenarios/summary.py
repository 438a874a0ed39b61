"""A scenario's robots, and what follows from them, in words."""

import textwrap
from collections.abc import Iterable, Iterator

from onboard.brain.match.options import CHOICES
from onboard.brain.settings import Action
from onboard.brain.words import action_words
from trainer.scenarios.schema import AnyScenario, Scenario

_WIDTH = 110


def summary(scenario: AnyScenario) -> str:
    return "\n".join([*_team(scenario), *_choices(scenario), *_guard(scenario)])


def _numbers(scenario: AnyScenario) -> dict[int, str]:
    """The robots that need describing, and a name for each."""
    if scenario.team_size == 1:
        return {0: "the robot"}
    return {0: "robot 0", 1: "robot 1"} if scenario.second else {0: "each robot"}


def _team(scenario: AnyScenario) -> Iterator[str]:
    for number, name in _numbers(scenario).items():
        own = scenario.for_robot(number)
        robot, kicker = own.robot, own.kicker
        wheels = f" at {_listed(robot.wheels_deg)} degrees" if robot.wheels_deg else ""
        drive = f"omni wheels{wheels}" if robot.drive == "omni" else f"a {robot.drive} drive"
        powers = {0: "any power", 1: "one power"}.get(kicker.powers, f"{kicker.powers} powers")
        kick = f"a kicker with {powers}" if kicker.speed else "no kicker"
        dribbler = "a dribbler" if own.dribbler.catch_speed else "no dribbler"
        yield f"{name.capitalize()} has {drive}, {kick} and {dribbler}. It drives at up to {robot.speed:g} m/s."
    radio = "a radio" if scenario.radio.rate else "no radio"
    team = "The team is one robot." if scenario.team_size == 1 else f"The team has {radio}."
    yield f"{team} {'Infrared sensors find' if scenario.ball.infrared else 'The camera finds'} the ball."


def _choices(scenario: AnyScenario) -> Iterator[str]:
    if not isinstance(scenario, Scenario):
        yield "\nActions. A robot chooses one from each line, and carries it out with the parts that it has:"
        for options in CHOICES:
            yield textwrap.fill(", ".join(options), _WIDTH, initial_indent="  - ", subsequent_indent="    ")
        return
    brain = scenario.brain
    for number, name in _numbers(scenario).items():
        yield f"\nActions of {name}:"
        actions = [action for action in brain.for_robot(number).actions if action != Action(action.name)]
        width = max((len(action.name) for action in actions), default=0)
        yield from (f"  {action.name:<{width}}  {action_words(action)}" for action in actions)
    space = brain.state
    yield f"\nEdges between the cells of the state, which make {space.size:,} states:"
    for name, grid in (("ball", space.ball), ("goal", space.goal), ("teammate", space.mate)):
        if grid.bearings_deg or grid.ranges_m:
            yield f"  {name:<8}  at {_listed(grid.bearings_deg)} degrees, and {_listed(grid.ranges_m)} m away"
    if space.opening_cells > 1:
        opening = space.opening
        yield f"  opening   at {_listed(opening.bearings_deg)} degrees, and {_listed(opening.widths_deg)} degrees wide"


def _guard(scenario: AnyScenario) -> Iterator[str]:
    if scenario.limits is None:
        yield "\nThis field has no fouls, so there is no guard."
        return
    guard = scenario.guard
    yield "\nMargins of the guard:"
    yield f"  It keeps {guard.wall:g} m from a wall and {guard.mate:g} m from the teammate."
    yield f"  It stops {guard.area:g} m before a foul in a penalty area."
    yield f"  It allows {guard.braking:g} m/s toward a limit for each metre of room that is left."


def _listed(numbers: Iterable[float]) -> str:
    return ", ".join(f"{number:g}" for number in numbers) or "no"
