"""Use only the camera and vision: python examples/own_vision.py robot.toml pi"""

import math
import sys
from contextlib import closing, suppress
from pathlib import Path

from onboard.cameras.frames import EndOfFrames
from onboard.cameras.sources import open_camera
from onboard.profile import load_profile
from onboard.vision.eye import Eye

profile = load_profile(Path(sys.argv[1]))
eye = Eye(profile)
with closing(open_camera(sys.argv[2], profile)) as camera, suppress(EndOfFrames):
    while True:
        ball = eye.see(camera.read().image).ball  # The scene also has .yellow, .blue and .marker.
        if ball is None:
            print("no ball")
        else:
            distance = "range not calibrated" if ball.range is None else f"{ball.range:.2f} m"
            print(f"ball at {math.degrees(ball.bearing):+.0f} degrees, {distance}")
