"""One world as a PettingZoo parallel environment."""

from pathlib import Path
from typing import Any, ClassVar

import cv2
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from onboard.players.teams import Team
from trainer.environment.batched import Worlds
from trainer.environment.matches import MatchWorlds
from trainer.pictures.field import FieldView
from trainer.scenarios import AnyScenario
from trainer.world.outcomes import NOT_YET, TEAM, Ending

Observations = dict[str, NDArray[np.float32]]
Infos = dict[str, dict[str, Any]]


class SoccerEnv(ParallelEnv):  # type: ignore[misc]
    """The agents are "passer" and "shooter", or a match's "home_0" to "away_1". The options are those of `Worlds`."""

    state_space: spaces.Box
    metadata: ClassVar[dict[str, Any]] = {"name": "omnipass_v0", "render_modes": ["rgb_array"]}

    def __init__(
        self,
        scenario: AnyScenario | str | Path = "midsize",
        *,
        continuous: bool = False,
        hold: int = 1,
        alone: str | None = None,
        against: Team | str | Path | None = None,
        training: bool = False,
        guard: bool = True,
        render_mode: str | None = None,
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise ValueError(f"`render_mode` must be None or 'rgb_array', not {render_mode!r}")
        seed = int(np.random.default_rng().integers(1 << 62))
        options: dict[str, Any] = {"continuous": continuous, "hold": hold, "alone": alone, "training": training}
        options |= {"guard": guard, **({"against": against} if against else {})}
        self.worlds: Worlds | MatchWorlds = Worlds(scenario, 1, seed, autoreset="next_step", **options)
        self.render_mode = render_mode
        self._view: FieldView | None = None
        self.metadata = {**self.metadata, "render_fps": 1 / (self.worlds.scenario.tick * hold)}  # type: ignore[misc]
        self.possible_agents: list[str] = [alone] if alone else list(self.worlds.robots)
        self.agents: list[str] = []
        self._numbers: dict[str, int] = {role: number for number, role in enumerate(self.worlds.robots)}
        self.observation_spaces = dict.fromkeys(self.possible_agents, self.worlds.single_observation_space)
        self.action_spaces = dict.fromkeys(self.possible_agents, self.worlds.single_action_space)
        if isinstance(self.worlds, MatchWorlds):
            self.state_space = spaces.Box(-np.inf, np.inf, (len(self.worlds.state_names),))
        else:
            own, count = self.worlds.single_observation_space, len(self.possible_agents)
            self.state_space = spaces.Box(np.tile(own.low, count), np.tile(own.high, count))
        self._idle = np.zeros(len(self.worlds.action_names)) if continuous else 0

    def observation_space(self, agent: str) -> spaces.Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observations, Infos]:
        """After a seed, resets give the episodes that `trainer eval` plays with it, in order."""
        self.worlds.reset(seed, options)
        self.agents = self.possible_agents.copy()
        return self._observations(), self._infos()

    def step(
        self, actions: dict[str, Any]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        if not self.agents:
            raise RuntimeError("no episode is in play: call reset()")
        if actions.keys() != set(self.agents):
            raise ValueError(f"step() needs one action for each of {self.agents}, not for {list(actions)}")
        step = self.worlds.step([[actions.get(role, self._idle)] for role in self.worlds.robots])
        agents, observations, infos = self.agents, self._observations(), self._infos()
        for outcome in step.outcomes:
            self.agents = []
            for info in infos.values():
                info.update(self._result(outcome))
        rewards = {agent: float(step.rewards[self._numbers[agent], 0]) for agent in agents}
        terminated, truncated = (dict.fromkeys(agents, bool(flag[0])) for flag in (step.terminated, step.truncated))
        return observations, rewards, terminated, truncated, infos

    def state(self) -> NDArray[np.float32]:
        """For a centralised critic: a match's true state, or every observation of a drill in a row."""
        if isinstance(self.worlds, MatchWorlds):
            return np.asarray(self.worlds.true_state()[0])
        return np.concatenate([self.worlds.observations[self._numbers[agent], 0] for agent in self.possible_agents])

    def render(self) -> NDArray[Any] | None:
        if self.render_mode is None:
            return None
        self._view = self._view or FieldView(self.worlds.scenario)
        return cv2.cvtColor(self._view.draw(self.worlds.batches[0].state()), cv2.COLOR_BGR2RGB)

    def _observations(self) -> Observations:
        return {agent: self.worlds.observations[self._numbers[agent], 0] for agent in self.agents}

    def _result(self, outcome: Any) -> dict[str, Any]:
        if isinstance(self.worlds, MatchWorlds):
            return {"score": tuple(outcome["goals"].tolist())}
        return {"ending": Ending(outcome["ending"]).name.lower(), "passed": bool(outcome["pass_tick"] != NOT_YET)}

    def _infos(self) -> Infos:
        if isinstance(self.worlds, MatchWorlds):
            events = self.worlds.events.items()
            return {a: {name: int(counts[self._numbers[a] // TEAM, 0]) for name, counts in events} for a in self.agents}
        return {agent: {"state": int(self.worlds.states[self._numbers[agent], 0])} for agent in self.agents}


parallel_env = SoccerEnv
