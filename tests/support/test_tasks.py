"""tasks.py, with a small script in place of the trainer."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

TRAINER = f"""#!{sys.executable}
import sys, time
from pathlib import Path

words = sys.argv[1:]
if words[0] == "fit":
    checkpoint = Path(words[words.index("--out") + 1] + ".checkpoint.npz")
    if checkpoint.exists() != ("--resume" in words):
        sys.exit("refused")
    checkpoint.unlink(missing_ok=True)
    if Path("slow").exists():
        try:
            print("learning", flush=True)
            time.sleep(60)
        except KeyboardInterrupt:
            time.sleep(0.5)
            checkpoint.touch()
            sys.exit(130)
"""


@pytest.fixture
def demo(tmp_path):
    shutil.copy(Path(__file__).parents[2] / "tasks.py", tmp_path)
    for folder in ("out", ".venv/bin"):
        (tmp_path / folder).mkdir(parents=True)
    for name in ("pyproject.toml", ".venv/installed-workstation", "slow"):
        (tmp_path / name).touch()
    os.utime(tmp_path / "pyproject.toml", (0, 0))
    (tmp_path / ".venv/bin/trainer").write_text(TRAINER)
    (tmp_path / ".venv/bin/trainer").chmod(0o755)
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    return lambda: subprocess.Popen(
        [sys.executable, tmp_path / "tasks.py", "demo"], env=os.environ | {"VENV": ".venv"}, **options
    )


def test_ctrl_c_lets_the_demo_save_and_the_next_demo_continues(demo, tmp_path):
    with demo() as first:
        assert "learning\n" in first.stdout
        os.killpg(first.pid, signal.SIGINT)
        assert (first.communicate()[1], first.returncode) == ("", 130)
    assert list(tmp_path.glob("out/*.checkpoint.npz"))
    (tmp_path / "slow").unlink()
    with demo() as second:
        assert (second.communicate()[1], second.returncode) == ("", 0)
    assert not list(tmp_path.glob("out/*.checkpoint.npz"))
