from functools import cache

import numpy as np
import pytest

from benchmarks.identification import EXACT, GENEROUS_LIMITS, hidden_robot, true_numbers
from onboard.players.teams import open_team
from onboard.support.errors import InputError
from tests.identification.robots import measured, played
from trainer.identification import identify, report
from trainer.identification.body import Body, follow
from trainer.identification.findings import Estimate, Finding
from trainer.identification.pieces import smooth_pieces
from trainer.identification.trace import Sightings, Trace
from trainer.scenarios import changed, load_scenario
from trainer.world.teams import match_for

BASE = load_scenario("junior-match")
BELIEVED = changed(BASE, GENEROUS_LIMITS)


@cache
def routine_of(seed):
    return measured(BELIEVED, hidden_robot(seed), seed)


def values(findings):
    return {name: finding.estimate.value for name, finding in findings.items() if finding.estimate}


def test_the_fitted_body_moves_as_the_worlds_does():
    (trace, states), real = routine_of(1), hidden_robot(1)
    robot, runs = real.robot, slice(1, 600)
    body = Body(1, robot.speed, 1, robot.turn_rate, robot.acceleration, robot.lag, real.setup().delay)
    path = follow(body, np.arange(len(states)) * real.tick, trace.drive, trace.turn)
    places = np.array([complex(state.robots[0].x, state.robots[0].y) for state in states])
    assert np.ptp(places[runs].real) > 0.8
    assert np.abs(path.place - places)[runs].max() < 0.01


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_routine_tells_a_hidden_robots_numbers_and_is_never_sent_off(seed):
    (trace, states), truth = routine_of(seed), true_numbers(hidden_robot(seed))
    assert states[-1].robots[0].restarts == states[0].robots[0].restarts
    findings = identify(trace, BASE).findings
    found = values(findings)
    for name in ("robot.speed", "robot.turn_rate", "kicker.speed"):
        assert found[name] == pytest.approx(truth[name], rel=0.05)
    assert found["lag + delay"] == pytest.approx(truth["lag + delay"], abs=0.025)
    assert found["slowing at 1 m/s"] == pytest.approx(truth["slowing at 1 m/s"], rel=0.15)
    assert found["seen range ÷ true"] == pytest.approx(states[0].robots[0].range_scale, abs=0.015)
    assert found["errors.bearing_deg"] == pytest.approx(BASE.errors.bearing_deg, rel=0.1)
    assert found["errors.range"] == pytest.approx(BASE.errors.range, rel=0.1)
    assert found["errors.dropped"] == pytest.approx(BASE.errors.dropped, abs=0.01)
    intervals = {name: findings[name].estimate for name in truth if name in found}
    assert len([name for name, (_, low, high) in intervals.items() if not low <= truth[name] <= high]) <= 2


def test_a_weak_dribblers_grip_is_found():
    real = changed(hidden_robot(1), {"dribbler.grip": [2, 2], "robot.turn_rate": 7})
    _, low, high = identify(measured(BELIEVED, real)[0], BASE).findings["dribbler.grip"].estimate
    assert 1 < low < 2 < high < 3.5


def test_what_a_robot_never_did_is_named_and_left_alone():
    believed = changed(BASE, {"robot.drive": "differential", "dribbler.catch_speed": 0, "robot.speed": 0.6})
    trace, _ = measured(believed, changed(believed, EXACT | {"robot.speed": 1.5}))
    base = changed(believed, {"robot.speed": 1.5})
    findings = identify(trace._replace(kick=0 * trace.kick), base).findings
    changes, text = report.changes_of(findings, base), report.table(findings, base)
    assert changes["robot.turn_rate"] == pytest.approx(6, rel=0.03)
    assert "dribbler" not in text
    assert "robot.motor_acceleration" not in changes
    for name in ("robot.speed", "kicker.speed"):
        assert name not in changes
        assert f"  {name}: " in text
    assert "never told to go over 0.6 m/s" in text


def test_a_robot_that_can_only_push_tells_its_bounce_and_the_slowing_of_a_ball_that_soon_stops():
    base = changed(BASE, {"kicker.speed": 0, "dribbler.catch_speed": 0})
    real = changed(base, EXACT | {"ball.drag": 4, "ball.robot_bounce": 0.7})
    findings = identify(measured(base, real)[0], base).findings
    assert values(findings)["slowing at 1 m/s"] == pytest.approx(4.05, rel=0.15)
    assert values(findings)["ball.robot_bounce"] == pytest.approx(0.7, abs=0.12)
    assert "kick" not in report.table(findings, base)


def test_two_weak_motors_are_told_from_tyres_that_slip():
    base = changed(BASE, {"robot.drive": "differential"})
    real = changed(base, EXACT | {"robot.acceleration": 1000, "robot.motor_acceleration": 4})
    assert values(identify(measured(base, real)[0], base).findings)["robot.motor_acceleration"] == pytest.approx(
        4, rel=0.1
    )


def test_wheels_that_share_their_speed_between_driving_and_turning_are_allowed_for():
    base = changed(BASE, {"robot.wheels_deg": [45, 135, -135, -45]})
    trace, states = measured(base, changed(base, EXACT | {"errors.delay_ticks": [2, 2]}))
    body = identify(trace, base).driving.body
    assert body.top_command * body.gain == pytest.approx(1.5, rel=0.03)
    exact = body._replace(gain=1, top_command=1.5, turn_gain=1, acceleration=5, lag=0.12, delay=2 / 30)
    path = follow(exact, np.arange(len(states)) * base.tick, trace.drive, trace.turn)
    places = np.array([complex(state.robots[0].x, state.robots[0].y) for state in states])
    assert np.abs(path.place - places)[1:600].max() < 0.01


def test_short_bursts_do_not_tell_the_top_speed():
    trace, _ = routine_of(2)
    sustained = ~trace.lately(np.abs(trace.drive) < 1.0, 0.2)
    found = identify(trace._replace(playing=trace.playing & ~sustained), BASE).findings["robot.speed"]
    assert found.estimate is None


def test_an_infrared_ball_is_left_alone():
    base = load_scenario("entry-match")
    findings = identify(measured(base, changed(base, EXACT))[0], base).findings
    changes = report.changes_of(findings, base)
    assert changes["robot.speed"] == pytest.approx(base.robot.speed, rel=0.05)
    assert not [name for name in changes if name.startswith(("ball.", "kicker."))]
    assert "ball.drag: infrared sensors" in report.table(findings, base)


@pytest.mark.parametrize("seconds", [3, 6, 9, 14, 24, 30])
def test_a_short_log_is_refused_or_tells_only_what_it_knows(seconds):
    (trace, _), truth, end = routine_of(2), true_numbers(hidden_robot(2)), 30 * seconds
    cut = [Sightings(*(a[:end] for a in part)) if isinstance(part, Sightings) else part[:end] for part in trace[1:]]
    try:
        findings = identify(Trace("short", *cut), BASE).findings
    except InputError:
        assert seconds < 14
        return
    changed(BASE, report.changes_of(findings, BASE))
    for name in truth.keys() & values(findings).keys():
        value, low, high = findings[name].estimate
        assert abs(value - truth[name]) <= high - low, name


def test_a_match_among_other_robots_tells_the_drive():
    real, script = hidden_robot(4), open_team("striker-keeper")
    batch = match_for((None, open_team("chasers")), changed(real, {"match.home_robots": 1}), 4)
    trace = played(batch, script.controller(BELIEVED.setup(), BELIEVED.limits), BELIEVED, 120)
    found, truth = values(identify(trace, BASE).findings), true_numbers(real)
    assert found["robot.turn_rate"] == pytest.approx(truth["robot.turn_rate"], rel=0.05)
    assert found["robot.speed"] == pytest.approx(truth["robot.speed"], rel=0.1)
    assert found["lag + delay"] == pytest.approx(truth["lag + delay"], abs=0.025)


def test_a_board_that_drives_slower_than_it_is_told_is_pointed_out():
    trace, _ = routine_of(1)
    findings = identify(trace._replace(drive=trace.drive / 0.7), BASE).findings
    assert values(findings)["robot.speed"] == pytest.approx(hidden_robot(1).robot.speed, rel=0.05)
    assert values(findings)["drove ÷ told"] == pytest.approx(0.7, abs=0.015)
    assert "drove ÷ told should be 1, but is 0." in report.table(findings, BASE)
    assert report.changes_of(findings, BASE)["errors.speed"] == pytest.approx(0.3, abs=0.03)


def test_logs_that_cannot_be_of_this_robot_on_this_field_are_refused():
    trace, _ = routine_of(1)
    on_a_stand = Sightings(*(np.broadcast_to(np.nanmedian(seen[:10], 0), seen.shape) for seen in trace.goals))
    for wrong, base, cause in (
        (trace._replace(goals=on_a_stand), BASE, "does not move as it is commanded"),
        (trace._replace(turn=-trace.turn), BASE, "does not move as it is commanded"),
        (trace._replace(goals=Sightings(*(seen * np.nan for seen in trace.goals))), BASE, "sees both goals"),
        (trace, load_scenario("midsize"), "do not stand 8.44 m apart"),
    ):
        with pytest.raises(InputError, match=cause):
            identify(wrong, base)


@pytest.mark.parametrize(("delay", "ticks"), [(0.0, [0, 0]), (0.05, [0, 3]), (0.1, [2, 4]), (0.5, [15, 15])])
def test_the_delays_span_is_centred_on_the_delay(delay, ticks):
    numbers = {"delay": delay, "camera.fps": 29.9}
    findings = {name: Finding(name, "", Estimate(value, value, value)) for name, value in numbers.items()}
    assert report.changes_of(findings, BASE) == {"errors.delay_ticks": ticks, "camera.fps": 30}


@pytest.mark.parametrize("seed", range(5))
def test_a_track_is_cut_at_its_bounce_and_nowhere_else(seed):
    rng, time = np.random.default_rng(seed), np.arange(60) / 30
    bounce = int(rng.integers(15, 45))
    track = time + 1.5j * np.abs(time - time[bounce]) + rng.normal(0, 0.01, (60, 2)) @ [1, 1j]
    first, _ = smooth_pieces(time, track, np.full(60, 0.01))
    assert abs(first.stop - bounce) <= 1
