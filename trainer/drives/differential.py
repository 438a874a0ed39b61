"""Two wheels on one axle."""


def reachable(forward: float, left: float, turn: float, speed: float, turn_rate: float) -> tuple[float, float, float]:
    return min(max(forward, -speed), speed), left - left, min(max(turn, -turn_rate), turn_rate)
