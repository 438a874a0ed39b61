"""`calibrate serve` on real picamera2, with one photo as all that the camera sees. Runs inside the Debian root."""

import shutil
import sys
from pathlib import Path

import virtual_camera_checks

from calibration.commands import main

virtual_camera_checks.setUpModule()
for frame in Path("/opt/project/frames").iterdir():
    shutil.copy("/opt/project/scene.jpg", frame)
main(["serve", "--port", "0", *sys.argv[1:]])
