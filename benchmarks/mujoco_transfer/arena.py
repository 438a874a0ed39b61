"""The MuJoCo field, with each robot's motor board: wheel speeds, a ball sensor and an automatic kick."""

import math
from dataclasses import dataclass, field

import mujoco

from benchmarks.foreign import senses_ball
from benchmarks.mujoco_transfer.model import HALF_TRACK, STEPS_A_TICK, TICK, WHEEL_RADIUS, mjcf
from onboard.brain.settings import ROLES
from trainer.scenarios.schema import Scenario

_FULL_SPEED, _FULL_TURN, _PLUNGER_SPEED = 1.0, 1.6, 1.2
_STROKE_SECONDS = 0.1
_STEPS_A_POLL = 2


@dataclass
class Contacts:
    """What touched in one tick."""

    touched: set[int] = field(default_factory=set)
    last_touch: tuple[int, bool] | None = None
    """Which robot, and whether with a kick."""
    at_wall: bool = False
    collision: bool = False


class Robot:
    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, name: str, scenario: Scenario) -> None:
        self.qpos, self._qvel = data.joint(name).qpos, data.joint(name).qvel
        first = model.actuator(f"{name}_left").id
        self._ctrl, self._scenario = data.ctrl[first : first + 3], scenario
        self.place(0, 0, 0)

    def place(self, x: float, y: float, heading: float) -> None:
        self.qpos[:] = x, y, WHEEL_RADIUS, math.cos(heading / 2), 0, 0, math.sin(heading / 2)
        self.armed = self.kicking = False
        self._since_kick, self.kick_strength = math.inf, 1.0

    @property
    def pose(self) -> tuple[float, float, float]:
        x, y, _, w, i, j, k = self.qpos.tolist()
        return x, y, math.atan2(2 * (w * k + i * j), 1 - 2 * (j * j + k * k))

    def drive(self, forward: float, turn: float) -> None:
        """Each is a share of full throttle."""
        along, across = forward * _FULL_SPEED, turn * _FULL_TURN * HALF_TRACK
        self._ctrl[:2] = (along - across) / WHEEL_RADIUS, (along + across) / WHEEL_RADIUS

    def senses_ball(self, ball_x: float, ball_y: float) -> bool:
        return senses_ball(self._scenario, self.pose, (ball_x, ball_y))

    def work_kicker(self, ball_x: float, ball_y: float, seconds: float) -> None:
        self._since_kick += seconds
        if self.armed and self._since_kick >= self._scenario.kicker.recharge and self.senses_ball(ball_x, ball_y):
            self._since_kick = 0.0
        self.kicking = self._since_kick < 1.5 * _STROKE_SECONDS
        returning = -1.0 if self._since_kick < 2.5 * _STROKE_SECONDS else 0.0
        self._ctrl[2] = _PLUNGER_SPEED * self.kick_strength if self._since_kick < _STROKE_SECONDS else returning


class Arena:
    def __init__(self, scenario: Scenario) -> None:
        model = self.model = mujoco.MjModel.from_xml_string(mjcf(scenario))
        self.data = mujoco.MjData(model)
        self.robots = [Robot(model, self.data, role, scenario) for role in ROLES]
        self._ball, self._ball_geom = self.data.joint("ball"), model.geom("ball").id
        self._rolling_friction, self._carpet = float(model.geom("ball").friction[2]), model.geom("carpet").id
        self._parts = {
            model.geom(role + part).id: (number, bool(part))
            for number, role in enumerate(ROLES)
            for part in ("", "_kicker")
        }

    @property
    def ball(self) -> tuple[float, float]:
        x, y = self._ball.qpos[:2].tolist()
        return x, y

    @property
    def ball_velocity(self) -> tuple[float, float]:
        vx, vy = self._ball.qvel[:2].tolist()
        return vx, vy

    def roll_ball(self, x: float, y: float, vx: float, vy: float) -> None:
        radius = float(self.model.geom_size[self._ball_geom, 0])
        self._ball.qpos[:], self._ball.qvel[:] = (x, y, radius, 1, 0, 0, 0), (vx, vy, 0, -vy / radius, vx / radius, 0)

    def set_up(self, poses: list[tuple[float, float, float]], ball: tuple[float, float], friction: float = 1.0) -> None:
        mujoco.mj_resetData(self.model, self.data)
        for robot, pose in zip(self.robots, poses, strict=True):
            robot.place(*pose)
        self._ball.qpos[:2] = ball
        self.model.geom_friction[self._ball_geom, 2] = self._rolling_friction * friction

    def tick(self) -> Contacts:
        contacts, polls = Contacts(), STEPS_A_TICK // _STEPS_A_POLL
        for _ in range(polls):
            ball = self.ball
            for robot in self.robots:
                robot.work_kicker(*ball, TICK / polls)
            mujoco.mj_step(self.model, self.data, _STEPS_A_POLL)
            for first, second in self.data.contact.geom.tolist():
                if first != self._carpet:
                    self._note(contacts, first, second)
        return contacts

    def _note(self, contacts: Contacts, first: int, second: int) -> None:
        parts = [self._parts[geom] for geom in (first, second) if geom in self._parts]
        if self._ball_geom not in (first, second):
            contacts.collision |= len(parts) == 2
        elif parts:
            number, is_plate = parts[0]
            contacts.touched.add(number)
            contacts.last_touch = number, is_plate and self.robots[number].kicking
        else:
            contacts.at_wall = True
