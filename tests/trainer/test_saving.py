"""Whatever ends a fit, neither its policy nor an earlier one is lost."""

import errno
import os
import pty
import shutil
import signal
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from onboard.brain.policy import load_policy, save_policy
from onboard.support.errors import InputError
from tests.trained import trained
from trainer.fitting import Fit
from trainer.saving import Headline, save_trained

SHORT = ("fit", "--episodes", 30_000, "--threads", 1)
WINS = Headline("win_rate", "wins", 0.3, "Train for longer.")


def scoring(**score):
    return replace(load_policy(trained("midsize")), score=score)


def rates(folder):
    return {path.name: load_policy(path).score.get("win_rate") for path in folder.iterdir()}


def before(monkeypatch, name, act):
    method = getattr(Fit, name)
    monkeypatch.setattr(Fit, name, lambda fit: (act(fit), method(fit))[1])


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_one_interrupt_during_the_final_scoring_costs_nothing(trainer, monkeypatch, number):
    before(monkeypatch, "export", lambda fit: signal.raise_signal(number))
    trainer(*SHORT)
    assert [path.name for path in Path().iterdir()] == ["policy.msgpack"]


def test_two_interrupts_during_the_final_scoring_leave_a_checkpoint(trainer, monkeypatch):
    with monkeypatch.context() as patch:
        before(patch, "export", lambda fit: [signal.raise_signal(signal.SIGINT) for _ in range(2)])
        trainer(*SHORT, status=1)
    monkeypatch.delattr(Fit, "advance")
    trainer(*SHORT, "--resume")
    assert load_policy("policy.msgpack").score["goal_rate"] > 0.5


def test_a_checkpoint_that_does_not_fit_does_not_end_the_run(trainer, monkeypatch):
    def full(*given, **named):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr("trainer.commands.fit._SECONDS_BETWEEN_CHECKPOINTS", 0)
    monkeypatch.setattr(np, "savez", full)
    assert trainer(*SHORT).stderr.count("No space left") == 1
    assert load_policy("policy.msgpack").score["goal_rate"] > 0.5


def test_a_checkpoint_never_takes_the_policys_room(trainer, monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    before(monkeypatch, "advance", lambda fit: signal.raise_signal(signal.SIGINT))
    said = trainer(*SHORT, status=130).stderr
    assert ("too little room" in said, "--resume" in said) == (True, False)
    assert [path.name for path in Path().iterdir()] == ["policy.msgpack"]


def test_closing_the_terminal_keeps_the_best_so_far(tmp_path):
    screen, terminal = pty.openpty()
    words = ["trainer", "fit", "--episodes", "2000000", "--threads", "1"]
    with subprocess.Popen(
        words, cwd=tmp_path, stdout=terminal, stderr=terminal, env=os.environ | {"TERM": "xterm"}
    ) as fit:
        os.close(terminal)
        shown = b""
        while b"best" not in shown:
            shown += os.read(screen, 4096)
        os.close(screen)
        fit.send_signal(signal.SIGHUP)
    assert load_policy(tmp_path / "policy.msgpack").score["episodes"] == 10_000
    assert (tmp_path / "policy.msgpack.checkpoint.npz").exists()


def test_a_reader_that_has_gone_does_not_end_the_run(tmp_path):
    with subprocess.Popen(["trainer", *map(str, SHORT)], cwd=tmp_path, stderr=subprocess.PIPE) as fit:
        assert any(b"Teaching" in line for line in fit.stderr)
        fit.stderr.close()
    assert load_policy(tmp_path / "policy.msgpack").score["goal_rate"] > 0.5


def test_a_short_run_keeps_a_copy_of_the_policy_that_it_replaces(trainer):
    save_policy("policy.msgpack", scoring(goal_rate=0.9))
    good = Path("policy.msgpack").read_bytes()
    assert "(90.0% goals) is now policy.old-1.msgpack" in trainer(*SHORT).stderr
    assert Path("policy.old-1.msgpack").read_bytes() == good != Path("policy.msgpack").read_bytes()


def test_no_series_of_runs_loses_a_policy(tmp_path):
    for rate in (0.99, 0.83, 0.83, 0.7, 0.4, 0.1):
        save_trained(tmp_path / "a.x", scoring(win_rate=rate), WINS, finished=True)
    assert rates(tmp_path) == {
        "a.old-1.x": 0.99,
        "a.old-2.x": 0.83,
        "a.x": 0.7,
        "a.worse.old-1.x": 0.4,
        "a.worse.x": 0.1,
    }


@pytest.mark.parametrize(
    ("rate", "finished", "name", "failed"),
    [(0.4, True, "a.x", 0), (0.2, True, "a.worse.x", 1), (0.4, False, "a.worse.x", 0), (0.2, False, "a.worse.x", 1)],
)
def test_only_a_finished_policy_that_learned_replaces_one_with_another_kind_of_score(
    tmp_path, rate, finished, name, failed
):
    save_policy(tmp_path / "a.x", scoring(goal_rate=0.99))
    saved = save_trained(tmp_path / "a.x", scoring(win_rate=rate), WINS, finished=finished)
    assert (saved.path.name, load_policy(saved.path).score) == (name, {"win_rate": rate, "failed": failed})
    assert len(rates(tmp_path)) == 2


def test_a_file_that_appears_during_training_costs_neither_itself_nor_the_policy(tmp_path):
    (tmp_path / "a.x").write_text("mine")
    save_trained(tmp_path / "a.x", scoring(win_rate=0.9), WINS, finished=True)
    assert (tmp_path / "a.old-1.x").read_text() == "mine"
    assert load_policy(tmp_path / "a.x").score["win_rate"] == 0.9


def test_a_policy_that_cannot_be_written_is_rescued(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (tmp_path / "stick").touch()
    with pytest.raises(InputError, match="cannot be written") as caught:
        save_trained(tmp_path / "stick/a.x", scoring(win_rate=0.9), WINS, finished=True)
    (rescued,) = tmp_path.glob("*/a.x")
    assert str(rescued) in str(caught.value)
    assert load_policy(rescued).score["win_rate"] == 0.9
