"""The tick. Clock, camera, board, referee and log are passed in, so a robot and a rehearsal run the same code."""

import gc
import math
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from firmware_protocol.link import Board
from firmware_protocol.messages import STOP, Status
from firmware_protocol.trouble import Trouble
from onboard.brain.controller import Decision
from onboard.brain.policy import AnyPolicy
from onboard.brain.signals import Report
from onboard.cameras.frames import Camera, CameraFault, CameraLost, EndOfFrames, Frame
from onboard.images import Image
from onboard.match.controls.ends import Ends
from onboard.match.controls.referees import Call, Referee
from onboard.match.deadline import STEP_SECONDS, SlowStepError
from onboard.match.equipment import Build
from onboard.match.field_checks.watch import FieldWatch, Verdict
from onboard.match.pilot import Pilot
from onboard.match.teammate import hear, message_of
from onboard.match.ticks import Log, Situation, Stop, Tick, Timing
from onboard.match.timings import Timings
from onboard.players.strategy import StrategyError
from onboard.players.teams import Team
from onboard.profile import Profile
from onboard.radio.link import Radio
from onboard.support.errors import InputError
from onboard.vision.sightings import Scene

FRAME_PATIENCE = 0.08
"""Seconds to wait for a frame: one dropped frame at 30 a second passes, and a frozen camera stops the robot in time."""
OLDEST_FRAME = 0.1
"""Seconds since the sensor's timestamp beyond which a frame is not acted on."""
STRATEGY_PAUSE = 1.0
"""Seconds for which the robot stands still after its strategy has failed, before the strategy is made anew."""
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

    Turn `check_field` off only while the wheels cannot touch the floor. `build` and `step_seconds` are the `Pilot`'s.
    """

    def __init__(
        self,
        policy: Team | AnyPolicy,
        profile: Profile,
        role: str | int,
        *,
        see: Callable[[Image], Scene],
        ends: Ends,
        camera: Camera,
        board: Board,
        referee: Referee,
        log: Log,
        clock: Callable[[], float] = time.monotonic,
        check_field: bool = True,
        radio: Radio | None = None,
        build: Build | None = None,
        step_seconds: float = STEP_SECONDS,
    ) -> None:
        self.timings, self.pilot = Timings(), Pilot(policy, role, profile, build, step_seconds)
        self._profile, self._find_scene, self._radio = profile, see, radio
        self._ends, self._camera, self._board, self._referee = ends, camera, board, referee
        self._log, self._clock = log, clock
        self._watch = FieldWatch(profile, self.pilot.field) if check_field else None
        self._number = 0
        self._timeline_ms: int | None = None
        self._shutting_down = False
        self.strategy_failure: StrategyError | None = None
        """The newest."""
        self._paused_until = -math.inf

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

    def ticks(self) -> Iterator[Tick]:
        """Tick until the frames end, or until the first tick after `shut_down`."""
        gc.freeze()  # A full collection over all that was imported would take many milliseconds out of one tick.
        with suppress(EndOfFrames):
            while (tick := self.tick()).situation.stop is not Stop.SHUTDOWN:
                yield tick
            yield tick

    def shut_down(self) -> None:
        """Make every tick from now on a stop. A signal handler may call this."""
        self._shutting_down = True

    def _play(self) -> Tick:
        view = self._see()
        seen = self._clock()
        situation, detail = self._listen(view, seen)
        heard = self._clock()
        situation, detail, decision = self._decide(situation, detail, heard)
        command = self.pilot.guard(decision)
        decided = self._clock()
        self._board.send(command, decided)
        sent = self._clock()
        self.pilot.sent(command)
        self._tell_teammate(sent)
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
        """Hear board, referee and radio in every tick, faulty ones too. Name the first reason to stand still."""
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
        told = hear(self._radio, now) if self._radio else Report()
        return Situation(stop, attack, view.scene, status or Status(), view.elapsed_ms, field.in_doubt, told), detail

    def _decide(self, situation: Situation, detail: str, now: float) -> tuple[Situation, str, Decision | None]:
        """A strategy that fails turns the tick into a stop."""
        if not situation.stop and now < self._paused_until:
            situation, detail = situation._replace(stop=Stop.STRATEGY_ERROR), str(self.strategy_failure)
        self.pilot.track(situation)
        try:
            return situation, detail, self.pilot.decide()
        except StrategyError as error:
            self.strategy_failure, slow = error, isinstance(error, SlowStepError)
            self._paused_until = now if slow else now + STRATEGY_PAUSE
            self.pilot.track(situation := situation._replace(stop=Stop.STRATEGY_SLOW if slow else Stop.STRATEGY_ERROR))
            return situation, str(error), None

    def _tell_teammate(self, now: float) -> None:
        if self._radio:
            attack = self._ends.attack if self._ends.known else None
            self._radio.send(message_of(self.pilot.controller, attack, self.pilot.in_play), now)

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
        self.pilot.track(situation)
        with suppress(Exception):  # So may its own transport.
            self._tell_teammate(self._clock())
        return self._record(Tick(self._number, self._clock(), situation, None, STOP, detail=detail))

    def _record(self, tick: Tick) -> Tick:
        self._log.write(tick)
        if tick.timing:
            self.timings.add(tick.timing, (self._clock() - tick.time) * 1000)
        return tick


def _timing(frame: Frame, seen: float, heard: float, decided: float, sent: float) -> Timing:
    stages = (seen - frame.received, heard - seen, decided - heard, sent - decided)
    return Timing(*[seconds * 1000 for seconds in (*stages, sent - frame.received, sent - frame.taken)])
