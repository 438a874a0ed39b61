"""A policy in MuJoCo. Our world lends its kick-offs, its noisy camera and its referee, and moves nothing."""

from collections import deque
from types import SimpleNamespace
from typing import Any

import numpy as np

from benchmarks.mujoco_transfer.arena import Arena, Contacts
from benchmarks.mujoco_transfer.model import TICK
from onboard.brain.controller import Controller
from onboard.brain.policy import Policy
from onboard.brain.settings import ROLES
from onboard.brain.signals import Motion, Polar, Senses
from onboard.support.errors import InputError
from trainer.scenarios import load_scenario, scenario_of
from trainer.scores import Score
from trainer.world import referee
from trainer.world.batch import DrillBatch, Phases
from trainer.world.constants import constants_of
from trainer.world.outcomes import NOBODY, OUTCOME, Ending

_THINGS = ("ball", "goal", "mate", "opening")


class Match:
    def __init__(self, policy: Policy, seed: int = 0) -> None:
        """The rules, the noise and the robots' flaws are always those of `midsize`, whatever the policy trained in."""
        self._scenario, self._best = load_scenario("midsize"), scenario_of(policy).robot
        if self._best.drive != self._scenario.robot.drive or not any(a.auto_kick for a in policy.brain.actions):
            raise InputError("the policy", "is not for two wheels and an automatic kick", "Train one in midsize.")
        self.arena, self.batch = Arena(self._scenario), DrillBatch(self._scenario, seed)
        self._controllers = [Controller(policy, role) for role in ROLES]
        self._constants = constants_of(self._scenario, policy.brain, seed)
        self._pitch, self._robots = _attributes(self.batch.pitch), [_attributes(robot) for robot in self.batch.robots]

    def play(self, episode: int) -> Score:
        """Play the start and the robots' flaws that `trainer eval` gives this episode."""
        pitch, robots, best = self._pitch, self._robots, self._best
        self.batch.schedule(episode, 1)
        self.batch.tick(Phases(kick_off=True))
        poses = [(robot.x[0], robot.y[0], robot.heading[0]) for robot in robots]
        self.arena.set_up(poses, (pitch.x[0], pitch.y[0]), pitch.friction_scale[0])
        on_their_way = [deque([Motion()] * robot.delay[0]) for robot in robots]
        for controller, body, robot in zip(self._controllers, self.arena.robots, robots, strict=True):
            controller.reset()
            body.kick_strength = robot.kick_scale[0]
        while pitch.ending[0] == Ending.RUNNING:
            self.batch.tick(Phases(look=True))
            for number, (body, robot) in enumerate(zip(self.arena.robots, robots, strict=True)):
                decision = self._controllers[number].step(self._senses(number), round(1000 * TICK))
                on_their_way[number].append(decision.motion)
                motion, strength = on_their_way[number].popleft(), robot.speed_scale[0] / 1000
                body.drive(strength * motion.forward / best.speed, strength * motion.turn / best.turn_rate)
                body.armed = motion.auto_kick > 0
            self._judge(self.arena.tick())
        outcome = np.zeros(1, OUTCOME)
        outcome["ending"], outcome["ticks"], outcome["pass_tick"] = pitch.ending[0], pitch.tick[0], pitch.pass_tick[0]
        return Score.of(outcome)

    def _senses(self, number: int) -> Senses:
        """The raw sightings: the controller does its own tracking."""
        things = (self.batch.robots[number][name] for name in _THINGS)
        ball, goal, mate, opening = (Polar(int(t["seen_bearing"][0]), int(t["seen_range"][0])) for t in things)
        return Senses(ball, goal, mate, opening, held=self.arena.robots[number].senses_ball(*self.arena.ball))

    def _judge(self, contacts: Contacts) -> None:
        pitch, (passer, shooter) = self._pitch, self._robots
        pitch.x[0], pitch.y[0] = self.arena.ball
        pitch.at_wall[0], pitch.hit_by[0] = contacts.at_wall, NOBODY
        for number, (body, robot) in enumerate(zip(self.arena.robots, self._robots, strict=True)):
            robot.x[0], robot.y[0], robot.heading[0] = body.pose
            robot.cos[0], robot.sin[0] = np.cos(robot.heading[0]), np.sin(robot.heading[0])
            robot.touches[0] = number in contacts.touched
        if contacts.last_touch:
            pitch.last_touch[0], pitch.kicked[0] = contacts.last_touch
        referee.judge_ball(pitch, passer, shooter, self._constants.arena, self._constants.laws, 1)
        if contacts.collision:
            pitch.ending[0] = Ending.COLLISION


def _attributes(record: Any) -> Any:
    """Give a live record's fields as attributes, which is how the referee reads them."""
    return SimpleNamespace(**{name: record[name] for name in record.dtype.names})
