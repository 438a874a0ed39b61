"""A match policy as a player."""

from operator import attrgetter

import numpy as np

from onboard.brain.belief.state import Belief
from onboard.brain.match.features import FEATURES, Features, describe, mirror_of
from onboard.brain.match.models import Floats, Model
from onboard.brain.match.options import CHOICES, FACES, HANDLINGS, MOVES, Choice
from onboard.brain.match.settings import MatchBrain
from onboard.brain.match.skills import Skills
from onboard.brain.match.steering import on_two_wheels, steer
from onboard.brain.setup import Setup
from onboard.brain.signals import NO_STATE, Decision, Motion, Senses

_values_of = attrgetter(*FEATURES)


def action_of(move: int, face: int, handling: int) -> int:
    """The three choices as the one number that a log keeps."""
    return (move * len(FACES) + face) * len(HANDLINGS) + handling


def action_words(action: int) -> str:
    move, face, handling = np.unravel_index(action, tuple(map(len, CHOICES)))
    return f"{MOVES[move]}, face {FACES[face]}, {HANDLINGS[handling]}"


def motion_for(choice: Choice, belief: Belief, setup: Setup, skills: Skills) -> Motion:
    motion = steer(choice, belief, setup, skills)
    return motion if setup.sideways else on_two_wheels(motion, belief, setup, skills)


class MatchPlayer:
    def __init__(self, brain: MatchBrain, weights: Floats, setup: Setup) -> None:
        self.model, self._setup, self._period_ms = Model(brain, weights), setup, round(brain.decision_s * 1000)
        self._skills = brain.skills_of(setup.number)
        self.values = np.zeros(len(FEATURES), np.float32)
        """The features at the last choice."""
        self.reset()

    def reset(self) -> None:
        self._choice, self._waited_ms = Choice(), self._period_ms

    def decide(self, belief: Belief, senses: Senses, elapsed_ms: int) -> Decision:
        self._waited_ms += elapsed_ms
        if 2 * self._waited_ms + elapsed_ms >= 2 * self._period_ms:  # This is the frame nearest to the time.
            features = Features()
            describe(features, belief, self._setup)
            self.values, self._waited_ms = np.array(_values_of(features), np.float32), 0
            move, face, handling = self.model.choose(self.values)
            self._choice = Choice(move, face, handling, mirror_of(belief))
        choice = self._choice
        action = action_of(choice.move, choice.face, choice.handling)
        return Decision(NO_STATE, action, motion_for(choice, belief, self._setup, self._skills))
