"""Our Pi driver on real picamera2 and libcamera. virtual_camera.sh runs this inside its Debian root."""

import statistics
import time
import unittest
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np
import virtual_camera_shim

from onboard.cameras.frames import CameraFault
from onboard.cameras.settings import CameraSettings, Light
from onboard.cameras.sources import open_camera
from onboard.profile import Profile
from onboard.support.errors import InputError

ORANGE, BLUE = (0, 100, 255), (220, 70, 20)
CAMERA = """Virtual0:
  supported_formats:
    - {width: 640, height: 480, frame_rates: [30]}
  frames:
    path: /opt/project/frames/
"""
opened = []


def setUpModule():
    frames, pipeline = Path("/opt/project/frames"), Path("/usr/share/libcamera/pipeline/virtual")
    for folder in (frames, pipeline):
        folder.mkdir(parents=True, exist_ok=True)
    (pipeline / "virtual.yaml").write_text(CAMERA)
    for number in range(16):
        picture = np.full((480, 640, 3), 40 + 10 * number, np.uint8)
        picture[:100, :100], picture[-100:, -100:] = ORANGE, BLUE
        cv2.imwrite(str(frames / f"{number}.jpg"), picture)
    virtual_camera_shim.install()
    import picamera2

    class Watched(picamera2.Picamera2):
        def start(self):
            opened.append(self)
            super().start()

    picamera2.Picamera2 = Watched


class VirtualCamera(unittest.TestCase):
    def test_orange_stays_orange_although_the_format_asked_for_is_not_given(self):
        with closing(open_camera("pi", Profile())) as camera:
            image = camera.read().image
            self.assertEqual(opened[-1].camera_configuration()["main"]["format"], "XBGR8888")
        self.assertEqual(image.shape, (480, 640, 3))
        np.testing.assert_allclose([image[50, 50], image[-50, -50]], [ORANGE, BLUE], atol=30)

    def test_a_frame_is_ours_to_keep(self):
        with closing(open_camera("pi", Profile())) as camera:
            frame = camera.read()
            copy = frame.image.copy()
            greys = {camera.read().image[240, 320, 0] for _ in range(24)}  # Each picture shows four times.
        self.assertGreater(len(greys), 4)
        np.testing.assert_array_equal(frame.image, copy)

    def test_a_slow_reader_gets_the_newest_frame(self):
        ages = []
        with closing(open_camera("pi", Profile())) as camera:
            for _ in range(10):
                time.sleep(0.21)
                frame = camera.read()
                ages.append(time.monotonic() - frame.taken)
        print(f"median age {statistics.median(ages) * 1000:.0f} ms", end=" ", flush=True)
        self.assertGreater(min(ages), 0)
        self.assertLess(statistics.median(ages), 0.06)

    def test_a_stalled_camera_times_out_and_is_opened_again(self):
        with closing(open_camera("pi", Profile())) as camera:
            stalled = opened[-1]
            held = [stalled.capture_request(wait=2.0) for _ in range(4)]
            with self.assertRaises(CameraFault):
                for _ in range(3):
                    camera.read(0.08)
            began = time.monotonic()
            self.assertGreater(camera.read(10).taken, began)
            print(f"back after {time.monotonic() - began:.1f} s", end=" ", flush=True)
            self.assertIsNot(opened[-1], stalled)
            self.assertFalse(stalled.is_open)
        del held

    def test_a_busy_camera_is_named_and_its_owner_undisturbed(self):
        with closing(open_camera("pi", Profile())) as camera:
            with self.assertRaisesRegex(InputError, "in use by another program"):
                open_camera("pi", Profile())
            camera.read()

    def test_what_the_camera_cannot_do_is_refused(self):
        for source, profile, cause in (
            ("pi:3", Profile(), "was not found"),
            ("pi", Profile().with_here(light=Light(8000, 2.0, (1.8, 1.5))), "no exposure control"),
            ("pi", Profile(camera=CameraSettings(resolution=(1280, 960))), "cannot give 1280x960"),
        ):
            with self.subTest(cause), self.assertRaisesRegex(InputError, cause):
                open_camera(source, profile).close()


if __name__ == "__main__":
    unittest.main(verbosity=2, warnings="ignore")
