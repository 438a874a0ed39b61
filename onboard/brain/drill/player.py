"""A drill table as a player."""

from onboard.brain.belief.state import Belief
from onboard.brain.drill import rules
from onboard.brain.drill.memory import Memory, remember
from onboard.brain.drill.state import enter_state, escape, find_cells, find_state, table_row
from onboard.brain.drill.steering import steer
from onboard.brain.settings import Brain
from onboard.brain.signals import Decision, Senses


class DrillPlayer:
    def __init__(self, brain: Brain, table: bytes) -> None:
        self._table, self._rules, self._face_gain = table, rules.state_rules(brain), rules.face_gain(brain)
        self._moves = [rules.move_of(action) for action in brain.actions]
        self.reset()

    def reset(self) -> None:
        self._memory = Memory()

    def decide(self, belief: Belief, senses: Senses, elapsed_ms: int) -> Decision:
        memory = self._memory
        remember(memory, senses, elapsed_ms, self._rules.remember_ms)
        find_cells(self._rules, memory)
        enter_state(memory, find_state(self._rules, memory), self._rules, elapsed_ms)
        if memory.due:
            memory.action = escape(self._table[table_row(memory.state, memory.stalls)], memory.stalls, len(self._moves))
        return Decision(memory.state, memory.action, steer(self._moves[memory.action], memory, self._face_gain))
