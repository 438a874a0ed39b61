"""A robot's log as a replay page. It has no true positions, only what the robot believed and did."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path

from onboard.brain.match.player import MatchPlayer
from onboard.brain.policy import MatchPolicy
from onboard.logs.replay import Replayed
from onboard.match.pilot import Pilot
from onboard.viewer.page import write_page
from onboard.viewer.reasons import Explainer
from onboard.viewer.recording import Recording, belief_row, clock_words, drive_row, reasons_row

_PLAYING_GAP_S, _STOPPED_GAP_S = 0.025, 1.0
"""The least time from one row to the next. A camera at 30 frames a second has every tick kept."""


def with_page(ticks: Iterable[Replayed], pilot: Pilot, title: str, path: Path) -> Iterator[Replayed]:
    """Pass on the `ticks` that `pilot` is replaying, and write the page after the last."""
    setup, policy, player = pilot.controller.setup, pilot.team.policy, pilot.controller.player
    recording = Recording(title, pilot.field, setup)
    track = recording.add_robot(f"Robot {setup.number}", 0, setup.number)
    explainer = Explainer(policy) if isinstance(policy, MatchPolicy) else None
    stop, kept_at, kicking = None, -math.inf, False
    for replayed in ticks:
        tick, seconds = replayed.entry.tick, max(replayed.seconds, kept_at)
        command, detail = tick.command, tick.detail.strip().rpartition("\n")[2]
        stopped = f"Stopped: {tick.stop.replace('_', ' ')}. {detail}".strip()
        event = (
            (stopped if tick.stop else "Playing") if tick.stop != stop else "Kick" * (command.kick > 0 and not kicking)
        )
        if event:
            recording.add_event(seconds, clock_words(seconds), event)
        if event or seconds - kept_at >= (_STOPPED_GAP_S if tick.stop else _PLAYING_GAP_S):
            row = belief_row(replayed.view, 1 if tick.attack == "yellow" else -1) if replayed.view else {}
            row |= drive_row(
                command.forward, command.left, command.turn, command.kick, command.auto_kick, command.dribbler
            )
            row["action"] = stopped if tick.stop else pilot.action_words(tick.action)
            if (
                explainer
                and isinstance(player, MatchPlayer)
                and replayed.command
                and not (tick.stop or replayed.differs)
            ):
                row |= reasons_row(explainer.reasons(player.values))
            track.add(seconds, row)
            kept_at = seconds
        stop, kicking = tick.stop, command.kick > 0
        yield replayed
    if stop is not None:
        write_page(path, recording)
