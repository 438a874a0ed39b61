"""Keeping a live camera's light and focus as the draft has them."""

from collections.abc import Iterator
from contextlib import contextmanager

from onboard.cameras.frames import CameraFault
from onboard.cameras.live import LiveCamera
from onboard.cameras.settings import DEFAULT_FOCUS_M, CameraSettings, Light
from onboard.support.errors import InputError


def camera_stopped(fault: CameraFault) -> InputError:
    return InputError(
        "The camera", f"has stopped ({fault})", "Check its cable. The page keeps trying to start it again."
    )


class Controls:
    """For a recording there is no camera, and setting a control does nothing."""

    def __init__(self, camera: LiveCamera | None, settings: CameraSettings) -> None:
        self.camera = camera
        self.light: Light | None = None
        """What the camera is locked to."""
        self._first_focus = camera.read().focus if camera else None
        self.focus = self._position(settings)

    def set_light(self, light: Light | None) -> None:
        if self.camera:
            self.camera.set_light(light)
        self.light = light

    def set_focus(self, settings: CameraSettings) -> None:
        position = self._position(settings)
        if self.camera and position is not None and position != self.focus:
            self.camera.set_focus(position)
        self.focus = position

    def require_camera(self) -> LiveCamera:
        if self.camera is None:
            raise InputError("A recording", "cannot change its exposure or focus", "Use the live camera.")
        return self.camera

    @contextmanager
    def temporarily(self) -> Iterator[LiveCamera]:
        """Let a search change the camera's controls, and restore them afterwards."""
        camera = self.require_camera()
        try:
            yield camera
        except CameraFault as fault:
            raise camera_stopped(fault) from None
        finally:
            camera.set_light(self.light)
            if self.focus is not None:
                camera.set_focus(self.focus)

    def _position(self, settings: CameraSettings) -> float | None:
        if self.camera is None or self.camera.limits.focus is None:
            return None
        if self.camera.limits.focus_in_dioptres:
            return 1 / (settings.focus_m or DEFAULT_FOCUS_M)
        return self._first_focus if settings.usb_focus is None else settings.usb_focus
