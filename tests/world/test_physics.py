"""The world against closed forms."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from trainer.compiler.records import LANES

NO_FRICTION = {"ball__friction": 0, "ball__drag": 0}


def test_a_drive_follows_a_first_order_lag(table):
    world = table()
    world.place(0, -3, 1.5)
    world.order(0, forward=1)
    world.move(15)
    assert_allclose(world.robots[0]["x"], -3 + 0.5 - 0.1 * (1 - np.exp(-5)), atol=1e-5)


def test_driving_and_turning_make_a_circle(table):
    world = table(robot__lag=0)
    world.place(0, -2, 0)
    world.order(0, forward=0.8, turn=1.6)
    world.move(45)
    assert_allclose(world.robots[0]["x"], -2 + 0.5 * np.sin(2.4), atol=1e-3)
    assert_allclose(world.robots[0]["y"], 0.5 * (1 - np.cos(2.4)), atol=1e-3)


@pytest.mark.parametrize(("name", "forward", "left"), [("midsize", 1, 0), ("junior", 0.6, 0.8)])
def test_wheels_give_no_more_than_they_have(table, name, forward, left):
    world = table(name, robot__lag=0)
    world.order(0, forward=3, left=4)
    world.move()
    assert_allclose([world.robots[0]["forward"][0], world.robots[0]["left"][0]], [forward, left], atol=1e-5)


def test_orders_arrive_one_to_three_ticks_late(table):
    world = table(errors__delay_ticks=[1, 3])
    world.order(0, forward=1)
    idle = np.zeros(LANES, int)
    for _ in range(6):
        world.move()
        idle += world.robots[0]["forward"] == 0
    assert set(idle) == {1, 2, 3}


@pytest.mark.parametrize(("name", "friction", "drag", "top"), [("midsize", 0.5, 0.3, 2.5), ("junior", 0.05, 0.6, 1.0)])
def test_the_ball_rolls_out_as_far_as_the_closed_form(table, name, friction, drag, top):
    world, speed = table(name), np.linspace(0.1, top, LANES)
    start = -0.45 * world.scenario.field.length
    world.place(0, 0, 0.6)
    world.place(1, -0.5, 0.6)
    world.roll(start, -0.5, speed)
    world.move(200)
    expected = speed / drag - friction / drag**2 * np.log(1 + drag * speed / friction)
    assert_allclose(world.ball["x"] - start, expected, atol=1e-3)


def test_a_wall_returns_half_the_speed_into_it(table):
    world = table(**NO_FRICTION)
    world.roll(-3, 1.39, 0.3, 1)
    world.move(30)
    assert_allclose([world.ball[name][0] for name in ("x", "y", "vx", "vy")], [-2.7, 1.64, 0.3, -0.5], atol=1e-4)


def test_a_glancing_ball_keeps_its_speed_along_the_robot(table):
    world, offset = table(**NO_FRICTION), np.linspace(-0.3, 0.3, LANES)
    world.place(0, 0, 0, np.pi)
    world.place(1, -3, 1.5)
    world.roll(1, offset, -1)
    world.move(30)
    sin = offset / 0.33
    cos = np.sqrt(1 - sin**2)
    assert_allclose(world.ball["vx"], -1 + 1.3 * cos * cos, atol=2e-3)
    assert_allclose(world.ball["vy"], 1.3 * cos * sin, atol=2e-3)


def test_no_ball_is_fast_enough_to_tunnel(table):
    world = table("junior", **NO_FRICTION)
    world.place(0, 0, -0.5, np.pi / 2)
    world.place(1, 0.3, -0.5, np.pi / 2)
    world.roll(-0.13, -0.5, np.linspace(1, 60, LANES))
    world.move()
    assert (world.ball["x"] <= -0.11).all()
    assert_allclose(world.ball["vx"], -0.4 * np.linspace(1, 60, LANES), rtol=1e-3)


@pytest.mark.parametrize("name", ["midsize", "junior"])
def test_wild_play_keeps_the_ball_inside_and_adds_no_energy(table, name):
    world, random = table(name, perfect=False, ball__friction=0), np.random.default_rng(1)
    field, radius = world.scenario.field, world.scenario.ball.radius
    world.ball["vx"], world.ball["vy"] = random.uniform(-9, 9, (2, LANES))
    for _ in range(150):
        before = np.hypot(world.ball["vx"], world.ball["vy"])
        world.move()
        x, y, playing = abs(world.ball["x"]), abs(world.ball["y"]), world.endings == 0
        in_goal = y < field.goal_width / 2
        assert (y <= field.width / 2 + field.margin - radius + 1e-5).all()
        assert (in_goal | (x <= field.length / 2 + field.margin - radius + 1e-5))[playing].all()
        assert (np.hypot(world.ball["vx"], world.ball["vy"]) <= before + 1e-4)[playing].all()


def test_a_robot_cannot_drive_through_a_ball_against_the_wall(table):
    world = table()
    world.place(0, 0, 1.2, np.pi / 2)
    world.roll(0, 1.89)
    world.order(0, forward=1)
    world.move(40)
    assert 1.87 < world.ball["y"][0] <= 1.89
    assert_allclose(world.ball["y"] - world.robots[0]["y"], 0.33, atol=1e-4)


def test_the_automatic_kick_needs_arming_reach_and_angle(table):
    world = table(**NO_FRICTION)
    angle, gap, armed = np.zeros(LANES), np.full(LANES, 0.029), np.full(LANES, 2.0)
    angle[1:3], gap[3], armed[4] = np.radians([19, 21]), 0.031, 0
    world.place(0, 0, 0)
    world.roll((0.33 + gap) * np.cos(angle), (0.33 + gap) * np.sin(angle))
    world.order(0, auto_kick=armed)
    world.move()
    assert_allclose(world.ball["vx"][:5], [2, 2, 0, 0, 0], atol=1e-5)


def test_the_kicker_recharges(table):
    world, fired = table(), []
    world.place(0, 0, 0)
    world.order(0, auto_kick=2)
    for tick in range(20):
        world.roll(0.34, 0)
        world.move()
        fired += [tick] * int(world.ball["vx"][0] > 1)
    assert fired == [0, 9, 18]


def test_the_dribbler_catches_only_a_slow_ball_from_ahead(table):
    world = table("junior", **NO_FRICTION)
    speed, angle, on = np.full(LANES, 2.1), np.zeros(LANES), np.ones(LANES)
    speed[1], angle[2:4], on[4] = 2.3, np.radians([28, 32]), 0
    world.place(0, -0.5, 0)
    world.roll(-0.5 + 0.3 * np.cos(angle), 0.3 * np.sin(angle), -speed * np.cos(angle), -speed * np.sin(angle))
    world.order(0, dribble=on)
    world.move(10)
    assert list(world.robots[0]["held"][:5]) == [1, 0, 1, 0, 0]
    world.order(0, dribble=1, turn=3, forward=-0.1)
    world.move(10)
    assert world.ball["y"][0] - world.robots[0]["y"][0] == pytest.approx(0.111 * world.robots[0]["sin"][0], abs=1e-5)
    world.order(0, dribble=1, kick=1.5)
    world.move(2)
    assert np.hypot(world.ball["vx"][0], world.ball["vy"][0]) == pytest.approx(1.5, abs=1e-3)


def test_the_keeper_follows_the_ball_within_its_reach_and_speed(table):
    world, y = table("junior"), np.linspace(-0.75, 0.75, LANES)
    world.roll(0.55, y)
    fastest = 0
    for _ in range(60):
        world.move()
        fastest = max(fastest, abs(world.robots[2]["vy"]).max())
    assert_allclose(world.robots[2]["y"], np.clip(0.6 * y, -0.3, 0.3), atol=0.003)
    assert 0.99 < fastest <= 1.0001


def test_the_keeper_has_one_lag_of_150_ms(table):
    world = table("junior")
    world.place(2, 0.85, 0)
    world.roll(0.55, 0.2)
    world.move(6)
    assert_allclose(world.robots[2]["y"], 0.12 * (1 - np.exp(-0.2 / 0.15)), atol=1e-5)


def test_a_kick_can_carry_the_robots_speed(table):
    world = table(kicker__carry=0.5, robot__lag=0)
    world.place(0, 0, 0)
    world.roll(0.38, 0)
    world.order(0, forward=0.8, auto_kick=2)
    world.move()
    assert_allclose(world.ball["vx"], 2.4, atol=1e-5)


@pytest.mark.parametrize("name", ["midsize", "junior"])
def test_a_mirrored_world_plays_out_mirrored(table, name):
    left, right, random = table(name), table(name), np.random.default_rng(2)
    left.ball["vx"], left.ball["vy"] = random.uniform(-2, 2, (2, LANES))
    right.roll(left.ball["x"], -left.ball["y"], left.ball["vx"], -left.ball["vy"])
    for number, robot in enumerate(left.robots):
        right.place(number, robot["x"], -robot["y"], -robot["heading"])
    for _ in range(12):
        for number in range(2):
            forward, sideways, turn = random.uniform(-1, 1, (3, LANES))
            left.order(number, forward=forward, left=sideways, turn=turn, auto_kick=2, dribble=1)
            right.order(number, forward=forward, left=-sideways, turn=-turn, auto_kick=2, dribble=1)
        left.move(10)
        right.move(10)
        assert_allclose(left.ball["y"], -right.ball["y"], atol=1e-4)
        assert_allclose(left.robots["x"], right.robots["x"], atol=1e-4)
        for thing in ("ball", "mate", "goal"):
            (bearing, distance), (other_bearing, other_distance) = left.look(0, thing), right.look(0, thing)
            assert_allclose(distance, other_distance, atol=0.002)
            assert_allclose(np.sin(bearing + other_bearing)[distance > 0], 0, atol=0.002)
    assert (left.endings == right.endings).all()
    assert (left.robots["drill"]["first_touch"][:2] > 0).sum() > 5


def test_each_robot_moves_bounces_and_kicks_by_its_own_numbers(table):
    world = table(robot__lag=0, **NO_FRICTION)
    bodies = world.batch._memory.seats["body"]
    bodies["speed"][1], bodies["turn_rate"][1], bodies["radius"][1], bodies["kick_speed"][1] = 0.4, 0.5, 0.1, 1.2
    for number, y in enumerate((-1, 1)):
        world.place(number, -2, y)
        world.order(number, forward=3)
    world.roll(3, 0)
    world.move(30)
    assert_allclose(world.robots["x"][:, 0], [-1, -1.6], atol=1e-4)

    for number, y in enumerate((-1, 1)):
        world.place(number, 0, y)
        world.order(number, auto_kick=2)
    # Only the large robot reaches a ball at 0.34 m.
    world.roll(*np.resize([[0.34, -1], [0.34, 1], [0.22, 1]], (LANES, 2)).T)
    world.move()
    assert_allclose(world.ball["vx"][:3], [2, 0, 1.2], atol=1e-5)

    world.roll(-1, np.resize([-1, 1], LANES), 1)
    world.move(60)
    assert_allclose(world.ball["x"][:2], [-0.33 - 0.3 * 1.33, -0.21 - 0.3 * 1.21], atol=0.011)
