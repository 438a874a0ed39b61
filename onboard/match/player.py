"""From a situation to the board's command. A match and its replay both use this."""

import math

from firmware_protocol.messages import FULL_POWER, STOP, Command
from onboard.brain.controller import Controller, Decision
from onboard.brain.policy import Policy
from onboard.brain.senses import senses_from
from onboard.brain.signals import Motion
from onboard.match.settings import Limits
from onboard.match.ticks import Situation
from onboard.match.trained import with_kicker


class Player:
    def __init__(self, policy: Policy, role: str, limits: Limits) -> None:
        self._controller = Controller(policy, role)
        self._limits = with_kicker(limits, policy)
        self._playing = self._may_kick = False

    def track(self, situation: Situation) -> None:
        """Every stop wipes the memory: robot and ball may have been carried anywhere."""
        self._may_kick = situation.may_kick
        if situation.stop:
            self._playing = False
            return
        if not self._playing:
            self._controller.reset()
            self._playing = True
        senses = senses_from(situation.scene, situation.attack, situation.status.ball_held, situation.status.line)
        self._controller.track(senses, situation.elapsed_ms)

    def decide(self) -> Decision | None:
        return self._controller.decide() if self._playing else None

    def guard(self, decision: Decision | None) -> Command:
        if decision is None:
            return STOP
        command = command_within(self._limits, self._controller.guard(decision.motion))
        return command if self._may_kick else command._replace(kick=0, auto_kick=0)


def command_within(limits: Limits, motion: Motion) -> Command:
    """Slow a motion to the limits without changing its direction, and turn ball speeds into kick powers."""
    speed, top_speed = math.sqrt(motion.forward**2 + motion.left**2), round(limits.speed_m_s * 1000)
    share = top_speed / speed if speed > top_speed else 1
    top_turn = round(limits.turn_rad_s * 1000)
    return Command(
        forward=_scaled(motion.forward, share),
        left=_scaled(motion.left, share),
        turn=max(-top_turn, min(motion.turn, top_turn)),
        dribbler=bool(motion.dribble),
        auto_kick=_kick_power(limits, motion.auto_kick),
        kick=_kick_power(limits, motion.kick),
    )


def _scaled(speed: int, share: float) -> int:
    return int(round(speed * share, 6))


def _kick_power(limits: Limits, ball_speed: int) -> int:
    if ball_speed <= 0:
        return 0
    wanted = max(1, round(FULL_POWER * ball_speed / (limits.kicker_speed * 1000)))
    return min(wanted, _scaled(FULL_POWER, limits.kick_power))
