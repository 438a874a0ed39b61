"""Percentiles of each stage's time over any number of ticks, in bounded memory."""

import math
from collections import Counter

from onboard.match.ticks import Timing

STAGES = ("vision", "listen", "control", "send", "log", "tick", "frame_to_command", "sensor_to_command")
_BINS_PER_E = 100
"""Bins are 1% wide."""
_SHORTEST_MS = 1e-4


class Timings:
    def __init__(self) -> None:
        self.frames = 0
        self._bins: dict[str, Counter[int]] = {stage: Counter() for stage in STAGES}

    def add(self, timing: Timing, log_ms: float) -> None:
        self.frames += 1
        times = (*timing[:4], log_ms, timing.frame_to_command + log_ms, *timing[4:])
        for bins, ms in zip(self._bins.values(), times, strict=True):
            bins[round(math.log(max(ms, _SHORTEST_MS)) * _BINS_PER_E)] += 1

    def percentile(self, stage: str, percent: float) -> float | None:
        to_go = self.frames * percent / 100
        for index, count in sorted(self._bins[stage].items()):
            to_go -= count
            if to_go <= 0:
                return round(math.exp(index / _BINS_PER_E), 3)
        return None

    def fields(self) -> dict[str, float | None]:
        percentiles = {f"{stage}_ms_p{rank}": self.percentile(stage, rank) for stage in STAGES for rank in (50, 99)}
        return {"frames": self.frames, **percentiles}

    def table(self) -> str:
        rows = [f"{f'ms, over {self.frames} frames':<24}{'median':>9}{'99%':>9}{'worst':>9}"]
        for stage in STAGES if self.frames else ():
            times = "".join(f"{self.percentile(stage, rank):9.3f}" for rank in (50, 99, 100))
            rows.append(f"{stage.replace('_', ' '):<24}{times}")
        return "\n".join(rows)
