from dataclasses import replace

import numpy as np
import pytest

from onboard.brain.drill.state import ROWS_A_STATE
from onboard.brain.policy import load_policy
from onboard.brain.settings import ROLES
from tests.needs import need_module
from tests.trained import trained
from trainer.environment.batched import Worlds
from trainer.environment.lanes import OBSERVATIONS
from trainer.scenarios import changed, load_scenario, scenario_of
from trainer.world.batch import DrillBatch
from trainer.world.choosers import chooser_of
from trainer.world.outcomes import NOT_YET, Ending

SHORT = {"attempt.time_limit": 1.0}


@pytest.fixture
def parallel_env():
    need_module("pettingzoo")
    from trainer.environment.parallel import parallel_env

    return parallel_env


def without_stalls(name):
    """A stored policy that is then a plain function of the state."""
    policy = load_policy(trained(name))
    scenario = changed(scenario_of(policy), {"state.stall_s": 0})
    return replace(policy, brain=scenario.brain), scenario


def seen(worlds, name):
    return worlds.observations[..., OBSERVATIONS.index(name)]


@pytest.mark.parametrize("options", [{}, {"continuous": True, "hold": 3}, {"alone": "shooter"}])
@pytest.mark.parametrize("name", ["midsize", "junior"])
def test_pettingzoo_accepts_it(parallel_env, name, options):
    from pettingzoo.test import parallel_api_test, parallel_seed_test

    parallel_api_test(parallel_env(name, **options), 700)
    parallel_seed_test(lambda: parallel_env(name, **options))


@pytest.mark.parametrize("name", ["midsize", "junior"])
def test_a_table_plays_the_same_episodes_as_in_evaluation_and_earns_the_scenarios_rewards(name):
    policy, scenario = without_stalls(name)
    chooser, batch = chooser_of(policy), DrillBatch(scenario, 5)
    batch.schedule(0, 200)
    expected = {outcome["episode"]: outcome for outcome in batch.practise(chooser, 200).outcomes}
    worlds, earned, checked, pay = Worlds(scenario, 50, 5), np.zeros((2, 50)), [], scenario.rewards
    while len(checked) < 100:
        step = worlds.step(np.take_along_axis(chooser.table, worlds.states * ROWS_A_STATE, axis=1))
        earned += step.rewards
        for world, outcome in zip(np.flatnonzero(step.terminated | step.truncated), step.outcomes, strict=True):
            for field in ("ending", "ticks", "pass_tick"):
                assert outcome[field] == expected[outcome["episode"]][field]
            final = {Ending.GOAL: pay.goal, Ending.COLLISION: pay.collision, Ending.FOUL: pay.foul}
            shared = final.get(outcome["ending"], 0) + pay.completed_pass * (outcome["pass_tick"] != NOT_YET)
            touch = pay.first_touch * (outcome["first_touch"][0] != NOT_YET)
            assert earned[:, world] == pytest.approx([shared + touch, shared], abs=1e-5)
            assert step.truncated[world] == (outcome["ending"] == Ending.TIMEOUT) != step.terminated[world]
            earned[:, world] = 0
            checked.append(outcome["ending"])
    assert checked.count(Ending.GOAL) > 20


@pytest.mark.parametrize("continuous", [False, True])
def test_holding_an_action_equals_repeating_it(continuous):
    held, repeated = (Worlds("junior", 70, 2, continuous=continuous, hold=hold) for hold in (4, 1))
    random, count = np.random.default_rng(0), len(held.action_names)
    running = np.ones(70, bool)
    for _ in range(10):
        actions = random.uniform(-1, 1, (2, 70, count)) if continuous else random.integers(count, size=(2, 70))
        step, steps = held.step(actions), [repeated.step(actions) for _ in range(4)]
        running &= ~step.terminated
        assert np.array_equal(step.observations[:, running], steps[-1].observations[:, running])
        assert np.allclose(step.rewards[:, running], sum(each.rewards for each in steps)[:, running])
    assert running.sum() > 50


@pytest.mark.parametrize(("autoreset", "ends"), [("same_step", [7, 15]), ("next_step", [7, 16])])
def test_worlds_restart_even_when_they_end_inside_a_hold(autoreset, ends):
    worlds = Worlds(load_scenario("midsize", SHORT), 130, continuous=True, hold=4, autoreset=autoreset)
    steps = [worlds.step(np.zeros((2, 130, 3))) for _ in range(18)]
    assert [number for number, step in enumerate(steps) if step.truncated.any()] == ends
    outcomes = np.concatenate([step.outcomes for step in steps])
    assert len(set(outcomes["episode"])) == 260
    assert set(outcomes["ticks"]) == {30}


def test_observations_are_the_cameras_noisy_view_and_motions_are_shares_of_the_best():
    worlds = Worlds("midsize", 64, continuous=True)
    states = [worlds.batches[0].state(lane) for lane in range(64)]
    ball = np.array([complex(s.ball.x - s.robots[0].x, s.ball.y - s.robots[0].y) for s in states])
    ball *= np.exp(-1j * worlds.of_robots("heading")[0])
    sighted = seen(worlds, "ball_range") * (seen(worlds, "ball_cos") + 1j * seen(worlds, "ball_sin"))
    error = abs(sighted[0] / ball - 1)[seen(worlds, "ball_seen")[0] > 0]
    assert 0.02 < error.mean() < error.max() < 0.14
    assert worlds.action_names == ("forward", "turn", "auto_kick")
    for _ in range(20):
        worlds.step(np.broadcast_to([-0.5, 9.0, -1.0], (2, 64, 3)))
    assert [worlds.of_robots(name)[0].mean() for name in ("forward", "turn")] == pytest.approx((-0.5, 1.6), rel=0.05)


def test_a_robot_off_the_field_sees_nothing_and_its_teammate_learns_that_it_is_gone():
    worlds = Worlds("midsize", 8, alone="passer", continuous=True, hold=70)
    step = worlds.step(np.zeros((2, 8, 3)))
    assert not step.observations[1].any()
    assert seen(worlds, "mate_gone")[0].all()


@pytest.mark.parametrize("fouls", [True, False])
def test_the_line_is_observed_with_or_without_fouls(fouls):
    worlds = Worlds(load_scenario("junior", {"field.fouls": fouls}), 2, continuous=True)
    worlds.batches[0].place_robot(0, -0.4, np.resize([0, 0.72], 64))
    worlds.step(np.zeros((2, 2, len(worlds.action_names))))
    assert seen(worlds, "line_seen")[0].tolist() == [0, 1]
    assert seen(worlds, "line_sin")[0] == pytest.approx([0, 1], abs=0.01)


@pytest.mark.parametrize("actions", [[[4], [0]], [[-1], [0]], [[0.5], [0]], [0, 0], [[0]]])
def test_impossible_actions_are_refused(actions):
    with pytest.raises(ValueError, match="integers from 0 to 3"):
        Worlds("midsize", 1).step(actions)


def test_a_motion_that_is_no_number_is_refused():
    with pytest.raises(ValueError, match="finite"):
        Worlds("midsize", 1, continuous=True).step(np.full((2, 1, 3), np.nan))


def test_an_episode_ends_with_its_last_view_and_resets_go_on_to_new_episodes(parallel_env):
    env = parallel_env(load_scenario("midsize", SHORT), render_mode="rgb_array")
    first, _ = env.reset(seed=3)
    picture = env.render()
    while env.agents:
        last, _, terminated, truncated, infos = env.step(dict.fromkeys(ROLES, 1))
        assert all(env.observation_space(agent).contains(last[agent]) for agent in ROLES)
    assert (terminated["passer"], truncated["passer"], infos["passer"]["ending"]) == (False, True, "timeout")
    ball_range = OBSERVATIONS.index("ball_range")
    assert last["passer"][ball_range] > first["passer"][ball_range] + 0.4
    assert (picture == (255, 120, 20)).all(axis=2).any()
    assert (env.render() != picture).any()
    with pytest.raises(RuntimeError, match="reset"):
        env.step({})
    assert (env.reset()[0]["passer"] != first["passer"]).any()
    assert (env.reset(seed=3)[0]["passer"] == first["passer"]).all()


def test_a_reward_of_ones_own_can_be_made_from_the_events():
    policy, scenario = without_stalls("junior")
    worlds, table, pay, paid = Worlds(scenario, 70, hold=2), chooser_of(policy).table, scenario.rewards, 0
    worth = {"passes": pay.completed_pass, "goals": pay.goal, "collisions": pay.collision, "fouls": pay.foul}
    for _ in range(200):
        step = worlds.step(np.take_along_axis(table, worlds.states * ROWS_A_STATE, axis=1))
        own = sum(worlds.events[name][0] * value for name, value in worth.items())
        assert step.rewards[0] == pytest.approx(own + pay.first_touch * worlds.events["first_touches"][0], abs=1e-5)
        endings = sum(worlds.events[name][1] for name in worlds.event_names[2:])
        assert np.array_equal(endings, step.terminated)
        paid += worlds.events["goals"][0].sum()
    assert paid > 20


def test_the_true_state_shows_a_staged_start_the_keeper_and_the_clock():
    worlds, ys = Worlds("junior", 70, alone="shooter", hold=3), np.linspace(-0.3, 0.3, 70)
    worlds.reset(options={"start": {"ball": (0.1, ys, 0.5, 0), "shooter": (-0.3, ys, np.pi / 2), "passer": (0, 0)}})
    truth = dict(zip(worlds.state_names, worlds.true_state().T, strict=True))
    for name, value in {"ball_y": ys, "ball_vx": 0.5, "shooter_y": ys, "shooter_sin": 1, "passer_present": 0}.items():
        assert truth[name] == pytest.approx(value, abs=1e-6)
    assert truth["keeper_0_x"].min() > 0.5
    worlds.step(np.zeros((2, 70), int))
    assert worlds.true_state()[:, worlds.state_names.index("clock_s")] == pytest.approx(0.1)
