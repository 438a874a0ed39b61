"""One robot's brain between ticks: its belief, its player and its guard. The trainer compiles the same functions."""

from typing import Protocol, Self

from onboard.brain import belief
from onboard.brain.belief.motion import note_command
from onboard.brain.belief.others import report_of
from onboard.brain.belief.state import Belief
from onboard.brain.drill.player import DrillPlayer
from onboard.brain.guard import guard, guard_rules
from onboard.brain.match.player import MatchPlayer
from onboard.brain.network.player import NetworkPlayer
from onboard.brain.policy import AnyPolicy, NetworkPolicy, Policy
from onboard.brain.settings import ROLES, Guard, robot_number
from onboard.brain.setup import Setup, setup_of
from onboard.brain.signals import Decision, Motion, Report, Senses

__all__ = ["Controller", "Decision", "Player"]


class Player(Protocol):
    """Whatever turns what a robot knows into a motion."""

    def reset(self) -> None:
        """Forget everything, as at a kick-off."""

    def decide(self, belief: Belief, senses: Senses, elapsed_ms: int) -> Decision: ...


class Controller:
    """Each tick, call `track`, then `decide`, then `guard`; or `step`, which does all three."""

    def __init__(self, policy: AnyPolicy, role: str | int) -> None:
        """`role` is 0 or "passer", or 1 or "shooter"."""
        setup = setup_of(policy.scenario, robot_number(role))
        self._join(player_of(policy, setup), setup, policy.brain.guard)

    @classmethod
    def of(cls, player: Player, setup: Setup, limits: Guard | None) -> Self:
        controller = cls.__new__(cls)
        controller._join(player, setup, limits)
        return controller

    def _join(self, player: Player, setup: Setup, limits: Guard | None) -> None:
        self.player, self.setup, self._guard = player, setup, guard_rules(limits) if limits else None
        self.belief = Belief()
        self.reset()

    def reset(self) -> None:
        """Forget the game, as at a kick-off. What the robot has learned about its own delay and speed stays."""
        self.belief = Belief(extra_delay=self.belief.extra_delay, extra_speed=self.belief.extra_speed)
        self.senses, self._elapsed_ms = Senses(), 0
        self.player.reset()

    def track(self, senses: Senses, elapsed_ms: int) -> None:
        self.senses, self._elapsed_ms = senses, elapsed_ms
        belief.update(self.belief, senses, self.setup, elapsed_ms)

    def decide(self) -> Decision:
        return self.player.decide(self.belief, self.senses, self._elapsed_ms)

    def guard(self, motion: Motion) -> Motion:
        """Return what may be sent. The belief takes it as sent, unless `sent` says otherwise."""
        motion = guard(self._guard, motion, self.belief, self.setup) if self._guard else motion
        self.sent(motion)
        return motion

    def sent(self, motion: Motion) -> None:
        note_command(self.belief, motion, self.setup)

    def step(self, senses: Senses, elapsed_ms: int) -> Decision:
        self.track(senses, elapsed_ms)
        decision = self.decide()
        return decision._replace(motion=self.guard(decision.motion))

    def report(self) -> Report:
        """What to tell the teammate by radio."""
        return report_of(self.belief)


def player_of(policy: AnyPolicy, setup: Setup) -> Player:
    if isinstance(policy, Policy):
        return DrillPlayer(policy.brain.for_robot(setup.number), policy.tables[ROLES[setup.number]])
    if isinstance(policy, NetworkPolicy):
        return NetworkPlayer(policy.brain, policy.weights[setup.number], setup)
    return MatchPlayer(policy.brain, policy.weights, setup)
