"""Our team against VMAS's own. Each of our robots runs a `Controller`, on a noisy camera and a late radio."""

from collections import Counter, deque
from typing import NamedTuple

import numpy as np

from benchmarks.foreign import DELAY_FRAMES, cameras_of, senses_ball
from benchmarks.vmas_football.field import VmasField
from onboard.brain.controller import Controller
from onboard.brain.signals import Motion, Report, Senses
from onboard.players.teams import Team
from trainer.rehearsal.air import Antenna, linked
from trainer.scenarios.schema import MatchScenario
from trainer.scores import wilson_interval
from trainer.world.batch import Phases

_LONGEST_POINT_S = 30.0
"""VMAS has no referee, so after this long with no goal there is a new kick-off."""


class Tally(NamedTuple):
    goals_for: int
    goals_against: int
    goalless: int
    seconds: float
    """Of play, in all games together."""

    def __str__(self) -> str:
        goals = self.goals_for + self.goals_against
        low, high = wilson_interval(self.goals_for / goals, goals)
        return (
            f"{self.goals_for} : {self.goals_against} in {self.seconds / 60:.0f} minutes. "
            f"We scored {self.goals_for / goals:.0%} of the goals (95% interval {low:.0%} to {high:.0%}). "
            f"{self.goalless} kick-offs led to no goal."
        )


class _Robot:
    def __init__(self, controller: Controller, scenario: MatchScenario, antenna: Antenna) -> None:
        self._controller, self._antenna, self._scenario = controller, antenna, scenario
        self.kick_off()

    def kick_off(self) -> None:
        self._controller.reset()
        self._antenna.coming.clear()
        self._on_their_way = deque([Motion()] * DELAY_FRAMES)

    def step(self, senses: Senses, frame: int) -> Motion:
        """Return the motion that now reaches the wheels."""
        tick, rate = self._scenario.tick, self._scenario.radio.rate
        if heard := self._antenna.read(frame * tick):
            senses = senses._replace(radio=Report(*np.frombuffer(heard, np.int64)[-len(Report._fields) :].tolist()))
        self._on_their_way.append(self._controller.step(senses, round(1000 * tick)).motion)
        if int((frame + 1) * tick * rate) > int(frame * tick * rate):
            self._antenna.write(np.array(self._controller.report(), np.int64).tobytes(), frame * tick)
        return self._on_their_way.popleft()


def play(
    team: Team, scenario: MatchScenario, measured: MatchScenario, goals: int, seed: int = 0, games: int = 64
) -> Tally:
    """Play for so many goals. `scenario` gives the camera and the radio, and `measured` gives a script's numbers."""
    field, rng = VmasField(scenario, games, seed), np.random.default_rng(seed)
    cameras = cameras_of(scenario, seed, games)
    teams = [
        [
            _Robot(team.controller(setup, measured.limits), scenario, antenna)
            for setup, antenna in zip(measured.setups, linked(scenario.radio, rng), strict=True)
        ]
        for _ in range(games)
    ]
    points: Counter[int] = Counter()
    frame, began, lanes = 0, np.zeros(games), slice(games)
    while points[1] + points[-1] < goals:
        ball, ours, headings = field.ball, field.ours, np.angle(np.exp(1j * field.headings))
        cameras.place_ball(ball.real, ball.imag, lane=lanes)
        for number, (place, heading) in enumerate(zip([*ours.T, *field.theirs.T], [*headings.T, 0, 0], strict=True)):
            cameras.place_robot(number, place.real, place.imag, heading, lanes)
        cameras.tick(Phases(look=True))
        for (game, number), place in np.ndenumerate(ours):
            pose = place.real, place.imag, headings[game, number]
            held = senses_ball(scenario, pose, (ball[game].real, ball[game].imag))
            senses = cameras.senses(number, game)._replace(held=held)
            field.command(game, number, teams[game][number].step(senses, frame))
        scored, frame = field.play_frame(), frame + 1
        for game in np.flatnonzero((scored != 0) | ((frame - began) * scenario.tick >= _LONGEST_POINT_S)).tolist():
            points[int(scored[game])] += 1
            began[game] = frame
            field.kick_off(game)
            for robot in teams[game]:
                robot.kick_off()
    return Tally(points[1], points[-1], points[0], games * frame * scenario.tick)
