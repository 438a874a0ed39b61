import json

import pytest
from click.testing import CliRunner

from tests.trained import trained
from trainer.baselines import random_score, scripted_score
from trainer.baselines.tuning import main as tune
from trainer.baselines.tuning import search
from trainer.commands import main
from trainer.scenarios import load_scenario
from trainer.variations import mirrored
from trainer.workers import Workers
from trainer.world.outcomes import Ending


@pytest.mark.parametrize("alone", [None, "passer", "shooter"])
@pytest.mark.parametrize(("name", "least"), [("midsize", 0.8), ("junior", 0.9)])
def test_the_scripts_play_well(name, least, alone):
    score = scripted_score(load_scenario(name), 300, 1, alone)
    assert score.episodes == 300
    assert score.goal_rate > least
    assert score.rate(Ending.COLLISION) + score.rate(Ending.FOUL) < 0.03


def test_the_passing_team_does_not_depend_on_which_side_it_starts():
    assert scripted_score(mirrored(load_scenario("junior")), 300, 1).goal_rate > 0.9


def test_a_script_has_only_the_camera_to_go_by():
    blind = load_scenario("junior", {"errors.dropped": 1.0})
    assert scripted_score(blind, 100).goal_rate == 0


def test_the_random_team_moves_but_seldom_scores_whatever_the_threads():
    scores = [random_score(load_scenario("junior"), 500, 0, None, Workers(threads)) for threads in (1, 3)]
    assert scores[0] == scores[1]
    assert scores[0].goal_rate < 0.1
    assert scores[0].passes > 0


def test_tuning_mends_a_script_for_a_robot_that_it_was_not_written_for():
    sluggish = load_scenario("midsize", {"robot.lag": 0.4})
    *_, (_, tuning) = search(sluggish, generations=2, episodes=64, spread=0.4)
    assert scripted_score(sluggish, 400, tuning=tuning).goal_rate > scripted_score(sluggish, 400).goal_rate


def test_tuning_names_a_scenario_that_it_cannot_find():
    assert "Did you mean junior?" in CliRunner().invoke(tune, ["juniro"], catch_exceptions=False).output


def test_eval_reports_both_teams():
    result = CliRunner().invoke(main, ["eval", str(trained("midsize")), "--baselines", "--episodes", "70", "--json"])
    _, random, scripted = map(json.loads, result.stdout.splitlines())
    assert (random["team"], scripted["team"], scripted["episodes"]) == ("random", "scripted", 70)
    assert random["goal_rate"] < 0.1 < 0.7 < scripted["goal_rate"]
