"""What the environments of drills and of matches share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from trainer.compiler.records import LANES, Records
from trainer.drives import DRIVES
from trainer.scenarios import AnyScenario, load_scenario
from trainer.world.batch import Batch, Phases
from trainer.world.observing import MOTIONS, live_memory

if TYPE_CHECKING:
    from gymnasium import spaces

MAX_WORLDS = 1 << 18
_EPISODES_A_BATCH = 1 << 40
START = Phases(kick_off=True, look=True)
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
    batches: list[Any]
    windows: list[Any]
    _on_field: tuple[str, ...]
    """The names of the robots that a start can place."""

    def __init__(
        self,
        worlds: int,
        discrete_names: tuple[str, ...],
        kicks: set[str],
        continuous: bool,
        hold: int,
        training: bool,
        autoreset: Autoreset,
    ) -> None:
        if not 1 <= worlds <= MAX_WORLDS or hold < 1:
            raise ValueError(f"`worlds` must be 1 to {MAX_WORLDS:,} and `hold` at least 1, not {worlds} and {hold}")
        if autoreset not in ("same_step", "next_step"):
            raise ValueError(f"`autoreset` must be 'same_step' or 'next_step', not {autoreset!r}")
        self.worlds, self.continuous, self.hold = worlds, continuous, hold
        self._training, self._at_once = training, autoreset == "same_step"
        scales = _motion_scales(self.scenario, kicks)
        self._scales = np.array(list(scales.values()), np.float32)
        self._columns = [MOTIONS.index(name) for name in scales]
        self.action_names = tuple(scales) if continuous else discrete_names

    @abstractmethod
    def _new_batch(self, seed: int) -> Batch: ...

    @abstractmethod
    def _new_window(self, batch: Any, first: int) -> Any: ...

    @abstractmethod
    def _observe(self) -> NDArray[np.float32]: ...

    @abstractmethod
    def _bounds(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]: ...

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> NDArray[np.float32]:
        """Start every world afresh, and return the observations. Without a seed, go on to unplayed episodes.

        `options["start"]` gives "ball" as x, y, vx and vy, and any robot as x, y and heading. Only x and y are needed.
        """
        start = {name: self._place(name, place) for name, place in (options or {}).get("start", {}).items()}
        if seed is not None:
            self._build(seed)
        for number, (window, batch) in enumerate(zip(self.windows, self.batches, strict=True)):
            window.end_all()
            batch.tick(Phases(kick_off=True))
            for name, place in start.items():
                here = place[:, number * LANES : (number + 1) * LANES]
                if name == "ball":
                    batch.place_ball(*here, lane=slice(batch.lanes))
                else:
                    robot = self._on_field.index(name)
                    for lane in range(batch.lanes):
                        if batch.state(lane).robots[robot].present:
                            batch.place_robot(robot, *here[:, lane], lane=lane)
            batch.tick(Phases(look=True))
        self._waiting = np.zeros(self.worlds, bool)
        return self._observe()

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
    def observation_space(self) -> "spaces.Space[Any]":
        return self._for_all(self.single_observation_space)

    @property
    def action_space(self) -> "spaces.Space[Any]":
        return self._for_all(self.single_action_space)

    def _for_all(self, space: "spaces.Space[Any]") -> "spaces.Space[Any]":
        from gymnasium import spaces

        shape = len(self.robots), self.worlds
        if isinstance(space, spaces.Box):
            return spaces.Box(np.tile(space.low, (*shape, 1)), np.tile(space.high, (*shape, 1)))
        return spaces.MultiDiscrete(np.full(shape, len(self.action_names)))

    def __getstate__(self) -> dict[str, Any]:
        """A batch is full of views of its own memory, which a copy would cut loose. So it is made anew."""
        state = {name: value for name, value in vars(self).items() if name not in ("batches", "windows")}
        return state | {"memory": [[part.tobytes() for part in live_memory(batch)] for batch in self.batches]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        memory = state.pop("memory")
        vars(self).update(state)
        self._build(self._seed)
        for batch, saved in zip(self.batches, memory, strict=True):
            for part, data in zip(live_memory(batch), saved, strict=True):
                part.view(np.uint8).reshape(-1)[:] = np.frombuffer(data, np.uint8)

    def _build(self, seed: int) -> None:
        firsts = range(0, self.worlds, LANES)
        self._seed, self.batches = seed, [self._new_batch(seed) for _ in firsts]
        for number, (first, batch) in enumerate(zip(firsts, self.batches, strict=True)):
            batch.schedule(number * _EPISODES_A_BATCH, lanes=self.worlds - first)
        self.windows = list(map(self._new_window, self.batches, firsts))

    def _place(self, name: str, place: Sequence[ArrayLike]) -> NDArray[Any]:
        """Each number is one for all worlds, or one for each."""
        if name not in ("ball", *self._on_field):
            raise ValueError(f"a start can place the ball and {', '.join(self._on_field)}, not {name!r}")
        rows, field = np.array([np.broadcast_to(value, self.worlds) for value in place], float), self.scenario.field
        walls = [[field.length / 2 + field.margin], [field.width / 2 + field.margin]]
        if not (2 <= len(rows) <= 3 + (name == "ball") and np.isfinite(rows).all() and (abs(rows[:2]) <= walls).all()):
            raise ValueError(f"the start of {name} must begin with an x and a y inside the walls, not {place!r}")
        return rows

    def _orders(self, actions: ArrayLike) -> NDArray[Any]:
        return self._motions(np.asarray(actions)) if self.continuous else self._choices(np.asarray(actions))

    def _choices(self, actions: NDArray[Any]) -> NDArray[Any]:
        shape, count = (len(self.robots), self.worlds), len(self.action_names)
        if actions.shape != shape or actions.dtype.kind not in "iu" or actions.min() < 0 or actions.max() >= count:
            raise ValueError(f"actions must be integers from 0 to {count - 1} in the shape {shape}, not {actions!r}")
        return actions

    def _motions(self, actions: NDArray[Any]) -> NDArray[np.int32]:
        shape = (len(self.robots), self.worlds, len(self.action_names))
        if actions.shape != shape or not np.isfinite(actions).all():
            raise ValueError(f"actions must be finite numbers in the shape {shape}, not {actions!r}")
        motions = np.zeros((len(self.robots), self.worlds, len(MOTIONS)), np.int32)
        motions[..., self._columns] = np.rint(actions.clip(-1, 1) * self._scales)
        tools = motions[..., MOTIONS.index("kick") :]
        np.maximum(tools, 0, out=tools)
        return motions


def _motion_scales(scenario: AnyScenario, kicks: set[str]) -> dict[str, float]:
    """The parts of a motion that this robot has, and what 1 means for each in a Motion's units."""
    robot, kick = scenario.robot, scenario.kicker.speed
    best = {
        "forward": robot.speed,
        "left": robot.speed * DRIVES[robot.drive].sideways,
        "turn": robot.turn_rate,
        "kick": kick * ("kick" in kicks),
        "auto_kick": kick * ("auto_kick" in kicks),
        "dribble": scenario.dribbler.catch_speed > 0,
    }
    return {name: 1000.0 * value for name, value in best.items() if value}
