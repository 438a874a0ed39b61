"""The drivers against stand-ins that misbehave as real cameras do. tests/pi/ runs real picamera2."""

import fcntl
import struct
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager, nullcontext
from types import SimpleNamespace

import av
import cv2
import numpy as np
import pytest

from onboard.cameras import sources, v4l2
from onboard.cameras.frames import CameraFault, CameraLost, EndOfFrames, Frame
from onboard.cameras.pi import full_view_mode
from onboard.cameras.recorded import open_video
from onboard.cameras.settings import CameraSettings, Light
from onboard.cameras.sources import open_camera
from onboard.profile import Profile
from onboard.support.errors import InputError
from tests.match.rig import wait_until
from tests.needs import need_tool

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
CAMERA_MODULE_2 = {
    "ExposureTime": (75, 11_766_829, 20_000),
    "AnalogueGain": (1.0, 10.67, 1.0),
    "ColourGains": (0.0, 32.0, None),
    "FrameDurationLimits": (23_894, 11_767_556, 33_333),
}
CAMERA_MODULE_3 = CAMERA_MODULE_2 | {
    "AnalogueGain": (1.1228, 16.0, 1.0),
    "AfMode": (0, 2, 0),
    "LensPosition": (0.0, 32.0, 1.0),
}


def outcome(camera):
    try:
        return type(camera.read(0.05))
    except CameraFault as fault:
        return type(fault)


class Picamera2:
    """Rounds exposure to rows, caps it at one frame, obeys late, and hangs in `stop` behind a timed-out capture."""

    sensor_modes = IMX219
    camera_controls = CAMERA_MODULE_2

    def __init__(self, number):
        self.opened.append(self)
        self.loose, self.job_queued, self.closed, self.changes = False, False, False, []
        self.lens = None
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
            "AnalogueGain": max(self.controls.get("AnalogueGain") or 4.0, self.camera_controls["AnalogueGain"][0]),
            "ColourGains": self.controls.get("ColourGains", (1.0, 1.0)),
            "ScalerCrop": (0, 2, 3280, 2460),
        }
        if "LensPosition" in self.camera_controls:  # As libcamera does: 1 m unless told, 15 at most, 2 a frame.
            wanted = min(self.controls.get("LensPosition", 1.0), 15.0)
            self.lens = wanted if self.lens is None else self.lens + np.clip(wanted - self.lens, -2, 2)
            metadata["LensPosition"] = self.lens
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
    with pytest.raises(InputError, match="cannot be locked"):
        open_camera("pi", Profile().with_here(light=Light(8000, 2.0)))


def test_a_loose_ribbon_is_closed_and_reopened_with_the_same_light(opened):
    with closing(open_camera("pi", Profile().with_here(light=LIGHT))) as camera:
        opened[0].loose = True
        wait_until(lambda: len(opened) == 2 and outcome(camera) is Frame)
        assert opened[0].closed
        assert camera.read().light.gain == 2.0


@pytest.mark.parametrize(("focus_m", "position"), [(None, 10), (0.08, 12.5)])
def test_a_lens_starts_on_the_mirror_and_not_at_one_metre(opened, monkeypatch, focus_m, position):
    monkeypatch.setattr(Picamera2, "camera_controls", CAMERA_MODULE_3)
    with closing(open_camera("pi", Profile(camera=CameraSettings(focus_m=focus_m)))) as camera:
        assert camera.read().focus == position
    assert opened[0].controls["AfMode"] == 0


def test_a_moved_lens_is_waited_for_kept_after_a_fault_and_can_be_stored(opened, monkeypatch):
    monkeypatch.setattr(Picamera2, "camera_controls", CAMERA_MODULE_3)
    with closing(open_camera("pi", Profile())) as camera:
        assert camera.set_focus(99) == camera.read().focus == 15
        assert camera.set_focus(4) == camera.read().focus == 4
        opened[0].loose = True
        wait_until(lambda: len(opened) == 2 and outcome(camera) is Frame)
        assert camera.read().focus == 4
        stored = CameraSettings().with_focus(4, camera.limits)
    assert stored == CameraSettings(focus_m=0.25)


def test_a_camera_without_a_focus_motor_says_so(opened):
    with closing(open_camera("pi", Profile())) as camera:
        assert camera.limits[:3] == ((75, 32_333), (1.0, 10.67), None)
        with pytest.raises(InputError, match="by hand"):
            camera.set_focus(4)


def test_a_gain_that_the_sensor_lacks_is_not_blamed_on_the_exposure(opened, monkeypatch):
    monkeypatch.setattr(Picamera2, "camera_controls", CAMERA_MODULE_3)
    with closing(open_camera("pi", Profile())) as camera:
        camera.set_light(Light(8000, camera.limits.gain[0], (1.8, 1.5)))
        with pytest.raises(InputError, match=r"takes a gain from 1\.123 to 16, and not 1\."):
            camera.set_light(Light(8000, 1.0, (1.8, 1.5)))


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


@pytest.fixture
def usb(monkeypatch):
    """OpenCV's capture of a webcam. Its `controls` are in the order that they were first set."""
    noise, controls, frozen = np.random.default_rng(0), {}, threading.Event()

    def read():
        time.sleep(0.002)
        return True, noise.integers(0, 1 if frozen.is_set() else 255, (48, 64, 3), np.uint8)

    def open_capture(index, backend):
        capture.backend = backend
        return capture

    capture = SimpleNamespace(isOpened=lambda: True, read=read, grab=read, release=int, frozen=frozen)
    capture.controls, capture.set, capture.get = controls, controls.__setitem__, lambda key: controls.get(key, 0)
    spans = {v4l2.EXPOSURE: (3, 2047), v4l2.GAIN: (0, 255), v4l2.FOCUS: (0, 250)}
    monkeypatch.setattr(cv2, "VideoCapture", open_capture)
    monkeypatch.setattr(v4l2, "control_span", lambda index, control: spans[control])
    return capture


def test_a_usb_camera_gets_v4l2_mjpg_and_its_stored_focus(usb):
    with closing(open_camera(0, Profile(camera=CameraSettings(usb_focus=200)))) as camera:
        assert camera.read().focus == 200
        assert camera.limits[:3] == ((300, 33_300), (0, 255), (0, 250))
        assert CameraSettings().with_focus(camera.set_focus(119.7), camera.limits) == CameraSettings(usb_focus=120)
    assert usb.backend == cv2.CAP_V4L2
    assert usb.controls[cv2.CAP_PROP_FOURCC].to_bytes(4, "little") == b"MJPG"
    assert usb.controls[cv2.CAP_PROP_AUTOFOCUS] == 0
    order = list(usb.controls).index
    assert order(cv2.CAP_PROP_FOURCC) < order(cv2.CAP_PROP_FRAME_WIDTH)
    assert order(cv2.CAP_PROP_AUTOFOCUS) < order(cv2.CAP_PROP_FOCUS)


def test_a_controls_range_is_asked_for_as_the_kernels_header_says(tmp_path, monkeypatch):
    (tmp_path / "ask.c").write_text("""
        #include <stdio.h>
        #include <sys/time.h>
        #include <linux/videodev2.h>
        int main(void) {
            unsigned words[] = {VIDIOC_QUERYCTRL, V4L2_CID_GAIN, V4L2_CID_EXPOSURE_ABSOLUTE, V4L2_CID_FOCUS_ABSOLUTE};
            struct v4l2_queryctrl answer = {.id = V4L2_CID_GAIN, .minimum = -4, .maximum = 250, .step = 5};
            fwrite(words, sizeof words, 1, stdout);
            fwrite(&answer, sizeof answer, 1, stdout);
        }""")
    subprocess.run([need_tool("gcc"), "ask.c", "-o", "ask"], cwd=tmp_path, check=True)
    output = subprocess.check_output(tmp_path / "ask")
    (request, *controls), answer = struct.unpack_from("4I", output), output[16:]

    def ioctl(device, asked, query):
        if (asked, query[:4], len(query)) != (request, answer[:4], len(answer)):
            raise OSError("Invalid argument")
        return answer

    monkeypatch.setattr(fcntl, "ioctl", ioctl)
    monkeypatch.setattr(v4l2, "Path", lambda device: tmp_path / "ask")
    assert controls == [v4l2.GAIN, v4l2.EXPOSURE, v4l2.FOCUS]
    assert [v4l2.control_span(0, control) for control in controls] == [(-4, 250), None, None]


def test_a_usb_camera_that_repeats_one_picture_is_frozen(usb):
    controls, frozen = usb.controls, usb.frozen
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


@pytest.mark.parametrize(
    ("name", "codec", "pixels", "fps"),
    [("a.h264", "libx264", "yuv420p", 50), ("a.MJPEG", "mjpeg", "yuvj420p", 50), ("a.mp4", "libx264", "yuv420p", 25)],
)
def test_a_raw_recording_plays_at_the_profiles_rate_and_a_video_at_its_own(tmp_path, name, codec, pixels, fps):
    with av.open(str(tmp_path / name), "w") as file:
        stream = file.add_stream(codec, 25)
        stream.codec_context.pix_fmt = pixels
        for grey in (40, 80, 120):
            file.mux(stream.encode(av.VideoFrame.from_ndarray(np.full((480, 640, 3), grey, np.uint8), "bgr24")))
        file.mux(stream.encode())
    with closing(open_camera(tmp_path / name, Profile(camera=CameraSettings(fps=50)))) as camera:
        frames = [camera.read() for _ in range(3)]
    assert [frame.image.mean() for frame in frames] == pytest.approx([40, 80, 120], abs=4)
    assert np.diff([frame.timeline for frame in frames]) == pytest.approx(1 / fps)
