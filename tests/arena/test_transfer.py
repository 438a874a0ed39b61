import pytest

from onboard.brain.policy import load_policy
from onboard.support.errors import InputError
from tests.needs import need_module
from tests.trained import trained
from trainer.scenarios import load_scenario
from trainer.world.outcomes import Ending


@pytest.fixture(autouse=True)
def _mujoco():
    need_module("mujoco")


def test_the_mujoco_robots_measure_like_midsize_ones():
    from benchmarks.mujoco_transfer.measuring import measure

    nominal = load_scenario("midsize")
    measured = load_scenario("midsize", measure(nominal))
    assert measured.robot.speed == pytest.approx(nominal.robot.speed, rel=0.05)
    assert measured.robot.turn_rate == pytest.approx(nominal.robot.turn_rate, rel=0.05)
    assert measured.robot.lag == pytest.approx(nominal.robot.lag, abs=0.03)
    assert measured.ball.friction == pytest.approx(nominal.ball.friction, rel=0.2)
    assert abs(nominal.kicker.speed / measured.kicker.speed - 1) < measured.errors.kick


def test_robots_move_only_by_the_grip_of_their_wheels():
    from benchmarks.mujoco_transfer.arena import Arena

    arena, distances = Arena(load_scenario("midsize")), []
    for grip in (1, 0.001):
        arena.model.geom_friction[:, 0] *= grip
        arena.set_up([(0, 0, 0), (1.2, 0, 0)], (0, 1))
        arena.robots[0].drive(1, 0)
        collided = [arena.tick().collision for _ in range(30)]
        distances.append(arena.robots[0].pose[0])
        assert any(collided) == (grip == 1)
    assert distances[0] > 0.7 > 0.05 > distances[1]


def test_a_policy_for_another_kind_of_robot_is_refused():
    from benchmarks.mujoco_transfer.match import MujocoDrill

    with pytest.raises(InputError, match="two wheels"):
        MujocoDrill(load_policy(trained("junior")))


def test_a_stored_table_passes_and_scores_in_mujoco_but_not_without_a_kicker():
    from benchmarks.mujoco_transfer.match import MujocoDrill

    match = MujocoDrill(load_policy(trained("midsize")))
    score = match.score(16)
    assert score.passes >= score.endings[Ending.GOAL] >= 8
    match.arena.model.actuator_gear[[2, 5]] = 0
    assert match.score(3).goal_rate == 0
