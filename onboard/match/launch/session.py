"""`onboard run` from start to end: open the parts, tick until told to stop, and stop the motors first."""

import gc
import os
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import NamedTuple

from onboard.brain.policy import Policy, load_policy
from onboard.cameras.frames import EndOfFrames
from onboard.cameras.sources import live_device, open_camera
from onboard.images import Image
from onboard.logs.writer import MatchLog
from onboard.match.controls.ends import open_ends, question
from onboard.match.controls.ends_note import EndsNote, note_path
from onboard.match.controls.referees import open_referee
from onboard.match.launch.boards import await_board, is_emulator, open_board
from onboard.match.launch.mismatches import mismatches
from onboard.match.launch.narrator import Narrator
from onboard.match.launch.options import require_all
from onboard.match.launch.signals import on_signals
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


def run_match(profile: Profile, profile_path: Path, options: RunOptions) -> Outcome:
    require_all(options)
    assert options.policy and options.role and options.attack and options.port and options.referee
    policy, real = load_policy(options.policy), not is_emulator(options.port)
    if real:
        _require_fitness(policy, profile, profile_path, options.alone)
    runtime = Path(folder) if (folder := os.environ.get("RUNTIME_DIRECTORY")) else None  # Set by systemd.

    with ExitStack() as parts, ExitStack() as motors:  # The motors stop before anything slow is closed.
        narrator = parts.enter_context(closing(Narrator()))
        referee = parts.enter_context(closing(open_referee(options.referee)))
        note = EndsNote(note_path(profile_path, options.attack), runtime, narrator.say) if real else None
        ends = parts.enter_context(closing(open_ends(options.swap_ends, options.attack, note)))
        board = motors.enter_context(open_board(options.port, options.baud))
        camera = parts.enter_context(closing(open_camera(str(options.camera), profile)))
        if live_device(str(options.camera)) and profile.here.light is None:
            narrator.say("Exposure is automatic, so colours will drift. Lock it in `calibrate serve`.")
        for mismatch in mismatches(policy, profile, options.alone):
            narrator.say(f"The policy {mismatch.found}. {mismatch.remedy}")
        if not ends.known:
            narrator.say(f"The last run had changed ends, and this may be a new match. {question(options.attack)}")
        log = MatchLog(Path(options.logs), policy, profile, options.role, options.logs_mb, narrator.say)
        parts.enter_context(closing(log))
        see = _vision(profile, profile_path, narrator)
        match = Match(
            policy, profile, options.role, see=see, ends=ends, camera=camera, board=board, referee=referee, log=log
        )
        gc.freeze()  # A full collection over all that was imported would take many milliseconds out of one tick.
        await_board(board, options.port)
        parts.enter_context(on_signals(match.shut_down))
        with suppress(EndOfFrames):
            while True:
                narrator.follow(tick := match.tick())
                if tick.situation.stop is Stop.SHUTDOWN:
                    break
    return Outcome(match.timings, narrator.played, dict(narrator.stops), log)


def _require_fitness(policy: Policy, profile: Profile, path: Path, alone: bool) -> None:
    if steps := profile.missing_steps():
        cause = f"may not drive a real port until it has: {', '.join(f'{s.name} ({s.reason})' for s in steps)}"
        raise InputError(path, cause, f"Use --port emulator, or go on with: {steps[0].command_for(path)}")
    for found, remedy, unfit in mismatches(policy, profile, alone):
        if unfit:
            raise InputError(path, f"may not drive a real port, as the policy {found}", remedy)


def _vision(profile: Profile, source: Path, narrator: Narrator) -> Callable[[Image], Scene]:
    if steps := profile.missing_steps():
        narrator.say(f"Only the emulator accepts this profile. Still to calibrate: {', '.join(s.name for s in steps)}.")
    if profile.mirror is None or profile.here.colours is None:
        narrator.say("Without mirror and colours, the robot sees nothing.")
        return lambda image: Scene()
    return Eye(profile, source).see
