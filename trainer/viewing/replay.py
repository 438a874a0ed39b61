"""A simulated match as a replay page: the true state in every tick, and the beliefs ten times a second."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from onboard.brain.policy import MatchPolicy
from onboard.brain.signals import Senses
from onboard.players.teams import Team
from onboard.players.view import opponents_of, view_of
from onboard.viewer.page import write_page
from onboard.viewer.reasons import Explainer
from onboard.viewer.recording import Recording, belief_row, clock_words, drive_row, reasons_row
from trainer.pictures.field import as_seen
from trainer.scenarios import MatchScenario
from trainer.viewing.commentary import Moment, match_seconds, robot_name, team_names
from trainer.world.batch import MatchBatch
from trainer.world.choosers import decision_ticks
from trainer.world.outcomes import AWAY, HOME, TEAM
from trainer.world.state import WorldState

_BELIEFS_EVERY_S = 0.1


def recorded(moments: Iterable[Moment], batch: MatchBatch, teams: Sequence[Team], path: Path) -> Iterator[Moment]:
    """Pass on the `moments` that `batch` is playing, and write the page after the last."""
    scenario, names = batch.scenario, team_names(teams)
    recording = Recording(" v ".join(names), scenario.field, scenario.setup(), names)
    tracks = [recording.add_robot(robot_name(names, n), *divmod(n, TEAM)) for n in range(len(teams) * TEAM)]
    explainers = [Explainer(team.policy) if isinstance(team.policy, MatchPolicy) else None for team in teams]
    period = decision_ticks(_BELIEFS_EVERY_S, scenario.camera.fps)
    for moment in moments:
        before, after, calls = moment
        recording.truth.add(before.tick * scenario.tick, _truth(before, scenario))
        for number, track in enumerate(tracks if before.tick % period == 0 else ()):
            track.add(before.tick * scenario.tick, _robot_row(batch, before, number, explainers[number // TEAM]))
        for place, call in enumerate(calls):
            when = clock_words(match_seconds(before, scenario) + scenario.tick)
            recording.add_event(after.tick * scenario.tick, when, call, moment.goal and not place)
        yield moment
    recording.truth.add(after.tick * scenario.tick, _truth(after, scenario))
    for track in tracks:
        track.add(after.tick * scenario.tick, {"action": "The match is over."})
    write_page(path, recording)


def _truth(state: WorldState, scenario: MatchScenario) -> dict[str, float | str]:
    state = as_seen(state)
    row: dict[str, float | str] = {
        "clock": match_seconds(state, scenario),
        "ball.x": state.ball.x,
        "ball.y": state.ball.y,
    }
    row |= {"goals.0": state.goals[HOME], "goals.1": state.goals[AWAY]}
    for number, robot in enumerate(state.robots):
        if robot.present:
            row |= {f"robots.{number}.{part}": getattr(robot, part) for part in ("x", "y", "heading")}
    return row


def _robot_row(
    batch: MatchBatch, state: WorldState, number: int, explainer: Explainer | None
) -> dict[str, float | str]:
    if not state.robots[number].present:
        return {"action": "It is off the field."}
    belief = batch.belief(number)
    opponents, count = opponents_of(belief)
    end = 1 if number // TEAM == state.half else -1
    row = belief_row(view_of(belief, Senses(held=belief.held), opponents[:count]), end) | drive_row(
        *batch.motion(number)
    )
    if explainer:
        row |= reasons_row(explainer.reasons(batch.trail.values[0, number, :, 0]))
    return row
