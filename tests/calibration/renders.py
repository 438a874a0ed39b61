"""The junior field through home-made mirrors, drawn by POV-Ray. Nothing here shares code or numbers with the fit."""

import hashlib
import math
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import cv2
import numpy as np

BALL_RADIUS = 0.021
MARKER_HEIGHT = 0.07
# Each shape has its lowest point at the origin and a rim 30 mm in radius. With it go the lens's distance and angle.
SHAPES = {
    "hyperbola": ("quadric { <-1479,1111,-1479>,0,0,-1 translate -y*0.03 RIM }", 0.0697, 53),
    "sphere": ("sphere { y*0.047, 0.047 clipped_by { plane { y,0.04 } } RIM }", 0.075, 52),
    "cone": ("cone { 0,0, y*0.0159,0.03 open RIM }", 0.04, 74),
    "dented": ("quadric { <14.6,0,15.1>,<0.3,0,0>,-y,0 RIM }", 0.07, 53),
}


@dataclass(frozen=True)
class Rig:
    shape: str
    offset: tuple = (0.002, -0.0015)
    """Metres from the lens's axis to the mirror's."""
    tilt: tuple = (1.5, -1.5)
    roll: float = 30
    """Degrees by which the camera is turned in the robot."""
    height: float = 0.15
    """Of the mirror's lowest point."""
    size: tuple = (640, 480)


@dataclass(frozen=True)
class Shot:
    pose: tuple = (0, 0, 0)
    balls: tuple = ()
    """Each one's bearing in degrees and range in metres, like `mate`."""
    mate: tuple | None = None
    light: float = 1.0
    solids: tuple = ()
    """More things, in POV-Ray's language."""


def both_ways(shape):
    return f"union {{ {shape} }} union {{ {shape} scale <-1,1,1> }}"


def white(outer, inner):
    return f"difference {{ {outer} {inner} pigment {{ srgb 0.95 }} }}"


def penalty_area(inset, top):
    front, side, radius = 0.845 + inset, 0.4 - inset, 0.15 - inset
    corners = "".join(f"cylinder {{ <0.995,{-top},{z}>,<0.995,{top},{z}>,{radius} }}" for z in (-0.25, 0.25))
    return f"""intersection {{ plane {{ x,{1.08 + inset} }} merge {{ {corners}
        box {{ <{front},{-top},-0.25>,<1.2,{top},0.25> }} box {{ <0.995,{-top},{-side}>,<1.2,{top},{side}> }} }} }}"""


def goal(side, colour):
    return f"""difference {{ box {{ <1.075,0,-0.31>,<1.16,0.1,0.31> }} box {{ <1,-1,-0.3>,<1.149,1,0.3> }}
        scale <{side},1,1> pigment {{ srgb {colour} }} finish {{ ambient 0.4 }} }}"""


FIELD = f"""
box {{ <-1.215,-0.01,-0.91>,<1.215,0,0.91> pigment {{ bozo scale 0.05
    color_map {{ [0 srgb <0.09,0.51,0.19>] [1 srgb <0.12,0.57,0.22>] }} }} }}
difference {{ box {{ <-1.235,0,-0.93>,<1.235,0.22,0.93> }} box {{ <-1.215,-1,-0.91>,<1.215,1,0.91> }}
    pigment {{ srgb 0.1 }} }}
{white("box { <-1.095,0,-0.79>,<1.095,0.0002,0.79> }", "box { <-1.075,-1,-0.77>,<1.075,1,0.77> }")}
{both_ways(white(penalty_area(0, 0.0002), penalty_area(0.02, 1)))}
difference {{ cylinder {{ 0,y*0.0002,0.302 }} cylinder {{ -y,y,0.298 }} pigment {{ srgb 0.1 }} }}
{goal(1, "<0.95,0.85,0.1>")} {goal(-1, "<0.1,0.3,0.9>")}
"""


def at(bearing, distance, height):
    """POV-Ray is left-handed with y up, so the robot's left is its z."""
    return f"<{distance * math.cos(math.radians(bearing))},{height},{distance * math.sin(math.radians(bearing))}>"


def scene(rig, shot):
    shape, lens_gap, angle = SHAPES[rig.shape]
    lens = rig.height - lens_gap
    x, y, heading = shot.pose
    to_robot = f"translate <{-x},0,{-y}> rotate y*{heading}"
    things = [
        f"sphere {{ {at(*ball, BALL_RADIUS)},{BALL_RADIUS} pigment {{ srgb <1,0.4,0> }} }}" for ball in shot.balls
    ]
    things += [f"cylinder {{ {at(a, 0.05, 0)},{at(a, 0.05, 0.18)},0.0012 no_shadow }}" for a in (60, 180, 300)]
    things += shot.solids
    if shot.mate:
        low, high = at(*shot.mate, MARKER_HEIGHT - 0.02), at(*shot.mate, MARKER_HEIGHT + 0.02)
        things.append(f"cylinder {{ {at(*shot.mate, 0)},{at(*shot.mate, 0.11)},0.088 }}")
        things.append(f"cylinder {{ {low},{high},0.09 pigment {{ srgb <0.95,0.2,0.75> }} finish {{ ambient 0.4 }} }}")
    return f"""#version 3.7;
    global_settings {{ assumed_gamma 1 ambient_light {shot.light} }}
    #default {{ pigment {{ srgb 0.2 }} finish {{ ambient 0.2 diffuse 0.7 }} }}
    camera {{ location y*{lens} sky {at(rig.roll, 1, 0)} look_at y right x*{rig.size[0] / rig.size[1]} up y
        angle {angle} }}
    background {{ rgb {0.3 * shot.light} }}
    light_source {{ <0.6,2.5,0.4> rgb {0.7 * shot.light} {to_robot} }}
    light_source {{ <-1,2.5,-0.7> rgb {0.5 * shot.light} {to_robot} }}
    object {{ {shape.replace("RIM", "clipped_by { cylinder { -y*0.001,y*0.1,0.0299 } }")}
        rotate <{rig.tilt[0]},0,{rig.tilt[1]}> translate <{rig.offset[0]},{rig.height},{rig.offset[1]}>
        pigment {{ rgb 1 }} finish {{ ambient 0 diffuse 0 reflection 0.9 }} }}
    cylinder {{ 0,y*0.05,0.085 }} cylinder {{ 0,y*{lens - 0.002},0.012 pigment {{ srgb 0.05 }} }}
    union {{ {FIELD} {to_robot} }}
    {" ".join(things)}
    """


def render(folder, rig, shot):
    """Return the path of a photo, with the blur and noise of a small camera. One that is there already is reused."""
    text = scene(rig, shot)
    name = hashlib.sha256(f"{text}{rig}".encode()).hexdigest()[:12]
    photo = folder / f"{name}.png"
    if not photo.exists():
        (folder / f"{name}.pov").write_text(text)
        size = [f"+W{rig.size[0]}", f"+H{rig.size[1]}"]
        command = ["povray", f"+I{name}.pov", f"+O{name}.ppm", "+FP", "File_Gamma=sRGB", *size, "-D", "+A0.1", "+WT1"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        sharp = cv2.imread(str(folder / f"{name}.ppm")).astype(np.float32)
        noise = np.random.default_rng(int(name, 16)).normal(0, 2.5, sharp.shape)
        cv2.imwrite(str(photo), np.clip(cv2.GaussianBlur(sharp, (0, 0), 0.6) + noise, 0, 255).round().astype(np.uint8))
    return photo


def render_all(folder, rig, shots):
    """POV-Ray spends most of a small render waiting, so several run at once."""
    with ThreadPoolExecutor(6) as pool:
        return list(pool.map(lambda shot: render(folder, rig, shot), shots))
