from pathlib import Path

import cv2
import numpy as np
import pytest

from onboard.brain.policy import load_policy
from onboard.players.teams import Team
from tests.trained import trained
from trainer.evaluation import evaluate
from trainer.scenarios import load_scenario, scenario_of
from trainer.scores import Score
from trainer.variations import stress_trials
from trainer.workers import Workers
from trainer.world.batch import Phases
from trainer.world.outcomes import Ending
from trainer.world.teams import drill_for


def test_a_score_does_not_depend_on_threads_but_does_on_the_seed():
    policy = load_policy(trained("junior"))
    one, three = (evaluate(policy, episodes=1001, workers=Workers(threads)) for threads in (1, 3))
    assert one == three
    assert one.episodes == 1001
    assert evaluate(policy, episodes=1001, seed=1).ticks != one.ticks


def test_the_interval_is_wilsons():
    assert Score((0, 81, 0, 0, 0, 0, 0, 182)).goal_interval == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert Score((0, 0, 0, 0, 0, 0, 0, 20)).goal_interval == pytest.approx((0, 0.1611), abs=1e-4)


@pytest.mark.parametrize("name", ["midsize", "junior"])
@pytest.mark.parametrize("role", ["passer", "shooter"])
def test_either_role_scores_alone(trainer, name, role):
    (report,) = trainer("eval", trained(name), "--alone", role, "--episodes", 1000, "--json").objects
    assert report["goal_rate"] > 0.9
    assert report["pass_rate"] == 0


def test_the_team_goes_on_when_the_ball_is_moved_behind_the_teammate():
    policy = load_policy(trained("junior"))
    batch = drill_for(Team("junior", policy), scenario_of(policy))
    batch.schedule(0, 64)
    for _ in range(6):
        batch.tick()
    for lane in range(64):
        passer, shooter = (robot.x + 1j * robot.y for robot in batch.state(lane).robots[:2])
        hidden = shooter + 0.14 * (shooter - passer) / abs(shooter - passer)
        batch.place_ball(hidden.real, hidden.imag, lane=lane)
    batch.tick(Phases(look=True))
    assert not any(batch.senses(0, lane).ball.range for lane in range(64))
    outcomes = batch.play(64)
    assert (outcomes["first_touch"] > 6).any(axis=1).mean() > 0.9
    # A shooter cannot tell a ball that was put beside it from a pass, so it may score with it unaided.
    assert np.isin(outcomes["ending"], (Ending.GOAL, Ending.UNEARNED)).mean() > 0.65


def test_stress_shows_the_score_falling(trainer):
    rows = trainer("eval", trained("midsize"), "--stress", "--episodes", 300, "--json").objects
    delay = {row["level"]: row["goal_rate"] for row in rows if row.get("stress") == "delay (ticks)"}
    assert delay[2] > 0.9 > 0.7 > delay[10]
    assert cv2.imread("stress.png").std() > 10
    assert "time up" in trainer("eval", trained("midsize"), "--plot", "other.png", "--episodes", 50).stdout
    assert Path("other.png").exists()


def test_stress_varies_every_setting_of_the_keeper_both_ways():
    (own,) = (junior := load_scenario("junior")).opponents
    keepers = [trial.scenario.opponents[0] for trial in stress_trials(junior)]
    for name in own.__struct_fields__:
        values = [getattr(keeper, name) for keeper in keepers]
        assert min(values) < getattr(own, name) < max(values), name
    assert any(keeper.speed == 0 for keeper in keepers)


def test_mirrored_and_swapped_starts_are_other_episodes(trainer):
    flags = [(), ("--mirror",), ("--swap",), ("--scenario", "junior-open")]
    reports = [trainer("eval", trained("junior"), "--episodes", 300, "--json", *flag).objects[0] for flag in flags]
    assert len({report["ticks"] for report in reports}) == 4


def test_eval_refuses_what_would_be_ignored(trainer):
    assert "trainer fit" in trainer("eval", trained("junior"), "--set", "guard.braking=9", status=1).stderr
    assert "dribbles" in trainer("eval", trained("junior"), "--scenario", "midsize", status=1).stderr


def test_watch_films_the_episodes_that_eval_plays(trainer):
    trainer("watch", trained("junior"), "--episodes", 1, "--out", "é video.mp4")
    ticks = trainer("eval", trained("junior"), "--episodes", 1, "--json").objects[0]["ticks"]
    assert cv2.VideoCapture("é video.mp4").get(cv2.CAP_PROP_FRAME_COUNT) == ticks + 19
    assert ".mp4" in trainer("watch", trained("junior"), "--out", "video.txt", status=1).stderr
    assert len(list(Path().iterdir())) == 1


def test_show_gives_the_tables_rules_in_words(trainer):
    said = trainer("show", trained("midsize"), "--rules", 3).stdout
    assert cv2.imread("table.png").std() > 10
    rules = {rule["words"]: rule for rule in trainer("show", trained("midsize"), "--json").objects}
    assert len(rules) == 33 * 33 * 34
    words, action = next(line for line in said.splitlines() if "->" in line).split("%  ")[1].split(" -> ")
    assert rules[words]["passer"][0] == action


def test_a_name_that_is_not_utf_8_gets_a_message(trainer):
    assert "not UTF-8" in trainer("init", "caf\udce9.toml", "--full", status=1).stderr
    assert "not UTF-8" in trainer("watch", trained("junior"), "--out", "caf\udce9/play.mp4", status=1).stderr
    assert not list(Path().iterdir())
