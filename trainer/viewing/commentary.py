"""A match tick by tick, with the referee's calls in words."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from onboard.players.teams import Team
from trainer.scenarios import MatchScenario
from trainer.world.batch import MatchBatch, Phases
from trainer.world.outcomes import AWAY, HOME, TEAM, Call
from trainer.world.state import WorldState

_CALL_WORDS = {
    Call.PUSHING: "Pushing: the ball is moved",
    Call.LACK_OF_PROGRESS: "Lack of progress: the ball is moved",
    Call.MULTIPLE_DEFENCE: "Multiple defence: a robot is moved",
    Call.PUSHED_OUT: "Pushed out: the robot is moved back in",
    Call.HALF_TIME: "Half-time: the teams change ends",
}


class Moment(NamedTuple):
    before: WorldState
    """The world that the robots looked at in this tick."""
    after: WorldState
    calls: list[str]

    @property
    def goal(self) -> bool:
        return self.after.goals != self.before.goals


def team_names(teams: Sequence[Team]) -> list[str]:
    """Leave out the folders, unless the two names would then be the same."""
    for names in ([PurePath(team.name).name for team in teams], [team.name for team in teams]):
        if names[HOME] != names[AWAY]:
            return names
    return [f"{side} {PurePath(teams[HOME].name).name}" for side in ("home", "away")]


def robot_name(names: Sequence[str], number: int) -> str:
    return f"robot {number % TEAM} of {names[number // TEAM]}"


def match_seconds(state: WorldState, scenario: MatchScenario) -> float:
    """The referee's clock, which runs on through the second half."""
    return state.half * scenario.match.half_s + min(state.clock_s, scenario.match.half_s)


def moments(batch: MatchBatch, names: Sequence[str]) -> Iterator[Moment]:
    """Play the first match of a series."""
    batch.schedule(0, 1)
    batch.tick(Phases(kick_off=True))
    before, ended = batch.state(), False
    while not ended:
        ended, after = len(batch.tick()) > 0, batch.state()
        yield Moment(before, after, [*_calls(before, after, names), *["Full time"] * ended])
        before = after


def _calls(before: WorldState, after: WorldState, names: Sequence[str]) -> Iterator[str]:
    if not after.calls:
        return
    if after.goals != before.goals:
        scorer, score = int(after.goals[AWAY] > before.goals[AWAY]), f"{after.goals[HOME]} : {after.goals[AWAY]}"
        own = Call.OWN_GOAL in after.calls
        yield f"Own goal by {names[1 - scorer]}, {score}" if own else f"Goal for {names[scorer]}, {score}"
    why = {Call.OUT_OF_BOUNDS: "out of bounds", Call.DAMAGED: "did not play the ball"}
    for number, (was, now) in enumerate(zip(before.robots, after.robots, strict=True)):
        if was.present and not now.present:
            causes = " or ".join(words for call, words in why.items() if call in after.calls)
            yield f"Sent off: {robot_name(names, number)}, {causes}"
        elif now.present and not was.present and Call.KICK_OFF not in after.calls:
            yield f"Back on: {robot_name(names, number)}"
    yield from (words for call, words in _CALL_WORDS.items() if call in after.calls)
