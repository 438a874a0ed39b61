"""A drill's networks in words, and the paths that they drive."""

from collections.abc import Iterator

from onboard.brain.network.inputs import INPUTS
from onboard.brain.policy import NetworkPolicy
from onboard.players.teams import as_team
from trainer.compiler.records import Records
from trainer.explaining.drill_tables import origin
from trainer.scenarios import Scenario
from trainer.world.state import WorldState
from trainer.world.teams import drill_for


def summary(policy: NetworkPolicy) -> Iterator[str]:
    brain = policy.brain
    yield from origin(policy)
    yield f"Each robot plays a network with {len(INPUTS)} inputs. It has {policy.weights[0].size:,} numbers."
    yield f"Every {brain.decision_s:.2g} s it reads what the robot knows, and chooses how to drive."
    if brain.auto_kick:
        yield "The board kicks by itself when the ball is in reach."
    yield "A network has no rules to list, so the picture shows how it plays."


def first_episodes(policy: NetworkPolicy, scenario: Scenario, count: int) -> list[list[WorldState]]:
    """Every tick of the first episodes that `trainer eval` plays."""
    batch = drill_for(as_team(policy), scenario)
    batch.schedule(0, count, lanes=1)
    episodes: list[list[WorldState]] = [[] for _ in range(count)]

    def watch(ended: Records) -> None:
        state = batch.state()
        episodes[state.episode].append(state)

    batch.play(count, watch)
    return episodes
