"""How often the checks against the field stop a robot that they should, and one that they should not.

Run `python -m benchmarks.field_checks`. Each trial puts a robot at any place and heading, among three others.
"""

import numpy as np

from onboard.field import FIELDS
from onboard.match.field_checks.watch import FieldWatch
from onboard.vision.eye import Eye
from tests.rehearsal.mishaps import anywhere, camera_of
from trainer.rehearsal.calibrating import calibrate
from trainer.rehearsal.optics import MOUNTS
from trainer.scenarios import load_scenario

SOUND_TRIALS, FAULTY_TRIALS = 2000, 200
RISING = (0.25, 0.5, 0.75, 1.0, 1.25, 1.5)
"""A lift in each of six frames, in mirror heights. For a junior robot that is 1.2 m/s."""


def stopped_share(scenario, profile, cameras, trials, where):
    """The share of trials that end stopped. The robot is told to play, and gets one frame from each camera."""
    eye, rng, stopped = Eye(profile), np.random.default_rng(20), 0
    for _ in range(trials):
        watch, shot = FieldWatch(profile, FIELDS[scenario.name]), anywhere(scenario, rng, **where)
        for number, camera in enumerate(cameras):
            picture = camera.photograph(shot, rng)
            verdict = watch.look(picture, eye.see(picture), number / 30, wants_to_play=True)
        stopped += verdict.stop is not None
    return stopped / trials


def main():
    for name in FIELDS:
        scenario = load_scenario(name)
        profile, level = calibrate(scenario, MOUNTS[0]), camera_of(scenario)
        tipped = camera_of(scenario, tip_deg=4)
        rising = [camera_of(scenario, lift=share * profile.heights.mirror) for share in (0, *RISING)]
        for trial, *arguments in (
            ("sound", [level], SOUND_TRIALS, {}),
            ("sound, in a crowd", [level], SOUND_TRIALS, {"crowded": True}),
            ("0.2 s after a lift begins", rising, FAULTY_TRIALS, {}),
            ("mirror tipped by 2°, first frame", [tipped], FAULTY_TRIALS, {}),
            ("the same, away from the walls", [tipped], FAULTY_TRIALS, {"middle": True}),
        ):
            print(f"{name:8} {trial:33} {stopped_share(scenario, profile, *arguments):7.2%} stopped", flush=True)


if __name__ == "__main__":
    main()
