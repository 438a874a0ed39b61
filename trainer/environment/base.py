"""What the environments of drills and of matches share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from onboard.players.teams import Team
from trainer.compiler.records import LANES, Records
from trainer.environment.copying import StrategyFile
from trainer.scenarios import AnyScenario, load_scenario
from trainer.world.batch import Batch, Phases
from trainer.world.stepping import Arrays

if TYPE_CHECKING:
    from gymnasium import spaces

MAX_WORLDS = 1 << 18
_EPISODES_A_BATCH = 1 << 40
Autoreset = Literal["same_step", "next_step"]


class Step(NamedTuple):
    """New arrays, which later steps leave alone."""

    observations: NDArray[np.float32]
    """By robot, world and OBSERVATIONS."""
    rewards: NDArray[np.float32]
    """By robot and world."""
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    """By world, like `terminated`: time ran out."""
    outcomes: Records
    """The referee's notes on each episode that ended, in the order of worlds. `Score.of` counts a drill's."""


def opened(scenario: AnyScenario | str | Path) -> AnyScenario:
    return load_scenario(scenario) if isinstance(scenario, str | Path) else scenario


class BaseWorlds(ABC):
    """Arrays run by robot, then by world. A copy or a pickle plays on as the original does."""

    scenario: AnyScenario
    robots: tuple[str, ...]
    """The names of those that the learner plays."""
    observation_names: tuple[str, ...]
    action_names: tuple[str, ...]
    state_names: tuple[str, ...]
    event_names: tuple[str, ...]
    events: dict[str, NDArray[Any]]
    """What happened in the last step. Each array is by a drill's robot or a match's team, and then by world."""
    batches: list[Any]
    _steppers: list[Any]
    _on_field: tuple[str, ...]
    """The names of the robots that a start can place."""
    _outcome: np.dtype[Any]
    _away: Team | None = None
    _REBUILT: tuple[str, ...] = ("batches", "_steppers", "_compiled_step")

    def __init__(self, worlds: Any, continuous: bool, hold: Any, training: bool, autoreset: Autoreset) -> None:
        if not (isinstance(worlds, Integral) and 1 <= int(worlds) <= MAX_WORLDS):
            raise ValueError(f"`worlds` must be an integer from 1 to {MAX_WORLDS:,}, not {worlds!r}")
        if not (isinstance(hold, Integral) and int(hold) >= 1):
            raise ValueError(f"`hold` must be an integer of at least 1, not {hold!r}")
        if autoreset not in ("same_step", "next_step"):
            raise ValueError(f"`autoreset` must be 'same_step' or 'next_step', not {autoreset!r}")
        self.worlds, self.continuous, self.hold = int(worlds), bool(continuous), int(hold)
        self._training, self._at_once = training, autoreset == "same_step"
        self._waiting, self._strategy_file = np.zeros(self.worlds, bool), StrategyFile(self._away)

    @abstractmethod
    def step(self, actions: ArrayLike) -> Step: ...

    @abstractmethod
    def _new_batch(self, seed: int) -> Batch: ...

    @abstractmethod
    def _new_steppers(self, firsts: range) -> list[Any]: ...

    @abstractmethod
    def _observe(self) -> None:
        """Fill `observations`."""

    @abstractmethod
    def _bounds(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]: ...

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> NDArray[np.float32]:
        """Start every world afresh, and return the observations. Without a seed, go on to unplayed episodes.

        `options["start"]` gives "ball" as x, y, vx and vy, and any robot as x, y and heading. Only x and y are needed.
        """
        start = self._start(options or {})
        if seed is not None:
            self._build(seed)
        for stepper in self._steppers:
            stepper.kick_off()
            for name, place in start.items():
                if name == "ball":
                    stepper.batch.place_ball(*place[:, stepper.worlds], lane=slice(stepper.batch.lanes))
                else:
                    stepper.place_robot(self._on_field.index(name), place[:, stepper.worlds])
            stepper.batch.tick(Phases(look=True))
        self._waiting = np.zeros(self.worlds, bool)
        self._keep(self._new_arrays())
        self._observe()
        return self.observations

    def true_state(self) -> NDArray[np.float32]:
        """By world and `state_names`. No robot could know all of this, so it is for a critic or a reward."""
        state = np.empty((self.worlds, len(self.state_names)), np.float32)
        for stepper in self._steppers:
            stepper.true_state(state)
        return state

    @property
    def single_observation_space(self) -> "spaces.Box":
        """One robot's, in one world. The spaces need Gymnasium, which the rest does not."""
        from gymnasium import spaces

        return spaces.Box(*self._bounds())

    @property
    def single_action_space(self) -> "spaces.Space[Any]":
        from gymnasium import spaces

        count = len(self.action_names)
        return spaces.Box(-1, 1, (count,)) if self.continuous else spaces.Discrete(count)

    @property
    def single_state_space(self) -> "spaces.Box":
        from gymnasium import spaces

        return spaces.Box(-np.inf, np.inf, (len(self.state_names),))

    @cached_property
    def observation_space(self) -> "spaces.Space[Any]":
        return self._for_all(self.single_observation_space)

    @cached_property
    def action_space(self) -> "spaces.Space[Any]":
        """It is made once, so that it keeps the seed that it is given."""
        return self._for_all(self.single_action_space)

    def _for_all(self, space: Any) -> "spaces.Space[Any]":
        from gymnasium import spaces

        shape = len(self.robots), self.worlds, *space.shape
        if isinstance(space, spaces.Box):
            return spaces.Box(np.full(shape, space.low), np.full(shape, space.high))
        return spaces.MultiDiscrete(np.full(shape, space.nvec if space.shape else space.n))

    def __getstate__(self) -> dict[str, Any]:
        """A batch is full of views of its own memory, which a copy would cut loose. So it is made anew."""
        state = {name: value for name, value in vars(self).items() if name not in (*self._REBUILT, "_away")}
        remembered = [stepper.remembered() for stepper in self._steppers]
        return state | {"play": self._strategy_file.dumps((self._away, remembered))}

    def __setstate__(self, state: dict[str, Any]) -> None:
        play = state.pop("play")
        vars(self).update(state)
        self._away, remembered = self._strategy_file.loads(play)
        self._build(self._seed)
        for stepper, saved in zip(self._steppers, remembered, strict=True):
            for part, values in zip(stepper.remembered(), saved, strict=True):
                part[:] = values

    def _build(self, seed: int) -> None:
        firsts = range(0, self.worlds, LANES)
        self._seed, self.batches = seed, [self._new_batch(seed) for _ in firsts]
        for number, (first, batch) in enumerate(zip(firsts, self.batches, strict=True)):
            batch.schedule(number * _EPISODES_A_BATCH, lanes=self.worlds - first)
        self._steppers = self._new_steppers(firsts)
        self._compiled_step = self._steppers[0].compile(self._new_arrays())

    def _new_arrays(self, actions: NDArray[Any] | None = None) -> Arrays:
        shape, over = (len(self.robots), self.worlds), self._waiting.copy()
        return Arrays(
            np.require(np.zeros((*shape, 0)) if actions is None else actions, np.float32, ("C", "A", "W")),
            over,
            over if self._at_once else self._waiting,
            np.zeros(self.worlds, self._outcome),
            np.zeros((len(self.event_names), 2, self.worlds), np.int32),
            np.zeros(shape, np.float32),
            np.empty((*shape, len(self.observation_names)), np.float32),
        )

    def _keep(self, arrays: Arrays) -> None:
        self.observations, self.events = arrays.observations, dict(zip(self.event_names, arrays.events, strict=True))

    def _play(self, actions: NDArray[Any]) -> tuple[Arrays, NDArray[np.bool_]]:
        """Step every world, and also return those whose episode this step ended."""
        arrays = self._new_arrays(actions)
        for stepper in self._steppers:
            stepper.step(self._compiled_step, arrays, self.hold)
        ended = arrays.over ^ self._waiting
        if not self._at_once:
            self._waiting = ended.copy()
        self._keep(arrays)
        return arrays, ended

    def _start(self, options: Mapping[str, Any]) -> dict[str, NDArray[Any]]:
        for name in options.keys() & {"ball", *self._on_field}:
            raise ValueError(f'a staged start goes under "start", as in options={{"start": {{"{name}": (0.3, 0)}}}}')
        return {name: self._place(name, place) for name, place in options.get("start", {}).items()}

    def _place(self, name: str, place: Sequence[ArrayLike]) -> NDArray[Any]:
        """Each number is one for all worlds, or one for each."""
        if name not in ("ball", *self._on_field):
            raise ValueError(f"a start can place the ball and {', '.join(self._on_field)}, not {name!r}")
        rows, field = np.array([np.broadcast_to(value, self.worlds) for value in place], float), self.scenario.field
        walls = [[field.length / 2 + field.margin], [field.width / 2 + field.margin]]
        if not (2 <= len(rows) <= 3 + (name == "ball") and np.isfinite(rows).all() and (abs(rows[:2]) <= walls).all()):
            raise ValueError(f"the start of {name} must begin with an x and a y inside the walls, not {place!r}")
        return rows

    def _integers(self, given: ArrayLike, counts: int | tuple[int, ...]) -> NDArray[Any]:
        """Compiled code checks no bounds, so this does."""
        actions, shape = np.asarray(given), (len(self.robots), self.worlds, *np.shape(counts))
        if actions.shape != shape or actions.dtype.kind not in "iu" or ((actions < 0) | (actions >= counts)).any():
            most = np.subtract(counts, 1).tolist()
            raise ValueError(f"actions must be integers from 0 to {most} in the shape {shape}, not {actions!r}")
        return actions

    def _numbers(self, given: ArrayLike) -> NDArray[Any]:
        actions, shape = np.asarray(given), (len(self.robots), self.worlds, len(self.action_names))
        if actions.shape != shape or not np.isfinite(actions).all():
            raise ValueError(f"actions must be finite numbers in the shape {shape}, not {actions!r}")
        return np.asarray(actions.clip(-1, 1))
