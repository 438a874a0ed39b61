"""A profile, a policy and frames with things at known places, all made without the code under test."""

import math
import random

import cv2
import numpy as np

from onboard.brain.drill.state import ROWS_A_STATE
from onboard.brain.policy import Policy, save_policy
from onboard.brain.settings import Action, Brain, Grid, StateSpace

CENTRE = (320, 240)
RADII, DISTANCES = (40, 100, 150, 190, 225), (0.1, 0.4, 0.9, 1.7, 3.0)
PROFILE = f"""
[camera]
resolution = [640, 480]
[mirror]
centre = {list(CENTRE)}
inner_radius = 40
outer_radius = 230
[heights]
mirror = 0.6
ball = 0.02
marker = 0.06
[forward]
angle_deg = 0
[range]
radius_px = {list(RADII)}
distance_m = {list(DISTANCES)}
[venues.default.colours]
ball = ["#ff6400"]
yellow = ["#f0e61e"]
blue = ["#1446dc"]
marker = ["#e632c8"]
floor = ["#288c32"]
"""
PAINT = {"ball": (0, 100, 255), "yellow": (30, 230, 240), "blue": (220, 70, 20), "marker": (200, 50, 230)}
FLOOR = (50, 140, 40)

GRID = Grid(bearings_deg=(-135, -45, 45, 135), ranges_m=(0.6,))
ACTIONS = tuple(
    Action(f"move {n}", forward=0.03 * (n + 1), left=-0.02 * n, turn=0.1 * n, auto_kick=1.5 * (n % 2), dribble=n > 9)
    for n in range(20)
)


def make_policy(seed=0):
    """Every action moves, and each differently, so that a command tells which was chosen."""
    brain = Brain(StateSpace(GRID, GRID, GRID), ACTIONS)
    choose, rows = random.Random(seed).choices, brain.state.size * ROWS_A_STATE
    return Policy(brain, {role: bytes(choose(range(len(ACTIONS)), k=rows)) for role in ("passer", "shooter")})


def draw(**places):
    """Draw each thing at (degrees to the left, metres). A mirror seen from below shows the left on the right."""
    frame = np.full((480, 640, 3), FLOOR, np.uint8)
    for name, (degrees, metres) in places.items():
        radius, angle = float(np.interp(metres, DISTANCES, RADII)), math.radians(degrees)
        if name == "ball":
            spot = round(CENTRE[0] + radius * math.sin(angle)), round(CENTRE[1] - radius * math.cos(angle))
            cv2.circle(frame, spot, 7, PAINT[name], cv2.FILLED)
        else:
            half, middle = (8, round(radius)) if name == "marker" else (15, round(radius) + 8)
            cv2.ellipse(frame, CENTRE, (middle, middle), degrees - 90, -half, half, PAINT[name], 16)
    return frame


def write_robot(folder, frames=(), extra=""):
    """Write robot.toml, team.msgpack and frames/, and return the options that play them."""
    (folder / "robot.toml").write_text(PROFILE + extra)
    save_policy(folder / "team.msgpack", make_policy())
    (folder / "frames").mkdir()
    for number, frame in enumerate(frames):
        cv2.imwrite(str(folder / "frames" / f"frame{number}.png"), frame)
    return {
        "profile": folder / "robot.toml",
        "policy": folder / "team.msgpack",
        "role": "passer",
        "attack": "yellow",
        "camera": folder / "frames",
        "port": "emulator",
        "referee": "none",
        "wheels-up": True,
    }
