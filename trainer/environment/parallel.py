"""One world as a PettingZoo parallel environment."""

from copy import deepcopy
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
        multi_discrete: bool = False,
        hold: int = 1,
        alone: str | None = None,
        against: Team | str | Path | None = None,
        training: bool = False,
        guard: bool = True,
        render_mode: str | None = None,
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise ValueError(f"`render_mode` must be None or 'rgb_array', not {render_mode!r}")
        options: dict[str, Any] = {"continuous": continuous, "hold": hold, "alone": alone, "training": training}
        of_matches = {"against": against, "multi_discrete": multi_discrete}
        options |= {"guard": guard, **{name: value for name, value in of_matches.items() if value}}
        self.worlds: Worlds | MatchWorlds = Worlds(scenario, 1, autoreset="next_step", **options)
        self.render_mode, self._seeded = render_mode, False
        self._view: FieldView | None = None
        self.metadata = {**self.metadata, "render_fps": 1 / (self.worlds.scenario.tick * hold)}  # type: ignore[misc]
        self.possible_agents: list[str] = [alone] if alone else list(self.worlds.robots)
        self.agents: list[str] = []
        self._numbers: dict[str, int] = {role: number for number, role in enumerate(self.worlds.robots)}
        # Each agent has spaces of its own, so that each can be given its own seed.
        observed, acted = self.worlds.single_observation_space, self.worlds.single_action_space
        self.observation_spaces = {agent: deepcopy(observed) for agent in self.possible_agents}
        self.action_spaces = {agent: deepcopy(acted) for agent in self.possible_agents}
        if isinstance(self.worlds, MatchWorlds):
            self.state_space = self.worlds.single_state_space
        else:
            own, count = self.worlds.single_observation_space, len(self.possible_agents)
            self.state_space = spaces.Box(np.tile(own.low, count), np.tile(own.high, count))
        self._idle = np.zeros(len(self.worlds.action_names)) if continuous else 0

    def observation_space(self, agent: str) -> spaces.Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observations, Infos]:
        """In a drill, resets after a seed give the episodes that `trainer eval` plays with it, in order."""
        if seed is None and not self._seeded:
            # Drawing it only now gives each of SuperSuit's copies its own episodes.
            seed = int(np.random.default_rng().integers(1 << 62))
        self.worlds.reset(seed, options)
        self.agents, self._seeded = self.possible_agents.copy(), True
        # SuperSuit writes these infos over those of an episode's last step, so they must hold no events.
        return self._observations(), self._infos({})

    def step(
        self, actions: dict[str, Any]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        if not self.agents:
            raise RuntimeError("no episode is in play: call reset()")
        if actions.keys() != set(self.agents):
            raise ValueError(f"step() needs one action for each of {self.agents}, not for {list(actions)}")
        step = self.worlds.step([[actions.get(role, self._idle)] for role in self.worlds.robots])
        agents, observations, infos = self.agents, self._observations(), self._infos(self.worlds.events)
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
            return self.true_state()
        return np.concatenate([self.worlds.observations[self._numbers[agent], 0] for agent in self.possible_agents])

    def true_state(self) -> NDArray[np.float32]:
        """The numbers of `worlds.state_names`, in a match or a drill."""
        return np.asarray(self.worlds.true_state()[0])

    def render(self) -> NDArray[Any] | None:
        if self.render_mode is None:
            return None
        self._view = self._view or FieldView(self.worlds.scenario)
        return cv2.cvtColor(self._view.draw(self.worlds.batches[0].state()), cv2.COLOR_BGR2RGB)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_view": None}

    def _observations(self) -> Observations:
        return {agent: self.worlds.observations[self._numbers[agent], 0] for agent in self.agents}

    def _result(self, outcome: Any) -> dict[str, Any]:
        if isinstance(self.worlds, MatchWorlds):
            return {"score": tuple(outcome["goals"].tolist())}
        return {"ending": Ending(outcome["ending"]).name.lower(), "passed": bool(outcome["pass_tick"] != NOT_YET)}

    def _infos(self, events: dict[str, NDArray[Any]]) -> Infos:
        is_match, infos = isinstance(self.worlds, MatchWorlds), {}
        for agent in self.agents:
            side = self._numbers[agent] // TEAM if is_match else self._numbers[agent]
            infos[agent] = {name: counts.item(side, 0) for name, counts in events.items()}
            if isinstance(self.worlds, Worlds):
                infos[agent]["state"] = self.worlds.states.item(side, 0)
        return infos


parallel_env = SoccerEnv
