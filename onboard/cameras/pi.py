"""A Raspberry Pi camera, through picamera2."""

import time
from typing import Any

import cv2
import numpy as np

from onboard.cameras.frames import DEFAULT_RESOLUTION, Frame
from onboard.cameras.settings import DEFAULT_FOCUS_M, CameraSettings, ControlLimits, Light, Span
from onboard.support.errors import InputError

NAME = "the Pi camera"
FIRST_FRAME_SECONDS = 3.0
FRAME_SECONDS = 0.5
_LONGEST_EXPOSURE = 0.97
"""As a share of a frame. The sensor needs a few rows' time between two exposures."""

# picamera2 names a format by its bits in a little-endian word, so "RGB888" lies in memory as blue, green, red.
_TO_BGR = {"RGB888": None, "XRGB8888": cv2.COLOR_BGRA2BGR, "XBGR8888": cv2.COLOR_RGBA2BGR, "BGR888": cv2.COLOR_RGB2BGR}


def full_view_mode(modes: list[dict[str, Any]], resolution: tuple[int, int]) -> dict[str, Any]:
    """Choose the fastest mode that sees the whole sensor. Left alone, picamera2 picks one that crops the mirror."""
    modes = [mode for mode in modes if "crop_limits" in mode]
    if not modes:
        return {}
    areas = [mode["crop_limits"][2] * mode["crop_limits"][3] for mode in modes]
    whole = [mode for mode, area in zip(modes, areas, strict=True) if area >= 0.99 * max(areas)]
    best = max(whole, key=lambda mode: (mode["size"][0] >= resolution[0], mode["fps"], mode["bit_depth"]))
    return {"output_size": best["size"], "bit_depth": best["bit_depth"]}


def _import_picamera2() -> Any:
    try:
        import picamera2
    except ImportError as error:
        remedy = "Run `sudo apt install python3-picamera2`, and use a venv made with --system-site-packages."
        raise InputError(NAME, f"needs picamera2 ({error})", remedy) from None
    except ValueError as error:
        remedy = "The camera needs the system's numpy, not pip's. Run `pip uninstall numpy opencv-python-headless`."
        raise InputError(NAME, f"picamera2 does not load ({error})", remedy) from None
    return picamera2


class PiCamera:
    def __init__(self, number: int, settings: CameraSettings, light: Light | None) -> None:
        self._library = _import_picamera2()
        try:
            self._camera = self._library.Picamera2(number)
        except (RuntimeError, IndexError) as error:
            if "busy" in str(error.__cause__).lower():
                remedy = "Stop that program. If it is the omnipass service, run `sudo systemctl stop omnipass@$USER`."
                raise InputError(NAME, "is in use by another program", remedy) from None
            remedy = (
                "Switch the robot off, and plug in the camera's flat cable again. "
                "Then try `rpicam-hello --list-cameras`."
            )
            raise InputError(NAME, f"was not found ({error})", remedy) from None
        try:
            self._to_bgr = self._configure(settings, light)
            self._limits = self._read_limits(settings.fps)  # They depend on the mode that was just chosen.
            self._camera.start()
        except BaseException:
            self._camera.close()
            raise
        self._timeout = FIRST_FRAME_SECONDS

    def grab(self) -> Frame:
        # One request, so that pixels and metadata belong together. Without `wait`, a loose ribbon blocks for ever.
        with self._camera.captured_request(wait=self._timeout) as request:
            received = time.monotonic()
            metadata = request.get_metadata()
            with self._library.MappedArray(request, "main", write=False) as mapped:
                # Both branches copy: the camera overwrites the buffer once it is released.
                image = mapped.array.copy() if self._to_bgr is None else cv2.cvtColor(mapped.array, self._to_bgr)
        self._timeout = FRAME_SECONDS
        taken = metadata["SensorTimestamp"] / 1e9
        light = None
        if "ExposureTime" in metadata:
            light = Light(metadata["ExposureTime"], metadata["AnalogueGain"], metadata.get("ColourGains"))
        crop, focus = metadata.get("ScalerCrop"), metadata.get("LensPosition")
        return Frame(np.asarray(image, np.uint8), taken, taken, received, light, crop, focus, self._limits)

    def set_light(self, light: Light | None) -> None:
        self._camera.set_controls(self._light_controls(light))

    def set_focus(self, position: float) -> None:
        self._camera.set_controls({"LensPosition": position})

    def close(self) -> None:
        try:
            self._camera.cancel_all_and_flush()  # A capture that timed out is still queued, and `stop` waits for it.
            self._camera.stop()
        finally:
            self._camera.close()  # Left open, it would be busy at every try to open it again.

    def _configure(self, settings: CameraSettings, light: Light | None) -> int | None:
        size = settings.resolution or DEFAULT_RESOLUTION
        try:
            sensor = full_view_mode(self._camera.sensor_modes, size)  # Reading these reconfigures, so it comes first.
        except AttributeError:  # How picamera2 fails on a camera with no raw stream, and so no modes to choose from.
            sensor = {}
        frame_us = round(1e6 / settings.fps)
        lens = 1 / (settings.focus_m or DEFAULT_FOCUS_M)
        wanted: dict[str, object] = {"FrameDurationLimits": (frame_us, frame_us), "AfMode": 0, "LensPosition": lens}
        controls = self._supported(wanted) | (self._light_controls(light) if light else {})
        for pixel_format in _TO_BGR:
            main = {"size": size, "format": pixel_format}
            self._camera.configure(
                self._camera.create_preview_configuration(
                    main=main, sensor=sensor, controls=controls, buffer_count=4, queue=True
                )
            )
            given = self._camera.camera_configuration()["main"]  # `configure` may change size or format silently.
            if given["format"] in _TO_BGR and tuple(given["size"]) == size:
                return _TO_BGR[given["format"]]
        cause = f"cannot give {size[0]}x{size[1]} in colour. It offers {given['size'][0]}x{given['size'][1]}"
        raise InputError(NAME, cause, "Set `camera.resolution` to that, and calibrate again.")

    def _read_limits(self, fps: float) -> ControlLimits:
        def span(name: str) -> Span | None:
            least_most_default = self._camera.camera_controls.get(name)
            return (least_most_default[0], least_most_default[1]) if least_most_default else None

        if exposure := span("ExposureTime"):
            exposure = exposure[0], min(exposure[1], round(_LONGEST_EXPOSURE * 1e6 / fps))
        return ControlLimits(exposure, span("AnalogueGain"), span("LensPosition"), focus_in_dioptres=True)

    def _light_controls(self, light: Light | None) -> dict[str, object]:
        if light is None:
            return self._supported({"ExposureTime": 0, "AnalogueGain": 0.0, "ColourGains": (0.0, 0.0)})
        if light.colour_gains is None or light.gain == 0:
            cause = "cannot be locked, because the venue's `light` needs `colour_gains` and a `gain` above zero"
            raise InputError(NAME, cause, "Lock the exposure again in `calibrate serve`.")
        if "ExposureTime" not in self._camera.camera_controls:
            raise InputError(NAME, "has no exposure control", "Remove the venue's `light` from the profile.")
        return {"ExposureTime": light.exposure_us, "AnalogueGain": light.gain, "ColourGains": light.colour_gains}

    def _supported(self, controls: dict[str, object]) -> dict[str, object]:
        return {name: value for name, value in controls.items() if name in self._camera.camera_controls}
