import os
import signal
import sys
from pathlib import Path

# Tests start the real commands, which lie beside this Python even when its environment is not activated.
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
# A run that a shell started in the background ignores Ctrl-C, and some tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)
# Under nohup, the commands that tests start would ignore a closed terminal too. They do not inherit a handler.
if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
    signal.signal(signal.SIGHUP, lambda *_: None)

PORTABLE = (
    "brain",
    "world",
    "calibration/test_geometry.py",
    "calibration/test_tape.py",
    "support/test_dependencies.py",
    "support/test_shell.py",
    "vision/test_ball.py",
    "vision/test_bands.py",
    "vision/test_calibration.py",
    "vision/test_images.py",
)
"""What runs on Windows. Most other tests need pseudo-terminals, Unix signals or Linux's tools."""


def pytest_ignore_collect(collection_path):
    wanted = [Path(__file__).parent / name for name in PORTABLE]
    related = any(collection_path.is_relative_to(path) or path.is_relative_to(collection_path) for path in wanted)
    return True if sys.platform == "win32" and not related else None


def pytest_report_header():
    return "On Windows, only the tests that need nothing from Unix are run." if sys.platform == "win32" else None
