"""Ways to learn a drill. To add one, write a module with a `Learner` as below, and list it in `trainer.methods`."""

import importlib
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

from onboard.support.errors import InputError
from trainer.methods import LEARNERS

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from onboard.brain.network.settings import NetworkBrain
    from trainer.scenarios import Scenario
    from trainer.scores import Score
    from trainer.workers import Workers


class _Learner(Protocol):
    settings: Any
    """Its table under `[learners]` in the scenario, which has at least `episodes`."""
    stages: int
    """How many times `learn` is called. The policy is scored after each."""

    def __init__(self, scenario: "Scenario", seed: int, workers: "Workers") -> None: ...

    def learn(self, stage: int) -> "Score":
        """Learn for a second or two, and return how the practice went."""

    def memory(self) -> "dict[str, NDArray[Any]]":
        """The live arrays that hold all that has been learned. A checkpoint is copied from them, and back into them."""

    def notes(self) -> dict[str, float]:
        """Further figures for the final report."""


class TableLearner(_Learner, Protocol):
    def tables(self) -> "NDArray[Any]":
        """The best known action, by role and table row."""


@runtime_checkable
class NetworkLearner(_Learner, Protocol):
    brain: "NetworkBrain"

    def weights(self) -> "NDArray[Any]":
        """As a `NetworkPolicy` has them."""


Learner = TableLearner | NetworkLearner


def learner_named(method: str) -> type[Learner]:
    module, name = LEARNERS[method].split(":")
    learner: type[Learner] = getattr(importlib.import_module(module), name)
    return learner


def need_rewards(scenario: "Scenario") -> None:
    """For a learner that has nothing to go by but the scenario's rewards."""
    rewards = scenario.rewards
    if max(rewards.first_touch, rewards.completed_pass, rewards.goal) <= 0:
        cause = "pays nothing for a touch, a pass or a goal, so this method has nothing to learn from"
        raise InputError(scenario.name, cause, "Set `rewards.goal`, or use --method async-q with its own rewards.")
