"""Omni wheels, equally fast in every direction."""

from math import sqrt


def reachable(forward: float, left: float, turn: float, speed: float, turn_rate: float) -> tuple[float, float, float]:
    scale = speed / max(sqrt(forward * forward + left * left), speed)
    return forward * scale, left * scale, min(max(turn, -turn_rate), turn_rate)
