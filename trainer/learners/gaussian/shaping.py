"""Reward shaping: small extra rewards for progress, which lead the networks to their first goals.

A reward for the pass alone is a trap. The quickest way to earn it is for the shooter to meet the ball head on and
knock it away from the goal. After that, random actions almost never score, so the goal's reward teaches nothing.
"""

import numpy as np

from trainer.learners.gaussian.worlds import Floats
from trainer.scenarios.schema import Scenario
from trainer.world.outcomes import PASSER, TEAM
from trainer.world.practice import TRUE_STATE

_BALL, _OWN, _MATE, _HEADING, _PASSED, _TOUCHED, _MATE_HERE = (
    TRUE_STATE.index(name) - len(TRUE_STATE)
    for name in ("ball_x", "own_x", "mate_x", "own_cos", "passed", "own_touched", "mate_here")
)
_IS_PASSER = np.arange(TEAM)[:, None] == PASSER
_BALL_TO_GOAL, _OTHER_GAPS = 0.5, 0.2
"""What closing a gap pays, in goals, for half the field's length or half a turn."""


class Progress:
    """Pays a robot for closing five gaps, and charges it as much for opening them. Arrays run by role and world."""

    def __init__(self, scenario: Scenario, observations: Floats) -> None:
        self._goal_x = scenario.field.length / 2
        sizes = np.array([self._goal_x] * 3 + [np.pi] * 2)
        self._prices = (np.array([_BALL_TO_GOAL, *[_OTHER_GAPS] * 4]) / sizes).astype(np.float32)[:, None, None]
        self._measure(observations)

    def made(self, observations: Floats) -> Floats:
        """Return what each robot has earned since the last observations."""
        gaps, counted = self._gaps, self._counted
        self._measure(observations)
        earned: Floats = ((gaps - self._gaps) * counted * self._prices).sum(axis=0)
        return earned

    def _measure(self, observations: Floats) -> None:
        ball, own, mate, heading = (
            observations[..., x : x + 2].view(np.complex64)[..., 0] for x in (_BALL, _OWN, _MATE, _HEADING)
        )
        alone = observations[..., _MATE_HERE] == 0
        shooting = alone | (observations[..., _PASSED] > 0)
        passing, touched = ~shooting & _IS_PASSER, observations[..., _TOUCHED] > 0
        playing = alone | (shooting ^ _IS_PASSER)
        to_ball, onward = ball - own, np.where(passing, mate, self._goal_x) - ball
        gaps, counted = zip(
            (abs(self._goal_x - ball), shooting),
            (abs(mate - ball), passing),
            (abs(to_ball), playing & ~(passing & touched)),  # or the passer is charged for passing, and avoids the ball
            (abs(np.angle(to_ball * heading.conj())), np.ones_like(playing)),  # facing the ball
            (abs(np.angle(onward * to_ball.conj())), playing),  # getting behind it
            strict=True,
        )
        self._gaps, self._counted = np.array(gaps), np.array(counted)
