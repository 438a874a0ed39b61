"""Options that several of the trainer's commands take."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from onboard.support.cli import PATH, say
from onboard.support.errors import InputError
from onboard.support.shell import quoted

if TYPE_CHECKING:
    from pathlib import Path

    from onboard.brain.policy import Policy
    from onboard.players.teams import Team
    from trainer.scenarios import AnyScenario, MatchScenario, Scenario

_FIXED_IN_TRAINING = (
    *("actions", "second_actions", "automatic", "face_gain", "guard"),
    *("learners", "rewards", "state", "training"),
)
_ROLE = click.Choice(["passer", "shooter"], case_sensitive=False)
MATCHES = click.IntRange(1, 100_000)

policy_argument = click.argument("policy_path", metavar="POLICY", type=PATH)
seed_option = click.option(
    "--seed", type=click.IntRange(0, 2**63 - 1), default=0, metavar="N", help="The same seed gives the same result."
)
threads_option = click.option(
    "--threads",
    type=click.IntRange(1, 256),
    metavar="N",
    help="How many cores to use. The result is the same.  [default: all]",
)
scenario_option = click.option(
    "--scenario", "scenario_name", metavar="SCENARIO", help="The scenario to play in.  [default: the policy's own]"
)
set_option = click.option(
    "--set",
    "assignments",
    multiple=True,
    metavar="NAME=VALUE",
    help="Change one setting of the scenario, such as robot.speed=0.8.",
)
match_scenario_option = click.option(
    "--scenario",
    "scenario_name",
    metavar="SCENARIO",
    help="The scenario to play in.  [default: the first match policy's own, or else junior-match]",
)
alone_option = click.option("--alone", type=_ROLE, help="Play this robot with no teammate.")


def episodes_option(default: int, most: int = 10**9) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    count = click.IntRange(1, most)
    return click.option(
        "--episodes", type=count, default=default, show_default=True, metavar="N", help="How many to play."
    )


def playing_changes(assignments: tuple[str, ...], teams: "list[Team]") -> dict[str, Any]:
    """Read `--set` for a command that plays. A setting that would be ignored is refused."""
    from trainer.scenarios import parse_changes

    changes = parse_changes(assignments)
    fixed = set(_FIXED_IN_TRAINING) - (set() if all(team.policy for team in teams) else {"guard"})
    for name in changes:
        if name.lower().replace("-", "_").split(".")[0].strip() in fixed:
            raise InputError(
                "--set", f"`{name}` cannot be changed after training", "Give it to `trainer fit`, and train again."
            )
    return changes


def check_fits(team: "Team", scenario: "AnyScenario") -> None:
    from onboard.brain.policy import Policy
    from trainer.scenarios.checks import unplayable

    if isinstance(team.policy, Policy) and (cause := unplayable(scenario, team.policy.brain)):
        raise InputError(
            team.name, f"cannot play in {scenario.name}: {cause}", "Train a policy there with `trainer fit`."
        )


def open_drill(name: "Path", scenario_name: str | None, assignments: tuple[str, ...]) -> tuple["Team", "Scenario"]:
    """Return a team, and the drill that the options ask it to play. By default, a strategy plays junior."""
    from onboard.brain.policy import MatchPolicy
    from onboard.players.teams import open_team
    from trainer.scenarios import as_drill, changed, load_scenario, scenario_of

    team = open_team(name)
    own = team.policy and not scenario_name
    if own and isinstance(team.policy, MatchPolicy):
        remedy = (
            f"To score or film it, use: trainer play {quoted(name)} striker-keeper --video match.mp4\n"
            "To try it in a drill, add: --scenario junior"
        )
        raise InputError(name, "plays whole matches, and this command plays drills", remedy)
    scenario = scenario_of(team.policy, name) if team.policy and own else load_scenario(scenario_name or "junior")
    drill = changed(as_drill(scenario), playing_changes(assignments, [team]))
    check_fits(team, drill)
    return team, drill


def open_policy(path: "Path", scenario_name: str | None, assignments: tuple[str, ...]) -> tuple["Policy", "Scenario"]:
    """Return a drill's policy, and the scenario that the options ask it to play in."""
    from onboard.brain.policy import Policy

    team, scenario = open_drill(path, scenario_name, assignments)
    if not isinstance(team.policy, Policy):
        raise InputError(path, "is not a drill's table", "Give the file that `trainer fit` wrote for a drill.")
    return team.policy, scenario


def open_match(
    names: Sequence[str], scenario_name: str | None, assignments: tuple[str, ...]
) -> tuple[list["Team"], "MatchScenario"]:
    """Return the teams, and the match that the options ask for. By default, it is the first match policy's."""
    from onboard.brain.policy import MatchPolicy
    from onboard.players.teams import open_team
    from trainer.scenarios import as_match, changed, load_scenario, scenario_of

    teams = [open_team(name) for name in names]
    trained = [(team.name, team.policy) for team in teams if isinstance(team.policy, MatchPolicy)]
    if scenario_name or not trained:
        scenario = load_scenario(scenario_name or "junior-match")
    else:
        name, policy = trained[0]
        scenario = scenario_of(policy, name)
        if any(other.scenario | {"learners": 0} != policy.scenario | {"learners": 0} for _, other in trained):
            say(f"The policies were trained in different scenarios. They will play in the scenario of {name}.")
            say("To choose another one, use --scenario.")
    match = changed(as_match(scenario), playing_changes(assignments, teams))
    for team in teams:
        check_fits(team, match)
    return teams, match


def repeated(scenario_name: str | None, seed: int, assignments: tuple[str, ...]) -> str:
    """The options that a suggested command needs to play the same games. It begins with a space, or is empty."""
    given = [("--scenario", scenario_name), ("--seed", seed), *(("--set", change) for change in assignments)]
    return "".join(f" {option} {quoted(str(value))}" for option, value in given if value)


@contextmanager
def match_progress(matches: int) -> Iterator[Callable[[float], None]]:
    """Yield a function to call with how many matches have been played."""
    from trainer.progress import progress

    with progress("Playing", 1000 * matches) as update:
        yield lambda played: update(int(1000 * played), f"{matches:,} {'match' if matches == 1 else 'matches'}")
