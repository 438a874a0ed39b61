"""The experiment's settings for each engine, its arms, and the job that a sweep runs."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import numpy as np
from msgspec import Meta
from numpy.typing import ArrayLike

from onboard.support.errors import InputError
from onboard.support.settings import Settings
from trainer.learners.gaussian.reinforce import GaussianLearner, GaussianSettings
from trainer.learners.gaussian.worlds import Worlds
from trainer.papers.abe.arm import PAPER_LEARNER, learn
from trainer.papers.abe.mujoco_soccer import MujocoSettings, MujocoSoccer
from trainer.papers.abe.our_soccer import OurSoccer
from trainer.scenarios import Scenario, as_drill, as_table, load_drill, scenario_from
from trainer.sweep.grid import Variant, variants
from trainer.sweep.plots import MOST_VARIANTS

WINDOWS = 20
_ONLY_FOR_TABLES = ("scenario.learners", "scenario.training")
PANELS = {
    "goal_rate": "goal rate",
    "total_reward": "total reward an episode",
    "goal_reward": "goal reward an episode",
    "shaping_reward": "shaping reward an episode",
}


class Experiment(Settings, frozen=True, kw_only=True):
    shaping: bool = True
    episodes: Annotated[int, Meta(ge=1, le=10_000_000)] = 10_000
    minutes: Annotated[float, Meta(gt=0)] | None = None  # of processor time, after which a run stops
    learner: GaussianSettings = PAPER_LEARNER

    def make_worlds(self, seed: int) -> Worlds:
        raise NotImplementedError


class InOurWorld(Experiment, frozen=True, kw_only=True):
    scenario: Scenario
    worlds: Annotated[int, Meta(ge=1, le=4096)] = 16  # and so the episodes in an update
    hold_ticks: Annotated[int, Meta(ge=1, le=30)] = 15

    def make_worlds(self, seed: int) -> Worlds:
        scenario = as_drill(scenario_from(as_table(self.scenario), "--set"))
        return OurSoccer(scenario, self.worlds, self.hold_ticks, self.shaping, seed)


class InMujoco(Experiment, frozen=True, kw_only=True):
    mujoco: MujocoSettings = MujocoSettings()

    def make_worlds(self, seed: int) -> Worlds:
        return MujocoSoccer(self.mujoco, self.shaping, seed)


def defaults(engine: str) -> Experiment:
    return InMujoco() if engine == "mujoco" else InOurWorld(scenario=load_drill("abe"))


def arms(base: Experiment, choices: Mapping[str, Sequence[Any]]) -> list[Variant]:
    """Each combination of `choices`, with shaping and without. Bad settings are refused now, not in a worker."""
    for name in choices:
        if name.startswith(_ONLY_FOR_TABLES):
            raise InputError("--set", f"`{name[:60]}` would change nothing", "The learner's settings are learner.NAME.")
    plan, combinations = [], variants(base, {"shaping": [True, False], **choices})
    if len(combinations) > MOST_VARIANTS:
        raise InputError("--set", f"makes {len(combinations)} arms", f"A plot tells {MOST_VARIANTS} apart: give fewer.")
    for variant in combinations:
        experiment: Any = variant.settings
        GaussianLearner(experiment.make_worlds(0), experiment.learner, 0)
        others = {name: value for name, value in variant.changes.items() if len(choices.get(name, ())) > 1}
        others.pop("shaping", None)
        words = ["shaping" if experiment.shaping else "no shaping", *(f"{k} = {v}" for k, v in others.items())]
        plan.append(variant._replace(name=", ".join(words)))
    return plan


def run_arm(experiment: Experiment, seed: int) -> dict[str, ArrayLike]:
    worlds = experiment.make_worlds(seed)
    return summarise(list(learn(worlds, experiment.learner, seed, experiment.episodes, experiment.minutes)))


def summarise(episodes: Sequence[Mapping[str, float]]) -> dict[str, ArrayLike]:
    """Return means over WINDOWS stretches of the run, each placed at its last episode, and figures for all of it."""
    touches, goals, goal_reward, shaping_reward = (
        np.array([episode[name] for episode in episodes])
        for name in ("touches", "goal", "goal_reward", "shaping_reward")
    )
    columns = {
        "goal_rate": goals,
        "total_reward": goal_reward + shaping_reward,
        "goal_reward": goal_reward,
        "shaping_reward": shaping_reward,
        "touches": touches,
    }
    windows = np.array_split(np.arange(len(episodes)), min(WINDOWS, len(episodes)))
    return {
        "episode": [window[-1] + 1 for window in windows],
        **{name: [column[window].mean() for window in windows] for name, column in columns.items()},
        "episodes": len(episodes),
        "goals": goals.sum(),
        "first_touches": touches.sum(),
        "mean_goal_rate": goals.mean(),
        "final_goal_rate": goals[-max(1, len(goals) // 10) :].mean(),
        "one_touched_rate": np.mean(touches >= 1),
        "both_touched_rate": np.mean(touches == 2),
    }
