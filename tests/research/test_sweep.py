import csv
import functools
import importlib
import json
import os
import signal
import socket
from pathlib import Path

import pytest
from click.testing import CliRunner
from matplotlib.image import imread

from onboard.support.errors import InputError
from tests.needs import need_module
from tests.research.jobs import Line, Walk, die, give, meet, stamp, walk
from trainer.commands import main
from trainer.fitting import fit
from trainer.scenarios import load_scenario
from trainer.sweep import cluster, store
from trainer.sweep.fits import plan_fits, shortened
from trainer.sweep.grid import Variant, parse_choices, variants
from trainer.sweep.plots import band, plot_bands
from trainer.sweep.runs import Run, sweep
from trainer.sweep.store import Result
from trainer.sweep.tables import write_curves, write_settings


def grid(*texts, **base):
    return variants(Walk(**base), parse_choices(texts))


def curves(runs):
    return [run.result.curves for run in runs]


@pytest.fixture(autouse=True)
def jobs_can_be_imported(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))


def test_choices_as_people_type_them():
    found = grid(" Line.Slope = .5, 2, 2.0,", "kind=Fancy", "noisy=False", "line.layers=[8],[8,8]", note="kept")
    assert [variant.settings for variant in found] == [
        Walk(Line(slope, layers), "fancy", False, "kept") for slope in (0.5, 2) for layers in [(8,), (8, 8)]
    ]


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["line.slop=1"], "Did you mean `line.slope`"),
        (["line.slope=1,steep"], "line.slope"),
        (["line.slope=nan"], "finite"),
        (["line.slope.more=1"], "line.slope"),
        (["line.slope"], "NAME=VALUES"),
        (["line.layers=[1"], "not valid TOML"),
        (["kind=plain", "KIND=fancy"], "twice"),
        ([f"{name}=1,2,3,4,5,6,7,8,9,10" for name in "abcdefghi"], "1,000,000,000 combinations"),
    ],
)
def test_bad_choices_are_named(texts, message):
    with pytest.raises(InputError, match=message):
        grid(*texts)


def test_local_processes_work_together_and_agree_with_one(tmp_path):
    plan = grid("line.slope=1,2", note=str(tmp_path))
    together = sweep(meet, plan, range(3), tmp_path, processes=2)
    assert curves(together) == curves(sweep(walk, plan, range(3), tmp_path, processes=1))
    assert [(run.variant.settings.line.slope, run.seed) for run in together] == [
        (s, n) for s in (1, 2) for n in range(3)
    ]


def test_a_process_that_dies_is_reported(tmp_path):
    with pytest.raises(InputError, match="lost one of its processes"):
        sweep(die, grid(), range(2), tmp_path, processes=2)


def test_an_interrupted_sweep_goes_on(tmp_path):
    def interrupt(done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sweep(stamp, grid(), range(4), tmp_path, processes=1, progress=interrupt)
    counts = []
    finished = sweep(stamp, grid(), range(4), tmp_path, processes=1, progress=lambda done, total: counts.append(done))
    assert counts == [2, 3, 4]
    assert sweep(stamp, grid(), range(4), tmp_path) == finished


def test_a_failed_run_costs_none_of_the_others(tmp_path):
    obstacle = tmp_path / "obstacle"
    obstacle.touch()
    with pytest.raises(InputError, match=r"\(defaults, seed 1\): is in the way"):
        sweep(stamp, grid(note=str(obstacle)), range(4), tmp_path, processes=2)
    assert len(list(tmp_path.glob("runs/*.msgpack"))) == 3


def test_a_run_is_reused_only_for_the_same_job_settings_seed_and_code(tmp_path, monkeypatch):
    def reused(job=walk, plan=None, seed=0):
        counts = []
        sweep(job, plan or grid(), [seed], tmp_path, progress=lambda done, total: counts.append(done))
        return counts == [1]

    assert not reused()
    assert reused()
    assert reused(plan=grid("line.slope=1"))
    assert not reused(plan=grid(noisy=False))
    assert not reused(seed=1)
    assert not reused(stamp)
    assert not reused(functools.partial(walk, offset=1))
    assert not reused(functools.partial(walk, offset=2))
    for kept in tmp_path.glob("runs/*.msgpack"):
        kept.write_bytes(kept.read_bytes()[:-3])
    assert not reused()
    monkeypatch.setattr(store, "code_digest", lambda: "a later release")
    assert not reused()
    monkeypatch.setattr(store.metadata, "version", lambda name: "99")
    assert not reused()


def test_other_files_in_the_folder_of_runs_are_left_alone(tmp_path):
    (tmp_path / "runs").mkdir()
    (tmp_path / "runs/README.txt").write_text("mine")
    sweep(walk, grid(), [0], tmp_path)
    assert [path.read_text() for path in (tmp_path / "runs").iterdir() if "seed0" not in path.name] == ["mine"]


def test_a_dask_cluster_gives_the_local_result_and_refuses_other_code(tmp_path, monkeypatch):
    need_module("distributed")
    from distributed import LocalCluster

    plan = grid("line.slope=1,2", note=str(tmp_path))
    quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, scheduler_kwargs=quiet
    ) as dask:
        address = dask.scheduler_address
        assert address.startswith("tcp://127.0.0.1:")
        remote = sweep(meet, plan, range(3), tmp_path, scheduler=address)
        (tmp_path / "only_here.py").write_text("def job(settings, seed): return {}")
        monkeypatch.syspath_prepend(tmp_path)
        with pytest.raises(InputError, match=r"lost a run .*No module named 'only_here'"):
            sweep(importlib.import_module("only_here").job, plan, [0], tmp_path, scheduler=address)
        monkeypatch.setattr(cluster, "code_digest", lambda: "a later release")
        with pytest.raises(InputError, match="another version"):
            sweep(meet, plan, [9], tmp_path, scheduler=address)
    assert curves(remote) == curves(sweep(walk, plan, range(3), tmp_path, processes=1))


def test_a_missing_scheduler_is_named(tmp_path, monkeypatch):
    need_module("distributed")
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{deaf.getsockname()[1]}", " "):
            with pytest.raises(InputError, match="Give the address"):
                sweep(walk, grid(), [0], tmp_path, scheduler=address)


def run_of(seed, heights, **changes):
    return Run(
        Variant(changes, Walk()), seed, Result({"step": list(map(float, range(len(heights)))), "height": heights}, 0)
    )


def test_text_stays_text_in_the_csv_and_numbers_stay_numbers(tmp_path):
    runs = [run_of(7, [-0.5, float("nan")], note="=1+1", step=-2)]
    write_curves(tmp_path / "curves.csv", runs)
    assert list(csv.reader((tmp_path / "curves.csv").read_text().splitlines())) == [
        ["note", "setting.step", "seed", "step", "height"],
        ["'=1+1", "-2", "7", "0", "-0.5"],
        ["'=1+1", "-2", "7", "1", ""],
    ]
    write_settings(tmp_path / "settings.json", runs)
    assert json.loads((tmp_path / "settings.json").read_text())["note = =1+1, step = -2"]["kind"] == "plain"


def test_a_band_spans_the_seeds_and_stops_with_the_shortest(tmp_path):
    runs = [run_of(seed, heights, note=r"$\oops$") for seed, heights in enumerate([[1, 5], [2, 3, 8], [9, 4, 8]])]
    assert [part.tolist() for part in band(runs, "step", "height")] == [[0, 1], [1, 3], [2, 4], [9, 5]]
    plot_bands(tmp_path / "plot.png", runs, "step", {"height": "height"})
    picture = imread(tmp_path / "plot.png")
    assert (picture[..., 2] - picture[..., 0] > 0.05).mean() > 0.1


def run_command(folder, text):
    return CliRunner().invoke(main, ["sweep", "--out", str(folder), "--processes", "1", *text.split()])


def test_the_command_compares_methods_and_scores_as_a_fit_does(tmp_path):
    methods = "--method reinforce --method async-q --set learners.async-q.theta=auto,0.5"
    result = run_command(tmp_path, f"{methods} --set robot.speed=0.9 --episodes 2048 --seeds 2 --json")
    assert result.exit_code == 0, result.output
    assert [json.loads(line)["settings"] for line in result.stdout.splitlines()] == [
        {"method": "reinforce", "robot.speed": 0.9},
        {"method": "async-q", "learners.async-q.theta": "auto", "robot.speed": 0.9},
        {"method": "async-q", "learners.async-q.theta": 0.5, "robot.speed": 0.9},
    ]
    rows = list(csv.DictReader((tmp_path / "results.csv").read_text().splitlines()))
    alone = fit(load_scenario("midsize", {"robot.speed": 0.9, "learners.reinforce.episodes": 2048}), seed=1)
    assert (len(rows), rows[1]["seed"]) == (6, "1")
    assert {name: float(rows[1][name]) for name in alone.score} == alone.score
    assert (rows[1]["training_episodes"], rows[1]["episodes"]) == ("2048", "10000")
    assert {path.name for path in tmp_path.glob("*.png")} == {"curves.png", "results.png"}


def test_the_command_trains_matches_and_scores_as_a_fit_does(tmp_path):
    short = "--set match.half_s=20 --episodes 100 --seeds 1"
    result = run_command(tmp_path, f"junior-match {short} --set learners.self-play.model=table,network --json")
    assert result.exit_code == 0, result.output
    table, network = map(json.loads, result.stdout.splitlines())
    assert network["settings"] == {"match.half_s": 20, "learners.self-play.model": "network"}
    alone = fit(load_scenario("junior-match", {"match.half_s": 20, "learners.self-play.episodes": 100})).score
    assert table["goal_difference"] == alone["goals_for"] - alone["goals_against"] != network["goal_difference"]
    assert "rating" in (tmp_path / "curves.csv").read_text().splitlines()[0]
    assert {path.name for path in tmp_path.glob("*.png")} == {"curves.png", "results.png"}


@pytest.mark.parametrize(
    ("returned", "cause"),
    [
        (None, "returned None"),
        (0.9, "returned 0.9"),
        ({"score": None}, "None under the name 'score'"),
        ({"score": "0.9"}, "under the name 'score'"),
        ({"score": {"home": 1}}, "under the name 'score'"),
        ({"score": [[1, 2], [3, 4]]}, "under the name 'score'"),
        ({"score": [[1, 2], [3]]}, "under the name 'score'"),
        ({1: 0.9}, "under the name 1"),
        ({"x": [1, 2], "y": [1]}, "2 numbers as `x`, 1 numbers as `y`"),
    ],
)
def test_a_job_is_told_what_it_must_return(tmp_path, returned, cause):
    with pytest.raises(InputError, match=f"seed 0.*{cause}.*must return a dictionary"):
        sweep(functools.partial(give, returned), grid(), [0], tmp_path, processes=1)
    assert not list(tmp_path.glob("runs/*"))


def test_a_quick_sweep_runs_the_episodes_that_its_labels_name(tmp_path):
    run_command(tmp_path, "--quick --seeds 1 --set learners.reinforce.episodes=2048,4096 --set attempt.time_limit=1")
    rows = list(csv.DictReader((tmp_path / "results.csv").read_text().splitlines()))
    assert [row["training_episodes"] for row in rows] == ["2048", "4096"]


def test_kill_stops_the_command_as_ctrl_c_does(tmp_path, monkeypatch):
    monkeypatch.setattr("trainer.sweep.runs.sweep", lambda *given, **named: os.kill(os.getpid(), signal.SIGTERM))
    result = run_command(tmp_path, "")
    assert (result.exit_code, "Finished runs are kept" in result.output) == (130, True)
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("--set learners.reinforce.alpa=0.1,0.2", "Did you mean `learners.reinforce.alpha`"),
        ("--set learners.async-q.alpha=0.1,0.2", "would change nothing"),
        ("junior-match --set learners.self-play.alpa=0.1,0.2", "Did you mean `learners.self-play.alpha`"),
        ("junior-match --method reinforce", "is a match, which reinforce cannot learn"),
        ("--method self-play", "is a drill, which self-play cannot learn"),
        ("--set robot.radius=0.2,3", "less than three robots across"),
        ("--set learners.reinforce.alpa=1,2,3,4,5,6,7,8,9,10,11 --seeds 10000", "110,000 runs"),
    ],
)
def test_the_command_refuses_a_bad_combination_before_any_run(tmp_path, text, message):
    result = run_command(tmp_path / "out", text)
    assert (result.exit_code, message in result.output, (tmp_path / "out").exists()) == (1, True, False)


def test_a_quick_sweep_shortens_each_fit_by_the_same_share():
    plans = plan_fits(load_scenario("midsize"), ["reinforce"], {"learners.reinforce.episodes": [1000, 4000]})
    assert [shortened(plan, 0.25).settings.scenario.learners["reinforce"]["episodes"] for plan in plans] == [250, 1000]


def test_a_band_lines_up_seeds_that_report_at_different_places():
    runs = [Run(Variant({}, Walk()), 0, Result({"x": x, "y": x}, 0)) for x in ([0, 2, 4], [0, 3, 5])]
    assert [part.tolist() for part in band(runs, "x", "y")] == [[0, 2, 4]] * 4
