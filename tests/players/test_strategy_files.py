from pathlib import Path

import pytest
from msgspec.structs import replace

from onboard.brain.signals import Senses
from onboard.players.strategy import StrategyError
from onboard.players.teams import open_team
from trainer.scenarios import load_scenario

SHORT = "--matches", 2, "--set", "match.half_s=5"


def write(step, top="", name="ours.py"):
    """The step's body is on line 5."""
    Path(name).write_text(f"from onboard.players import Drive; {top}\nclass Strategy:\n"
        f"    def __init__(self, setup): self.setup = setup\n    def step(self, view):\n        {step}\n")  # fmt: skip


@pytest.mark.parametrize("role", ["passer", "shooter"])
def test_the_starter_scores_in_an_empty_goal(trainer, role):
    trainer("init", "--strategy", "ours.py")
    (score,) = trainer("eval", "ours.py", "--alone", role, "--set", "opponents=[]", "--episodes", 64, "--json").objects
    assert score["goal_rate"] >= 0.9


def test_the_starter_plays_a_match_on_either_side(trainer):
    trainer("init", "--strategy")
    empty = "--set", "match.away_robots=0", "--set", "match.half_s=30", "--set", "match.restart_s=0"
    (result,) = trainer("play", "strategy.py", "strategy.py:Strategy", "--matches", 4, *empty, "--json").objects
    assert result["wins"] == 4
    assert result["goals_for"] > 10 * (result["goals_against"] + 0.5)
    (result,) = trainer("play", "wall", "strategy.py", *SHORT, "--json").objects
    assert result["matches"] == 2


def test_one_file_is_stressed_and_filmed_unchanged(trainer):
    trainer("init", "ours.py")
    quick = "--alone", "shooter", "--episodes", 1, "--set", "attempt.time_limit=1"
    assert len(trainer("eval", "ours.py", "--stress", *quick, "--json").objects) > 10
    trainer("watch", "ours.py", *quick)
    assert Path("stress.png").stat().st_size and Path("watch.mp4").stat().st_size


@pytest.mark.parametrize("command", [("eval", "ours.py", "--episodes", 2), ("play", "wall", "ours.py", *SHORT)])
@pytest.mark.parametrize(
    ("step", "told"),
    [
        ("return Drive(forward=1 / 0)", ("ours.py, line 5", "ZeroDivisionError", "1 / 0")),
        ("return Drive(sideways=1)", ("ours.py, line 5", "sideways")),
        ("raise SystemExit", ("ours.py, line 5", "SystemExit")),
        ("return Drive(turn=float('nan'))", ("ours.py, line", "turn=nan", "finite")),
        ("return Drive(turn='left')", ("ours.py, line", "'left'")),
        ("pass", ("ours.py, line 4", "None, not a Drive")),
        ("return Drive(forward=1", ("ours.py, line 5", "never closed")),
    ],
)
def test_a_mistake_is_shown_at_its_own_line(trainer, command, step, told):
    write(step)
    message = trainer(*command, status=1).stderr
    assert all(part in message for part in told), message
    assert "Traceback" not in message


def test_a_strategy_imports_the_files_beside_it(trainer):
    Path("team").mkdir()
    Path("team/our_numbers.py").write_text("def speed(view):\n    return 0.1 / (view.playing_s < 1.5)\n")
    write("return Drive(speed(view))", "from our_numbers import speed", "team/ours.py")
    trainer("eval", "team/ours.py", "--episodes", 1, "--set", "attempt.time_limit=1")
    assert "our_numbers.py, line 2" in trainer("eval", "team/ours.py", "--episodes", 1, status=1).stderr


def test_two_teams_each_get_their_own_file_of_the_same_name(tmp_path):
    for speed in 1, 2:
        (folder := tmp_path / f"version {speed}").mkdir()
        (folder / "helpers.py").write_text(f"SPEED = {speed}")
        write("return Drive(helpers.SPEED)", "import helpers", folder / "ours.py")
    teams = [open_team(tmp_path / f"version {speed}" / "ours.py") for speed in (1, 2, 1)]
    assert [team.source(None).step(None).forward for team in teams] == [1, 2, 1]


def test_init_keeps_a_strategy_and_refuses_what_no_command_would_run(trainer):
    write("pass")
    assert "exists" in trainer("init", "--strategy", "ours.py", status=1).stderr
    assert "pass" in Path("ours.py").read_text()
    assert ".py" in trainer("init", "--strategy", "ours.toml", status=1).stderr
    assert "--base" in trainer("init", "--strategy", "new.py", "--base", "junior", status=1).stderr


@pytest.mark.parametrize("flags", [(), ("--full",)])
def test_init_writes_a_match(trainer, flags):
    trainer("init", "ours.toml", "--base", "junior-match", *flags)
    assert load_scenario("ours.toml") == replace(load_scenario("junior-match"), name="ours")


def test_a_strategy_that_inherits_its_step_is_shown_its_own_line(tmp_path):
    path = tmp_path / "heir.py"
    path.write_text(
        "from onboard.players import starter\nclass Strategy(starter.Strategy):\n    def __init__(self, setup): 1 / 0\n"
    )
    controller = open_team(path).controller(load_scenario("junior").setup(), None)
    with pytest.raises(StrategyError, match=r"heir\.py, line 3"):
        controller.step(Senses(), 33)
