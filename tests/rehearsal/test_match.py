"""Real loops in a refereed match."""

import json
import math
from contextlib import closing

import numpy as np
import pytest
from click.testing import CliRunner

from onboard.players.teams import open_team
from trainer.commands import main
from trainer.rehearsal.air import linked
from trainer.rehearsal.plan import Plan
from trainer.rehearsal.play import play, world_of
from trainer.rehearsal.pose_errors import PoseErrors
from trainer.scenarios import changed, load_scenario
from trainer.scenarios.schema import Radio
from trainer.world.outcomes import AWAY, HOME

SECOND = 30


@pytest.fixture(scope="module")
def match_of():
    team, scenario = open_team("striker-keeper"), load_scenario("junior-match", {"match.restart_s": 0})
    plan = Plan.calibrated(team, scenario, against=team)
    return lambda changes: closing(world_of(plan._replace(scenario=changed(scenario, changes))))


def test_the_robots_change_ends_and_score_in_both_halves(match_of):
    halves = {}

    def watch(ended):
        state = world.batch.state()
        halves[state.half] = state.goals[HOME], {tick.situation.attack for tick in world.ticks.values()}

    with match_of({"match.half_s": 8, "match.away_robots": 0}) as world:
        result = play(world, 0, watch)
    assert (halves[0][1], halves[1][1]) == ({"yellow"}, {"blue"})
    assert 0 < halves[0][0] < halves[1][0]
    assert (result.outcome["goals"][0, AWAY], result.stops) == (0, {})
    assert PoseErrors.of(result.pose_errors).median_m < 0.05


def test_a_robot_that_is_sent_off_stops_tells_its_teammate_and_plays_again(match_of):
    def run(seconds):
        for _ in range(round(seconds * SECOND)):
            world.batch.place_ball(0, 0.6)
            world.batch.tick()
        return world.ticks[0].situation.stop, world.robots[1].loop.pilot.view().mate is not None

    with match_of({"match.penalty_s": 1.5, "match.away_robots": 0, "radio.outages": 0}) as world:
        world.begin(0)
        assert run(0.5) == (None, True)
        world.batch.place_robot(0, 0.0, -0.83)
        assert run(0.8) == ("off_field", False)
        assert run(2.2) == (None, True)
        assert not world.stops


def test_a_robot_of_the_entry_league_finds_the_ball_by_its_board_alone(monkeypatch):
    team, changes = open_team("striker-keeper"), {"match.away_robots": 0, "match.half_s": 4, "match.restart_s": 0}
    with closing(world_of(Plan.calibrated(team, load_scenario("entry-match", changes), against=team))) as world:
        true_shot = world.shot
        monkeypatch.setattr(world, "shot", lambda *given: true_shot(*given)._replace(ball=(0.0, 0.5)))
        result = play(world, 0)
    assert (len(world.robots), result.stops) == (1, {})
    assert result.outcome["goals"][0, HOME] > 0


def test_two_robots_that_differ_each_play_with_their_own_parts():
    changes = {"second.kicker.speed": 0, "second.robot.speed": 0.4, "match.half_s": 2, "match.away_robots": 0}
    team, sent = open_team("chasers"), {0: [], 1: []}

    def watch(ended):
        for number, tick in world.ticks.items():
            sent[number].append((math.hypot(*tick.command[:2]), max(tick.command.kick, tick.command.auto_kick)))

    with closing(world_of(Plan.calibrated(team, load_scenario("junior-match", changes), against=team))) as world:
        assert not play(world, 0, watch).stops
    (speed, kick), (second_speed, second_kick) = (np.max(rows, axis=0) for rows in sent.values())
    assert speed > 400 >= second_speed > 300
    assert kick > second_kick == 0


def test_the_air_loses_and_delays_as_the_scenario_says():
    sender, receiver = linked(Radio(lost=0.1, outages=0.2), np.random.default_rng(0))
    for number in range(count := 30_000):
        sender.write(b"x", now := number / 15)
        assert not receiver.coming or receiver.coming[-1][0] < now + 0.15
    assert len(receiver.read(1e9)) / count == pytest.approx(0.9 * 0.8, abs=0.04)


def test_the_command_plays_a_strategy_and_points_at_its_fault(tmp_path):
    def rehearse(answer, *more):
        (tmp_path / "mine.py").write_text(
            "from onboard.players import Drive\nclass Strategy:\n    def __init__(self, setup): pass\n"
            f"    def step(self, view): return {answer}\n"
        )
        given = [str(tmp_path / "mine.py"), "--against", "striker-keeper", "--set", "match.half_s=1", *more]
        return CliRunner().invoke(main, ["rehearse", *given, "--matches", "1"], catch_exceptions=False)

    fields = json.loads(rehearse("Drive(turn=1)", "--json").stdout)
    assert {"wins", "draws", "losses", "goals_for", "goals_against", "own_goals", "sent_off", "passes"} < set(fields)
    assert (fields["matches"], fields["ticks"], fields["stops"]) == (1, 2 * SECOND, {})
    assert fields["seconds"] > 0
    for result, code, words in (
        (rehearse("1 / 0"), 1, "mine.py, line 4: ZeroDivisionError"),
        (rehearse("Drive()", "--episodes", "3"), 2, "Use --matches"),
    ):
        assert (result.exit_code, words in result.output) == (code, True)
