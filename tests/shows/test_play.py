"""`trainer play` and `trainer league`."""

import os
import shlex
import signal
import threading
from pathlib import Path

import numpy as np
import pytest

from onboard.brain.policy import save_policy
from onboard.players.teams import Team, open_team
from tests.shows.policies import match_policy
from trainer.matches import Series, play_series
from trainer.scenarios import load_scenario
from trainer.workers import Workers
from trainer.world.outcomes import MATCH_OUTCOME

PUSHER = str(Path(__file__).with_name("strategies.py"))
STATUE, BROKEN = f"{PUSHER}:Statue", f"{PUSHER}:Broken"
SHORT = "--set", "match.half_s=30"


def test_play_tells_the_same_matches_as_json_and_in_words(trainer):
    (score,) = trainer("play", PUSHER, STATUE, "--matches", 4, *SHORT, "--json").objects
    assert score["wins"] + score["draws"] + score["losses"] == score["matches"] == 4
    assert score["goals_for"] > score["goals_against"]
    assert score["kicks"] > score["away"]["kicks"] == 0
    assert score["win_rate_low"] < score["win_rate"] <= score["win_rate_high"]
    assert {"own_goals", "sent_off", "passes", "ticks", "seconds"} <= score.keys()
    words = trainer("play", PUSHER, STATUE, "--matches", 4, *SHORT).stdout
    assert f"{score['goals_for']:.1f} : {score['goals_against']:.1f}" in words
    assert f"won {score['wins']}, drew {score['draws']} and lost {score['losses']}" in words


def test_the_suggested_command_replays_the_match_that_was_scored(trainer):
    scored = trainer("play", PUSHER, STATUE, "--matches", 1, "--seed", 3, "--set", "match.half_s=5")
    suggested = shlex.split(scored.stderr.rpartition(": trainer ")[2])
    assert {"3", "match.half_s=5"} <= set(suggested)
    assert trainer(*suggested).stdout == scored.stdout


def test_the_interval_of_the_goal_difference_is_students():
    outcomes = np.zeros(4, MATCH_OUTCOME)
    outcomes["goals"] = (3, 1), (5, 1), (2, 2), (7, 1)
    assert Series(outcomes).margin_interval == pytest.approx((-1.1085, 7.1085), abs=1e-3)
    assert Series(outcomes).swapped().fields()["losses"] == 3
    assert Series(outcomes[:1]).margin_interval is None


def test_a_league_ranks_the_same_in_any_order(trainer):
    save_policy("ours.msgpack", match_policy())
    teams, rest = [STATUE, "ours.msgpack", PUSHER], ["--matches", 2, *SHORT]
    table = trainer("league", *teams, *rest, "--json").objects
    assert table == trainer("league", *reversed(teams), *rest, "--json").objects
    assert [row["rank"] for row in table] == [1, 2, 3]
    assert table[-1]["team"] == STATUE
    assert all(row["matches"] == 4 and row["points"] == 3 * row["wins"] + row["draws"] for row in table)
    assert table[0]["against"][STATUE]["goals_for"] == table[-1]["against"][table[0]["team"]]["goals_against"]
    assert f"3. {STATUE}" in trainer("league", *teams, *rest).stdout


def test_a_match_policy_plays_where_it_was_trained(trainer):
    save_policy("short.msgpack", match_policy(changes={"match.half_s": 2, "match.restart_s": 0}))
    (score,) = trainer("play", STATUE, "short.msgpack", "--matches", 1, "--json").objects
    assert score["ticks"] == 2 * 2 * 30


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["play", PUSHER, "nobody"], "neither a built-in script nor a file"),
        (["play", PUSHER, STATUE, "--scenario", "junior"], "is a drill"),
        (["play", PUSHER, STATUE, "--set", "match.half=3"], "half_s"),
        (["play", PUSHER, BROKEN], "strategies.py, line"),
        (["league", PUSHER], "from 2 to 64 teams"),
        (["league", PUSHER, STATUE, PUSHER], "twice"),
        (["eval", "ours.msgpack"], "trainer play ours.msgpack"),
        (["watch", "ours.msgpack"], "--scenario junior"),
    ],
)
def test_mistakes_get_a_message(trainer, words, message):
    save_policy("ours.msgpack", match_policy())
    assert message in trainer(*words, status=1).stderr


@pytest.mark.parametrize("away", ["policy", "strategy"])
def test_threads_and_neighbours_change_no_match(away):
    scenario, ours = load_scenario("junior-match", {"match.half_s": 15}), Team("ours", match_policy())
    teams, heard = (ours, ours if away == "policy" else open_team(PUSHER)), []
    many = play_series(teams, scenario, 7, 5, Workers(1), heard.append).outcomes
    assert many["goals"].any()
    assert np.array_equal(many, play_series(teams, scenario, 7, 5, Workers(3)).outcomes)
    assert np.array_equal(many[:1], play_series(teams, scenario, 1, 5).outcomes)
    assert not np.array_equal(many, play_series(teams, scenario, 7, 6).outcomes)
    assert heard == sorted(heard)
    assert heard[0] < heard[-1] == 7


@pytest.mark.skipif(os.name == "nt", reason="needs Unix signals")
def test_ctrl_c_stops_every_thread():
    ours, workers, heard, first = Team("ours", match_policy()), Workers(2), [], threading.Lock()

    def told(played):
        heard.append(played)
        if first.acquire(blocking=False):
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        play_series((ours, ours), load_scenario("junior-match"), 128, workers=workers, told=told)
    together = threading.Barrier(2)
    workers.map(lambda _: together.wait(), range(2))
    assert max(heard) < 64
