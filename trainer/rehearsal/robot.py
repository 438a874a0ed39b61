"""One robot as it is wired at a match: camera, loop, board, referee and radio. It is given only pixels and bytes."""

from collections.abc import Callable
from contextlib import ExitStack, closing

import numpy as np

from firmware_protocol.emulator import Emulator
from firmware_protocol.link import SerialLink
from firmware_protocol.memory_port import MemoryPort
from firmware_protocol.messages import FULL_POWER, Status
from firmware_protocol.trouble import Trouble
from onboard.brain.signals import NO_LINE, NO_READING, UNSEEN, Motion, Polar, Senses
from onboard.cameras.frames import CameraFault, Frame
from onboard.cameras.settings import Light
from onboard.images import Image
from onboard.match.controls.ends import Ends
from onboard.match.controls.referees import SerialReferee
from onboard.match.deadline import PATIENT_SECONDS
from onboard.match.equipment import Build
from onboard.match.launch.boards import board_error
from onboard.match.loop import Match
from onboard.match.ticks import NoLog, Tick
from onboard.players.teams import Team
from onboard.profile import Profile
from onboard.radio.link import Radio
from onboard.vision.sightings import Scene

_ANSWER_SECONDS = 0.001
_STRENGTHS, _METRES = (65_000, 1), (0.001, 25.0)
INFRARED_CURVE = tuple(zip(_STRENGTHS, _METRES, strict=True))
"""The world has already added the sensors' errors to the range, so any curve will do."""


class _Sensor:
    """A camera that gives out the frame that it was handed, once."""

    frame: Frame | None = None

    def read(self, timeout: float = 2.0) -> Frame:
        frame, self.frame = self.frame, None
        if frame is None:
            raise CameraFault("no picture came")
        return frame

    def set_light(self, light: Light | None) -> None:
        pass

    def close(self) -> None:
        pass


class WiredRobot:
    """Its clock moves one tick with each `play`, so a busy machine changes nothing. `parts` closes its ports."""

    def __init__(
        self,
        team: Team,
        build: Build,
        profile: Profile,
        see: Callable[[Image], Scene],
        radio: Radio | None,
        parts: ExitStack,
    ) -> None:
        self._ticks, self._sensor, self._full_kick = 0, _Sensor(), 1000 * profile.limits.kicker_speed
        self.board = parts.enter_context(Emulator(in_memory=True))
        self.referee = parts.enter_context(closing(MemoryPort()))
        """The far end of the serial line from the referee's module."""
        self._tick_s, self._infrared = 1 / profile.camera.fps, profile.robot.infrared_ball
        link = parts.enter_context(SerialLink(self.board.port))
        self.board.step(self._now())
        if isinstance(trouble := link.poll(self._now()), Trouble):
            raise board_error(self.board.port, trouble)
        self.loop = Match(
            team,
            profile,
            build.setup.number,
            see=see,
            ends=Ends("yellow"),
            camera=self._sensor,
            board=link,
            referee=parts.enter_context(closing(SerialReferee(self.referee.port))),
            log=NoLog(),
            clock=self._now,
            radio=radio,
            build=build,
            step_seconds=PATIENT_SECONDS,
        )
        self.referee.write(b"PLAY\r\n")

    def play(self, picture: Image, felt: Senses, buttons: int = 0) -> tuple[Tick, Motion]:
        """Return what the loop did with one frame, and what the board then drives.

        Of `felt`, only the board's own sensors are read: the ball sensor, line sensors, gyro and infrared sensors.
        """
        self._ticks += 1
        now, board = self._now(), self.board
        line, gyro = None if felt.line == NO_LINE else felt.line, None if felt.gyro == NO_READING else felt.gyro
        board.status = board.status._replace(ball_held=felt.held, line=line, turn_rate=gyro, buttons=buttons)
        if self._infrared:
            board.status = _with_infrared(board.status, felt.ball)
        board.step(now)
        self._sensor.frame = Frame(picture, now, now, now)
        tick = self.loop.tick()
        if self.loop.strategy_failure:
            raise self.loop.strategy_failure
        outputs = board.step(now + _ANSWER_SECONDS)
        # A real ball sensor fires an armed kick between frames and with no delay, so that kick is left to the world.
        kick = outputs.kick if board.commands and board.commands[-1].kick else 0
        kick, armed = (round(self._full_kick * power / FULL_POWER) for power in (kick, outputs.auto_kick))
        return tick, Motion(outputs.forward, outputs.left, outputs.turn, kick, armed, outputs.dribbler)

    def _now(self) -> float:
        return self._ticks * self._tick_s


def _with_infrared(status: Status, ball: Polar) -> Status:
    if ball.range == UNSEEN:
        return status._replace(ir_bearing=None, ir_strength=0)
    return status._replace(
        ir_bearing=ball.bearing, ir_strength=round(np.interp(ball.range / 1000, _METRES, _STRENGTHS))
    )
