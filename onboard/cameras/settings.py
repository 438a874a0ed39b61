"""The parts of a profile that set up the camera."""

from onboard.support.settings import Settings


class CameraSettings(Settings, frozen=True):
    """The picture that the calibration belongs to."""

    resolution: tuple[int, int] | None = None
    sensor_crop: tuple[int, int, int, int] | None = None


class Light(Settings, frozen=True):
    """Exposure and white balance, locked for one venue."""

    exposure_us: int
    gain: float
    colour_gains: tuple[float, float]
