"""One robot's memory between ticks, round the functions that the trainer also runs."""

from typing import NamedTuple

from onboard.brain import rules
from onboard.brain.guard import guard
from onboard.brain.policy import Policy
from onboard.brain.signals import Motion, Senses
from onboard.brain.state import NO_STATE, RECENT, escape, find_state, is_new, persist, table_row
from onboard.brain.steering import steer
from onboard.brain.tracking import track, track_line

_THINGS = ("ball", "goal", "mate", "opening", "own_goal")


class Decision(NamedTuple):
    state: int
    action: int
    motion: Motion


class Controller:
    """Each tick, call `track`, then `decide`, then `guard`; or `step`, which does all three."""

    def __init__(self, policy: Policy, role: str) -> None:
        brain = policy.brain
        self._table = policy.tables[role]
        self._rules = rules.state_rules(brain)
        self._moves = [rules.move_of(action) for action in brain.actions]
        self._face_gain = rules.face_gain(brain)
        self._guard = rules.guard_rules(brain.guard) if brain.guard else None
        self.reset()

    def reset(self) -> None:
        """Forget everything, as at a kick-off."""
        self.senses = Senses()
        self._unseen_ms = dict.fromkeys(_THINGS, 0)
        self._state, self._action = NO_STATE, 0
        self._recent = (NO_STATE,) * RECENT
        self._elapsed_ms = self._waited_ms = self._stalls = 0

    def track(self, senses: Senses, elapsed_ms: int) -> Senses:
        """Take in one tick's senses, and return them with briefly lost things filled in."""
        things = {}
        for name, unseen_ms in self._unseen_ms.items():
            seen, last = getattr(senses, name), getattr(self.senses, name)
            things[name], self._unseen_ms[name] = track(seen, last, unseen_ms, elapsed_ms, self._rules.remember_ms)
        self.senses = Senses(**things, held=senses.held, line=track_line(senses.line, self.senses.line))
        self._elapsed_ms = elapsed_ms
        return self.senses

    def decide(self) -> Decision:
        state = find_state(self._rules, self.senses, self._unseen_ms["mate"])
        if new := is_new(state, self._recent):
            self._recent = (state, *self._recent[:-1])
        due, self._waited_ms, self._stalls = persist(
            state != self._state, new, self._waited_ms, self._stalls, self._elapsed_ms, self._rules.stall_ms
        )
        self._state = state
        if due:
            self._action = escape(self._table[table_row(state, self._stalls)], self._stalls, len(self._moves))
        return Decision(state, self._action, steer(self._moves[self._action], self.senses, self._face_gain))

    def guard(self, motion: Motion) -> Motion:
        return guard(self._guard, motion, self.senses) if self._guard else motion

    def step(self, senses: Senses, elapsed_ms: int) -> Decision:
        self.track(senses, elapsed_ms)
        decision = self.decide()
        return decision._replace(motion=self.guard(decision.motion))
