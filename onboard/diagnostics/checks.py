"""The doctor's checks of files and hardware. None of them sends a command."""

import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

from firmware_protocol.messages import Status
from onboard.brain.policy import MatchPolicy, Policy
from onboard.brain.settings import robot_number
from onboard.cameras.frames import CameraFault, EndOfFrames
from onboard.cameras.sources import live_device, open_camera
from onboard.diagnostics.findings import Finding
from onboard.diagnostics.trial import try_strategy
from onboard.images import Image
from onboard.match.controls.ends import QUESTION, open_ends
from onboard.match.controls.referees import UNHEARD, Call, SerialReferee, open_referee
from onboard.match.field_checks.view import Sign
from onboard.match.launch.boards import await_board, is_emulator, open_board
from onboard.match.launch.narrator import fault_names
from onboard.match.launch.options import Launch, launch_of
from onboard.match.launch.readiness import Problem, readiness
from onboard.match.loop import FRAME_PATIENCE, OLDEST_FRAME
from onboard.players.teams import open_team
from onboard.profile import Profile, load_profile
from onboard.radio.check import check_radio
from onboard.support.errors import InputError
from onboard.vision.eye import Eye

_FRAMES = 15
_ONE_MATCH_BYTES = 100_000_000


def check_robot(profile_path: Path | None, given: dict[str, Any]) -> Iterator[Finding]:
    profile = None
    try:
        if profile_path:
            profile = load_profile(profile_path)
        else:
            yield Finding("profile", "skip", "not given", "Add --profile FILE. `calibrate serve` makes one.")
    except InputError as error:
        yield _failure("profile", error)
    launch = launch_of((profile or Profile()).run, profile_path, given)
    pictures: list[Image] = []
    camera = list(_run("camera", partial(_check_camera, pictures=pictures), profile or Profile(), launch))
    if profile and profile_path:
        yield from _check_readiness(profile, profile_path, launch, pictures)
    else:
        yield from _run("policy", _check_policy, Profile(), launch)
    yield from _check_start(launch)
    yield from camera
    for name, check in (("port", _check_port), ("referee", _check_referee), ("logs", _check_logs)):
        yield from _run(name, check, profile or Profile(), launch)
    if profile and profile.radio and profile_path:
        try:
            yield from _check_radio(profile, profile_path, launch)
        except InputError as error:
            yield _failure("radio", error)


def _run(
    name: str, check: Callable[[Profile, Launch], Iterator[Finding]], profile: Profile, launch: Launch
) -> Iterator[Finding]:
    if getattr(launch.options, name) is None:
        yield Finding(name, "skip", "not given", f"Add --{name}, or `{name}` under [run] in the profile.")
        return
    try:
        yield from check(profile, launch)
    except InputError as error:
        yield _failure(name, error)


def _check_start(launch: Launch) -> Iterator[Finding]:
    """`onboard run` does not start without these."""
    needed = {"role": "0 or 1"} | ({} if launch.asks_for_end else {"attack": "yellow or blue"})
    for name, choices in needed.items():
        if getattr(launch.options, name) is None:
            remedy = f"Add --{name}, or `{name}` under [run] in the profile. It is {choices}."
            yield Finding(name, "skip", "not given, and `onboard run` needs it", remedy)


def _check_readiness(profile: Profile, path: Path, launch: Launch, pictures: list[Image]) -> Iterator[Finding]:
    on_a_stand = launch.wheels_up and live_device(str(launch.options.camera)) is not None
    try:
        ready = readiness(profile, path, launch, pictures=pictures, check_field=not on_a_stand)
    except InputError as error:
        yield _failure("profile", error)
        return
    findings = [_finding(problem) for problem in ready.problems]
    failed = {finding.check for finding in findings if finding.result == "fail"}
    if "profile" not in failed:
        yield from _check_profile(profile, path)
    if "policy" not in failed:
        yield from _run("policy", _check_policy, profile, launch)
    yield from findings
    if on_a_stand:
        remedy = "Before a match, put it on the field and run this again without --wheels-up."
        yield Finding("field", "skip", "the robot is on a stand", remedy)
    elif ready.sign is Sign.LEVEL:
        yield Finding("field", "ok", "the calibration fits the field's walls")
    elif ready.sign is Sign.ON_FIELD:
        found = "the goals are the right distance apart, but the robot sees too few walls to check the mirror's tilt"
        yield Finding("field", "ok", found)
    elif ready.sign is Sign.NO_FIELD:
        remedy = "Put it on the field. If it is already there, the light has changed, so teach the colours again."
        yield Finding("field", "warn", "the robot sees no carpet and no goal, so it would not play here", remedy)
    elif pictures and "profile" not in failed:
        remedy = "Put the robot near the centre spot of an empty field, and run this again."
        yield Finding("field", "skip", "the robot sees too little of the field to check the calibration", remedy)


def _finding(problem: Problem) -> Finding:
    check = problem.part if problem.part in ("policy", "camera", "referee") else "profile"
    return Finding(check, "fail" if problem.blocks else "warn", problem.found, problem.remedy)


def _failure(check: str, error: InputError) -> Finding:
    return Finding(check, "fail", error.problem, error.remedy)


def _check_profile(profile: Profile, path: Path) -> Iterator[Finding]:
    try:
        Eye(profile, path)
    except InputError as error:
        yield _failure("profile", error)
    else:
        yield Finding("profile", "ok", f"calibrated for the venue {profile.venue!r}")


def _check_policy(profile: Profile, launch: Launch) -> Iterator[Finding]:
    team = open_team(str(launch.options.policy))
    if (policy := team.policy) is None:
        situations, slowest = try_strategy(team, profile, launch.options.role or 0)
        yield Finding(
            "policy",
            "ok",
            f"{team.name} was tried in {situations} situations, and took at most {slowest * 1000:.1f} ms",
        )
        return
    rates = {"goals": policy.score.get("goal_rate"), "wins": policy.score.get("win_rate")}
    score = "".join(f", {rate:.0%} {name} in the simulator" for name, rate in rates.items() if rate is not None)
    if isinstance(policy, Policy):
        yield Finding("policy", "ok", f"{policy.brain.state.size:,} states, {len(policy.brain.actions)} actions{score}")
    else:
        kind = "a match policy" if isinstance(policy, MatchPolicy) else "a drill's network"
        yield Finding("policy", "ok", f"{kind} with {policy.weights.size:,} numbers{score}")


def _check_radio(profile: Profile, path: Path, launch: Launch) -> Iterator[Finding]:
    options = launch.options
    if options.role is None:
        yield Finding("radio", "skip", "the role is not given", "Add --role, or `role` under [run] in the profile.")
        return
    attack = None
    if options.attack and not launch.asks_for_end:
        with closing(open_ends(options.swap_ends, options.attack)) as ends:
            attack = ends.attack
    yield Finding("radio", *check_radio(profile.radio, path.parent, robot_number(options.role), attack))


def _check_camera(profile: Profile, launch: Launch, pictures: list[Image]) -> Iterator[Finding]:
    """Also add the frames that were read to `pictures`."""
    source, frames = str(launch.options.camera), []
    with closing(open_camera(source, profile)) as camera, suppress(EndOfFrames):
        try:
            for _ in range(_FRAMES):
                frame = camera.read()
                height, width = frame.image.shape[:2]
                profile.check_picture((width, height), source, frame.crop)
                pictures.append(frame.image)
                frames.append((frame.taken, frame.received - frame.taken))
        except CameraFault as fault:
            raise InputError(
                source, f"stopped: {fault}", "Switch the robot off, and push both ends of the cable in firmly."
            ) from None
    if not frames:
        raise InputError(source, "holds no frames", "Give another video.")
    if not live_device(source):
        yield Finding("camera", "ok", f"a recording of {width}×{height}")
        return
    period = (frames[-1][0] - frames[0][0]) / (len(frames) - 1)
    age = statistics.median(age for _, age in frames)
    found = f"{width}×{height} at {1 / period:.0f} frames a second, {age * 1000:.0f} ms old on arrival"
    if period > 0.9 * FRAME_PATIENCE or age > 0.8 * OLDEST_FRAME:
        yield Finding(
            "camera",
            "fail",
            found,
            "The camera is too slow, so the robot would often stop. Use a shorter exposure or a lower resolution.",
        )
    else:
        yield Finding("camera", "ok", found)
    if profile.here.light is None:
        yield Finding(
            "camera",
            "warn",
            "the exposure is automatic, so colours change as the robot moves",
            "Lock it in `calibrate serve`.",
        )


def _check_port(profile: Profile, launch: Launch) -> Iterator[Finding]:
    port = str(launch.options.port)
    with open_board(port, launch.options.baud, launch.options.referee, profile.radio) as board:
        status = await_board(board, port)
    battery = f", battery {status.battery / 1000:.1f} V" if status.battery else ""
    yield Finding(
        "port", "ok", f"{'the emulator' if is_emulator(port) else 'the board'} answers{battery}{_senses(status)}"
    )
    if status.faults:
        remedy = "Charge the battery, or check that part and its wires."
        yield Finding("port", "fail", f"the board reports: {fault_names(status.faults)}", remedy)


def _senses(status: Status) -> str:
    senses = {
        ", with a gyro": status.turn_rate,
        ", with a speed sensor": status.velocity,
        f", and sees an infrared ball of strength {status.ir_strength:.0f}": status.ir_bearing,
    }
    return "".join(words for words, reading in senses.items() if reading is not None)


def _check_referee(profile: Profile, launch: Launch) -> Iterator[Finding]:
    options = launch.options
    with closing(open_referee(str(options.referee))) as referee, closing(open_ends(options.swap_ends, "yellow")):
        call = referee.poll(Status(), time.monotonic())
    if launch.asks_for_end:
        yield Finding("ends", "ok", "after each start, the robot waits until you press its goal button", QUESTION)
    if call is Call.FREE_PLAY:
        yield Finding(
            "referee", "warn", "there is no referee, so the robot plays at once", "A match needs the referee module."
        )
    elif isinstance(referee, SerialReferee):
        yield Finding("referee", "warn", f"{options.referee} is open, but the module has sent nothing yet", UNHEARD)
    else:
        yield Finding("referee", "ok", f"{options.referee} is open, and the robot would now {call.name.lower()}")


def _check_logs(profile: Profile, launch: Launch) -> Iterator[Finding]:
    folder = Path(launch.options.logs).absolute()
    nearest = next(place for place in (folder, *folder.parents) if place.exists())
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise InputError(folder, f"cannot be written ({error.strerror})", "Set `logs` under [run].") from None
    free = shutil.disk_usage(nearest).free
    remedy = "The log of one match may not fit. Delete some files." if free < _ONE_MATCH_BYTES else ""
    yield Finding("logs", "warn" if remedy else "ok", f"{free / 1e6:,.0f} MB free for {folder}", remedy)
