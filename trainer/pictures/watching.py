"""A video of the field, with each robot's state and action."""

from collections.abc import Iterator
from pathlib import Path

from onboard.brain.policy import Policy
from onboard.brain.settings import ROLES
from onboard.brain.words import state_words
from onboard.support.video import video_writer
from trainer.evaluation import role_number
from trainer.pictures.field import TEAM_COLOURS, WHITE, Colour, FieldView
from trainer.scenarios.schema import TICK, Scenario
from trainer.scores import Score
from trainer.world.batch import Batch, chooser_of

_PAUSE_TICKS = 20


def film(
    path: Path, policy: Policy, scenario: Scenario, episodes: int, seed: int, alone: str | None
) -> Iterator[Score]:
    """Film the first episodes that `evaluate` plays with this seed, yielding the score after each."""
    batch = Batch(scenario, seed, brain=policy.brain, alone=role_number(alone))
    chooser, score = chooser_of(policy), Score()
    batch.schedule(0, episodes, lanes=1)
    view = FieldView(batch, width=880, caption_lines=5)
    with video_writer(path, 1 / TICK) as write:
        while score.episodes < episodes:
            ended = batch.tick(chooser=chooser)
            heading = f"episode {score.episodes + 1}, {view.news()}", WHITE
            frame = view.draw(captions=[heading, *_decisions(batch, policy)])
            for _ in range(_PAUSE_TICKS if len(ended) else 1):
                write(frame)
            if len(ended):
                score += Score.of(ended)
                yield score


def _decisions(batch: Batch, policy: Policy) -> list[tuple[str, Colour]]:
    captions = []
    for role, robot, colour in zip(ROLES, batch.robots, TEAM_COLOURS, strict=False):
        if robot["present"][0]:
            stalled = " (after a stall)" * bool(robot["stalls"][0])
            captions.append((f"{role}: {policy.brain.actions[robot['action'][0]].name}{stalled}", colour))
            captions.append(("   " + ", ".join(state_words(policy.brain.state, robot["state"][0])), colour))
    return captions
