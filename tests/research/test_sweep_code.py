"""A sweep as a researcher's own script runs it: edits to what it imports, and a sudden end."""

import importlib
import os
import select
import subprocess
import sys
import time
from pathlib import Path

import pytest

from onboard.support.errors import InputError
from tests.needs import need_module
from tests.research.jobs import Walk
from trainer.sweep.grid import variants
from trainer.sweep.runs import sweep

SCRIPT = """
import sys
from pathlib import Path
from tests.research.jobs import Walk
from trainer.sweep.grid import variants
from trainer.sweep.runs import sweep
{job}
counts = []
runs = sweep(job, variants(Walk(), {{}}), range(2), Path("out"), processes=2, progress=lambda n, _: counts.append(n))
print(counts[0], *(run.result.figures["value"] for run in runs))
"""
LAZY_JOB = """
def job(settings, seed):
    from lab.deep.constants import VALUE
    return {"value": VALUE}
"""
SCRIPT_JOB = """
from lab.deep.constants import VALUE
def job(settings, seed):
    return {"value": VALUE}
"""
STRATEGY_JOB = """
from onboard.players.teams import open_team
def job(settings, seed):
    return {"value": open_team("mine.py").source.step()}
"""


@pytest.fixture
def lab(tmp_path, monkeypatch):
    """A folder with a job, which gets its value from a module that it imports only when it runs."""
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(Path(__file__).parents[2]), str(tmp_path)]))
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    Path("lab/deep").mkdir(parents=True)
    Path("lab/work.py").write_text(LAZY_JOB)
    set_value(1)
    yield
    for name in [name for name in sys.modules if name.partition(".")[0] == "lab"]:
        del sys.modules[name]


def set_value(value):
    Path("lab/deep/constants.py").write_text(f"VALUE = {value}")


def run_script(job="from lab.work import job"):
    """How many runs were kept from before, and the values."""
    Path("script.py").write_text(SCRIPT.format(job=job))
    return [float(word) for word in subprocess.check_output([sys.executable, "script.py"]).split()]


def run_here(**options):
    runs = sweep(importlib.import_module("lab.work").job, variants(Walk(), {}), range(2), Path("out"), **options)
    return [run.result.figures["value"] for run in runs]


@pytest.mark.parametrize("job", ["from lab.work import job", SCRIPT_JOB], ids=["imported", "in the script"])
def test_runs_are_kept_until_a_module_that_the_job_imports_is_edited(lab, job):
    assert run_script(job) == [0, 1, 1]
    Path("lab/unused.py").touch()
    set_value(1)
    assert run_script(job) == [2, 1, 1]
    set_value(20)
    assert run_script(job) == [0, 20, 20]


def test_runs_are_kept_until_a_strategy_that_the_job_opens_is_edited(lab):
    for value, kept in (1, 0), (1, 2), (20, 0):
        Path("mine.py").write_text(f"class Strategy:\n    def step(): return {value}")
        assert run_script(STRATEGY_JOB) == [kept, value, value]


def test_a_second_sweep_in_one_program_does_not_use_workers_with_old_code(lab):
    assert run_here(processes=2) == [1, 1]
    set_value(20)
    assert run_here(processes=2) == [20, 20]


def test_a_result_of_code_in_memory_is_not_filed_under_the_code_on_disk(lab):
    constants = importlib.import_module("lab.deep.constants")
    time.sleep(0.05)  # File dates are coarse.
    set_value(20)
    assert run_here(processes=1) == [1, 1]
    importlib.reload(constants)
    assert run_here(processes=1) == [20, 20]


def test_a_cluster_worker_with_an_old_module_is_refused(lab):
    need_module("distributed")
    from distributed import LocalCluster

    quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None, scheduler_kwargs=quiet) as dask:
        assert run_here(scheduler=dask.scheduler_address) == [1, 1]
        set_value(20)
        with pytest.raises(InputError, match=r"another version of `lab\.deep\.constants`"):
            run_here(scheduler=dask.scheduler_address)


def test_workers_end_when_the_sweep_is_killed(lab):
    job = "import time\ndef job(settings, seed):\n    print('at work', flush=True)\n    time.sleep(90)"
    Path("script.py").write_text(SCRIPT.format(job=job))
    with subprocess.Popen([sys.executable, "script.py"], stdout=subprocess.PIPE, bufsize=0) as script:
        assert script.stdout.readline() and script.stdout.readline()
        script.kill()
        # The pipe ends only when every process that inherited it has gone.
        assert select.select([script.stdout], [], [], 30)[0]
        assert script.stdout.read() == b""
