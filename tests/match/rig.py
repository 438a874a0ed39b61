"""A whole robot on a simulated clock: real vision, loop and link, a pty, and an emulator stepped by hand."""

import math
import subprocess
import sys
import time

from firmware_protocol.emulator import Emulator
from firmware_protocol.link import SerialLink
from firmware_protocol.messages import STOP
from onboard.cameras.frames import CameraFault, Frame
from onboard.match.controls.ends import Ends
from onboard.match.controls.referees import NoReferee
from onboard.match.deadline import PATIENT_SECONDS
from onboard.match.loop import Match
from onboard.match.ticks import NoLog
from onboard.profile import Profile
from onboard.support.settings import convert, parse_toml
from onboard.vision.eye import Eye
from tests.match.drawn import PROFILE, draw, make_policy

PERIOD = 1 / 30
BOARD_STEP = 0.005
ONBOARD = [sys.executable, "-c", "from onboard.commands import main; main(prog_name='onboard')"]


def make_profile(extra=""):
    return convert(parse_toml(PROFILE + extra, "test"), Profile, "test")


def flags(options):
    given = {name: value for name, value in options.items() if value is not None and value is not False}
    return [f"--{name}" if value is True else f"--{name}={value}" for name, value in given.items()]


def onboard(*arguments, **keywords):
    return subprocess.run([*ONBOARD, *map(str, arguments)], capture_output=True, text=True, timeout=120, **keywords)


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.002)
    return result


class Rig:
    """It is also the match's camera, whose reads move the clock on."""

    def __init__(self, referee=None, log=None, profile=None, ends=None, policy=None, role="passer", **more):
        self.now, self.moved_at = 100.0, -math.inf
        self.image = draw(ball=(0, 0.3), yellow=(90, 1.2), blue=(-90, 1.2))
        self.age, self.camera_fault, self.vision_fault = 0.03, None, None
        self.emulator = Emulator()
        self.link = SerialLink(self.emulator.port)
        profile = profile or make_profile()
        self._see = Eye(profile).see
        self.match = Match(
            policy or make_policy(),
            profile,
            role,
            see=self.see,
            ends=ends or Ends("yellow"),
            camera=self,
            board=self.link,
            referee=referee or NoReferee(),
            log=log or NoLog(),
            clock=lambda: self.now,
            **{"step_seconds": PATIENT_SECONDS} | more,
        )

    def read(self, timeout):
        self.wait(timeout if isinstance(self.camera_fault, CameraFault) else PERIOD)
        if self.camera_fault:
            raise self.camera_fault
        return Frame(self.image, self.now, self.now - self.age, self.now)

    def see(self, image):
        if self.vision_fault:
            raise self.vision_fault
        return self._see(image)

    def wait(self, seconds):
        steps = math.ceil(seconds / BOARD_STEP)
        for _ in range(steps):
            self.now += seconds / steps
            if self.emulator.step(self.now) != STOP:
                self.moved_at = self.now

    def run(self, ticks):
        return [self.match.tick() for _ in range(ticks)]

    def run_until_moving(self):
        """Reopening a port happens on a real thread, so this may take any number of simulated ticks."""
        wait_until(lambda: self.match.tick().situation.stop is None and self.moved_at == self.now)

    def press(self, button):
        before = self.emulator.status
        self.emulator.status = before._replace(buttons=button)
        ticks = self.run(3)
        self.emulator.status = before
        return ticks + self.run(6)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.link.close()
        self.emulator.close()
