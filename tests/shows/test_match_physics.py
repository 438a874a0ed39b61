"""A match's physics and senses, on staged scenes and on seeded random ones."""

from itertools import combinations
from math import cos, pi, sin

import numpy as np
import pytest

from onboard.brain.signals import UNSEEN
from tests.shows.scenes import (
    BACK_WALL,
    BALL_RADIUS,
    CONTACT,
    FPS,
    GOAL_LINE,
    NO_REFEREE,
    POST,
    RADIUS,
    WALL_X,
    WALL_Y,
    Scene,
    spread,
)
from trainer.compiler.records import LANES
from trainer.world.outcomes import NOBODY

WEDGE_PULL = 9.81 * 5 / 7 * sin(np.arctan(0.2))
PAIRS = [(0, 2), (2, 0), (1, 2), (3, 0), (0, 1), (3, 2)]


def free(robots, ball=(0.3, -0.7), changes=None, **options):
    return Scene(robots, ball, NO_REFEREE | (changes or {}), **options)


def called(scene):
    """The lanes in which the referee has just moved something."""
    return scene.batch._memory.pitch[0]["match"]["calls"][: scene.lanes] != 0


def test_a_robot_speeds_up_and_brakes_within_its_traction():
    scene = free({0: (-0.9, 0.5)}, changes={"errors.acceleration": 0.3}, lanes=LANES).drive(0, 1.5)
    speeds = [scene.of_robots("forward")[0, 0] for _ in scene.ticks(0.9)]
    assert speeds[-1] == pytest.approx(1.5, abs=0.03)
    speeds += [scene.of_robots("forward")[0, 0] for _ in scene.drive(0, -1.5).ticks(0.5)]
    most = abs(np.diff(speeds, axis=0)).max(axis=0) * FPS
    assert 3.49 < most.min() < 3.8
    assert 6.2 < most.max() < 6.51


def test_spinning_does_not_turn_a_fast_robot_beyond_its_traction():
    scene = free({0: (-0.9, 0)}).drive(0, 1.5)
    scene.run(0.6)
    velocities = [scene.of_robots("vx", "vy")[:, 0, 0] for _ in scene.drive(0, 1.5, turn=6).ticks(0.6)]
    assert np.hypot(*np.diff(velocities, axis=0).T).max() * FPS < 5.1


@pytest.mark.parametrize(("one", "other"), PAIRS)
def test_equal_robots_push_each_other_to_a_standstill(one, other):
    state = free({one: (-0.5, 0, 0), other: (0.5, 0, pi)}).drive(one, 1.5).drive(other, 1.5).run(1)
    assert (state.robots[one].x, state.robots[other].x) == pytest.approx((-RADIUS, RADIUS), abs=0.002)


def test_a_robot_pushes_no_harder_through_the_ball_than_with_its_body():
    def pushed(gap, ball):
        scene = free({0: (-0.5, 0, 0), 2: (-0.5 + gap, 0, pi)}, ball).drive(0, 1.5).drive(2, 0.1)
        return scene.run(1).robots[2].x + 0.5 - gap

    assert 0 < pushed(2 * CONTACT, (-0.5 + CONTACT, 0)) <= pushed(2 * RADIUS, (0.3, -0.7)) + 0.02


@pytest.mark.parametrize(("one", "other"), PAIRS)
@pytest.mark.parametrize("kick", [0, 3])
def test_a_contested_ball_has_no_favourite(one, other, kick):
    """The same scene, with the two robots' numbers exchanged, gives the same play."""
    near, far, aside, speed = spread(1, (0.2, 0.4), (0.2, 0.4), (-0.04, 0.04), (0.3, 1.2))
    far[::2], paths = near[::2], []
    for left, right in ((one, other), (other, one)):
        scene = free({left: (-near, 0, 0), right: (far, 0, pi)}, (0, aside), {"dribbler.grip": [4, 4]}, lanes=LANES)
        scene.drive(left, speed, kick=kick, dribble=True).drive(right, speed, kick=kick, dribble=True)
        scene.run(0.6)
        holder = scene.of_ball("holder")[0]
        assert np.all(holder[::2] == NOBODY)
        paths.append([*scene.of_ball("x", "y"), holder == left, holder == right])
    assert np.mean(np.abs(np.subtract(*paths)).max(axis=0) < 0.005) > 0.95


@pytest.mark.parametrize("against", ["a robot", "a wall", "a corner", "a post"])
def test_a_squeezed_ball_does_not_sink(against):
    aside, dribble = spread(2, (-0.01, 0.01))[0], np.arange(LANES) % 2
    robots, ball = {
        "a robot": ({0: (-0.4, 0, 0), 2: (0.4, 0, pi)}, (0, aside)),
        "a wall": ({0: (0, 0.4, pi / 2)}, (aside, 0.6)),
        "a corner": ({0: (WALL_X - 0.3, WALL_Y - 0.3, pi / 4)}, (WALL_X - 0.1 + aside, WALL_Y - 0.1)),
        "a post": ({0: (0.6, POST, 0)}, (0.9, POST + aside)),
    }[against]
    scene = free(robots, ball, lanes=LANES).drive(0, 1.5, dribble=dribble).drive(2, 1.5, dribble=dribble)
    for _ in scene.ticks(1.5):
        (x, y), (robot_x, robot_y) = scene.of_ball("x", "y"), scene.of_robots("x", "y")
        assert np.hypot(robot_x - x, robot_y - y).min() > CONTACT - 0.005
        assert np.all((abs(x) <= WALL_X - BALL_RADIUS + 1e-4) & (abs(y) <= WALL_Y - BALL_RADIUS + 1e-4))


def gap_to_goals(x, y):
    return np.hypot(np.maximum(GOAL_LINE - abs(x), 0), np.maximum(abs(y) - POST, 0))


@pytest.mark.parametrize("seed", range(3))
def test_nothing_passes_through_anything_in_a_brawl(seed):
    """All four robots charge at the ball, and kick and dribble at random. A pile-up may give a little for one step."""
    scene, generator = free(None, lanes=LANES, seed=seed, exact=False), np.random.default_rng(seed)
    overlaps = []
    for tick in scene.ticks(20):
        (x, y, vx, vy), (robot_x, robot_y, heading) = (
            scene.of_ball("x", "y", "vx", "vy"),
            scene.of_robots("x", "y", "heading"),
        )
        assert np.hypot(robot_x - x, robot_y - y).min() > CONTACT - BALL_RADIUS
        for one, other in combinations(range(4), 2):
            overlaps.append(2 * RADIUS - np.hypot(robot_x[one] - robot_x[other], robot_y[one] - robot_y[other]))
        assert gap_to_goals(robot_x, robot_y).min() > RADIUS - 0.015
        assert abs(robot_x).max() < WALL_X - RADIUS + 0.025
        assert abs(robot_y).max() < WALL_Y - RADIUS + 0.025
        assert np.all(abs(x) <= np.where(abs(y) < POST, BACK_WALL, WALL_X) - BALL_RADIUS + 1e-4)
        assert np.all((abs(x) < GOAL_LINE) | (abs(abs(y) - POST) > BALL_RADIUS - 1e-4))
        # The fastest ball is a kick that rebounds from a robot at full speed.
        assert np.hypot(vx, vy).max() < 0.4 * 3.45 + 1.4 * 1.73 + 0.7
        for number in range(4 if tick % 6 == 0 else 0):
            bearing = np.arctan2(y - robot_y[number], x - robot_x[number]) - heading[number]
            bearing += generator.normal(0, 0.3, LANES)
            kick, dribble = generator.random((2, LANES)) < [[0.2], [0.7]]
            scene.drive(number, 1.5 * np.cos(bearing), 1.5 * np.sin(bearing), 4 * np.sin(bearing), 3 * kick, dribble)
    assert np.max(overlaps) < 2 * RADIUS / 3
    assert np.quantile(overlaps, 0.999) < 0.02


@pytest.mark.parametrize("seed", range(3))
def test_a_ball_never_gains_energy_among_robots_that_stand_still(seed):
    def energy():
        x, y, vx, vy = scene.of_ball("x", "y", "vx", "vy")
        climbed = np.maximum(abs(y) - WALL_Y + 0.1, 0) + np.maximum(abs(x) - WALL_X + 0.1, 0) * (abs(y) > POST)
        return (vx**2 + vy**2) / 2 + WEDGE_PULL * climbed

    robots = {0: (-0.6, 0.78), 1: (-0.5, -0.3), 2: (1.09, 0.5), 3: (0.5, -0.2)}
    lossless = {"ball.friction": 0, "ball.drag": 0, "ball.wall_bounce": 0.9, "ball.robot_bounce": 0.9}
    scene = free(robots, spread(seed, (-0.3, 0.3), (-0.7, 0.7), (-3, 3), (-3, 3)), lossless, lanes=LANES)
    least, playing = energy(), np.ones(LANES, bool)
    for _ in scene.ticks(15):
        playing &= ~called(scene)
        assert np.all((energy() < 1.01 * least + 0.02)[playing])
        least = np.minimum(least, energy())
    assert playing.sum() > 5


def test_a_robot_that_speeds_up_does_not_glue_the_ball_to_its_side():
    scene = free({0: (-0.8, 0, 0)}, (-0.8 + CONTACT * cos(0.7), CONTACT * sin(0.7))).drive(0, 1.5)
    speeds = [scene.ball["vy"][0] for _ in scene.ticks(0.3)]
    assert scene.ball["y"][0] - CONTACT * sin(0.7) > 0.7 * sum(speeds[:-1]) / FPS


def test_the_fastest_ball_does_not_pass_through_a_robot_or_a_post():
    start, aside = spread(3, (-0.7, -0.3), (-0.05, 0.05))
    scene = free({0: (0.3, 0, 0)}, (start, aside, 15, 0), lanes=LANES)
    assert all(scene.of_ball("x").max() < 0.3 for _ in scene.ticks(0.13))
    scene = free({}, (GOAL_LINE + 0.04, 1 + start / 2 - 0.1, 0, -15), lanes=LANES)
    assert all(scene.of_ball("y").min() > POST for _ in scene.ticks(0.2))


def test_robots_cannot_drive_into_a_goal_from_any_side():
    y, aim = spread(4, (-0.8, 0.8), (-POST, POST))
    x = np.where(abs(y) > 0.5, WALL_X - RADIUS - 0.01, 0.6)
    scene = free({0: (x, y, np.arctan2(aim - y, BACK_WALL - x))}, (0, 0), lanes=LANES).drive(0, 1.5)
    gaps = [gap_to_goals(*scene.of_robots("x", "y")[:, 0]) for _ in scene.ticks(1.5)]
    assert np.min(gaps, axis=0) == pytest.approx(RADIUS, abs=0.001)


@pytest.mark.parametrize(
    ("grip", "motion", "keeps"),
    [
        (2, {"forward": 1.5}, True),
        (2, {"forward": -1.5}, False),
        (6, {"forward": -1.5}, True),
        (2, {"left": 1.5}, False),
        (6, {"left": 1.5}, True),
        (2, {"left": 0.2}, True),
        (2, {"turn": 6}, False),
        (2, {"turn": 2}, True),
    ],
)
def test_the_dribbler_loses_a_ball_that_needs_more_than_its_grip(grip, motion, keeps):
    scene = free({0: (0, 0, 0)}, (CONTACT, 0), {"dribbler.grip": [grip, grip]}).drive(0, dribble=True)
    scene.run(0.2)
    holders = [scene.ball["holder"][0] for _ in scene.drive(0, **motion, dribble=True).ticks(0.5)]
    assert (NOBODY not in holders) == keeps


def test_a_dribbler_cannot_drag_a_ball_faster_by_catching_it_again_and_again():
    scene = free({0: (0, -0.6, 0)}, (CONTACT, -0.6), {"dribbler.grip": [2, 2]}).drive(0, dribble=True)
    scene.run(0.2)
    for tick in scene.ticks(0.6):
        scene.drive(0, left=1.5, dribble=tick % 2)
        assert scene.ball["vy"][0] <= 2 * (tick + 1) / FPS + 0.2


@pytest.mark.parametrize(("holder", "thief"), PAIRS[:4])
def test_an_opponents_touch_frees_a_held_ball(holder, thief):
    scene = free({holder: (0, 0, 0), thief: (CONTACT + 0.1, 0.4, -pi / 2)}, (CONTACT, 0)).drive(holder, dribble=True)
    assert scene.run(0.2).ball.holder == holder
    assert scene.drive(thief, 0.8).run(0.8).ball.holder == NOBODY


def test_the_kicker_has_one_power_a_small_error_of_aim_and_a_recharge():
    scene = free({0: (-0.5, 0, 0)}, (-0.5 + CONTACT, 0), {"errors.aim_deg": 2}, lanes=LANES).drive(0, kick=0.5)
    scene.run(1 / FPS)
    vx, vy = scene.of_ball("vx", "vy")
    assert np.hypot(vx, vy) == pytest.approx(3, abs=0.01)
    assert 1.5 < np.degrees(abs(vy / vx).max()) < 2.01
    kicks = []
    for _ in range(FPS):
        scene.batch.place_ball(-0.5 + CONTACT, 0)
        scene.run(1 / FPS)
        kicks.append(scene.ball["kickers"][0])
    assert np.flatnonzero(kicks).tolist() == [14, 29]


def test_the_wedge_rolls_a_ball_back_from_every_wall_but_not_out_of_a_goal():
    x, y = np.array([(0, WALL_Y - 0.03), (0, 0.03 - WALL_Y), (WALL_X - 0.03, 0.5), (0.03 - WALL_X, -0.5), (1.13, 0)]).T
    scene = free({}, (x, y), lanes=5)
    scene.run(0.1)
    assert np.hypot(*scene.of_ball("vx", "vy"))[:4] == pytest.approx(0.1 * WEDGE_PULL, rel=0.1)
    scene.run(1)
    x, y = scene.of_ball("x", "y")
    assert np.all((abs(x[:4]) < WALL_X - 0.1) & (abs(y[:4]) < WALL_Y - 0.1))
    assert x[4] == pytest.approx(1.13)


def messages(changes, seconds):
    """By tick and lane: whether robot 0 heard its teammate, and how many ticks late."""
    scene = free({0: (-0.5, 0.3), 1: (-0.5, -0.3)}, changes=changes, lanes=LANES)
    listener = scene.robots[0]
    log = np.array(
        [(listener["senses"]["radio"]["heard"] != 0, listener["heard"].copy()) for _ in scene.ticks(seconds)]
    )
    return log[FPS:, 0] != 0, np.arange(FPS, len(log))[:, None] - (2 * log[FPS:, 1] - 1)


def test_the_radio_has_its_rate_and_loss():
    steady = {"radio.outages": 0, "radio.latency_s": [0.1, 0.1]}
    assert messages(steady | {"radio.lost": 0}, 5)[0].mean() * FPS == 15
    assert messages(steady, 10)[0].mean() * FPS == pytest.approx(13.5, abs=0.2)
    assert not messages({"radio.rate": 0}, 2)[0].any()


def test_messages_are_30_to_150_ms_late_and_never_out_of_order():
    heard, late = messages({"radio.outages": 0}, 10)
    assert set(late[heard]) == {1, 2, 3, 4}
    assert np.diff(late, axis=0).max() == 1


def test_the_radio_has_outages_of_seconds():
    heard, late = messages({"radio.lost": 0}, 120)
    silences = late[:-1][heard[1:] & (late[:-1] > 10)] / FPS
    assert silences.mean() == pytest.approx(3, rel=0.2)
    assert silences.sum() / (119 * LANES) == pytest.approx(0.05, rel=0.3)


def sightings(robots, false_robots=0):
    scene = free(robots, changes={"errors.range_bias": 0, "errors.false_robots": false_robots}, lanes=LANES)
    seen = scene.robots[0]["senses"]["robots"]
    log = np.array(
        [
            [seen[slot][part].copy() for slot in seen.dtype.names for part in ("bearing", "range")]
            for _ in scene.ticks(2)
        ]
    )
    assert not scene.robots[0]["senses"]["mate"]["range"].any()
    return log[:, 0::2] / 1000, log[:, 1::2] / 1000


def test_an_opponent_within_a_metre_is_seen_in_four_frames_of_five():
    bearings, ranges = sightings({0: (-0.3, -0.2, 0.5), 2: (-0.3 + 0.8 * cos(0.9), -0.2 + 0.8 * sin(0.9))})
    seen = ranges != UNSEEN
    assert not seen[:, 1:].any()
    assert seen[:, 0].mean() == pytest.approx(0.8, abs=0.03)
    assert (ranges[seen].min(), ranges[seen].max()) == pytest.approx((0.8 * 0.88, 0.8 * 1.12), abs=0.005)
    assert bearings[seen].mean() == pytest.approx(0.4, abs=0.005)


def test_far_and_hidden_robots_are_not_seen():
    _, ranges = sightings({0: (-0.6, 0), 2: (-0.2, 0), 3: (0.2, 0), 1: (0.3, 0.6)})
    assert 0.3 < ranges.max() < 0.5


def test_now_and_then_a_robot_is_seen_that_is_not_there():
    _, ranges = sightings({0: (0, 0)}, false_robots=0.05)
    assert (ranges != UNSEEN).any(axis=1).mean() == pytest.approx(0.05, abs=0.015)
