"""All that a rehearsal's episodes depend on, besides their numbers."""

from typing import NamedTuple, Self

from onboard.brain.policy import AnyPolicy
from onboard.players.teams import Team, as_team, open_team, strategy_file
from onboard.profile import Profile
from onboard.support.errors import InputError
from trainer.rehearsal.calibrating import calibrate
from trainer.rehearsal.optics import MOUNTS
from trainer.scenarios.schema import AnyScenario

_LEAST_FPS = 15


class Plan(NamedTuple):
    team: Team | str
    """A strategy's file goes by its name. Each robot loads its own copy, so the two share no variable."""
    scenario: AnyScenario
    profiles: tuple[Profile, ...]
    seed: int = 0
    alone: str | None = None
    against: Team | str | None = None
    """The other team in a match, which the simulator plays."""

    @classmethod
    def calibrated(
        cls,
        team: Team | AnyPolicy,
        scenario: AnyScenario,
        seed: int = 0,
        alone: str | None = None,
        against: Team | None = None,
    ) -> Self:
        if scenario.camera.fps < _LEAST_FPS:
            cause = f"has a camera of {scenario.camera.fps:g} frames a second, which is too slow for a real robot"
            raise InputError(scenario.name, cause, f"Set `camera.fps` to {_LEAST_FPS} or more.")
        profiles = tuple(calibrate(scenario.for_robot(number), mount) for number, mount in enumerate(MOUNTS))
        return cls(_named(as_team(team)), scenario, profiles, seed, alone, _named(against) if against else None)


def _named(team: Team) -> Team | str:
    return team.name if strategy_file(team.name) else team


def opened(team: Team | str) -> Team:
    return open_team(team) if isinstance(team, str) else team
