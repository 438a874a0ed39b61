import pytest

from benchmarks.foreign import identified
from onboard.brain.policy import load_policy
from onboard.support.errors import InputError
from tests.needs import need_module
from tests.trained import trained
from trainer.identification.report import changes_of
from trainer.scenarios import load_scenario
from trainer.world.outcomes import Ending


@pytest.fixture(autouse=True)
def _mujoco():
    need_module("mujoco")


def test_the_mujoco_robots_measure_like_midsize_ones():
    from benchmarks.mujoco_transfer.measuring import measure

    nominal = load_scenario("midsize")
    measured = load_scenario("midsize", changes_of(identified(measure(nominal, count=1), nominal).findings, nominal))
    assert 0.95 < measured.robot.speed / nominal.robot.speed < 1
    assert 0.95 < measured.robot.turn_rate / nominal.robot.turn_rate < 1
    assert measured.robot.lag + measured.setup().delay == pytest.approx(0.13, abs=0.025)
    assert 4 < measured.robot.motor_acceleration < 9
    assert measured.ball.friction + measured.ball.drag == pytest.approx(0.75, rel=0.2)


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
