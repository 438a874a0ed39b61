"""The midsize field and robots as MJCF. The scenario gives only sizes: all motion comes from masses and forces."""

from onboard.brain.settings import ROLES
from trainer.scenarios.schema import Scenario

TICK = 1 / 30
STEPS_A_TICK = 10
WHEEL_RADIUS, HALF_TRACK = 0.06, 0.17
_NET_DEPTH, _WALL = 0.6, 0.2


def _robot(name: str, radius: float) -> str:
    """A 12 kg drum on two driven wheels and two skids, with a sprung plate behind its front."""
    wheels = "".join(
        f"""<body pos="0 {y} 0"><joint name="{name}_{side}" axis="0 1 0" armature="0.002" damping="0.004"/>
            <geom class="tyre" size="{WHEEL_RADIUS} 0.02 {WHEEL_RADIUS}"/></body>"""
        for side, y in (("left", HALF_TRACK), ("right", -HALF_TRACK))
    )
    return f"""
    <body name="{name}" pos="0 0 {WHEEL_RADIUS}"><freejoint name="{name}"/>
      <inertial pos="0 0 0.02" mass="12" diaginertia="0.2 0.2 0.25"/>
      <geom name="{name}" class="shell" type="cylinder" size="{radius} 0.13" pos="0 0 0.1"/>
      <geom class="skid" pos="0.18 0 -0.0395"/><geom class="skid" pos="-0.18 0 -0.0395"/>
      {wheels}
      <body pos="{radius - 0.05} 0 0.05">
        <joint name="{name}_kicker" type="slide" axis="1 0 0" range="0 0.13" stiffness="60" armature="1.5"/>
        <geom name="{name}_kicker" class="shell" type="box" size="0.01 0.12 0.03" mass="0.3"
              contype="0" conaffinity="2"/>
      </body>
    </body>"""


def _motors(name: str) -> str:
    return f"""
    <velocity name="{name}_left" joint="{name}_left" kv="0.3" forcerange="-2.5 2.5"/>
    <velocity name="{name}_right" joint="{name}_right" kv="0.3" forcerange="-2.5 2.5"/>
    <velocity name="{name}_kicker" joint="{name}_kicker" kv="300"/>"""


def _walls(scenario: Scenario) -> str:
    x, y, post = scenario.field.length / 2, scenario.field.width / 2, scenario.field.goal_width / 2
    boxes = [(0.0, side * (y + _WALL), x, _WALL) for side in (1, -1)]
    for end in (1, -1):
        boxes.append((end * (x + _NET_DEPTH + _WALL), 0.0, _WALL, post))
        for side in (1, -1):
            boxes.append((end * (x + _NET_DEPTH / 2), side * (y + post) / 2, _NET_DEPTH / 2, (y - post) / 2))
    return "".join(f'<geom class="wall" pos="{x} {y} 0.2" size="{dx} {dy} 0.2"/>' for x, y, dx, dy in boxes)


def mjcf(scenario: Scenario) -> str:
    radius, mass = scenario.ball.radius, 0.43
    hollow = 2 / 3 * mass * radius**2
    # Collision bits: 1 is the carpet, 2 the ball, and 4 a robot's shell.
    return f"""
<mujoco>
  <option timestep="{TICK / STEPS_A_TICK}" integrator="implicitfast" cone="elliptic"/>
  <default>
    <default class="tyre"><geom type="ellipsoid" mass="0.3" friction="0.9" priority="1"
                                contype="0" conaffinity="1"/></default>
    <default class="skid"><geom size="0.02" friction="0.03" priority="1" contype="0" conaffinity="1"/></default>
    <default class="shell"><geom friction="0.15" solref="0.03 0.4" priority="2" contype="4" conaffinity="6"/></default>
    <default class="wall"><geom type="box" friction="0.2" solref="0.04 0.2" priority="3"
                                contype="0" conaffinity="6"/></default>
  </default>
  <worldbody>
    <geom name="carpet" type="plane" size="0 0 1" contype="1" conaffinity="0"/>
    {_walls(scenario)}
    {"".join(_robot(role, scenario.robot.radius) for role in ROLES)}
    <body name="ball" pos="0 0 {radius}"><freejoint name="ball"/>
      <inertial pos="0 0 0" mass="{mass}" diaginertia="{hollow} {hollow} {hollow}"/>
      <geom name="ball" size="{radius}" condim="6" friction="0.6 0.01 0.012" priority="1" contype="2" conaffinity="1"/>
    </body>
  </worldbody>
  <actuator>{"".join(map(_motors, ROLES))}</actuator>
</mujoco>"""
