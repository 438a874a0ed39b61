"""One robot as it is wired at a match: camera, loop, serial link and board. It is given only pixels and sensor bits."""

from collections.abc import Callable
from contextlib import ExitStack

from firmware_protocol.emulator import Emulator
from firmware_protocol.link import SerialLink
from firmware_protocol.messages import FULL_POWER
from firmware_protocol.trouble import Trouble
from onboard.brain.policy import Policy
from onboard.brain.signals import Motion
from onboard.cameras.frames import CameraFault, Frame
from onboard.cameras.settings import Light
from onboard.images import Image
from onboard.match.controls.ends import Ends
from onboard.match.controls.referees import NoReferee
from onboard.match.launch.boards import board_error
from onboard.match.loop import Match
from onboard.match.ticks import NoLog, Tick
from onboard.profile import Profile
from onboard.vision.sightings import Scene

_ANSWER_SECONDS = 0.001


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


class Robot:
    """Its clock moves one tick with each `play`, so a busy machine changes nothing. `parts` closes its ports."""

    def __init__(
        self, policy: Policy, role: str, profile: Profile, see: Callable[[Image], Scene], parts: ExitStack
    ) -> None:
        self._ticks, self._sensor, self._full_kick = 0, _Sensor(), 1000 * profile.limits.kicker_speed
        self.board = parts.enter_context(Emulator(in_memory=True))
        self._tick_s = 1 / profile.camera.fps
        link = parts.enter_context(SerialLink(self.board.port))
        self.board.step(self._now())
        if isinstance(trouble := link.poll(self._now()), Trouble):
            raise board_error(self.board.port, trouble)
        self._match = Match(
            policy,
            profile,
            role,
            see=see,
            ends=Ends("yellow"),
            camera=self._sensor,
            board=link,
            referee=NoReferee(),
            log=NoLog(),
            clock=self._now,
        )

    def play(self, picture: Image, ball_held: bool, line: int | None) -> tuple[Tick, Motion]:
        """Return what the loop did with one frame, and what the board then drives."""
        self._ticks += 1
        now, board = self._now(), self.board
        board.status = board.status._replace(ball_held=ball_held, line=line)
        board.step(now)
        self._sensor.frame = Frame(picture, now, now, now)
        tick = self._match.tick()
        outputs = board.step(now + _ANSWER_SECONDS)
        # A real ball sensor fires an armed kick between frames and with no delay, so that kick is left to the world.
        kick = outputs.kick if board.commands and board.commands[-1].kick else 0
        kick, armed = (round(self._full_kick * power / FULL_POWER) for power in (kick, outputs.auto_kick))
        return tick, Motion(outputs.forward, outputs.left, outputs.turn, kick, armed, outputs.dribbler)

    def _now(self) -> float:
        return self._ticks * self._tick_s
