import json
import runpy
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from tests.needs import need_module
from trainer.commands import main
from trainer.scenarios import load_scenario

EXAMPLE = Path(__file__).parents[2] / "examples" / "ppo.py"


@pytest.fixture
def supersuit():
    need_module("supersuit")
    import supersuit

    return supersuit


@pytest.mark.filterwarnings("ignore:The `render_mode` attribute")
def test_the_example_learns_to_score_and_enters_trainer_play(supersuit, tmp_path, monkeypatch):
    need_module("stable_baselines3")
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(EXAMPLE))["train"](steps=40_000)
    alone = "--set match.half_s=10 --set match.restart_s=0 --set match.away_robots=0"
    result = CliRunner().invoke(main, ["play", str(EXAMPLE), *f"chasers --matches 10 {alone} --json".split()])
    assert result.exit_code == 0, result.output
    told = json.loads(result.stdout)
    assert told["goals_for"] - told["goals_against"] > 2  # An untrained network scores less than one.


@pytest.mark.parametrize("name", ["junior", "junior-match"])
def test_supersuits_copies_play_different_episodes(supersuit, name):
    from trainer.environment.parallel import parallel_env

    copies = supersuit.concat_vec_envs_v1(supersuit.pettingzoo_env_to_vec_env_v1(parallel_env(name)), 2)
    first, second = np.split(copies.reset()[0], 2)
    assert not np.array_equal(first, second)


def test_supersuit_keeps_the_events_of_an_episodes_last_step(supersuit):
    from trainer.environment.parallel import parallel_env

    env = parallel_env(load_scenario("junior-match"), continuous=True, hold=30, training=True)
    robots = supersuit.pettingzoo_env_to_vec_env_v1(env)
    aside = {name: (-0.4, 0.25 * number - 0.4) for number, name in enumerate(env.possible_agents)}
    robots.reset(seed=0, options={"start": {"ball": (0.8, 0, 2, 0), **aside}})
    _, rewards, terminations, _, infos = robots.step(np.zeros((4, 5)))
    assert terminations.all() and rewards.tolist() == [1, 1, -1, -1]
    assert [info["goals"] for info in infos] == [1, 1, 0, 0]
