"""Jobs for the sweep's tests, in a module that other processes can import."""

import os
import time
from pathlib import Path
from typing import Literal

import numpy as np

from onboard.support.errors import InputError
from onboard.support.settings import Settings


class Line(Settings, frozen=True):
    slope: float = 1.0
    layers: tuple[int, ...] = (4,)


class Walk(Settings, frozen=True):
    line: Line = Line()
    kind: Literal["plain", "fancy"] = "plain"
    noisy: bool = True
    note: str = ""


def walk(settings, seed, offset=0):
    steps = np.arange(20)
    noise = settings.noisy * np.random.default_rng(seed).normal(size=20).cumsum()
    return {"step": steps, "height": offset + settings.line.slope * steps + noise}


def give(returned, settings, seed):
    return returned


def stamp(settings, seed):
    if seed == 1 and settings.note and Path(settings.note).exists():
        raise InputError(settings.note, "is in the way", "Remove it.")
    return {"time": time.time()}


def meet(settings, seed):
    """Finish only once two processes are at work together."""
    folder, deadline = Path(settings.note), time.monotonic() + 60
    (folder / f"{os.getpid()}.pid").touch()
    while len(list(folder.glob("*.pid"))) < 2:
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return walk(settings, seed)


def die(settings, seed):
    os._exit(1)
