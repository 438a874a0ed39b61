"""From frame to frame: when to stop for what the robot sees, and when to play on."""

import math
from typing import NamedTuple

from onboard.field import Field
from onboard.images import Image
from onboard.match.field_checks.view import REDO_RANGE, Evidence, FieldView, Sign
from onboard.match.ticks import Stop
from onboard.profile import Profile
from onboard.vision.sightings import Scene

# All in seconds.
_CONFIRM_LIFT = 0.06
_FORGET_LIFT = 0.3
_PUT_DOWN = {Sign.LEVEL: 0.3, Sign.ON_FIELD: 0.3, Sign.MISCALIBRATED: 0.3, Sign.OPEN_VIEW: 1.0}
"""How long after the last frame from the air each sign lets the robot play on."""
_CONFIRM_TIP = 1.0
"""A robot that brakes or is pushed tips for less than this."""
_FORGET_TIP, _FORGET_CONFIRMED_TIP = 0.6, 3.0
_SOONEST_SURVEY, _SURVEY_AGAIN, _SURVEY_WHILE_WAITING, _SURVEY_IN_PLAY = 0.09, 0.25, 0.5, 4.0


class Verdict(NamedTuple):
    stop: Stop | None = None
    detail: str = ""
    in_doubt: bool = False


class _Suspicion(NamedTuple):
    first: float
    last: float
    found: str
    stopped: bool

    def lasted(self) -> float:
        return self.last - self.first


def _renewed(old: _Suspicion | None, found: str, now: float, confirm: float, at_once: bool) -> _Suspicion:
    first = old.first if old else now
    return _Suspicion(first, now, found, at_once or now - first >= confirm or bool(old and old.stopped))


class FieldWatch:
    """One bad frame keeps a robot from starting. It takes several to stop one that plays."""

    def __init__(self, profile: Profile, field: Field) -> None:
        self._view = FieldView(profile, field)
        self._lift: _Suspicion | None = None
        self._tip: _Suspicion | None = None
        self._playing = False
        self._surveyed_at, self._survey_every = -math.inf, _SURVEY_AGAIN

    def look(self, image: Image, scene: Scene, now: float, wants_to_play: bool) -> Verdict:
        """`wants_to_play` says that the robot has no other reason to stand still."""
        starting, since = wants_to_play and not self._playing, now - self._surveyed_at
        due = since >= (self._survey_every if wants_to_play else min(self._survey_every, _SURVEY_WHILE_WAITING))
        thorough = starting or due or (wants_to_play and self._lift is not None)
        evidence = self._view.judge(image, scene, thorough=thorough, may_survey=since >= _SOONEST_SURVEY)
        self._follow_lift(evidence, now, starting)
        self._follow_tip(evidence, now, starting)
        if evidence.surveyed:
            self._plan_survey(evidence, now, starting)
        verdict = self._verdict()
        self._playing = wants_to_play and not verdict.stop
        return verdict

    def _follow_lift(self, evidence: Evidence, now: float, starting: bool) -> None:
        if evidence.sign in (Sign.TOO_SMALL, Sign.NO_FIELD):
            self._lift = _renewed(self._lift, evidence.found, now, _CONFIRM_LIFT, starting)
        elif self._lift:
            # Once it has stopped, only the sight of the field starts it again: a hand may hide all the rest.
            needed = _PUT_DOWN.get(evidence.sign, math.inf) if self._lift.stopped else _FORGET_LIFT
            if now - self._lift.last >= needed:
                self._lift = None

    def _follow_tip(self, evidence: Evidence, now: float, starting: bool) -> None:
        if evidence.sign is Sign.MISCALIBRATED:
            self._tip = _renewed(self._tip, evidence.found, now, _CONFIRM_TIP, starting)
        elif self._tip:
            memory = _FORGET_CONFIRMED_TIP if self._tip.lasted() >= _CONFIRM_TIP else _FORGET_TIP
            if evidence.sign in (Sign.LEVEL, Sign.TOO_SMALL, Sign.NO_FIELD) or now - self._tip.last > memory:
                self._tip = None

    def _plan_survey(self, evidence: Evidence, now: float, starting: bool) -> None:
        self._surveyed_at = now
        if evidence.sign is Sign.LEVEL:
            self._survey_every = _SURVEY_IN_PLAY
        else:
            self._survey_every = (
                _SURVEY_AGAIN if self._tip or starting else min(2 * self._survey_every, _SURVEY_IN_PLAY)
            )

    def _verdict(self) -> Verdict:
        if self._lift and self._lift.stopped:
            return Verdict(
                Stop.OFF_FIELD, f"{self._lift.found}. Put it on the field. If it is there, run `onboard doctor`."
            )
        if self._tip and self._tip.stopped:
            return Verdict(Stop.MIRROR_MOVED, f"{self._tip.found}. {REDO_RANGE}")
        return Verdict(in_doubt=self._lift is not None)
