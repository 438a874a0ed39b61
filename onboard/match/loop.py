"""The tick. Clock, camera, board, referee and log are passed in, so a robot and a rehearsal run the same code."""

import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from firmware_protocol.link import Board
from firmware_protocol.messages import STOP, Status
from firmware_protocol.trouble import Trouble
from onboard.brain.policy import Policy
from onboard.cameras.frames import Camera, CameraFault, CameraLost, EndOfFrames, Frame
from onboard.images import Image
from onboard.match.controls.ends import Ends
from onboard.match.controls.referees import Call, Referee
from onboard.match.field_checks.watch import FieldWatch, Verdict
from onboard.match.league import field_of
from onboard.match.player import Player
from onboard.match.ticks import Log, Situation, Stop, Tick, Timing
from onboard.match.timings import Timings
from onboard.match.trained import trained_field
from onboard.profile import Profile
from onboard.support.errors import InputError
from onboard.vision.sightings import Scene

FRAME_PATIENCE = 0.08
"""Seconds to wait for a frame: one dropped frame at 30 a second passes, and a frozen camera stops the robot in time."""
OLDEST_FRAME = 0.1
"""Seconds since the sensor's timestamp beyond which a frame is not acted on."""
_LONGEST_STEP_MS = 1000
_REFEREE_STOPS = {Call.STOP: Stop.REFEREE, Call.LOST: Stop.REFEREE_LOST}


class _View(NamedTuple):
    frame: Frame | None
    scene: Scene = Scene()
    elapsed_ms: int = 0
    stop: Stop | None = None
    detail: str = ""


class Match:
    """One robot's loop. `see` is usually `Eye(profile).see`. A match closes nothing that it was given.

    Turn `check_field` off only while the wheels cannot touch the floor.
    """

    def __init__(
        self,
        policy: Policy,
        profile: Profile,
        role: str,
        *,
        see: Callable[[Image], Scene],
        ends: Ends,
        camera: Camera,
        board: Board,
        referee: Referee,
        log: Log,
        clock: Callable[[], float] = time.monotonic,
        check_field: bool = True,
    ) -> None:
        self.timings = Timings()
        self._profile, self._find_scene, self._player = profile, see, Player(policy, role, profile.limits)
        self._ends, self._camera, self._board, self._referee = ends, camera, board, referee
        self._log, self._clock = log, clock
        self._watch = FieldWatch(profile, field_of(profile, trained_field(policy))) if check_field else None
        self._number = 0
        self._timeline_ms: int | None = None
        self._shutting_down = False

    def tick(self) -> Tick:
        """Play one frame, or stop for a named reason. Only EndOfFrames and InputError get out, with the motors off."""
        self._number += 1
        try:
            return self._play()
        except (EndOfFrames, InputError):
            self._halt(Stop.SHUTDOWN, "")
            raise
        except Exception:
            return self._halt(Stop.ERROR, traceback.format_exc())

    def shut_down(self) -> None:
        """Make every tick from now on a stop. A signal handler may call this."""
        self._shutting_down = True

    def _play(self) -> Tick:
        view = self._see()
        seen = self._clock()
        situation, detail = self._listen(view, seen)
        heard = self._clock()
        self._player.track(situation)
        decision = self._player.decide()
        command = self._player.guard(decision)
        decided = self._clock()
        self._board.send(command, decided)
        sent = self._clock()
        timing = view.frame and _timing(view.frame, seen, heard, decided, sent)
        return self._record(Tick(self._number, sent, situation, decision, command, timing, view.frame, detail))

    def _see(self) -> _View:
        try:
            frame = self._camera.read(FRAME_PATIENCE)
        except CameraFault as fault:
            stop = Stop.CAMERA_LOST if isinstance(fault, CameraLost) else Stop.CAMERA_FROZEN
            return _View(None, stop=stop, detail=str(fault))
        height, width = frame.image.shape[:2]
        self._profile.check_picture((width, height), "The camera's picture", frame.crop)
        scene = self._find_scene(frame.image)
        before, self._timeline_ms = self._timeline_ms, round(frame.timeline * 1000)
        elapsed_ms = 0 if before is None else min(max(self._timeline_ms - before, 0), _LONGEST_STEP_MS)
        if (age := self._clock() - frame.taken) > OLDEST_FRAME:
            return _View(frame, scene, elapsed_ms, Stop.STALE_FRAME, f"the frame is {age * 1000:.0f} ms old")
        return _View(frame, scene, elapsed_ms)

    def _listen(self, view: _View, now: float) -> tuple[Situation, str]:
        """Hear board and referee in every tick, faulty ones too. Name the first reason to stand still, in detail."""
        report = self._board.poll(now)
        trouble, status = (report, None) if isinstance(report, Trouble) else (None, report)
        call = self._referee.poll(status, now)
        attack = self._ends.poll(status, call, view.scene, now)
        waiting = _REFEREE_STOPS.get(call) if self._ends.known else Stop.END_UNKNOWN
        fault = Stop.SHUTDOWN if self._shutting_down else trouble or view.stop
        field = self._check_field(view, wants_to_play=not (fault or waiting))
        # Robots are carried about at every stop of play, but a team must hear of its mirror before the kick-off.
        stop = fault or (field.stop if field.stop is Stop.MIRROR_MOVED else waiting or field.stop)
        detail = view.detail if stop is view.stop else field.detail if stop is field.stop else ""
        return Situation(stop, attack, view.scene, status or Status(), view.elapsed_ms, field.in_doubt), detail

    def _check_field(self, view: _View, wants_to_play: bool) -> Verdict:
        if self._watch is None or view.frame is None:
            return Verdict()
        return self._watch.look(view.frame.image, view.scene, view.frame.timeline, wants_to_play)

    def _halt(self, stop: Stop, detail: str) -> Tick:
        with suppress(Exception):  # A team's own driver may be what raised.
            self._board.send(STOP, self._clock())
        with suppress(Exception):  # A press of the stop button must not go unheard.
            self._listen(_View(None), self._clock())
        situation = Situation(Stop.SHUTDOWN if self._shutting_down else stop, self._ends.attack)
        self._player.track(situation)
        return self._record(Tick(self._number, self._clock(), situation, None, STOP, detail=detail))

    def _record(self, tick: Tick) -> Tick:
        self._log.write(tick)
        if tick.timing:
            self.timings.add(tick.timing, (self._clock() - tick.time) * 1000)
        return tick


def _timing(frame: Frame, seen: float, heard: float, decided: float, sent: float) -> Timing:
    stages = (seen - frame.received, heard - seen, decided - heard, sent - decided)
    return Timing(*[seconds * 1000 for seconds in (*stages, sent - frame.received, sent - frame.taken)])
