"""Compiled code is kept on disk, and must never outlive the source that it came from."""

import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.needs import need_module
from trainer.compiler import jit

FILES = {
    "__init__.py": "",
    "compiler/__init__.py": "",
    "schema.py": "TICK = 2\n",
    "between.py": "from trainer.schema import TICK\n\nSTEP = 10 * TICK\n",
    "unrelated.py": "",
    "kernel.py": """
from trainer.between import STEP
from trainer.compiler.jit import compiled

@compiled
def step():
    return STEP

print(step(), len(step.stats.cache_hits))
""",
}


@pytest.fixture
def run(tmp_path):
    """Run a tiny project that compiles as this one does. Return its answer, and whether that came from the cache."""
    (tmp_path / "trainer/compiler").mkdir(parents=True)
    for name, text in FILES.items():
        (tmp_path / "trainer" / name).write_text(text)
    shutil.copy(jit.__file__, tmp_path / "trainer/compiler")

    def run(cache):
        environment = os.environ | {"XDG_CACHE_HOME": str(cache), "NUMBA_CACHE_DIR": ""}
        command = [sys.executable, "-B", "-c", "import trainer.kernel"]
        answer, hits = subprocess.check_output(command, cwd=tmp_path, env=environment).split()
        return int(answer), bool(int(hits))

    return run


def test_a_change_two_imports_away_compiles_afresh_and_one_elsewhere_does_not(run, tmp_path):
    assert run(tmp_path / "cache") == (20, False)
    (tmp_path / "trainer/unrelated.py").write_text("# changed")
    assert run(tmp_path / "cache") == (20, True)
    (tmp_path / "trainer/schema.py").write_text("TICK = 3\n")
    assert run(tmp_path / "cache") == (30, False)


def test_it_runs_where_no_cache_can_be_written(run, tmp_path):
    (tmp_path / "a file").touch()
    assert run(tmp_path / "a file" / "cache") == (20, False)
    assert not list(tmp_path.rglob("*.nbi"))


def test_the_worlds_cache_is_named_after_every_file_that_it_imports(monkeypatch):
    """The import linter's own graph is the second opinion."""
    need_module("grimp")
    import grimp

    graph, read = grimp.build_graph("onboard", "trainer", cache_dir=None), set()
    parts = ("engine", "rules.drill", "rules.match", "players.drill", "players.match")
    modules = {name for part in parts for name in graph.find_upstream_modules(f"trainer.world.{part}")}
    files = [Path(find_spec(f"trainer.world.{part}").origin) for part in parts]
    imported = {Path(find_spec(name).origin) for name in modules}
    monkeypatch.setattr(Path, "read_bytes", lambda path: read.add(path) or b"")
    jit.source_digest.__wrapped__(*files)
    assert "trainer.scenarios.schema" in modules
    assert imported <= read
