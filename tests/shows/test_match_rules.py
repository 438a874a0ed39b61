"""Each of the referee's rules on a staged scene, for either team."""

from math import cos, hypot, pi

import numpy as np
import pytest

from onboard.players.teams import Team
from tests.shows.policies import match_policy
from tests.shows.scenes import AREA_X, CONTACT, FPS, RADIUS, SPOT_X, SPOT_Y, WALL_Y, Scene
from trainer.matches import play_series
from trainer.scenarios import load_scenario
from trainer.world.outcomes import NOBODY, Call

PATIENT = {"match.progress_s": [3600, 3600]}
PROMPT = {"match.progress_s": [3, 3]}


class Side:
    """Tells a scene as one team sees it: robots 0 and 1 are its own, and it attacks along +x."""

    def __init__(self, team):
        self.team, self.end = team, 1 - 2 * team
        self.us, self.mate, self.them, self.their_mate = (number ^ 2 * team for number in range(4))

    def scene(self, robots, ball=(0.3, -0.7), changes=PATIENT):
        placed = {n: (self.end * x, self.end * y, heading + pi * self.team) for n, (x, y, heading) in robots.items()}
        return Scene(placed, [self.end * value for value in ball], changes)

    def place(self, thing):
        return pytest.approx((self.end * thing.x, self.end * thing.y), abs=0.005)

    def ours_first(self, pair):
        return tuple(pair[:: self.end])


@pytest.fixture(params=[0, 1], ids=["home", "away"])
def side(request):
    return Side(request.param)


def gaps_to_ball(state):
    return [hypot(robot.x - state.ball.x, robot.y - state.ball.y) - CONTACT for robot in state.robots]


def kicks_off(state):
    gaps = gaps_to_ball(state)
    assert (state.ball.x, state.ball.y) == (0, 0)
    assert all(robot.present for robot in state.robots)
    assert all(robot.x <= -RADIUS for robot in state.robots[:2])
    assert all(robot.x >= RADIUS for robot in state.robots[2:])
    team = int(np.argmin(gaps)) // 2
    assert min(gaps[:2] if team else gaps[2:]) >= 0.3
    return team


def test_kick_offs_are_legal_vary_and_take_turns():
    batch = Scene(lanes=64).batch
    states = [batch.state(lane) for lane in range(64)]
    assert [kicks_off(state) for state in states] == [0, 1] * 32
    assert len({state.robots[0].y for state in states}) == 64


def test_the_other_team_kicks_off_the_second_half_and_the_match_ends_on_time():
    scene = Scene(changes={"match.half_s": 2})
    first = kicks_off(scene.batch.state())
    state = scene.until(Call.HALF_TIME)
    assert (state.tick, state.half, state.clock_s, kicks_off(state)) == (2 * FPS, 1, 0, 1 - first)
    scene.run(2)
    assert scene.ended["ticks"].tolist() == [4 * FPS]


def test_a_goal_costs_ten_seconds_and_the_team_that_conceded_kicks_off(side):
    scene = side.scene({side.us: (0.4, 0, 0)}, (0.4 + CONTACT, 0)).drive(side.us, kick=3)
    state = scene.until(Call.GOAL)
    assert side.ours_first(state.goals) == (1, 0)
    assert scene.counts("own_goals") == (0, 0)
    assert side.ours_first(scene.counts("kicks")) == (1, 0)
    assert state.clock_s == pytest.approx(state.tick / FPS + 10)
    assert kicks_off(state) == 1 - side.team


@pytest.mark.parametrize(
    "ball", [(1.12, 0, 0.02, 0), (0.8, 0.29, 2, 0), (0.8, 0.4, 2, 0)], ids=["short", "post", "wide"]
)
def test_only_the_back_wall_gives_a_goal(side, ball):
    assert side.scene({}, ball).run(1).goals == (0, 0)


def test_an_own_goal_counts_for_the_other_team(side):
    scene = side.scene({side.us: (-0.4, 0, pi)}, (-0.4 - CONTACT, 0)).drive(side.us, kick=3)
    assert side.ours_first(scene.until(Call.OWN_GOAL).goals) == (0, 1)
    assert side.ours_first(scene.counts("own_goals")) == (1, 0)


def test_a_shot_that_glances_off_the_keeper_is_no_own_goal(side):
    scene = side.scene({side.us: (0.2, 0, 0), side.them: (0.8, 0.107, pi)}, (0.2 + CONTACT, 0)).drive(side.us, kick=3)
    assert any(scene.robots[side.them]["touches"][0] for _ in scene.ticks(0.3))
    scene.until(Call.GOAL, 1)
    assert scene.counts("own_goals") == (0, 0)


@pytest.mark.parametrize(
    ("start", "out"),
    [
        ((0, WALL_Y - RADIUS - 0.005, 0), False),
        ((0, WALL_Y - RADIUS, 0), True),
        ((AREA_X + RADIUS - 0.01, 0, 0), False),
        ((AREA_X + RADIUS + 0.01, 0, 0), True),
        ((-AREA_X - RADIUS - 0.01, 0, 0), True),
    ],
    ids=["over the outer line", "at a wall", "partly in an area", "wholly in theirs", "wholly in its own"],
)
def test_out_of_bounds(side, start, out):
    scene = side.scene({side.us: start}).drive(side.us, left=0.001)
    assert scene.run(0.2).robots[side.us].present != out
    assert side.ours_first(scene.counts("sent_off")) == (out, 0)


def test_a_robot_returns_after_a_minute_far_from_the_ball_and_facing_its_own_goal(side):
    scene = side.scene({side.us: (1, 0, 0), side.them: (-SPOT_X, SPOT_Y, 0)}, (0.5, -0.3))
    off, on = scene.until(Call.OUT_OF_BOUNDS), scene.until(Call.BACK_ON, 61)
    robot = on.robots[side.us]
    assert on.clock_s - off.clock_s == pytest.approx(60, abs=0.11)
    assert side.place(robot) == (-SPOT_X, -SPOT_Y)
    assert side.end * cos(robot.heading) == pytest.approx(-1, abs=1e-4)
    assert robot.restarts == off.robots[side.us].restarts + 1


def test_a_kick_off_ends_a_penalty(side):
    scene = side.scene({side.us: (1, 0.25, 0)}, (0, 0, 2, 0))
    scene.until(Call.OUT_OF_BOUNDS)
    assert scene.until(Call.KICK_OFF).robots[side.us].present


@pytest.mark.parametrize("ball", [(0.3, -0.7), (0, 0.7 - CONTACT)], ids=["directly", "through the ball"])
def test_a_robot_that_is_pushed_out_is_nudged_back(side, ball):
    scene = side.scene({side.us: (0, 0.7, 0), side.them: (0, 0.3, pi / 2)}, ball).drive(side.them, 1.5)
    robot = scene.until(Call.PUSHED_OUT).robots[side.us]
    assert robot.present
    assert abs(robot.y) < WALL_Y - RADIUS - 0.01
    assert scene.counts("sent_off") == (0, 0)


def test_brushing_past_an_opponent_is_no_excuse_for_going_out(side):
    scene = side.scene({side.us: (0, 0.2, pi / 2), side.them: (0.17, 0.55, 0)}).drive(side.us, 1.5)
    assert scene.until(Call.OUT_OF_BOUNDS | Call.PUSHED_OUT).calls == Call.OUT_OF_BOUNDS


def test_a_push_by_the_teammate_is_no_excuse_either(side):
    scene = side.scene({side.us: (0, 0.7, 0), side.mate: (0, 0.3, pi / 2)}).drive(side.mate, 1.5)
    assert not scene.until(Call.OUT_OF_BOUNDS | Call.PUSHED_OUT).robots[side.us].present


def test_lack_of_progress_moves_the_ball_to_the_nearest_free_spot_and_then_to_another(side):
    scene = side.scene({}, (0.7, 0.7), PROMPT)
    first, second = scene.until(Call.LACK_OF_PROGRESS), scene.until(Call.LACK_OF_PROGRESS)
    assert (first.clock_s, second.clock_s) == pytest.approx((3, 6), abs=0.21)
    assert side.place(first.ball) == (SPOT_X, SPOT_Y)
    assert side.place(second.ball) == (0, 0)
    scene = side.scene({side.them: (SPOT_X, SPOT_Y, 0)}, (0.7, 0.7), PROMPT)
    assert side.place(scene.until(Call.LACK_OF_PROGRESS).ball) == (0, 0)


def test_the_referee_waits_from_three_to_eight_seconds():
    scene, called = Scene({}, (0, 0.05), lanes=64), np.zeros(64)
    for tick in scene.ticks(8.2):
        called[(called == 0) & (scene.of_ball("y")[0] == 0)] = (tick + 1) / FPS
    assert 3 <= called.min() < 3.6
    assert 7.4 < called.max() <= 8.2


def test_holding_the_ball_still_is_lack_of_progress_but_carrying_it_is_not(side):
    for speed, called in ((0, True), (0.1, False)):
        scene = side.scene({side.us: (-0.3, 0.6, 0)}, (-0.3 + CONTACT, 0.6), PROMPT)
        state = scene.drive(side.us, speed, dribble=True).run(4)
        assert (Call.LACK_OF_PROGRESS in scene.heard) == called
        assert state.ball.holder == (NOBODY if called else side.us)


@pytest.mark.parametrize("speed", [0, 0.3])
def test_a_robot_must_play_a_ball_on_its_nearest_spot(side, speed):
    scene = side.scene({side.us: (SPOT_X - 0.25, SPOT_Y, 0), side.mate: (-0.6, -0.6, 0)}, (0.7, 0.7), PROMPT)
    scene.until(Call.LACK_OF_PROGRESS)
    scene.drive(side.us, speed, dribble=True).run(0.6)
    state = scene.drive(side.us, dribble=True).until(Call.LACK_OF_PROGRESS)
    assert (Call.DAMAGED in state.calls) == (not speed) == (not state.robots[side.us].present)
    assert state.robots[side.mate].present


@pytest.mark.parametrize("area", [-1, 1], ids=["own area", "their area"])
def test_multiple_defence_moves_the_robot_that_is_farther_from_the_ball(side, area):
    scene = side.scene({side.us: (area * 0.8, 0.15, 0), side.mate: (area * 0.8, -0.15, 0)}, (area * 0.5, -0.3))
    state = scene.until(Call.MULTIPLE_DEFENCE, 0.2)
    assert side.place(state.robots[side.us]) == (-area * SPOT_X, SPOT_Y)
    assert side.place(state.robots[side.mate]) == (area * 0.8, -0.15)
    assert side.ours_first(scene.counts("multiple_defence")) == (1, 0)


def test_opponents_in_one_area_and_teammates_in_two_are_no_multiple_defence(side):
    scene = side.scene({side.us: (0.8, 0.15, 0), side.them: (0.8, -0.15, 0), side.mate: (-0.8, 0, 0)})
    scene.run(0.5)
    assert not scene.heard


@pytest.mark.parametrize(
    ("x", "gap", "touching", "called"), [(0.8, 0, 1, 1), (0.5, 0, 1, 0), (0.8, 0.02, 1, 0), (0.8, 0, 0, 0)]
)
def test_pushing_needs_contact_the_area_and_the_ball(side, x, gap, touching, called):
    behind = x - 2 * RADIUS - gap
    scene = side.scene({side.us: (behind, 0, pi / 2), side.them: (x, 0, pi)}, (behind, CONTACT + 0.1 * (not touching)))
    state = scene.drive(side.us, dribble=True).run(0.2)
    assert (Call.PUSHING in scene.heard) == called
    assert (side.place(state.ball) == (-SPOT_X, -SPOT_Y)) == called


def test_a_goal_from_pushing_is_void(side):
    scene = side.scene({side.us: (0.9, 0, 0), side.them: (0.9, 2 * RADIUS, 0)}, (0.9 + CONTACT, 0))
    assert scene.drive(side.us, kick=3).run(0.3).goals == (0, 0)
    assert Call.PUSHING in scene.heard


def test_pushing_after_the_ball_has_gone_in_does_not_undo_the_goal(side):
    scene = side.scene({side.us: (0.93, 2 * RADIUS, 0), side.them: (0.93, 0, 0)}, (1.14, 0, 4, 0))
    assert side.ours_first(scene.run(0.2).goals) == (1, 0)


@pytest.mark.parametrize(("receiver", "distance", "passes"), [("mate", 0.6, 1), ("mate", 0.2, 0), ("them", 0.6, 0)])
def test_a_pass_goes_some_way_from_a_kick_to_the_teammate(side, receiver, distance, passes):
    robots = {side.us: (-0.5, 0, 0), getattr(side, receiver): (-0.5 + 2 * CONTACT + distance, 0, pi)}
    scene = side.scene(robots, (-0.5 + CONTACT, 0)).drive(side.us, kick=3)
    scene.run(0.1)
    scene.drive(side.us).run(0.5)
    assert side.ours_first(scene.counts("passes")) == (passes, 0)


@pytest.mark.parametrize("ball", [(0.3, -0.7), (0, 0.7 - CONTACT)], ids=["directly", "through the ball"])
def test_the_referee_never_nudges_a_robot_onto_the_ball_or_another_robot(side, ball):
    scene = side.scene({side.us: (0, 0.7, 0), side.them: (0, 0.3, pi / 2)}, ball).drive(side.them, 1.5)
    state = scene.until(Call.PUSHED_OUT)
    one, other = state.robots[side.us], state.robots[side.them]
    assert hypot(one.x - other.x, one.y - other.y) > 2 * RADIUS - 0.005
    assert min(gaps_to_ball(state)) > -0.01  # Squeezed against a robot at a wall, it had sunk this far already.


def test_swapping_the_teams_swaps_the_result():
    """The two orders meet different errors, so they agree within chance. The bound is four standard errors."""
    scenario = load_scenario("junior-match", {"match.half_s": 60})
    strong, weak = Team("strong", match_policy()), Team("weak", match_policy({"robot.speed": 0.6}))
    there, back = play_series((strong, weak), scenario, 128), play_series((weak, strong), scenario, 128).swapped()
    assert abs(there.margins.mean()) > 4 * there.margins.std() / 128**0.5
    for name in ("goals", "own_goals", "sent_off", "kicks", "passes", "held_ticks", "multiple_defence"):
        one, other = there.outcomes[name], back.outcomes[name]
        assert np.all(abs(one.mean(0) - other.mean(0)) <= 4 * np.sqrt((one.var(0) + other.var(0)) / 128)), name
