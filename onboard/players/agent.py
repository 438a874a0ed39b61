"""A strategy that observes and acts exactly as a robot in the match environment does."""

import math
from operator import attrgetter
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from onboard.brain.belief.state import Belief
from onboard.brain.geometry import clamp
from onboard.brain.match.features import FEATURES, Features, describe, mirror_of
from onboard.brain.match.options import CHOICES, Choice
from onboard.brain.match.player import motion_for
from onboard.brain.match.skills import USUAL_SKILLS
from onboard.brain.setup import Setup
from onboard.players.view import Drive, View

PARTS = ("forward", "left", "turn", "kick", "dribble")
"""The numbers of a continuous action."""
OPTION_COUNTS = tuple(map(len, CHOICES))
ACTIONS = math.prod(OPTION_COUNTS)
_values_of = attrgetter(*FEATURES)


class _ViewWithBelief(View):
    belief: Belief


def with_belief(view: View, belief: Belief) -> View:
    """An agent's observation and steering need more than a view shows."""
    whole = _ViewWithBelief(*view)
    whole.belief = belief
    return whole


def drive_of(parts: Any, mirror: float, setup: Setup) -> Drive:
    """A continuous action. Its left and right are those of the observation, which may have been mirrored."""
    forward, left, turn = clamp(parts[0], 1.0), mirror * clamp(parts[1], 1.0), mirror * clamp(parts[2], 1.0)
    return Drive(forward * setup.speed, left * setup.speed, turn * setup.turn_rate, parts[3], parts[4] > 0.0, 0.0)


class Agent:
    """Write `act`, and set the two attributes to what the network was trained with."""

    continuous: ClassVar[bool] = False
    decision_s: ClassVar[float] = 0.1
    """The time from one action to the next. At 30 frames a second, 0.1 is the environment's `hold=3`."""
    _waited_s = math.inf

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    def act(self, observation: NDArray[np.float32]) -> ArrayLike:
        """Return what the environment would take as this robot's action."""
        raise NotImplementedError("an Agent needs a method `act(self, observation)`")

    def checked_action(self, observation: NDArray[np.float32]) -> list[Any]:
        """The numbers of PARTS, or an option for each of CHOICES."""
        action = np.asarray(self.act(observation))
        if self.continuous:
            if action.shape == (len(PARTS),) and np.isfinite(action).all():
                return list(action.astype(np.float32).tolist())
            raise ValueError(f"`act` must return {len(PARTS)} finite numbers, not {action.tolist()}")
        if action.dtype.kind in "iu":
            if not action.shape and 0 <= action < ACTIONS:
                return list(map(int, np.unravel_index(action, OPTION_COUNTS)))
            if action.shape == (len(CHOICES),) and ((action >= 0) & (action < OPTION_COUNTS)).all():
                return list(action.tolist())
        wanted = f"an integer below {ACTIONS}, or three that are below {OPTION_COUNTS}"
        raise ValueError(f"`act` must return {wanted}, not {action.tolist()}. For motions, set `continuous = True`")

    def step(self, view: View) -> Drive:
        # The views that test a strategy before a match come without a belief.
        belief, setup = view.belief if isinstance(view, _ViewWithBelief) else Belief(), self.setup
        self._waited_s += view.dt
        if self._waited_s + view.dt / 2 >= self.decision_s:  # This is the frame nearest to the time.
            describe(features := Features(), belief, setup)
            self._action = self.checked_action(np.array(_values_of(features), np.float32))
            self._mirror, self._waited_s = mirror_of(belief), 0.0
        if self.continuous:
            return drive_of(self._action, self._mirror, setup)
        move, face, handling = self._action
        motion = motion_for(Choice(move, face, handling, self._mirror), belief, setup, USUAL_SKILLS)
        full_kick = 1000 * setup.kick_speed or 1.0
        speeds = motion.forward / 1000, motion.left / 1000, motion.turn / 1000
        return Drive(*speeds, motion.kick / full_kick, bool(motion.dribble), motion.auto_kick / full_kick)
