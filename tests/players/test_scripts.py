import math
import random

import pytest

from onboard.players import Ball, Goal, Opening, Pose, Robot, View
from onboard.players.scripts import SCRIPTS, script_class
from onboard.players.teams import open_team
from trainer.baselines import scripted_team
from trainer.baselines.tuning import search
from trainer.matches import play_series
from trainer.scenarios import load_scenario
from trainer.world.teams import match_for

MATCH_SCRIPTS = "striker-keeper", "chasers", "wall", "hider"


def series(home, away, changes=None, matches=16):
    scenario = load_scenario("junior-match", {"match.half_s": 60, "match.restart_s": 0} | (changes or {}))
    return play_series([open_team(home), open_team(away)], scenario, matches).fields()


@pytest.mark.parametrize("name", SCRIPTS)
def test_compiled_and_plain_python_give_the_same_motions(name):
    scenario = load_scenario("junior-match", {"match.half_s": 8, "match.restart_s": 0})
    team, rival = open_team(name), open_team("chasers")
    batches = [match_for([team._replace(built_in=built_in), rival], scenario) for built_in in (True, False)]
    for batch in batches:
        batch.schedule(0, 2)
    seen = set()
    for tick in range(470):
        for batch in batches:
            batch.tick()
        compiled, plain = ([batch.motion(number, lane) for number in (0, 1) for lane in (0, 1)] for batch in batches)
        assert compiled == plain, tick
        seen.update(compiled)
    assert len(seen) > 300


@pytest.mark.parametrize("name", SCRIPTS)
@pytest.mark.parametrize("scenario", ["junior-match", "midsize"])
def test_any_view_gets_a_finite_answer(name, scenario):
    """Python raises where compiled code would go on, as when it divides by zero."""
    draws, setup = random.Random(0), load_scenario(scenario).setup()

    def maybe(kind):
        return draws.choice([None, *[kind(*(number() for _ in kind._fields))] * 4])

    def number():
        return draws.choice([0.0, 0.0, setup.length / 2, draws.uniform(-1, 1), draws.uniform(-3, 3)])

    for changes in {}, {"kick_speed": 0.0}, {"catch_speed": 0.0}, {"lag": 0.0, "delay": 0.0}:
        script = script_class(name)(setup._replace(number=draws.randrange(2), **changes))
        for _ in range(300):
            ball, opponents = maybe(Ball), tuple(filter(None, (maybe(Robot), maybe(Robot))))
            things = maybe(Pose), ball, maybe(Goal), maybe(Goal), maybe(Opening), maybe(Robot), opponents
            view = View(draws.choice([0.0, 0.033]), 1.0, *things, draws.random() < 0.3, draws.choice([None, 1.0]))
            assert all(map(math.isfinite, script.step(view)))


@pytest.mark.parametrize("name", MATCH_SCRIPTS)
@pytest.mark.parametrize("handicap", [{}, {"match.home_robots": 1}, {"radio.rate": 0}, {"camera.robot_sight": 0}])
def test_a_script_scores_in_an_empty_goal_and_stays_on_the_field(name, handicap):
    result = series(name, "chasers", {"match.away_robots": 0} | handicap, matches=4)
    assert result["goals_for"] > 10
    assert result["goals_against"] + result["sent_off"] < 0.1 * result["goals_for"]


@pytest.mark.parametrize("name", MATCH_SCRIPTS)
def test_a_script_scores_with_no_pose(name):
    result = series(name, "chasers", {"match.away_robots": 0, "camera.calibrated_range": 0.45}, matches=4)
    assert result["goals_for"] > 1 + 3 * result["goals_against"]


@pytest.mark.parametrize("rival", MATCH_SCRIPTS[1:])
def test_the_striker_and_keeper_beat_the_other_scripts(rival):
    result = series("striker-keeper", rival)
    assert result["goals_for"] > 1.3 * result["goals_against"]


def test_the_search_also_tunes_for_matches():
    scenario = load_scenario("junior-match")
    ((share, tuning),) = search(scenario, generations=1, episodes=2, spread=0.3)
    assert 0.2 < share < 0.9
    assert scripted_team(scenario, tuning).source(scenario.setup()).tuning == tuning
    assert tuning != script_class("striker-keeper").TUNING
