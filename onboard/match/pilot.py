"""From a situation to the board's command. A match and its replay both use this."""

import math

from firmware_protocol.messages import FULL_POWER, STOP, Command
from onboard.brain.controller import Controller, Decision, Player, player_of
from onboard.brain.match.options import CHOICES
from onboard.brain.match.player import action_words
from onboard.brain.policy import AnyPolicy, MatchPolicy, Policy
from onboard.brain.senses import infrared_ball, senses_from, with_odometry
from onboard.brain.settings import robot_number
from onboard.brain.setup import Setup
from onboard.brain.signals import UNSEEN, Motion, Senses
from onboard.match.deadline import STEP_SECONDS, TimedStrategy
from onboard.match.equipment import Build, build_of, field_for, limits_for, within
from onboard.match.settings import Limits
from onboard.match.teammate import mate_by_radio
from onboard.match.ticks import Situation
from onboard.players.strategy import StrategyPlayer
from onboard.players.teams import Team, as_team
from onboard.players.view import View, opponents_of, view_of
from onboard.profile import Profile

MOST_MISSED_FRAMES = 5
"""After more stale or missing frames in a row, the robot may have been carried anywhere."""
_CAMERA_FIRST_MS = 200
"""The camera places the ball better than infrared sensors do, so they are used only after it has lost the ball."""


class Pilot:
    """Each tick, call `track`, `decide`, `guard` and `sent`. A strategy takes `build` before the profile."""

    def __init__(
        self,
        team: Team | AnyPolicy,
        role: str | int,
        profile: Profile,
        build: Build | None = None,
        step_seconds: float = STEP_SECONDS,
    ) -> None:
        self.team = team = as_team(team)
        self.field, self._limits = field_for(profile, team.policy), limits_for(profile, team.policy, robot_number(role))
        self._infrared, self._only_infrared = profile.robot.infrared, profile.robot.infrared_ball
        setup, guard = build or build_of(profile)
        setup, guard = team.equipped(setup._replace(number=robot_number(role)), guard)
        setup = within(self._limits, setup)
        self.controller = Controller.of(_player(team, setup, step_seconds), setup, guard)
        self.in_play = False
        """Whether it has a belief. It keeps that through a missed frame, in which it stands still."""
        self._moving = self._may_kick = self._has_radio = False
        self._missed_frames, self._ball_unseen_ms = 0, _CAMERA_FIRST_MS

    def track(self, situation: Situation) -> None:
        self._moving, self._may_kick = not situation.stop, situation.may_kick
        self._missed_frames = self._missed_frames + 1 if situation.stop else 0
        if situation.starts_afresh or self._missed_frames > MOST_MISSED_FRAMES:
            self.in_play = False
        elif self._moving and not self.in_play:
            self.controller.reset()
            self.in_play, self._has_radio, self._ball_unseen_ms = True, False, _CAMERA_FIRST_MS
        if self.in_play and (self._moving or situation.elapsed_ms):
            self.controller.track(senses := self._senses(situation), situation.elapsed_ms)
            self._has_radio |= situation.radio.heard
            # A drill's table knows its teammate only as a sighting.
            if self._has_radio and senses.mate.range == UNSEEN and isinstance(self.team.source, Policy):
                self.controller.senses = senses._replace(mate=mate_by_radio(self.controller.belief))

    def decide(self) -> Decision | None:
        return self.controller.decide() if self._moving else None

    def guard(self, decision: Decision | None) -> Command:
        if decision is None:
            return STOP
        command = command_within(self._limits, self.controller.guard(decision.motion))
        return command if self._may_kick else command._replace(kick=0, auto_kick=0)

    def sent(self, command: Command) -> None:
        self.controller.sent(Motion(command.forward, command.left, command.turn))

    def view(self) -> View | None:
        """The belief, as a strategy is shown it."""
        if not self.in_play:
            return None
        opponents, count = opponents_of(self.controller.belief)
        return view_of(self.controller.belief, self.controller.senses, opponents[:count])

    def action_words(self, action: int | None) -> str:
        """A strategy has no actions, so it gives its name."""
        policy = self.team.policy
        if action is None:
            return self.team.name
        if isinstance(policy, Policy) and action in range(len(policy.brain.actions)):
            return policy.brain.actions[action].name
        if isinstance(policy, MatchPolicy) and action in range(math.prod(map(len, CHOICES))):
            return action_words(action)
        return self.team.name

    def _senses(self, situation: Situation) -> Senses:
        status, scene = situation.status, situation.scene
        line = None if status.line is None else round(status.line)
        senses = with_odometry(senses_from(scene, situation.attack, bool(status.ball_held), line), status)
        self._ball_unseen_ms = 0 if scene.ball else self._ball_unseen_ms + situation.elapsed_ms
        by_board = self._only_infrared or self._ball_unseen_ms >= _CAMERA_FIRST_MS
        ball = infrared_ball(status, self._infrared) if by_board else senses.ball
        return senses._replace(ball=ball, radio=situation.radio)


def _player(team: Team, setup: Setup, step_seconds: float) -> Player:
    if isinstance(team.source, AnyPolicy):
        return player_of(team.source, setup)
    player = StrategyPlayer(team.source, setup)
    if not team.built_in:
        player.strategy = TimedStrategy(team.source, setup, step_seconds)
    return player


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
