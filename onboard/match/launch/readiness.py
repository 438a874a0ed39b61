"""Whether a robot may drive a real port. The calibration page, `onboard doctor` and `onboard run` all ask here."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from onboard.brain.policy import AnyPolicy, DrillPolicy, Policy
from onboard.cameras.sources import live_device
from onboard.images import Image
from onboard.match.equipment import build_of, field_for
from onboard.match.field_checks.view import REDO_RANGE, Evidence, Sign
from onboard.match.launch.mismatches import mismatches
from onboard.match.launch.options import Launch, launch_of
from onboard.match.launch.pictures import are_blurred, field_evidence
from onboard.match.league import reach_of
from onboard.match.trained import trained_alone
from onboard.players.teams import open_team, strategy_file
from onboard.profile import Profile
from onboard.support.errors import InputError
from onboard.vision.mixups import mixup

_FOCUS = (
    "Wipe the mirror. Set the focus in `calibrate serve`, or turn the lens if it has no motor. "
    "Then redo the mirror and range steps."
)
_BENCH_TEST = "For a bench test, lift the wheels off the floor and add --wheels-up."


class Problem(NamedTuple):
    part: str
    """What to correct: a calibration step (mirror, colours, forward or range), infrared, policy, camera or referee."""
    found: str
    """In plain words, with no command in them."""
    remedy: str
    blocks: bool = True
    """False if the robot may drive all the same."""


class Readiness(NamedTuple):
    problems: list[Problem]
    """In the order in which to correct them."""
    sign: Sign = Sign.UNSURE
    """What the pictures showed. Only LEVEL proves that the calibration fits the field."""

    @property
    def blocking(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.blocks]

    @property
    def may_drive(self) -> bool:
        return not self.blocking


def readiness(
    profile: Profile,
    path: Path,
    launch: Launch | None = None,
    policy: AnyPolicy | None = None,
    pictures: Sequence[Image] = (),
    check_field: bool = True,
) -> Readiness:
    """Judge the robot as `launch` would start it, or else as the profile's [run] would.

    The policy that the options name is read from its file, unless it is passed in. A strategy is never run.
    `pictures` come from the robot's camera as it is now, and must have the profile's size. A match checks its own.
    `check_field` is False for a robot on a stand: then the pictures are checked only for blur.
    """
    launch = launch or launch_of(profile.run, path, {})
    name, unreadable = launch.options.policy, []
    if policy is None and name and not strategy_file(name):
        try:
            policy = open_team(name).policy
        except InputError as error:
            unreadable.append(Problem("policy", f"{error.source}: {error.cause}", error.remedy))
    may_be_drill = isinstance(policy, DrillPolicy) or not (policy or name)
    alone = launch.options.alone or (policy is not None and trained_alone(policy))
    problems = [*_calibration(profile, path, alone, may_be_drill), *_infrared(profile), *unreadable]
    if are_blurred(pictures, profile):
        problems.insert(0, Problem("camera", "The picture is blurred", _FOCUS))
    evidence = field_evidence(pictures if check_field else (), profile, field_for(profile, policy))
    problems += [*_against_field(evidence), *_policy(profile, launch, policy)]
    if not launch.emulated:
        problems += _driving_blind(launch)
    return Readiness(problems, evidence.sign)


def _against_field(evidence: Evidence) -> Iterator[Problem]:
    if evidence.sign is Sign.MISCALIBRATED:
        yield Problem("range", evidence.found, REDO_RANGE)
    elif evidence.sign is Sign.TOO_SMALL:
        remedy = "Put the robot on the field. If it is there, check `field` in the profile, or redo the range step."
        yield Problem("range", evidence.found, remedy)


def _calibration(profile: Profile, path: Path, alone: bool, may_be_drill: bool) -> Iterator[Problem]:
    for step in profile.missing_steps():
        yield Problem(step.name, f"The {step.name} step is missing: {step.reason}", f"Run: {step.command_for(path)}")
    if (colours := profile.here.colours) is None:
        return
    teach = "Click it in `calibrate serve`"
    for goal in ("yellow", "blue"):
        if not colours.shades(goal):
            found = f"The {goal} goal's colour is not taught, and the robot needs it to find its way"
            yield Problem("colours", found, f"{teach}.")
    if not (colours.marker or profile.radio or alone):
        found = "The colour of the teammate's marker is not taught, so the robot would "
        found += "run into its teammate" if may_be_drill else "take its teammate for an opponent"
        remedy = f"{teach}, or set up the radio, or add --alone if no teammate is on the field."
        yield Problem("colours", found, remedy, blocks=may_be_drill)
    if found_swapped := mixup(colours):
        yield Problem("colours", found_swapped, "Teach them again, with `calibrate serve` or `calibrate colours`.")


def _infrared(profile: Profile) -> Iterator[Problem]:
    if profile.robot.infrared_ball and len(profile.robot.infrared) < 2:
        remedy = (
            "Put the ball at 0.15, 0.3, 0.6 and 1.2 m, and each time read its strength from `onboard doctor`. "
            "Then write under [robot]: infrared = [[STRENGTH, 0.15], [STRENGTH, 0.3], ...]"
        )
        yield Problem("infrared", "The robot cannot tell how far away the infrared ball is", remedy)


def _policy(profile: Profile, launch: Launch, policy: AnyPolicy | None) -> Iterator[Problem]:
    if policy:
        for found, remedy, unfit, part in mismatches(policy, profile, launch.options.alone, launch.options.role):
            yield Problem(part, f"The policy {found}", remedy, blocks=unfit)
    elif launch.options.policy and (setup := build_of(profile).setup).radius <= setup.ball_radius:
        found = f"The robot's radius is {setup.radius:g} m, which is no more than the ball's, so it cannot be right"
        yield Problem("policy", found, "Describe this robot under [robot] in the profile.")
    needed = field_for(profile, policy).length / 2
    if not isinstance(policy, Policy) and 0 < (reach := reach_of(profile)) < needed:
        found = f"Range is calibrated only up to {reach:.3g} m, but the robot needs half the field, {needed:.3g} m"
        yield Problem("range", found, "Calibrate range farther out.")


def _driving_blind(launch: Launch) -> Iterator[Problem]:
    camera = launch.options.camera
    if camera is not None and launch.options.port and not live_device(str(camera)) and not launch.wheels_up:
        found = f"The camera is a recording ({camera}), so the robot would drive without seeing"
        yield Problem("camera", found, f"Give a live camera, or --port emulator. {_BENCH_TEST}")
    if launch.has_referee or launch.options.referee is None:
        return
    choose = 'Under [run], set `referee` to "pin:GPIO", the serial port of the referee\'s module, or "button".'
    if launch.service_folder:
        yield Problem("referee", "The referee is none, so the service would drive off at every boot", choose)
    elif not launch.says("referee") and not launch.wheels_up:
        found = 'The profile has `referee = "none"`, so the robot would drive off at every start'
        yield Problem("referee", found, f"{choose} To play at once for one run, add --referee none.")
