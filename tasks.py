"""The demo and the tests on any system. Each builds its own virtual environment, so only Python is needed.

python tasks.py demo   trains teams for a drill and a match, and leaves videos in out/
python tasks.py test   runs the tests, and passes any further words on to pytest
"""

import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / os.environ.get("VENV", ".venv")
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
OLDEST_PYTHON = 3, 11
INTERRUPTED = 130

DEMO = """
trainer fit --out out/policy.msgpack --curve out/curve.png
trainer eval out/policy.msgpack
trainer watch out/policy.msgpack --out out/watch.mp4
trainer rehearse out/policy.msgpack --episodes 3 --video out/rehearsal.mp4
trainer fit junior-match --episodes 60000 --out out/match.msgpack
trainer play out/match.msgpack striker-keeper --matches 20 --replay out/match.html --video out/match.mp4 --length 60
"""


def run(program: str, *words: str) -> None:
    print(program, *words, flush=True)
    # Ctrl-C reaches the program too. Wait while it saves its work: subprocess.call would kill it.
    pressed = []
    previous = signal.signal(signal.SIGINT, lambda *_: pressed.append(True))
    status = subprocess.call([BIN / program, *words], cwd=ROOT)
    signal.signal(signal.SIGINT, previous)
    if status or pressed:
        sys.exit(status or INTERRUPTED)


def install(*extras: str) -> None:
    stamps = [VENV / f"installed-{extra}" for extra in ("workstation", *extras)]
    if all(stamp.exists() and stamp.stat().st_mtime > (ROOT / "pyproject.toml").stat().st_mtime for stamp in stamps):
        return
    if not any(BIN.glob("pip*")):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    # On an older Mac, a library's newest release may have no wheel, and pip would try to compile it.
    wanted = f".[{','.join(('workstation', *extras))}]"
    run("python", "-m", "pip", "install", "--quiet", "--prefer-binary", "--editable", wanted)
    for stamp in stamps:
        stamp.touch()


def demo() -> None:
    install()
    for words in map(str.split, DEMO.strip().splitlines()):
        was_stopped = words[1] == "fit" and (ROOT / f"{words[words.index('--out') + 1]}.checkpoint.npz").exists()
        run(*words, *["--resume"] * was_stopped)
    activate = os.path.relpath(BIN / "activate")
    print("Open out/match.mp4 and out/match.html for the match, and out/rehearsal.mp4 for the passing drill.")
    print(f"To use the commands yourself, first type: {activate if os.name == 'nt' else f'. {activate}'}")


def test(*words: str) -> None:
    install("test")
    os.environ["PYTHONUTF8"] = "1"  # The tests read the manual and write files without naming an encoding.
    run("pytest", "--numprocesses", "2", "--dist", "worksteal", *words)


def main(words: list[str]) -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"This is Python {sys.version.split()[0]}. Install Python 3.11 or later, and run this with that.")
    if words == ["demo"]:
        demo()
    elif words[:1] == ["test"]:
        test(*words[1:])
    elif words[:1] == ["install"]:
        install(*words[1:])
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main(sys.argv[1:])
