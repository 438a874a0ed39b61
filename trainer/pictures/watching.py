"""A video of a drill, with each robot's state and action."""

from collections.abc import Callable
from pathlib import Path

from onboard.brain.policy import Policy
from onboard.brain.settings import ROLES
from onboard.brain.words import state_words
from onboard.players.teams import Team
from onboard.support.video import video_writer
from trainer.compiler.records import Records
from trainer.evaluation import role_number
from trainer.pictures.field import TEAM_COLOURS, WHITE, Colour, FieldView
from trainer.scenarios.schema import Scenario
from trainer.scores import Score
from trainer.world.batch import DrillBatch
from trainer.world.teams import drill_for

_PAUSE_TICKS = 20


def film(
    path: Path,
    team: Team,
    scenario: Scenario,
    episodes: int,
    seed: int,
    alone: str | None,
    on_episode: Callable[[Score], None],
) -> Score:
    """Film the first episodes that `evaluate` plays with this seed. `on_episode` gets the score so far."""
    batch, score = drill_for(team, scenario, seed, role_number(alone)), Score()
    batch.schedule(0, episodes, lanes=1)
    view = FieldView(scenario, width=880, caption_lines=5)
    with video_writer(path, scenario.camera.fps) as write:

        def watch(ended: Records) -> None:
            nonlocal score
            state = batch.state()
            frame = view.draw(
                state, [(f"episode {score.episodes + 1}, {view.news(state)}", WHITE), *_decisions(batch, team)]
            )
            for _ in range(_PAUSE_TICKS if len(ended) else 1):
                write(frame)
            if len(ended):
                score += Score.of(ended)
                on_episode(score)

        batch.play(episodes, watch)
    return score


def _decisions(batch: DrillBatch, team: Team) -> list[tuple[str, Colour]]:
    captions, policy = [], team.policy
    for number, (role, robot, colour) in enumerate(zip(ROLES, batch.state().robots, TEAM_COLOURS, strict=False)):
        if robot.present and isinstance(policy, Policy):
            memory = batch.table_memory(number)
            stalled = " (after a stall)" * bool(memory.stalls)
            captions.append((f"{role}: {policy.brain.actions[memory.action].name}{stalled}", colour))
            captions.append(("   " + ", ".join(state_words(policy.brain.state, memory.state)), colour))
        elif robot.present:
            motion = batch.motion(number)
            drive = (
                f"forward {motion.forward / 1000:+.2f}, left {motion.left / 1000:+.2f}, turn {motion.turn / 1000:+.2f}"
            )
            captions.append((f"{role}: {drive}{', kick' * bool(motion.kick or motion.auto_kick)}", colour))
    return captions
