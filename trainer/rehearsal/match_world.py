"""A rehearsed match: what the referee's module and the team's hands do to the two real loops."""

import copy
import math

import numpy as np

from firmware_protocol.messages import Button
from onboard.brain.signals import Motion, Senses
from onboard.images import Image
from onboard.match.ticks import Stop
from trainer.rehearsal.optics import HEIGHT, WIDTH, Point, Shot
from trainer.rehearsal.plan import Plan, opened
from trainer.rehearsal.world import RehearsalWorld
from trainer.scenarios import as_match
from trainer.world.outcomes import Call
from trainer.world.state import WorldState
from trainer.world.teams import match_for

# All in seconds.
LINE_UP = 0.5
"""The referee says stop for this long before a kick-off. The match's clock does not count it."""
IN_THE_AIR = 0.3
PUT_BACK = 1.5
"""A robot that has not begun to play so long after it was put down has made a false stop."""
_PRESS, _PRESSES = 0.2, 5
_LIFT = 2.5
"""In heights of the mirror."""
_TABLE = np.full((HEIGHT, WIDTH, 3), 120, np.uint8)


class MatchWorld(RehearsalWorld):
    def __init__(self, plan: Plan) -> None:
        assert plan.against
        super().__init__(plan, match_for((None, opened(plan.against)), as_match(plan.scenario), plan.seed))
        self._raised = [copy.copy(camera) for camera in self._cameras]
        for camera in self._raised:
            camera.sizes = camera.sizes._replace(mirror=camera.sizes.mirror * np.float32(1 + _LIFT))  # type: ignore[arg-type]

    def begin(self, episode: int) -> None:
        super().begin(episode)
        self._before = self.batch.state()
        self._lifted_at = dict.fromkeys(self.robots, -math.inf)
        self._put_down_at = dict.fromkeys(self.robots, -math.inf)

    def shot(self, number: int, state: WorldState) -> Shot:
        """The simulator never changes ends, so in the second half everything is turned half round."""
        shot = super().shot(number, state)
        if not state.half:
            return shot
        mates, opponents = list(map(_opposite, shot.mates)), list(map(_opposite, shot.opponents))
        place, ball = _opposite(shot.place), _opposite(shot.ball)
        return shot._replace(place=place, heading=shot.heading + math.pi, ball=ball, mates=mates, opponents=opponents)

    def _drive(self) -> None:
        state = self.batch.state()
        if state.calls & Call.KICK_OFF:
            self._line_up(state)
        for number in self.robots:
            self.batch.command(number, self._handle(number, state, state.tick * self.plan.scenario.tick))
        self._before = state

    def _handle(self, number: int, state: WorldState, now: float) -> Motion:
        if self._is_picked_up(number, state):
            self._lifted_at[number] = now
        in_the_air = now - self._lifted_at[number] < IN_THE_AIR
        if in_the_air or not state.robots[number].present:
            self._play(number, self._from_the_air(number, state) if in_the_air else _TABLE, Senses())
            self._put_down_at[number] = now
            return Motion()
        motion = self._play(number, self._photo(number, state), self.batch.senses(number))
        if self.ticks[number].situation.stop != Stop.OFF_FIELD or now - self._put_down_at[number] > PUT_BACK:
            self._judge(number, state)
        return motion

    def _is_picked_up(self, number: int, state: WorldState) -> bool:
        body, before = state.robots[number], self._before.robots[number]
        moved = math.hypot(body.x - before.x, body.y - before.y) > 2 * self.plan.scenario.robot.radius
        carried = moved and state.calls & Call.MULTIPLE_DEFENCE
        return bool(before.present and (carried or not body.present) and not state.calls & Call.KICK_OFF)

    def _from_the_air(self, number: int, state: WorldState) -> Image:
        shot = self.shot(number, state if state.robots[number].present else _at_the_centre(state, number))
        return self._raised[number].photograph(shot._replace(mates=(), opponents=()), self._rng)

    def _line_up(self, state: WorldState) -> None:
        """The world waits. At half-time each robot faces its new goal, and its button is pressed until it knows."""
        self._lifted_at = dict.fromkeys(self.robots, -math.inf)
        for robot in self.robots.values():
            robot.referee.write(b"STOP\r\n")
        self._wait(state, LINE_UP)
        for _ in range(_PRESSES if state.calls & Call.HALF_TIME else 0):
            self._wait(state, _PRESS, Button.SWITCH_GOAL)
            self._wait(state, LINE_UP)
            if all(tick.situation[:2] == (Stop.REFEREE, "blue") for tick in self.ticks.values()):
                break
        for robot in self.robots.values():
            robot.referee.write(b"PLAY\r\n")

    def _wait(self, state: WorldState, seconds: float, buttons: int = 0) -> None:
        photos = {number: self._photo(number, state) for number in self.robots}
        for _ in range(round(seconds * self.plan.scenario.camera.fps)):
            for number, robot in self.robots.items():
                self.ticks[number], _ = robot.play(photos[number], Senses(), buttons)


def _opposite(place: Point) -> Point:
    return -place[0], -place[1]


def _at_the_centre(state: WorldState, number: int) -> WorldState:
    """The simulator parks a robot that is sent off far away."""
    robots = list(state.robots)
    robots[number] = robots[number]._replace(x=0.0, y=0.0)
    return state._replace(robots=tuple(robots))
