import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from onboard.brain.policy import load_policy
from onboard.support.errors import InputError
from tests.trained import released
from trainer.scenarios import BUILT_IN, as_table, changed, load_scenario, parse_changes, scenario_of
from trainer.world.batch import DrillBatch, Phases

JUNIOR = load_scenario("junior")
ACTIONS = "actions = [{ name = 'slide', left = 1, dribble = true }, { name = 'pass', kick = 0.5 }]\n"


def written(tmp_path, text):
    (path := tmp_path / "our robot.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


@pytest.mark.parametrize("base", ["junior", "midsize", "junior-match", "entry-match"])
@pytest.mark.parametrize("flags", [(), ("--full",)])
def test_init_writes_its_base_again_and_never_overwrites(trainer, base, flags):
    trainer("init", "ours.toml", "--base", base, *flags)
    own_choices = {"chosen": ()} if flags and base == "junior" else {}
    assert load_scenario("ours.toml") == replace(load_scenario(base), name="ours", **own_choices)
    Path("ours.toml").write_text("# edited")
    assert "exists" in trainer("init", "ours.toml", status=1).stderr
    assert Path("ours.toml").read_text() == "# edited"


def test_a_file_from_windows_with_any_letter_case(tmp_path):
    path = written(tmp_path, '\ufeffBase = "Junior"\r\n\r\n[Robot]\r\nSpeed = 2\r\nDrive = "Omni"\r\nturn-rate = 4\r\n')
    scenario = load_scenario(path)
    assert scenario.robot == replace(JUNIOR.robot, speed=2, turn_rate=4)
    assert max(action.forward for action in scenario.brain.actions) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[robot]\nsped = 1", "Did you mean `robot.speed`"),
        ("[robt]\nspeed = 1", "Did you mean `robot`"),
        ("[robot]\nspeed = 0,8", "decimals take a point"),
        ("[robot]\nspeed = -1", "robot.speed"),
        ("[robot]\nspeed = nan", "finite"),
        ("[robot]\nradius = 9", "metres"),
        ("[robot]\ndrive = 'tracks'", "differential, omni"),
        (f"{ACTIONS}[robot]\ndrive = 'differential'", "sideways"),
        (f"{ACTIONS}[dribbler]\ncatch_speed = 0", "no dribbler"),
        (f"{ACTIONS}[kicker]\nspeed = 0", "no kicker"),
        (f"{ACTIONS}[kicker]\npowers = 1", "kicks at 50% power"),
        ("[dribbler]\nhalf_angle_deg = 0", "can catch nothing"),
        ("[robot]\nwheels_deg = [45, 135]", "three or four"),
        ("[robot]\nwheels_deg = [60, 180, 300, -60]", "a place of its own"),
        ("[robot]\nwheels_deg = [0.785, 2.356, 3.927, 5.498]", "in degrees"),
        ("[robot]\nwheels_deg = [60, 180, 300]\ndrive = 'differential'", "[90, 270]"),
        ("[robot]\nwheel_distance = 8", "`robot.wheel_distance` cannot exceed"),
        ("[second.kicker]\nsped = 0", "Did you mean `second.kicker.speed`"),
        ("[second.kicker]\nspeed = -1", "second.kicker.speed"),
        ("[second.ball]\nradius = 1", "unknown setting `second.ball`"),
        ("[second]\nkicker = false", "second"),
        ("[second.robot]\ndrive = 'tracks'", "`second.robot.drive` cannot be"),
        ("[second.robot]\nradius = 0.1", "cannot differ in `radius`"),
        ("[second.robot]\nwheels_deg = [0, 180]", "`second.robot.wheels_deg` needs"),
        ("[second.dribbler]\ngrip = [6, 2]", "`second.dribbler.grip` runs backwards"),
        ("[start.ball]\nx = [1, 3]", "start.ball.x"),
        ("[errors]\ndelay_ticks = [3, 1]", "backwards"),
        ("[state.ball]\nranges_m = [2, 1]", "must rise"),
        (
            "".join(
                f"[state.{t}]\nbearings_deg = {list(range(16))}\nranges_m = [1,2,3,4,5,6,7]\n"
                for t in ("ball", "goal", "mate")
            ),
            "limit",
        ),
        ("[learners.reinfroce]\nalpha = 1", "Did you mean `learners.reinforce`"),
        ("x = " + "[" * 5000, "nested"),
        ("[learners.reinforce]\n" + "a." * 3000 + "a = 1", "nested"),
        ("x = { " + "'a'." * 100_000 + "a = 1 }", "nested"),
        ('"' + '\\"' * 400_000, "not valid TOML"),
        ("[kicker]\nreach = 5", "metres"),
        ("#" * 1_000_001, "limit"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_scenario_gets_its_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=f"our robot.toml: .*{re.escape(message)}"):
        load_scenario(written(tmp_path, f'base = "junior"\n{text}'))


def test_other_mistakes(tmp_path, trainer):
    assert "Did you mean junior" in trainer("fit", "junoir", status=1).stderr
    assert "in a loop" in trainer("fit", written(tmp_path, 'base = "our robot.toml"'), status=1).stderr
    assert "base" in trainer("fit", written(tmp_path, "[robot]\nspeed = 1"), status=1).stderr
    assert "UTF-8" in trainer("fit", written(tmp_path, "base = 'junior'".encode("utf-16")), status=1).stderr
    assert "learners.reinforce.alpha" in trainer("fit", "--set", "learners.reinforce.alfa=1", status=1).stderr
    on_top = [f"--set=start.{who}.{axis}=[0,0]" for who in ("passer", "shooter") for axis in "xy"]
    assert "overlapping" in trainer("fit", *on_top, status=1).stderr


def test_changes_as_typed():
    typed = ["robot.drive=omni", "state.held = True", "errors.delay_ticks=[0, 2]", "name='Our Robot'"]
    assert list(parse_changes(typed).values()) == ["omni", True, [0, 2], "Our Robot"]


@pytest.mark.parametrize("name", ["opponents.0.speed", "Opponents.0.Speed", "opponents[0].speed"])
def test_a_change_reaches_into_a_list(name):
    changes = parse_changes([f"{name}=2", "errors.delay-ticks.1=5", "start.ball.x.0=-0.5"])
    scenario = changed(JUNIOR, changes)
    assert scenario.opponents == (replace(JUNIOR.opponents[0], speed=2),)
    assert (scenario.errors.delay_ticks, scenario.start.ball.x) == ((1, 5), (-0.5, 0.05))


def test_a_change_reaches_into_a_learners_list_and_leaves_the_other_items():
    first, second = load_scenario("ikenoue").learners["async-q"]["views"]
    views = load_scenario("ikenoue", {"learners.async_q.views.1.reward": 3}).learners["async-q"]["views"]
    assert views == [first, second | {"reward": 3}]


@pytest.mark.parametrize(
    ("base", "name", "message"),
    [
        ("junior", "opponents.1.speed", "`opponents` has no item 1. Its only item is 0"),
        ("junior", "opponents.-1.speed", "has no item -1"),
        ("junior", "errors.delay_ticks.2", "Its items are 0 to 1"),
        ("junior", "opponents.speed", "`opponents.0.speed`"),
        ("junior", "opponents.0.sped", "Did you mean `opponents.speed`"),
        ("junior", "opponents.0.speed.x", "is one value"),
        ("midsize", "opponents.0.speed", "is an empty list"),
    ],
)
def test_a_change_that_misses_a_list_says_why(base, name, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load_scenario(base, {name: 2})


def _dotted(table, prefix=""):
    for key, value in table.items():
        yield prefix + key
        if isinstance(value, dict):
            yield from _dotted(value, f"{prefix}{key}.")


_NUMBERS = st.integers(-3, 20) | st.floats(-2, 2) | st.floats() | st.integers()
_VALUES = _NUMBERS | st.text(max_size=4) | st.booleans() | st.lists(_NUMBERS, max_size=3) | st.just({})


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.sampled_from(list(_dotted(as_table(JUNIOR)))), _VALUES)
def test_any_setting_is_refused_in_words_or_plays_with_finite_numbers(name, value):
    try:
        batch = DrillBatch(changed(JUNIOR, {name: value}))
        pitch, robots = batch._memory.pitch, batch._memory.robots
        robots["table"]["action"] = 1
        for _ in range(3):
            batch.tick(Phases(kick_off=True, look=True, steer=True, guard=True, move=True))
    except InputError:
        return
    assert abs(pitch["ball"]["x"]).max() < 60
    assert abs(robots["x"]).max() < 60
    assert 0 <= robots["table"]["state"].min() <= robots["table"]["state"].max() < batch.scenario.state.size


def test_every_built_in_loads():
    assert {load_scenario(name).name for name in BUILT_IN} >= {"midsize", "junior", "junior-open", "ikenoue", "abe"}


@pytest.mark.parametrize("base", ["junor", "junior.", "", "gone.toml"])
def test_a_bad_base_names_the_file_that_holds_it(tmp_path, base):
    (tmp_path / "ours.toml").write_text(f'base = "{base}"')
    with pytest.raises(InputError, match=rf"ours\.toml: `base` is '{base}', which"):
        load_scenario(tmp_path / "ours.toml")


VIEW = {"role": "shooter", "action": "left", "reward": 2.0}


@pytest.mark.parametrize("header", ["[[rewards.views]]", "[Learners.Async_Q]\nalpha = 0.5\n[[Rewards.Views]]"])
def test_views_where_the_first_release_kept_them_go_to_their_learner(tmp_path, header):
    text = f'base = "ikenoue"\n{header}\nrole = "shooter"\naction = "left"\nreward = 2.0'
    settings = load_scenario(written(tmp_path, text)).learners["async-q"]
    assert (settings["views"], settings["gamma"]) == ([VIEW], 0.9)
    assert settings["alpha"] == (0.5 if "alpha" in header else 0.2)


def test_views_move_in_a_stored_policy_and_in_a_change_too():
    policy = load_policy(released("midsize"))
    assert policy.scenario["rewards"]["views"] == []
    assert scenario_of(policy).learners == policy.scenario["learners"]
    policy.scenario["rewards"]["views"] = [VIEW]
    assert scenario_of(policy).learners["async-q"]["views"] == [VIEW]
    assert load_scenario("ikenoue", {"rewards.views": []}).learners["async-q"]["views"] == []
