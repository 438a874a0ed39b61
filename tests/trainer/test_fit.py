import signal
import subprocess
from pathlib import Path

import pytest

from onboard.brain.policy import load_policy
from tests.trained import trained
from trainer.evaluation import evaluate
from trainer.fitting import Fit

SHORT = ("--episodes", 30_000)


def test_reinforce_learns_and_the_score_is_the_files(trainer):
    (report,) = trainer("fit", "--episodes", 80_000, "--seed", 3, "--curve", "curve.png", "--json").objects
    assert report["goal_rate"] > 0.9
    assert {"episodes", "pass_rate", "collision_rate", "foul_rate", "ticks", "seconds"} <= report.keys()
    policy = load_policy("policy.msgpack")
    assert evaluate(policy, seed=3).goal_rate == report["goal_rate"] == policy.score["goal_rate"]
    assert policy.score["failed"] == 0
    assert sorted(path.name for path in Path().iterdir()) == ["curve.png", "policy.msgpack"]


def test_reinforce_learns_junior(trainer):
    hasty = {"episodes": 200_000, "episodes_a_round": 1024, "gamma_a_second": 0.95, "lambda_a_second": 0.7}
    options = [f"--set=learners.reinforce.{name}={value}" for name, value in hasty.items()]
    (report,) = trainer("fit", "junior", *options, "--json").objects
    assert report["goal_rate"] > 0.7
    assert report["foul_rate"] + report["collision_rate"] < 0.02


def test_the_seed_alone_decides_the_policy(trainer):
    for name, seed, threads in (("a", 1, 1), ("b", 1, 3), ("c", 2, 1)):
        trainer("fit", *SHORT, "--seed", seed, "--threads", threads, "--out", name)
    assert Path("a").read_bytes() == Path("b").read_bytes()
    assert load_policy("a").tables != load_policy("c").tables


def test_resuming_gives_the_policy_of_an_unbroken_run(trainer, monkeypatch):
    trainer("fit", *SHORT, "--out", "whole")
    advance = Fit.advance

    def interrupted(fit):
        advance(fit)
        if len(fit.curve) == 7:
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(Fit, "advance", interrupted)
    assert "--resume" in trainer("fit", *SHORT, "--out", "broken", status=130).stderr
    assert load_policy("broken").tables != load_policy("whole").tables
    assert "unfinished" in trainer("fit", *SHORT, "--out", "broken", status=1).stderr
    assert "another seed" in trainer("fit", *SHORT, "--out", "broken", "--resume", "--seed", 1, status=1).stderr
    trainer("fit", *SHORT, "--out", "broken", "--resume")
    assert Path("broken").read_bytes() == Path("whole").read_bytes()
    assert "no checkpoint" in trainer("fit", *SHORT, "--out", "broken", "--resume", status=1).stderr
    Path("broken.checkpoint.npz").write_bytes(b"PK\x03\x04 cut short")
    assert "damaged" in trainer("fit", *SHORT, "--out", "broken", "--resume", status=1).stderr


def test_ctrl_c_in_a_real_process_keeps_the_best_so_far(tmp_path):
    with subprocess.Popen(
        ["trainer", "fit", "--episodes", "50000000"], cwd=tmp_path, stderr=subprocess.PIPE, text=True
    ) as fit:
        assert any("goals" in line for line in fit.stderr)
        fit.send_signal(signal.SIGINT)
        said = fit.stderr.read()
    assert (fit.returncode, "Traceback" in said) == (130, False)
    assert load_policy(tmp_path / "policy.msgpack").score["goal_rate"] > 0.5


def test_a_run_that_fails_to_learn_says_so_and_spares_a_good_file(trainer):
    Path("policy.msgpack").write_bytes(good := trained("midsize").read_bytes())
    said = trainer("fit", "--episodes", 2000, "--set", "attempt.time_limit=1", status=1).stderr
    assert "failed to learn" in said
    assert Path("policy.msgpack").read_bytes() == good
    assert load_policy("policy.worse.msgpack").score["goal_rate"] == 0
    assert load_policy("policy.worse.msgpack").score["failed"] == 1


@pytest.mark.parametrize(
    ("out", "cause"),
    [
        ("notes.txt", "not an omnipass policy"),
        ("notes.txt/x", "cannot be written"),
        (".", "not a regular file"),
        ("/", "not a regular file"),
        ("x" * 300, "too long"),
    ],
)
def test_a_bad_destination_is_refused_before_training(trainer, out, cause):
    Path("notes.txt").write_text("mine")
    said = trainer("fit", "--out", out, status=1).stderr
    assert cause in said
    assert "Teaching" not in said
    assert Path("notes.txt").read_text() == "mine"


def test_the_curve_may_not_replace_the_policy(trainer):
    assert "something else" in trainer("fit", "--out", "team.png", "--curve", "team.png", status=1).stderr


def test_init_refuses_a_name_that_fit_would_take_for_a_built_in_scenario(trainer):
    assert "trainer init ours.toml --base midsize" in trainer("init", "Midsize", status=1).stderr
    assert not list(Path().iterdir())
