"""A live camera on its own thread. It adds a timeout and recovery to any driver, and keeps only the newest frame."""

import math
import threading
from collections.abc import Callable
from contextlib import closing

from onboard.cameras.frames import CameraFault, CameraLost, Device, FocusMotor, Frame
from onboard.cameras.settings import ControlLimits, Light
from onboard.support.errors import InputError

OPEN_SECONDS = 15.0
CLOSE_SECONDS = 2.0
REOPEN_PAUSE_SECONDS = 0.2
SETTLING_FRAMES = 20
"""A change of exposure takes about eight frames to show."""
LENS_FRAMES = 3
"""The lens still moves for about this long after the camera says that it has arrived."""
MOST_REPEATS = 15


def light_matches(wanted: Light, actual: Light | None) -> bool:
    """Sensors round exposure to whole rows and gain to steps, so allow a little."""
    if actual is None:
        return False
    pairs = [(wanted.gain, actual.gain), *zip(wanted.colour_gains or (), actual.colour_gains or (0, 0), strict=False)]
    if wanted.white_balance_k:
        pairs.append((wanted.white_balance_k, actual.white_balance_k or 0))
    exposed = math.isclose(wanted.exposure_us, actual.exposure_us, rel_tol=0.05, abs_tol=60)
    return exposed and all(math.isclose(asked, got, rel_tol=0.06) for asked, got in pairs)


def _refusal(name: str, wanted: Light, frame: Frame) -> InputError:
    again = "Set and lock the exposure again in `calibrate serve`."
    if (gains := frame.limits.gain) and not gains[0] <= wanted.gain <= gains[1]:
        return InputError(name, f"takes a gain from {gains[0]:.4g} to {gains[1]:.4g}, and not {wanted.gain:g}", again)
    cause = f"was set to {wanted} but reads back {frame.light}"
    return InputError(name, cause, f"Exposure must be shorter than one frame. {again}")


class LiveCamera:
    def __init__(self, name: str, open_device: Callable[[Light | None], Device], light: Light | None) -> None:
        self._name, self._open_device, self._light = name, open_device, light
        self._focus: float | None = None
        self._changed = threading.Condition()
        self._closing = threading.Event()
        self._newest: Frame | None = None
        self._error: Exception | None = None
        self._thread = threading.Thread(target=self._keep_capturing, name="camera", daemon=True)
        self._thread.start()
        try:
            self.limits: ControlLimits = self._await_frame().limits
        except BaseException:
            self.close()
            raise

    def read(self, timeout: float = 2.0) -> Frame:
        with self._changed:
            frame = self._changed.wait_for(lambda: self._newest, timeout)
            self._newest, error = None, self._error
        if frame:
            return frame
        if error:
            raise CameraLost(str(error) or type(error).__name__)
        raise CameraFault(f"no new frame for {timeout * 1000:.0f} ms")

    def set_light(self, light: Light | None) -> None:
        with self._changed:
            before, self._light, self._newest = self._light, light, None
        try:
            self._await_frame()
        except InputError:
            with self._changed:
                self._light, self._error = before, None
            raise

    def set_focus(self, position: float) -> float:
        """Move the lens and hold it there. Returns where it came to rest, and later frames are taken from there.

        A lens may stop short of what `limits.focus` promises: a Camera Module 3 can say 32 and stop at 15.
        """
        if self.limits.focus is None:
            raise InputError(self._name, "has no focus motor", "Turn its lens by hand until the mirror is sharp.")
        least, most = self.limits.focus
        with self._changed:
            self._focus = wanted = min(max(position, least), most)
            self._newest = None
        reached = self._await_frame().focus
        return wanted if reached is None else reached

    def close(self) -> None:
        self._closing.set()
        self._thread.join(CLOSE_SECONDS)  # Closing can hang in the kernel.

    def _await_frame(self) -> Frame:
        with self._changed:
            self._changed.wait_for(lambda: self._newest or self._error, OPEN_SECONDS)
            if self._newest:
                return self._newest
            if isinstance(self._error, InputError):
                raise self._error
            cause = f"gives no frames ({self._error!r})" if self._error else "gives no frames"
            raise InputError(self._name, cause, "Switch the robot off, and push both ends of the cable in firmly.")

    def _keep_capturing(self) -> None:
        while not self._closing.is_set():
            try:
                light = self._light
                with closing(self._open_device(light)) as device:
                    self._capture(device, light)
            except Exception as error:  # Drivers raise all sorts, and each means the same: open it again.
                with self._changed:
                    self._newest, self._error = None, error
                    self._changed.notify_all()
                self._closing.wait(REOPEN_PAUSE_SECONDS)

    def _capture(self, device: Device, light: Light | None) -> None:
        # A first frame is never handed on: only a second shows that the camera is alive.
        last_taken, repeats, unsettled = math.inf, 0, 0
        focus, moving = None, 0
        while not self._closing.is_set():
            if light != self._light:
                light, unsettled = self._light, 0
                device.set_light(light)
            if focus != self._focus and self._focus is not None and isinstance(device, FocusMotor):
                focus, moving = self._focus, SETTLING_FRAMES
                device.set_focus(focus)
            frame = device.grab()
            arrived = focus is not None and frame.focus is not None and abs(frame.focus - focus) < 0.01
            moving = max(min(moving - 1, LENS_FRAMES if arrived else moving), 0)
            repeats = repeats + 1 if frame.taken <= last_taken else 0
            last_taken = frame.taken
            unsettled = unsettled + 1 if light and not light_matches(light, frame.light) else 0
            if repeats > MOST_REPEATS:
                raise CameraFault("the camera repeats one frame")
            if light and unsettled > SETTLING_FRAMES:
                raise _refusal(self._name, light, frame)
            with self._changed:
                if not (repeats or unsettled or moving) and (light, focus) == (self._light, self._focus):
                    self._newest, self._error = frame, None
                    self._changed.notify_all()
