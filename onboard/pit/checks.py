"""The doctor's checks of files and hardware. None of them sends a command."""

import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from firmware_protocol.messages import Status
from onboard.brain.policy import load_policy
from onboard.cameras.frames import CameraFault, EndOfFrames
from onboard.cameras.sources import live_device, open_camera
from onboard.match.controls.ends import open_ends, question
from onboard.match.controls.ends_note import note_path
from onboard.match.controls.referees import Call, open_referee
from onboard.match.launch.boards import await_board, is_emulator, open_board
from onboard.match.launch.mismatches import mismatches
from onboard.match.launch.narrator import fault_names
from onboard.match.launch.options import merge_options
from onboard.match.loop import FRAME_PATIENCE, OLDEST_FRAME
from onboard.match.settings import RunOptions
from onboard.pit.findings import Finding
from onboard.profile import Profile, load_profile
from onboard.support.errors import InputError
from onboard.vision.eye import Eye

_FRAMES = 15
_ONE_MATCH_BYTES = 100_000_000


def check_robot(profile_path: Path | None, given: dict[str, Any]) -> Iterator[Finding]:
    profile = Profile()
    try:
        if profile_path:
            profile = load_profile(profile_path)
            yield from _check_profile(profile, profile_path)
        else:
            yield Finding("profile", "skip", "not given", "Add --profile FILE. `calibrate serve` makes one.")
    except InputError as error:
        yield _failure("profile", error)
    options = merge_options(profile.run, profile_path, given)
    for name, check in _CHECKS.items():
        if getattr(options, name) is None:
            yield Finding(name, "skip", "not given", f"Add --{name}, or `{name}` under [run] in the profile.")
            continue
        try:
            yield from check(profile, options)
        except InputError as error:
            yield _failure(name, error)
    if profile_path and options.attack and note_path(profile_path, options.attack).exists():
        found = "the last run had changed ends, so the next will stand still until it is told its end"
        yield Finding("ends", "warn", found, f"Once it has started: {question(options.attack)}")


def _failure(check: str, error: InputError) -> Finding:
    return Finding(check, "fail", f"{error.source}: {error.cause}", error.remedy)


def _check_profile(profile: Profile, path: Path) -> Iterator[Finding]:
    steps = profile.missing_steps()
    for step in steps:
        yield Finding("profile", "fail", f"{step.name}: {step.reason}", f"Run: {step.command_for(path)}")
    if not steps:
        Eye(profile, path)
        yield Finding("profile", "ok", f"calibrated for the venue {profile.venue!r}")


def _check_policy(profile: Profile, options: RunOptions) -> Iterator[Finding]:
    policy = load_policy(str(options.policy))
    score = f", {policy.score['goal_rate']:.0%} goals in the simulator" if "goal_rate" in policy.score else ""
    yield Finding("policy", "ok", f"{policy.brain.state.size:,} states, {len(policy.brain.actions)} actions{score}")
    for found, remedy, unfit in mismatches(policy, profile, options.alone):
        yield Finding("policy", "fail" if unfit else "warn", found, remedy)


def _check_camera(profile: Profile, options: RunOptions) -> Iterator[Finding]:
    source, frames = str(options.camera), []
    with closing(open_camera(source, profile)) as camera, suppress(EndOfFrames):
        try:
            for _ in range(_FRAMES):
                frame = camera.read()
                height, width = frame.image.shape[:2]
                profile.check_picture((width, height), source, frame.crop)
                frames.append((frame.taken, frame.received - frame.taken))
        except CameraFault as fault:
            raise InputError(source, f"stopped: {fault}", "Switch off, and push both ends of its cable home.") from None
    if not frames:
        raise InputError(source, "holds no frames", "Give another video.")
    if not live_device(source):
        yield Finding("camera", "ok", f"a recording of {width}×{height}")
        return
    period = (frames[-1][0] - frames[0][0]) / (len(frames) - 1)
    age = statistics.median(age for _, age in frames)
    found = f"{width}×{height} at {1 / period:.0f} frames a second, {age * 1000:.0f} ms old on arrival"
    if period > 0.9 * FRAME_PATIENCE or age > 0.8 * OLDEST_FRAME:
        yield Finding("camera", "fail", found, "The robot would keep stopping. Shorten exposure or lower resolution.")
    else:
        yield Finding("camera", "ok", found)
    if profile.here.light is None:
        yield Finding("camera", "warn", "exposure is automatic, so colours drift", "Lock it in `calibrate serve`.")


def _check_port(profile: Profile, options: RunOptions) -> Iterator[Finding]:
    port = str(options.port)
    with open_board(port, options.baud) as board:
        status = await_board(board, port)
    battery = f", battery {status.battery / 1000:.1f} V" if status.battery else ""
    yield Finding("port", "ok", f"{'the emulator' if is_emulator(port) else 'the board'} answers{battery}")
    if status.faults:
        remedy = "Charge the battery, or look at that part and its wires."
        yield Finding("port", "fail", f"the board reports: {fault_names(status.faults)}", remedy)


def _check_referee(profile: Profile, options: RunOptions) -> Iterator[Finding]:
    with closing(open_referee(str(options.referee))) as referee, closing(open_ends(options.swap_ends, "yellow")):
        call = referee.poll(Status(), time.monotonic())
    if call is Call.FREE_PLAY:
        yield Finding("referee", "warn", "none, so the robot plays at once", "A match needs the referee module.")
    else:
        yield Finding("referee", "ok", f"{options.referee} is open, and the robot would now {call.name.lower()}")


def _check_logs(profile: Profile, options: RunOptions) -> Iterator[Finding]:
    folder = Path(options.logs).absolute()
    nearest = next(place for place in (folder, *folder.parents) if place.exists())
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise InputError(folder, f"cannot be written ({error.strerror})", "Set `logs` under [run].") from None
    free = shutil.disk_usage(nearest).free
    remedy = "A match may not fit. Free some space." if free < _ONE_MATCH_BYTES else ""
    yield Finding("logs", "warn" if remedy else "ok", f"{free / 1e6:,.0f} MB free for {folder}", remedy)


_CHECKS: dict[str, Callable[[Profile, RunOptions], Iterator[Finding]]] = {
    "policy": _check_policy,
    "camera": _check_camera,
    "port": _check_port,
    "referee": _check_referee,
    "logs": _check_logs,
}
