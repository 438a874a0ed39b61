"""A policy in MuJoCo. Our world lends its kick-offs, its noisy camera and its referee, and moves nothing."""

from collections import deque

from benchmarks.mujoco_transfer.arena import Arena
from onboard.brain.controller import Controller
from onboard.brain.policy import AnyPolicy, Policy
from onboard.brain.settings import ROLES
from onboard.brain.signals import Motion
from onboard.support.errors import InputError
from trainer.compiler.records import Records
from trainer.scenarios import load_drill, scenario_of
from trainer.scores import Score
from trainer.world.batch import WHOLE_TICK, DrillBatch, Phases


class MujocoDrill(DrillBatch):
    """One world at a time, with the starts and the robots' errors that `trainer eval` gives each episode."""

    def __init__(self, policy: AnyPolicy, seed: int = 0) -> None:
        """The rules, the noise and the robots' errors are always those of `midsize`, whatever the policy trained in."""
        scenario, self._best = load_drill("midsize"), scenario_of(policy).robot
        kicks = isinstance(policy, Policy) and any(action.auto_kick for action in policy.brain.actions)
        if self._best.drive != scenario.robot.drive or not kicks:
            raise InputError("the policy", "is not for two wheels and an automatic kick", "Train one in midsize.")
        super().__init__(scenario, seed)
        self.arena, self._controllers = Arena(scenario), [Controller(policy, role) for role in ROLES]
        self.drivers.append(self._drive)
        self._between_episodes = True

    def score(self, episodes: int) -> Score:
        self.schedule(0, episodes, lanes=1)
        return Score.of(self.play(episodes))

    def tick(self, phases: Phases = WHOLE_TICK) -> Records:
        if phases is not WHOLE_TICK:
            return super().tick(phases)
        super().tick(Phases(kick_off=True, look=True))
        if self._between_episodes:
            self._kick_off()
        for drive in self.drivers:
            drive()
        ended = self._move()
        self._between_episodes = len(ended) > 0
        return ended

    def _kick_off(self) -> None:
        world = self.state()
        ball, self._dealt = world.ball, world.robots
        self.arena.set_up([(r.x, r.y, r.heading) for r in world.robots], (ball.x, ball.y), ball.friction_scale)
        self._on_their_way = [deque([Motion()] * robot.delay) for robot in world.robots]
        for controller, body, robot in zip(self._controllers, self.arena.robots, world.robots, strict=True):
            controller.reset()
            body.kick_strength = robot.kick_scale

    def _drive(self) -> None:
        for number, (body, orders) in enumerate(zip(self.arena.robots, self._on_their_way, strict=True)):
            senses = self.senses(number)._replace(held=body.senses_ball(*self.arena.ball))
            orders.append(self._controllers[number].step(senses, self.elapsed_ms()).motion)
            motion, strength = orders.popleft(), self._dealt[number].speed_scale / 1000
            body.drive(strength * motion.forward / self._best.speed, strength * motion.turn / self._best.turn_rate)
            body.armed = motion.auto_kick > 0

    def _move(self) -> Records:
        contacts, (x, y) = self.arena.tick(), self.arena.ball
        self.place_ball(x, y)
        for number, body in enumerate(self.arena.robots):
            # A bump can be over before the tick ends, so the referee is shown both robots in one place.
            self.place_robot(number, *(self.arena.robots[0] if contacts.collision else body).pose)
        at_the_back = abs(x) >= self.scenario.field.goal_x - self.scenario.ball.radius
        kicked = bool(contacts.last_touch and contacts.last_touch[1])
        return self.judge(sorted(contacts.touched), kicked, contacts.at_wall, at_the_back * (1 if x > 0 else -1))
