"""A team describes its robot, and the actions, the state and the guard follow."""

import itertools
import math
from pathlib import Path

import pytest
from msgspec.structs import replace

from onboard.brain.controller import Controller
from onboard.brain.drill.memory import Memory, Remembered
from onboard.brain.drill.rules import move_of
from onboard.brain.drill.steering import steer
from onboard.brain.policy import Policy, decode_policy, encode_policy, load_policy
from onboard.brain.settings import ROLES, Action
from onboard.brain.signals import Polar, Senses
from onboard.support.errors import InputError
from tests.trained import released, trained
from trainer.evaluation import evaluate
from trainer.fitting import fit
from trainer.scenarios import as_table, changed, load_scenario, parse_changes, scenario_of
from trainer.world.outcomes import Ending

JUNIOR = load_scenario("junior")
KINDS = [
    dict(zip(("kicker.speed", "kicker.powers", "dribbler.catch_speed", "robot.drive", "robot.speed"), row, strict=True))
    for row in itertools.product((0, 3), (1, 3), (0, 2.2), ("omni", "differential"), (2.5,))
]


def named(actions):
    return {action.name: action for action in actions}


def test_the_junior_robot_is_given_what_the_first_release_wrote_out():
    first = scenario_of(load_policy(released("junior")))
    assert (JUNIOR.actions, JUNIOR.state, JUNIOR.guard) == (first.actions, first.state, first.guard)


@pytest.mark.parametrize(("name", "dribbler"), [("junior", {"half_angle_deg": 0}), ("midsize", {"catch_speed": 2})])
def test_a_released_policy_whose_dribbler_caught_nothing_still_opens(name, dribbler):
    policy = load_policy(released(name))
    policy.scenario["dribbler"] |= dribbler
    assert changed(scenario_of(policy), {"robot.speed": 0.8}).dribbler.half_angle_deg == 0
    with pytest.raises(InputError, match="can catch nothing"):
        load_scenario(name, {f"dribbler.{key}": value for key, value in dribbler.items()})


def test_turning_automatic_off_keeps_the_choices_of_the_base(tmp_path):
    (path := tmp_path / "ours.toml").write_text('base = "junior"\nautomatic = false\n[robot]\nspeed = 2.5')
    for ours in (load_scenario(path), changed(JUNIOR, {"automatic": False, "robot.speed": 2.5})):
        ours = changed(ours, {"robot.lag": 0.3})
        assert (ours.actions, ours.state, ours.guard) == (JUNIOR.actions, JUNIOR.state, JUNIOR.guard)


def test_any_two_robots_are_asked_only_for_what_each_can_do():
    for first, second in itertools.product(KINDS[::3], KINDS):
        scenario = changed(JUNIOR, first | {f"second.{name}": value for name, value in second.items()})
        for number, parts in enumerate((first, second)):
            actions = scenario.brain.for_robot(number).actions
            kicks = {round(max(action.kick, action.auto_kick), 3) for action in actions}
            assert max(kicks) == parts["kicker.speed"]
            assert kicks <= ({0, 3} if parts["kicker.powers"] == 1 else {0, 1, 2, 3})
            assert any(action.dribble for action in actions) == bool(parts["dribbler.catch_speed"])
            slides = any(action.toward != "none" and action.face != "path" for action in actions)
            assert slides == (parts["robot.drive"] == "omni")


@pytest.mark.parametrize(
    ("changes", "speed"),
    [({"kicker.speed": 6}, 1.5), ({"kicker.powers": 3}, 1), ({"second.dribbler.catch_speed": 1}, 0.69)],
)
def test_a_pass_is_one_that_the_teammate_can_catch(changes, speed):
    assert named(changed(JUNIOR, changes).brain.actions)["pass"].kick == pytest.approx(speed)


def test_a_fast_or_sluggish_robot_gets_more_room():
    fast, sluggish = changed(JUNIOR, {"robot.speed": 2.5}), changed(JUNIOR, {"robot.lag": 0.3})
    assert fast.state.ball.ranges_m[-1] > 1.1 and fast.guard.mate > 0.12
    assert named(fast.brain.actions)["creep to the ball"].forward == pytest.approx(0.35)
    assert sluggish.guard.braking == 1.3


def test_what_a_team_writes_stays_and_the_rest_follows_each_change(tmp_path):
    (path := tmp_path / "ours.toml").write_text(
        'base = "junior"\n[guard]\nbraking = 2.5\n[state.ball]\nranges_m = [0.2]\n'
        '[Second.Robot]\nDrive = " Differential"'
    )
    ours = load_scenario(path, {"robot.lag": 0.3, "robot.speed": 2.5})
    assert (ours.guard.braking, ours.state.ball) == (2.5, replace(JUNIOR.state.ball, ranges_m=(0.2,)))
    assert ours.guard.mate > JUNIOR.guard.mate
    assert not ours.setup(1).sideways
    assert changed(changed(JUNIOR, {"kicker.speed": 0}), {"kicker.speed": 3}) == JUNIOR


def test_an_item_of_a_chosen_list_can_be_changed_in_any_order():
    ours = changed(JUNIOR, parse_changes(["actions.1.forward=0.9", "second.kicker.speed=0"]))
    assert (ours.actions[1].forward, "actions" in ours.chosen) == (0.9, False)
    assert not any(action.kick for action in ours.actions_of(1))
    assert changed(JUNIOR, {"second.dribbler.grip.0": 3}).for_robot(1).dribbler.grip == (3, 1000)


@pytest.mark.parametrize("name", ["midsize", "ikenoue", "abe"])
def test_the_papers_robots_keep_their_written_actions_unless_asked(name):
    actions = load_scenario(name).actions
    assert load_scenario(name, {"robot.drive": "omni", "robot.speed": 2}).actions == actions
    assert "push the ball to the opening" in named(load_scenario(name, {"automatic": True, "kicker.speed": 0}).actions)


def motion(action, ball, goal):
    def seen(x, y):
        return Remembered(round(1000 * math.atan2(y, x)), round(1000 * math.hypot(x, y)))

    return steer(move_of(action), Memory(ball=seen(*ball), goal=seen(*goal)), 64)


@pytest.mark.parametrize("start", [(0.5, 0.01), (0.3, -0.3), (0, 0.4), (-0.6, 0.3)])
def test_lining_up_goes_round_the_ball_and_meets_it_from_behind(start):
    action, (x, y) = Action("line up", 0.5, toward="ball", line_up="goal", clearance_m=0.21), start
    for _ in range(1000):
        drive = motion(action, (-x, -y), (1 - x, -y))
        x, y = x + drive.forward * 1e-5, y + drive.left * 1e-5
        if math.hypot(x, y) < 0.111:
            break
    assert math.hypot(x, y) < 0.111
    assert abs(math.degrees(math.atan2(y, -x))) < 20


def test_lining_up_aims_from_the_ball_and_not_from_the_robot():
    action = Action("shoot", 0.5, toward="ball", line_up="goal", clearance_m=0.21, face="goal", turn=3)
    assert motion(action, ball=(0.1, 0.3), goal=(1, 0.3)).turn == pytest.approx(0, abs=20)


@pytest.mark.parametrize(
    ("forward", "ball", "expected"),
    [(1, (1, 0), (1, 0)), (1, (1, 1), (0.5, 3)), (1, (-1, -1), (0, -3)), (-1, (1, 0.1), (-0.99, 0.4))],
)
def test_a_robot_that_faces_its_path_turns_first_and_never_slides(forward, ball, expected):
    drive = motion(Action("go", forward, toward="ball", face="path", turn=3), ball, (1, 0))
    assert (drive.forward / 1000, drive.turn / 1000, drive.left) == pytest.approx((*expected, 0), abs=0.01)


def test_each_robot_plays_its_own_version_of_an_action_from_the_file():
    scenario = changed(JUNIOR, {"second.robot.speed": 0.2, "field.fouls": False})
    tables = dict.fromkeys(ROLES, bytes([1]) * (2 * scenario.state.size))
    policy = decode_policy(encode_policy(Policy(scenario.brain, tables, as_table(scenario))), "ours")
    assert [Controller(policy, role).step(Senses(Polar(0, 500)), 33).motion.forward for role in ROLES] == [1000, 200]
    assert scenario_of(policy) == scenario


def test_a_pushed_goal_counts_only_for_a_robot_with_no_kicker():
    pushers = changed(JUNIOR, {"kicker.speed": 0, "opponents": [], "learners.reinforce.episodes": 30_000})
    policy = fit(pushers, threads=1)
    assert policy.score["goal_rate"] > 0.3
    with_kickers = evaluate(policy, changed(pushers, {"kicker.speed": 3}), 500)
    assert with_kickers.goal_rate == 0 and with_kickers.rate(Ending.UNEARNED) > 0.3


def test_a_team_of_one_robot_is_scored_as_one(trainer):
    trainer("init", "one.toml", "--one-robot")
    (score,) = trainer("fit", "one.toml", "--episodes", 30_000, "--json").objects
    assert score["goal_rate"] > 0.6 and score["pass_rate"] == 0


def test_eval_says_when_the_kicker_lacks_a_power_that_the_policy_uses(trainer, tmp_path):
    policy = load_policy(trained("junior"))
    (tmp_path / "ours.msgpack").write_bytes(encode_policy(Policy(policy.brain, policy.tables, as_table(JUNIOR))))
    said = trainer("eval", "ours.msgpack", "--episodes", 10, "--set", "kicker.powers=1").stderr
    assert "'pass' kicks at 50% power" in said


@pytest.mark.parametrize("base", ["junior", "junior-match", "midsize"])
@pytest.mark.parametrize("full", [(), ("--full",)])
def test_init_writes_the_robot_that_its_options_describe(trainer, base, full):
    options = "--without Dribbler --without radio --kick-powers 2 --drive omni --wheels 60,180,300 --speed 2.5"
    second = "--second-without kicker --second Robot.Speed=1 --infrared-ball"
    shown = trainer("init", "ours.toml", "--base", base, *full, *options.split(), *second.split()).stdout
    first, other = (load_scenario("ours.toml").for_robot(number) for number in (0, 1))
    assert (first.dribbler.catch_speed, first.radio.rate, first.kicker.powers, first.ball.infrared) == (0, 0, 2, True)
    assert (first.robot.wheels_deg, first.robot.speed) == ((60, 180, 300), 2.5)
    assert (other.kicker.speed, other.robot.speed) == (0, 1)
    assert base != "junior" or first.opponents == (replace(JUNIOR.opponents[0], follow=0),)
    assert "Robot 1 has omni wheels at 60, 180, 300 degrees, no kicker and no dribbler" in shown
    assert "Actions" in shown and ("Edges" in shown) == (base != "junior-match")
    assert trainer("init", "ours.toml", "--show").stdout == shown


def test_init_for_one_differential_robot_a_side(trainer):
    trainer("init", "ours.toml", "--base", "junior-match", "--one-robot", "--drive", "differential")
    ours = load_scenario("ours.toml")
    assert (ours.match.home_robots, ours.match.away_robots, ours.robot.wheels_deg) == (1, 1, (90, 270))


@pytest.mark.parametrize(("typed", "angles"), [("60°, 180°, 300°", (60, 180, 300)), ("[]", ())])
def test_init_takes_wheels_as_people_type_them(trainer, typed, angles):
    trainer("init", "ours.toml", "--wheels", typed)
    assert load_scenario("ours.toml").robot.wheels_deg == angles


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--wheels left,right", "Give degrees"),
        ("--wheels 45,135", "three or four"),
        ("--speed 250", "robot.speed"),
        ("--second speed=1", "unknown setting `second.speed`"),
        ("--second robot.speed", "--second robot.speed=0.8"),
        ("--without kicker --kick-powers 1", "Leave one of them out"),
        ("--one-robot --second-without kicker", "no second robot"),
        ("--strategy --without kicker", "--without is for new scenarios"),
    ],
)
def test_init_refuses_what_makes_no_robot_and_writes_nothing(trainer, options, message):
    assert message in trainer("init", "ours.toml", *options.split(), status=1).stderr
    assert not Path("ours.toml").exists()
