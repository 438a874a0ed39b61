"""Options that several of the trainer's commands take."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from onboard.support.cli import PATH
from onboard.support.errors import InputError

if TYPE_CHECKING:
    from pathlib import Path

    from onboard.brain.policy import Policy
    from trainer.scenarios import Scenario

_FIXED_IN_TRAINING = ("actions", "face_gain", "guard", "learners", "rewards", "state", "training")
_ROLE = click.Choice(["passer", "shooter"], case_sensitive=False)

policy_argument = click.argument("policy_path", metavar="POLICY", type=PATH)
seed_option = click.option(
    "--seed", type=click.IntRange(0, 2**63 - 1), default=0, metavar="N", help="The same seed gives the same result."
)
threads_option = click.option(
    "--threads", type=click.IntRange(1, 256), metavar="N", help="Changes only the speed.  [default: every core]"
)
scenario_option = click.option(
    "--scenario", "scenario_name", metavar="SCENARIO", help="Play here, not where the policy was trained."
)
set_option = click.option(
    "--set", "assignments", multiple=True, metavar="NAME=VALUE", help="Change a scenario setting, as robot.speed=0.8."
)
alone_option = click.option("--alone", type=_ROLE, help="Play this robot with no teammate.")


def episodes_option(default: int, most: int = 10**9) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return click.option("--episodes", type=click.IntRange(1, most), default=default, show_default=True, metavar="N")


def open_policy(path: "Path", scenario_name: str | None, assignments: tuple[str, ...]) -> tuple["Policy", "Scenario"]:
    """Return a policy, and the scenario that the options ask it to play in."""
    from onboard.brain.policy import load_policy
    from trainer.scenarios import changed, load_scenario, parse_changes, scenario_of
    from trainer.scenarios.checks import beyond_the_robot

    policy = load_policy(path)
    scenario = load_scenario(scenario_name) if scenario_name else scenario_of(policy, path)
    changes = parse_changes(assignments)
    for name in changes:
        if name.lower().replace("-", "_").split(".")[0].strip() in _FIXED_IN_TRAINING:
            raise InputError("--set", f"`{name}` is fixed when a policy is trained", "Give it to `trainer fit`.")
    scenario = changed(scenario, changes)
    for cause in beyond_the_robot(scenario, policy.brain.actions):
        raise InputError(path, f"cannot play in {scenario.name}: {cause}", "Train a policy there with `trainer fit`.")
    return policy, scenario
