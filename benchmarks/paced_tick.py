"""The robot's whole tick beside the usual vision pipeline, on the frames of a rehearsed match."""

import socket
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

import cv2

from benchmarks.vision import usual_pipeline
from firmware_protocol.emulator import Emulator
from firmware_protocol.link import SerialLink
from firmware_protocol.messages import Status
from onboard.cameras.frames import Frame
from onboard.images import Image
from onboard.logs.writer import MatchLog
from onboard.match.controls.ends import Ends
from onboard.match.controls.referees import NoReferee
from onboard.match.loop import Match
from onboard.match.teammate import message_of
from onboard.players.teams import Team, open_team
from onboard.profile import Profile
from onboard.radio.link import Radio
from onboard.radio.message import Message
from onboard.radio.udp import UdpTransport
from onboard.vision.eye import Eye
from trainer.rehearsal.plan import Plan
from trainer.rehearsal.play import world_of
from trainer.scenarios import scenario_of

PERIOD = 1 / 30
_REPORTS_A_TICK = 3


class _Moment(NamedTuple):
    picture: Image
    status: Status
    teammate: Message


class _Camera:
    """Its frames carry the loop's clock, so that the turns of the usual pipeline do not make the board seem late."""

    frame: Frame
    now = 0.0

    def read(self, timeout: float) -> Frame:
        return self.frame


def _rehearsed(team: Team, count: int) -> tuple[Profile, list[_Moment]]:
    """What reaches robot 0 in the ticks in which it plays."""
    plan, moments = Plan.calibrated(team, scenario_of(team.policy), against=open_team("striker-keeper")), []
    with closing(world_of(plan)) as world:
        world.begin(0)
        while len(moments) < count:
            world.batch.tick()
            tick, mate = world.ticks[0], world.robots[1].loop.pilot
            if not tick.situation.stop:
                message = message_of(mate.controller, "yellow", mate.in_play)
                moments.append(_Moment(tick.frame.image, tick.situation.status, message))
    return plan.profiles[0], moments


def _radios(parts: ExitStack) -> list[Radio]:
    with socket.socket(type=socket.SOCK_DGRAM) as one, socket.socket(type=socket.SOCK_DGRAM) as other:
        for free in (one, other):
            free.bind(("127.0.0.1", 0))
        ports = one.getsockname()[1], other.getsockname()[1]
    radios = (Radio(UdpTransport("127.0.0.1", *pair), bytes(16)) for pair in (ports, ports[::-1]))
    return [parts.enter_context(closing(radio)) for radio in radios]


def time_paced(team: Team, count: int) -> tuple[list[float], list[float], float]:
    """Return milliseconds of processor time: each tick's, each usual frame's, and the other threads' mean.

    The two take turns, and each waits a frame's time first, so both meet the same load and the same cold caches.
    """
    cv2.setNumThreads(1)
    profile, moments = _rehearsed(team, count)
    camera, see_as_usual, ours, usual = _Camera(), usual_pipeline(moments[0].picture.shape), [], []
    with ExitStack() as parts:
        board, (radio, mate) = parts.enter_context(Emulator()), _radios(parts)
        folder = Path(parts.enter_context(tempfile.TemporaryDirectory()))
        match = Match(
            team,
            profile,
            0,
            see=Eye(profile).see,
            ends=Ends("yellow"),
            camera=camera,
            board=parts.enter_context(SerialLink(board.port)),
            referee=NoReferee(),
            log=parts.enter_context(closing(MatchLog(folder, team, profile, 0))),
            clock=lambda: camera.now,
            radio=radio,
        )
        ticks, other_threads = match.ticks(), time.thread_time() - time.process_time()
        for picture, board.status, message in moments:
            for _ in range(_REPORTS_A_TICK):
                camera.now += PERIOD / _REPORTS_A_TICK
                board.step(camera.now)
            mate.poll(camera.now)
            mate.send(message, camera.now)
            camera.frame = Frame(picture.copy(), camera.now, camera.now, camera.now)
            tick, milliseconds = _after_a_wait(next, ticks)
            if not tick.situation.stop:  # A robot that stands still decides nothing.
                ours.append(milliseconds)
            usual.append(_after_a_wait(see_as_usual, picture.copy())[1])
        other_threads += time.process_time() - time.thread_time()
    if len(ours) < 0.9 * count or radio.counts.accepted < 0.4 * count:
        raise SystemExit(f"Of {count} ticks, the robot played {len(ours)} and heard {radio.counts.accepted} messages.")
    return ours, usual, 1000 * other_threads / count


def _after_a_wait(function, argument):
    time.sleep(PERIOD)
    start = time.thread_time()
    return function(argument), 1000 * (time.thread_time() - start)
