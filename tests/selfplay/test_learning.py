import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from onboard.brain.policy import encode_policy, load_policy
from onboard.players.teams import Team, open_team
from trainer.checkpoints import restore_checkpoint, save_checkpoint
from trainer.commands import main
from trainer.match_fitting import MatchFit
from trainer.matches import play_series
from trainer.scenarios import load_scenario


def trainer(*words, status=0):
    result = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def test_a_short_self_play_beats_a_script_that_it_never_met(tmp_path):
    out, curve = tmp_path / "team.msgpack", tmp_path / "curve.png"
    report = json.loads(
        trainer("fit", "junior-match", "--episodes", 15_000, "--out", out, "--curve", curve, "--json").stdout
    )
    assert report["win_rate"] > 0.9
    assert report["rating"] > 200
    assert out.stat().st_size < 300_000
    assert curve.exists()
    series = play_series(
        [Team("ours", load_policy(out)), open_team("wall")], load_scenario("junior-match"), 16, seed=77
    )
    assert series.fields()["goals_for"] > 1.5 * series.fields()["goals_against"]


def test_a_network_learns_too():
    fit = MatchFit(load_scenario("junior-match", {"learners.self-play": {"episodes": 6000, "model": "network"}}))
    while not fit.finished:
        fit.advance()
    assert fit.curve[-1][1] > 100


@pytest.mark.parametrize("model", ["table", "network"])
def test_a_seed_gives_one_policy_whatever_the_threads_and_across_a_resume(tmp_path, model):
    scenario = load_scenario(
        "junior-match", {"learners.self-play": {"episodes": 2000, "model": model}, "match.half_s": 5}
    )
    whole, first, second, other = (MatchFit(scenario, *run) for run in ((1, 2), (1, 1), (1, 3), (2, 2)))
    first.advance()
    assert not first.finished
    save_checkpoint(tmp_path / "checkpoint.npz", first)
    restore_checkpoint(tmp_path / "checkpoint.npz", second)
    for fit in (whole, second, other):
        while not fit.finished:
            fit.advance()
    files = [encode_policy(fit.export()[0]) for fit in (whole, second, other)]
    assert files[0] == files[1] != files[2]
    assert whole.curve == second.curve


def test_a_team_that_has_not_learned_is_called_failed(tmp_path):
    out = tmp_path / "team.msgpack"
    assert "failed to learn" in trainer("fit", "junior-match", "--episodes", 1, "--out", out, status=1).stderr
    assert load_policy(out).score["failed"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["junior-match", "--method", "async-q"], "is a match"),
        (["junior", "--model", "network"], "is a drill"),
    ],
)
def test_a_method_for_the_other_kind_of_game_is_refused(tmp_path, words, cause):
    assert cause in trainer("fit", *words, "--out", tmp_path / "team.msgpack", status=1).stderr
    assert not list(Path(tmp_path).iterdir())
