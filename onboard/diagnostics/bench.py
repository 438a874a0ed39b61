"""The real loop, link and log on stored pictures, against an emulated board."""

import itertools
import random
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from firmware_protocol.emulator import Emulator
from firmware_protocol.link import SerialLink
from firmware_protocol.trouble import Trouble
from onboard.brain.drill.state import ROWS_A_STATE
from onboard.brain.policy import AnyPolicy, Policy
from onboard.brain.settings import ROLES, Action, Brain, Grid, Guard, StateSpace
from onboard.cameras.recorded import Pictures, Recording
from onboard.images import Image, list_photos, read_image, size_of
from onboard.logs.writer import MatchLog
from onboard.match.controls.ends import Ends
from onboard.match.controls.referees import NoReferee
from onboard.match.deadline import PATIENT_SECONDS
from onboard.match.equipment import field_for
from onboard.match.launch.pictures import would_stop
from onboard.match.loop import Match
from onboard.match.ticks import Stop
from onboard.match.timings import Timings
from onboard.players.teams import Team, as_team
from onboard.profile import Profile
from onboard.vision.eye import Eye

MOST_PICTURE_BYTES = 100_000_000
_REPORTS_PER_TICK = 3


def busy_policy() -> Policy:
    """A random table that uses every part of the controller, so that it costs what a trained one costs."""
    grid = Grid((-135, -90, -45, -15, 15, 45, 90, 135), (0.3, 0.8))
    actions = (
        Action("chase", forward=1.0, toward="ball", turn=3.0, face="ball", dribble=True),
        Action("circle", left=0.5, toward="ball", turn=3.0, face="goal", auto_kick=2.0),
        Action("pass", turn=3.0, face="mate", kick=1.5),
        Action("back", forward=-0.5),
    )
    guard = Guard(1.17, 1.0, 0.7, 0.8, 0.45, 0.8, 0.45, 0.25, 3.0, 0.4, 0.3)
    brain = Brain(StateSpace(grid, grid, grid, held=True), actions, guard=guard)
    table = bytes(random.Random(0).choices(range(len(actions)), k=brain.state.size * ROWS_A_STATE))
    return Policy(brain, dict.fromkeys(ROLES, table))


def load_pictures(paths: Sequence[Path], profile: Profile) -> list[Image]:
    """Read photos and folders, as many as a small Pi's memory holds."""
    pictures: list[Image] = []
    for file in list_photos(paths):
        pictures.append(picture := read_image(file))
        profile.check_picture(size_of(picture), file)
        if len(pictures) * picture.nbytes > MOST_PICTURE_BYTES:
            break
    return pictures


def time_ticks(
    policy: Team | AnyPolicy, profile: Profile, eye: Eye, pictures: Sequence[Image], ticks: int, speed: float = 1.0
) -> Timings:
    # A robot that has stopped decides nothing, so its ticks would seem quicker than they are.
    check_field = not would_stop(pictures, profile, field_for(profile, as_team(policy).policy))
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="omnipass-bench-")))
        emulator = stack.enter_context(Emulator())
        board = stack.enter_context(SerialLink(emulator.port))
        log = stack.enter_context(closing(MatchLog(folder, policy, profile, "passer")))

        def deliver() -> Pictures:
            for picture in itertools.islice(itertools.cycle(pictures), ticks):
                for _ in range(_REPORTS_PER_TICK):  # Between ticks: a real board costs the Pi no time.
                    emulator.step(time.monotonic())
                yield picture.copy()  # A camera's driver hands over a fresh copy too.

        while isinstance(board.poll(time.monotonic()), Trouble):
            emulator.step(time.monotonic())
        camera = Recording("the pictures", deliver(), profile.camera.fps, speed)
        referee, ends = NoReferee(), Ends("yellow")
        match = Match(
            policy,
            profile,
            "passer",
            see=eye.see,
            ends=ends,
            camera=camera,
            board=board,
            referee=referee,
            log=log,
            check_field=check_field,
            step_seconds=PATIENT_SECONDS,
        )
        for tick in match.ticks():
            if tick.situation.stop is Stop.ERROR:
                raise RuntimeError(f"A tick failed, so there is nothing to time:\n{tick.detail}")
            if match.strategy_failure:
                raise match.strategy_failure
    return match.timings
