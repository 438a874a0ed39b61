"""A pixel or a pose typed on the command line. As a click type, each turns its ValueError into a usage message."""

import math
import re


def pixel(text: str) -> tuple[float, float]:
    x, y = _numbers(text, 2, "a pixel. Give X,Y from the top left, such as 320,115.")
    return x, y


def pose(text: str) -> tuple[float, float, float]:
    x, y, heading = _numbers(text, 3, "a pose. Give metres and degrees with decimal points, such as 0.6,-0.4,90.")
    return x, y, math.radians(heading)


def _numbers(text: str, count: int, wanted: str) -> list[float]:
    try:
        numbers = [float(part) for part in re.split(r"[,;\s]+", text.replace("−", "-").strip("()[]° "))]
    except ValueError:
        numbers = []
    if len(numbers) != count or not math.isfinite(sum(numbers)):
        raise ValueError(f"{text!r} is not {wanted}")
    return numbers
