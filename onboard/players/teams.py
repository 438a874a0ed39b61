"""What a command is given to play: a policy file, a built-in script's name, or FILE.py."""

import difflib
import re
from pathlib import Path
from typing import NamedTuple

from onboard.brain.controller import Controller, player_of
from onboard.brain.policy import AnyPolicy, load_policy
from onboard.brain.settings import Guard
from onboard.brain.setup import Setup, setup_of
from onboard.players.scripts import SCRIPTS, script_class
from onboard.players.strategy import StrategyClass, StrategyPlayer, load_strategy
from onboard.support.errors import InputError


class Team(NamedTuple):
    """What both robots of a team play."""

    name: str
    source: AnyPolicy | StrategyClass
    built_in: bool = False
    """Whether it is a script that the trainer can compile."""

    @property
    def policy(self) -> AnyPolicy | None:
        return self.source if isinstance(self.source, AnyPolicy) else None

    def equipped(self, setup: Setup, guard: Guard | None) -> tuple[Setup, Guard | None]:
        """A strategy takes the numbers and the guard of the robot that it runs on. A policy brings its own."""
        policy = self.policy
        return (setup_of(policy.scenario, setup.number), policy.brain.guard) if policy else (setup, guard)

    def controller(self, setup: Setup, guard: Guard | None) -> Controller:
        (setup, guard), source = self.equipped(setup, guard), self.source
        player = player_of(source, setup) if isinstance(source, AnyPolicy) else StrategyPlayer(source, setup)
        return Controller.of(player, setup, guard)


def as_team(player: Team | AnyPolicy) -> Team:
    return player if isinstance(player, Team) else Team("the policy", player)


def strategy_file(name: str) -> tuple[Path, str] | None:
    """Read FILE.py or FILE.py:CLASS."""
    named = re.fullmatch(r"(.+\.py)(?::(\w+))?", name, re.IGNORECASE | re.DOTALL)
    return (Path(named[1]), named[2] or "Strategy") if named else None


def open_team(name: str | Path) -> Team:
    """Only a name that ends in .py is ever run as code."""
    name = str(name)
    if file := strategy_file(name):
        return Team(name, load_strategy(*file))
    if (script := name.strip().lower()) in SCRIPTS:
        if Path(name).is_file():
            raise InputError(name, "is both a built-in script and a file", "Rename the file.")
        return Team(script, script_class(script), built_in=True)
    if not Path(name).suffix and not Path(name).exists():
        nearest = difflib.get_close_matches(script, SCRIPTS, n=1)
        remedy = (
            f"Did you mean {nearest[0]}?" if nearest else f"Give a policy, FILE.py or one of: {', '.join(SCRIPTS)}."
        )
        raise InputError(name, "is neither a built-in script nor a file", remedy)
    return Team(name, load_policy(name))
