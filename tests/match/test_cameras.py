"""The drivers against stand-ins that misbehave as real cameras do. tests/pi/ runs real picamera2."""

import sys
import threading
import time
from contextlib import closing, contextmanager, nullcontext
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from onboard.cameras import sources
from onboard.cameras.frames import CameraFault, CameraLost, EndOfFrames, Frame
from onboard.cameras.pi import full_view_mode
from onboard.cameras.recorded import open_video
from onboard.cameras.settings import Light
from onboard.cameras.sources import open_camera
from onboard.profile import Profile
from onboard.support.errors import InputError
from tests.match.rig import wait_until

LIGHT = Light(8000, 2.0, (1.8, 1.5))
IMX219 = [
    {"size": (640, 480), "bit_depth": 10, "fps": 206.0, "crop_limits": (1000, 752, 1280, 960)},
    {"size": (1640, 1232), "bit_depth": 10, "fps": 41.85, "crop_limits": (0, 0, 3280, 2464)},
    {"size": (1920, 1080), "bit_depth": 10, "fps": 47.57, "crop_limits": (680, 692, 1920, 1080)},
    {"size": (3280, 2464), "bit_depth": 10, "fps": 21.19, "crop_limits": (0, 0, 3280, 2464)},
]
IMX708 = [
    {"size": (1536, 864), "bit_depth": 10, "fps": 120.13, "crop_limits": (768, 432, 3072, 1728)},
    {"size": (2304, 1296), "bit_depth": 10, "fps": 56.03, "crop_limits": (0, 0, 4608, 2592)},
    {"size": (4608, 2592), "bit_depth": 10, "fps": 14.35, "crop_limits": (0, 0, 4608, 2592)},
]


def outcome(camera):
    try:
        return type(camera.read(0.05))
    except CameraFault as fault:
        return type(fault)


class Picamera2:
    """Rounds exposure to rows, caps it at one frame, obeys late, and hangs in `stop` behind a timed-out capture."""

    sensor_modes = IMX219
    camera_controls = dict.fromkeys(["ExposureTime", "AnalogueGain", "ColourGains", "FrameDurationLimits"])

    def __init__(self, number):
        self.opened.append(self)
        self.loose, self.job_queued, self.closed, self.changes = False, False, False, []
        self.buffer = np.full((480, 640, 3), (0, 100, 255), np.uint8)

    def create_preview_configuration(self, **configuration):
        return configuration

    def configure(self, configuration):
        assert set(configuration["controls"]) <= set(self.camera_controls)
        self.configuration, self.controls = configuration, dict(configuration["controls"])

    def camera_configuration(self):
        return self.configuration

    def set_controls(self, controls):
        self.changes = [{}] * 8 + [controls]

    @contextmanager
    def captured_request(self, wait):
        time.sleep(0.002)
        if self.loose:
            self.job_queued = True
            raise TimeoutError
        self.controls |= self.changes.pop(0) if self.changes else {}
        metadata = {
            "SensorTimestamp": time.monotonic_ns() - 24_000_000,
            "ExposureTime": min(self.controls.get("ExposureTime") or 20_000, 33_000) // 19 * 19,
            "AnalogueGain": self.controls.get("AnalogueGain") or 4.0,
            "ColourGains": self.controls.get("ColourGains", (1.0, 1.0)),
            "ScalerCrop": (0, 2, 3280, 2460),
        }
        yield SimpleNamespace(get_metadata=lambda: metadata, array=self.buffer)

    def cancel_all_and_flush(self):
        self.job_queued = False

    def start(self):
        pass

    def stop(self):
        assert not self.job_queued

    def close(self):
        self.closed = True


@pytest.fixture
def opened(monkeypatch):
    library = SimpleNamespace(Picamera2=Picamera2, MappedArray=lambda request, name, write: nullcontext(request))
    monkeypatch.setitem(sys.modules, "picamera2", library)
    monkeypatch.setattr(Picamera2, "opened", [], raising=False)
    return Picamera2.opened


@pytest.mark.parametrize(("modes", "size"), [(IMX219, (1640, 1232)), (IMX708, (2304, 1296))])
def test_the_sensor_mode_sees_the_whole_mirror(modes, size):
    assert full_view_mode(modes, (640, 480)) == {"output_size": size, "bit_depth": 10}


def test_the_pi_camera_starts_locked_in_full_view_at_a_fixed_rate(opened):
    with closing(open_camera("Pi", Profile().with_here(light=LIGHT))) as camera:
        frame = camera.read()
    configuration = opened[0].configuration
    assert configuration["sensor"]["output_size"] == (1640, 1232)
    assert configuration["controls"] == {
        "FrameDurationLimits": (33333, 33333),
        "ExposureTime": 8000,
        "AnalogueGain": 2.0,
        "ColourGains": (1.8, 1.5),
    }
    assert (frame.light, frame.crop) == (Light(7999, 2.0, (1.8, 1.5)), (0, 2, 3280, 2460))
    assert tuple(frame.image[0, 0]) == (0, 100, 255)
    assert not np.shares_memory(frame.image, opened[0].buffer)


def test_a_light_is_read_back_and_one_that_does_not_hold_is_refused(opened):
    with closing(open_camera("pi", Profile())) as camera:
        camera.set_light(LIGHT)
        assert camera.read().light.exposure_us == 7999
        with pytest.raises(InputError, match="reads back"):
            camera.set_light(Light(90_000, 2.0, (1.8, 1.5)))
        wait_until(lambda: outcome(camera) is Frame)
        assert camera.read().light.exposure_us == 7999
        camera.set_light(None)
        wait_until(lambda: camera.read().light.gain == 4.0)
    with pytest.raises(InputError, match="partly automatic"):
        open_camera("pi", Profile().with_here(light=Light(8000, 2.0)))


def test_a_loose_ribbon_is_closed_and_reopened_with_the_same_light(opened):
    with closing(open_camera("pi", Profile().with_here(light=LIGHT))) as camera:
        opened[0].loose = True
        wait_until(lambda: len(opened) == 2 and outcome(camera) is Frame)
        assert opened[0].closed
        assert camera.read().light.gain == 2.0


class Hanging:
    def __init__(self):
        self.frames, self.closing, self.unplugged, self.count = threading.Event(), threading.Event(), False, 0
        self.frames.set()

    def grab(self):
        self.frames.wait()
        time.sleep(0.002)
        if self.unplugged:
            raise OSError("unplugged")
        self.count += 1
        return Frame(np.zeros((4, 4, 3), np.uint8), self.count, self.count, self.count)

    def close(self):
        self.closing.wait()


def test_a_new_kind_of_camera_gives_its_newest_frame_and_cannot_hang_its_reader(monkeypatch):
    device = Hanging()
    monkeypatch.setitem(sources.DEVICES, "ours", lambda number, settings, light: device)
    with closing(open_camera("ours", Profile())) as camera:
        wait_until(lambda: device.count > 20)
        assert camera.read().taken >= 20
        device.frames.clear()
        wait_until(lambda: outcome(camera) is CameraFault)
        device.unplugged = True
        device.frames.set()
        assert Frame not in [outcome(camera), outcome(camera), outcome(camera)][1:]
        device.closing.set()
        wait_until(lambda: outcome(camera) is CameraLost)
        device.unplugged = False
        wait_until(lambda: outcome(camera) is Frame)


def test_a_usb_camera_that_repeats_one_picture_is_frozen(monkeypatch):
    noise, controls, frozen = np.random.default_rng(0), {}, threading.Event()

    def read():
        time.sleep(0.002)
        return True, noise.integers(0, 1 if frozen.is_set() else 255, (48, 64, 3), np.uint8)

    capture = SimpleNamespace(
        isOpened=lambda: True, read=read, set=controls.__setitem__, get=lambda key: controls.get(key, 0), release=int
    )
    monkeypatch.setattr(cv2, "VideoCapture", lambda index: capture)
    light = Light(5000, 10.0, white_balance_k=4200)
    with closing(open_camera(0, Profile().with_here(light=light))) as camera:
        assert camera.read().light == light
        assert (controls[cv2.CAP_PROP_AUTO_EXPOSURE], controls[cv2.CAP_PROP_EXPOSURE]) == (1, 50)
        frozen.set()
        wait_until(lambda: outcome(camera) is CameraLost)
        # Opening it again must not pass the same picture off as a new one.
        assert Frame not in [outcome(camera) for _ in range(12)]
        frozen.clear()
        wait_until(lambda: outcome(camera) is Frame)


def test_a_video_that_would_crash_opencv_or_fill_the_memory_is_refused(tmp_path, monkeypatch):
    video = cv2.VideoWriter(str(tmp_path / "a.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 30, (64, 48))
    video.write(np.zeros((48, 64, 3), np.uint8))
    video.release()
    monkeypatch.setattr("onboard.cameras.recorded.MAX_IMAGE_PIXELS", 3000)
    with pytest.raises(InputError, match="million pixels"):
        open_camera(tmp_path / "a.avi", Profile())
    with pytest.raises(InputError, match="UTF-8"):
        open_video(tmp_path / "caf\udce9.avi", 30)


def test_a_folder_plays_in_natural_order_on_its_own_time_line(tmp_path):
    for number in (10, 9, 2):
        cv2.imwrite(str(tmp_path / f"frame{number}.png"), np.full((16, 16), number, np.uint8))
    with closing(open_camera(tmp_path, Profile())) as camera:
        frames = [camera.read() for _ in range(3)]
        with pytest.raises(EndOfFrames):
            camera.read()
    assert [frame.image[0, 0, 2] for frame in frames] == [2, 9, 10]
    assert np.diff([frame.timeline for frame in frames]) == pytest.approx(1 / 30)
