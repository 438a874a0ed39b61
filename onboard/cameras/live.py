"""A live camera on a thread of its own: the newest frame, a timeout and recovery, whatever the driver does."""

import math
import threading
from collections.abc import Callable
from contextlib import closing

from onboard.cameras.frames import CameraFault, CameraLost, Device, Frame
from onboard.cameras.settings import Light
from onboard.support.errors import InputError

OPEN_SECONDS = 15.0
CLOSE_SECONDS = 2.0
REOPEN_PAUSE_SECONDS = 0.2
SETTLING_FRAMES = 20
"""A change of exposure takes about eight frames to show."""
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


class LiveCamera:
    def __init__(self, name: str, open_device: Callable[[Light | None], Device], light: Light | None) -> None:
        self._name, self._open_device, self._light = name, open_device, light
        self._news = threading.Condition()
        self._closing = threading.Event()
        self._newest: Frame | None = None
        self._trouble: Exception | None = None
        self._thread = threading.Thread(target=self._keep_capturing, name="camera", daemon=True)
        self._thread.start()
        try:
            self._await_frame()
        except BaseException:
            self.close()
            raise

    def read(self, timeout: float = 2.0) -> Frame:
        with self._news:
            frame = self._news.wait_for(lambda: self._newest, timeout)
            self._newest, trouble = None, self._trouble
        if frame:
            return frame
        if trouble:
            raise CameraLost(str(trouble) or type(trouble).__name__)
        raise CameraFault(f"no new frame for {timeout * 1000:.0f} ms")

    def set_light(self, light: Light | None) -> None:
        with self._news:
            before, self._light, self._newest = self._light, light, None
        try:
            self._await_frame()
        except InputError:
            with self._news:
                self._light, self._trouble = before, None
            raise

    def close(self) -> None:
        self._closing.set()
        self._thread.join(CLOSE_SECONDS)  # Closing can hang in the kernel.

    def _await_frame(self) -> None:
        with self._news:
            self._news.wait_for(lambda: self._newest or self._trouble, OPEN_SECONDS)
            if self._newest:
                return
            if isinstance(self._trouble, InputError):
                raise self._trouble
            cause = f"gives no frames ({self._trouble!r})" if self._trouble else "gives no frames"
            raise InputError(self._name, cause, "Switch off, and push both ends of its cable home.")

    def _keep_capturing(self) -> None:
        while not self._closing.is_set():
            try:
                light = self._light
                with closing(self._open_device(light)) as device:
                    self._capture(device, light)
            except Exception as error:  # Drivers raise all sorts, and each means the same: open it again.
                with self._news:
                    self._newest, self._trouble = None, error
                    self._news.notify_all()
                self._closing.wait(REOPEN_PAUSE_SECONDS)

    def _capture(self, device: Device, light: Light | None) -> None:
        # A first frame is never handed on: only a second shows that the camera is alive.
        last_taken, repeats, unsettled = math.inf, 0, 0
        while not self._closing.is_set():
            if light != self._light:
                light, unsettled = self._light, 0
                device.set_light(light)
            frame = device.grab()
            repeats = repeats + 1 if frame.taken <= last_taken else 0
            last_taken = frame.taken
            unsettled = unsettled + 1 if light and not light_matches(light, frame.light) else 0
            if repeats > MOST_REPEATS:
                raise CameraFault("the camera repeats one frame")
            if unsettled > SETTLING_FRAMES:
                cause = f"was set to {light} but reads back {frame.light}"
                remedy = "Exposure must be shorter than one frame. Set and lock it again in `calibrate serve`."
                raise InputError(self._name, cause, remedy)
            with self._news:
                if not repeats and not unsettled and light == self._light:
                    self._newest, self._trouble = frame, None
                    self._news.notify_all()
