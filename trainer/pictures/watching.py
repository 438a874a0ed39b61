"""A video of the field, with each robot's state and action."""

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
from trainer.world.layout import NOT_YET, Ending

_PAUSE_TICKS = 20


def film(path: Path, policy: Policy, scenario: Scenario, episodes: int, seed: int, alone: str | None = None) -> Score:
    """Film the first episodes that `evaluate` plays with this seed."""
    batch, chooser, score = (
        Batch(scenario, seed, brain=policy.brain, alone=role_number(alone)),
        chooser_of(policy),
        Score(),
    )
    batch.schedule(0, episodes, lanes=1)
    view = FieldView(batch, width=880, caption_lines=5)
    with video_writer(path, 1 / TICK) as write:
        while score.episodes < episodes:
            ended = batch.tick(chooser=chooser)
            frame = view.draw(captions=_captions(batch, policy))
            for _ in range(_PAUSE_TICKS if len(ended) else 1):
                write(frame)
            score += Score.of(ended)
    return score


def _captions(batch: Batch, policy: Policy) -> list[tuple[str, Colour]]:
    episode, tick, pass_tick, ending = (
        int(batch.pitch[name][0]) for name in ("episode", "tick", "pass_tick", "ending")
    )
    news = ["passed"] * (pass_tick != NOT_YET) + [Ending(ending).name.replace("_", " ")] * (ending != Ending.RUNNING)
    captions = [(", ".join([f"episode {episode + 1}", f"{tick * TICK:.1f} s", *news]), WHITE)]
    for role, robot, colour in zip(ROLES, batch.robots, TEAM_COLOURS, strict=False):
        if robot["present"][0]:
            stalled = " (after a stall)" * bool(robot["stalls"][0])
            captions.append((f"{role}: {policy.brain.actions[robot['action'][0]].name}{stalled}", colour))
            captions.append(("   " + ", ".join(state_words(policy.brain.state, robot["state"][0])), colour))
    return captions
