"""What is trained in the environment must play in the same way everywhere else."""

import numpy as np
import pytest

from onboard.brain.match.features import FEATURES
from onboard.players import Agent
from onboard.players.agent import ACTIONS, PARTS
from onboard.players.strategy import StrategyError
from onboard.players.teams import Team, open_team
from trainer.environment.batched import Worlds
from trainer.matches import play_series
from trainer.scenarios import load_scenario
from trainer.world.teams import match_for

SHORT = load_scenario("junior-match", {"match.half_s": 10, "match.restart_s": 0})
WEIGHTS = np.random.default_rng(0).normal(size=(len(FEATURES), ACTIONS))


class Chooser(Agent):
    """Every number of the observation moves its answer."""

    def act(self, observation):
        return (observation @ WEIGHTS).argmax()


class Driver(Agent):
    continuous = True

    def act(self, observation):
        return 1.5 * np.sin(observation @ WEIGHTS[:, : len(PARTS)] / 5)


@pytest.mark.parametrize("kind", [Chooser, Driver])
def test_an_agent_plays_a_series_as_it_played_the_environment(kind):
    worlds = Worlds(SHORT, 4, seed=7, hold=3, against="chasers", continuous=kind.continuous)
    agent, outcomes = kind(SHORT.setup()), []
    while not len(outcomes):
        outcomes = worlds.step([list(map(agent.act, robot)) for robot in worlds.observations]).outcomes
    series = play_series([Team("agent", kind), open_team("chasers")], SHORT, 4, seed=7)
    assert np.array_equal(series.outcomes, outcomes)
    assert outcomes["goals"].sum() > 2


@pytest.mark.parametrize("kind", [Chooser, Driver])
def test_the_robots_own_controller_sends_the_same_motions(kind):
    team = Team("agent", kind)
    batch, moved = match_for([team, team], SHORT, seed=3), 0
    for episode in range(5):
        batch.schedule(episode, 1)
        controller = team.controller(SHORT.setup(), SHORT.limits)
        batch.tick()
        restarts = batch.state().robots[0].restarts
        while (robot := batch.state().robots[0]).restarts == restarts and robot.present:
            motion = controller.step(batch.senses(0), batch.elapsed_ms()).motion
            assert motion == batch.motion(0)
            moved += motion.forward != 0
            batch.tick()
    assert moved > 100


@pytest.mark.parametrize("answer", [ACTIONS, -1, 0.5, [0, 0, 99], [0.1] * 5, None])
def test_an_impossible_action_is_refused(answer):
    team = Team("agent", type("Wrong", (Agent,), {"act": lambda self, observation: answer}))
    with pytest.raises(StrategyError, match="`act` must return an integer"):
        play_series([team, team], SHORT, 1)
