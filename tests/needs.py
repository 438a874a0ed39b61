"""Skips for users who lack a tool or the real frames. In CI a missing one is a failure."""

import importlib.util
import os
import shutil
from pathlib import Path

import pytest

REAL_DATA = Path(os.environ.get("OMNIPASS_REAL_DATA", Path(__file__).parents[2] / "shared" / "data"))


def need(present, reason):
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def need_tool(name):
    need(shutil.which(name), f"needs the program {name}")
    return shutil.which(name)


def need_module(name):
    need(importlib.util.find_spec(name), f"needs the Python package {name}")


def need_real_data():
    """Return the folder of other teams' frames and range tables, which the project may not redistribute."""
    need(REAL_DATA.is_dir(), "needs real mirror frames: set OMNIPASS_REAL_DATA")
    return REAL_DATA
