import numpy as np
import pytest

from trainer.compiler.records import LANES
from trainer.world.outcomes import NOT_YET, Ending


def pass_along(table, apart, **changes):
    """The passer kicks along the field to a shooter that stands with its back to it."""
    world = table(**changes)
    world.place(0, -2, 0)
    world.place(1, -2 + apart, 0)
    world.roll(-1.66, 0)
    world.order(0, auto_kick=2)
    world.move()
    world.order(0)
    return world


def shoot(world, number, kick=True):
    world.place(number, 3.2, 0)
    world.roll(3.54, 0)
    world.order(number, auto_kick=2 * kick, forward=1 - kick)
    world.move(40)
    return Ending(world.endings[0])


def test_a_pass_is_a_metre_long(table):
    world = pass_along(table, np.resize([1.66, 1.68], LANES))
    world.move(60)
    assert list(world.notes["pass_tick"][:2] != NOT_YET) == [False, True]


def test_a_slow_pass_does_not_count(table):
    world = pass_along(table, 2, attempt__pass_time=0.5)
    world.move(60)
    assert world.robots[1]["drill"]["first_touch"][0] > 0
    assert world.notes["pass_tick"][0] == NOT_YET


def test_a_pass_off_a_wall_does_not_count(table):
    world = table()
    world.place(0, -2, 1.4, 0.5)
    world.place(1, 0, 1.6)
    world.roll(-2 + 0.34 * np.cos(0.5), 1.4 + 0.34 * np.sin(0.5))
    world.order(0, auto_kick=2)
    world.move(90)
    assert world.robots[1]["drill"]["first_touch"][0] > 0
    assert world.notes["pass_tick"][0] == NOT_YET


@pytest.mark.parametrize(
    ("apart", "scorer", "kick", "ending"),
    [
        (2, 1, True, Ending.GOAL),
        (1.2, 1, True, Ending.UNEARNED),
        (2, 0, True, Ending.UNEARNED),
        (2, 1, False, Ending.UNEARNED),
    ],
)
def test_a_goal_is_the_shooters_kick_after_a_pass(table, apart, scorer, kick, ending):
    world = pass_along(table, apart)
    world.move(45)
    assert shoot(world, scorer, kick) == ending


@pytest.mark.parametrize(("kick", "ending"), [(True, Ending.GOAL), (False, Ending.UNEARNED)])
def test_alone_any_kick_counts(table, kick, ending):
    assert shoot(table(alone=0), 0, kick) == ending


def test_the_ball_must_clear_the_post_and_reach_the_back(table):
    world = table()
    x, y, vx = np.resize([[3.5, 0.88, 2], [3.5, 0.9, 2], [-3.5, 0, -2], [3.5, 0, 0.85]], (LANES, 3)).T
    world.roll(x, y, vx)
    world.move(600)
    assert list(world.endings[:4]) == [Ending.UNEARNED, Ending.TIMEOUT, Ending.OWN_GOAL, Ending.TIMEOUT]
    assert 4 < world.ball["x"][3] < 4.11


def test_junior_fouls_and_collisions(table):
    spots = {
        (0, -0.81): Ending.RUNNING,
        (0, -0.83): Ending.FOUL,
        (-1.12, 0.6): Ending.RUNNING,
        (-1.13, 0.6): Ending.FOUL,
        (-0.93, 0): Ending.RUNNING,
        (-0.94, 0): Ending.FOUL,
        (-0.99, 0.32): Ending.RUNNING,
        (-0.99, 0.30): Ending.FOUL,
        (-1.05, 0.36): Ending.FOUL,
        (0.66, 0): Ending.RUNNING,
        (0.68, 0): Ending.COLLISION,
        (0, 0.43): Ending.COLLISION,
    }
    world = table("junior")
    world.place(0, *np.resize(list(spots), (LANES, 2)).T)
    world.place(1, 0, 0.6)
    world.place(2, 0.85, 0)
    world.roll(0.3, 0)
    world.move()
    assert dict(zip(spots, world.endings, strict=False)) == spots


def test_the_keepers_touch_ends_the_attempt(table):
    world = table("junior")
    world.place(2, 0.85, 0)
    world.roll(0.5, 0, 3)
    world.move(10)
    assert (world.endings == Ending.SAVED).all()
