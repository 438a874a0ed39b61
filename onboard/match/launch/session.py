"""`onboard run` from start to end: open the parts, tick until told to stop, and stop the motors first."""

import gc
import os
import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from onboard.brain.policy import load_policy
from onboard.cameras.frames import EndOfFrames
from onboard.cameras.sources import live_device, open_camera
from onboard.images import Image
from onboard.logs.writer import MatchLog
from onboard.match.controls.ends import open_ends
from onboard.match.controls.referees import open_referee
from onboard.match.launch.boards import await_board, is_emulator, open_board
from onboard.match.launch.mismatches import mismatches
from onboard.match.launch.narrator import Narrator
from onboard.match.launch.options import require_all
from onboard.match.loop import Match
from onboard.match.settings import RunOptions
from onboard.match.ticks import Stop
from onboard.match.timings import Timings
from onboard.profile import Profile
from onboard.support.errors import InputError
from onboard.vision.eye import Eye
from onboard.vision.sightings import Scene


class Outcome(NamedTuple):
    timings: Timings
    played: int
    stops: dict[str, int]
    log: MatchLog


def require_calibration(profile: Profile, path: Path) -> None:
    if steps := profile.missing_steps():
        cause = f"may not drive a real port until it has: {', '.join(f'{s.name} ({s.reason})' for s in steps)}"
        raise InputError(path, cause, f"Use --port emulator, or go on with: {steps[0].command_for(path)}")


def run_match(profile: Profile, profile_path: Path, options: RunOptions) -> Outcome:
    require_all(options)
    assert options.policy and options.role and options.attack and options.port and options.referee
    if not is_emulator(options.port):
        require_calibration(profile, profile_path)
    policy = load_policy(options.policy)
    memory = Path(folder) if (folder := os.environ.get("RUNTIME_DIRECTORY")) else None  # Set by systemd.

    with ExitStack() as parts, ExitStack() as motors:  # The motors stop before anything slow is closed.
        narrator = parts.enter_context(closing(Narrator()))
        referee = parts.enter_context(closing(open_referee(options.referee)))
        ends = parts.enter_context(closing(open_ends(options.swap_ends, options.attack, memory)))
        board = motors.enter_context(open_board(options.port, options.baud))
        camera = parts.enter_context(closing(open_camera(str(options.camera), profile)))
        if live_device(str(options.camera)) and profile.here.light is None:
            narrator.say("Exposure is automatic, so colours will drift. Lock it in `calibrate serve`.")
        for found, remedy in mismatches(policy, profile):
            narrator.say(f"The policy {found}. {remedy}")
        log = MatchLog(Path(options.logs), policy, profile, options.role, options.logs_mb, narrator.say)
        parts.enter_context(closing(log))
        see = _vision(profile, profile_path, narrator)
        match = Match(
            policy, profile, options.role, see=see, ends=ends, camera=camera, board=board, referee=referee, log=log
        )
        gc.freeze()  # A full collection over all that was imported would take many milliseconds out of one tick.
        await_board(board, options.port)
        parts.enter_context(_on_signals(match.shut_down))
        with suppress(EndOfFrames):
            while True:
                narrator.follow(tick := match.tick())
                if tick.situation.stop is Stop.SHUTDOWN:
                    break
    return Outcome(match.timings, narrator.played, dict(narrator.stops), log)


def _vision(profile: Profile, source: Path, narrator: Narrator) -> Callable[[Image], Scene]:
    if steps := profile.missing_steps():
        narrator.say(f"Only the emulator accepts this profile. Still to calibrate: {', '.join(s.name for s in steps)}.")
    if profile.mirror is None or profile.here.colours is None:
        narrator.say("Without mirror and colours, the robot sees nothing.")
        return lambda image: Scene()
    return Eye(profile, source).see


@contextmanager
def _on_signals(action: Callable[[], None]) -> Iterator[None]:
    """Catch Ctrl-C, a service's stop and, unless under nohup, a lost SSH connection."""
    wanted = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]
    caught = [number for number in wanted if number.name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN]
    before = {number: signal.signal(number, lambda *_: action()) for number in caught}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
