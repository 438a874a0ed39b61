"""A batch of worlds, as Python sees it. Nothing outside this package touches their memory."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from onboard.brain.belief.state import Belief
from onboard.brain.drill.memory import Memory as TableMemory
from onboard.brain.drill.state import ROWS_A_STATE
from onboard.brain.match.options import Choice
from onboard.brain.match.settings import MAX_TABLES
from onboard.brain.settings import Brain
from onboard.brain.signals import Motion, Senses
from onboard.support.errors import InputError
from trainer.compiler.jit import specialised
from trainer.compiler.records import LANES, Records, allocate, plain
from trainer.scenarios.schema import AnyScenario, MatchScenario, Scenario
from trainer.world import layout
from trainer.world.choosers import NO_MATCH_CHOOSER, Chooser, MatchChooser, Trail, new_trail
from trainer.world.constants import NO_BELIEF, POSE_BELIEF, Equipment, constants_of, match_setups, seats_of
from trainer.world.engine import Phases, engine_for
from trainer.world.outcomes import NOBODY, NOT_YET, STEP, TEAM, Call, Ending
from trainer.world.players import drill as drill_players
from trainer.world.players import match as match_players
from trainer.world.rules import drill as drill_rules
from trainer.world.rules import match as match_rules
from trainer.world.state import BallState, RobotState, WorldState

__all__ = ["Batch", "DrillBatch", "Episodes", "Equipment", "MatchBatch", "Phases"]

ENDLESS = 1 << 62
WHOLE_TICK = Phases(kick_off=True, look=True, choose=True, steer=True, guard=True, move=True)
_LOOK, _ACT = WHOLE_TICK._replace(guard=False, move=False), Phases(guard=True, move=True)


class Episodes(NamedTuple):
    """Views that hold until the batch plays again."""

    outcomes: Records
    steps: Records


class Batch:
    """Up to LANES worlds that tick together."""

    _before_drivers = _LOOK
    _rules: Any
    _players: Any
    _engine: Callable[..., int]

    def __init__(self, scenario: AnyScenario, seed: int, teams: list[Equipment], robots: int, training: bool) -> None:
        self.scenario = scenario
        self.drivers: list[Callable[[], None]] = []
        """Players that the engine does not run itself. Each is called once a tick, between looking and the guard."""
        constants = constants_of(scenario, seed, training)
        (errors, radio, mix), players = (constants[0][name] for name in ("errors", "radio", "mix")), TEAM * len(teams)
        in_flight = math.ceil((radio["most_ticks"] + 0.5) * radio["messages_a_tick"])
        self._memory = layout.Memory(
            allocate(layout.PITCH, 1),
            allocate(layout.ROBOT, robots),
            allocate(layout.VIEW, robots),
            allocate(layout.ORDER, players, errors["most_delay"] * (2 if mix["late"] else 1) + 1),
            allocate(layout.MESSAGE, players, in_flight),
            constants,
            seats_of(scenario, teams, robots),
        )
        self._pitch, self._robots = self._memory.pitch[0], self._memory.robots
        self._counters = self._pitch["counters"]
        self.schedule(0)

    def _compile(self, rules: Any, players: Any) -> None:
        self._engine = specialised(engine_for(rules, players), self._memory, self._rules, self._players, _LOOK, 0, 0)

    def schedule(self, first: int, count: int = ENDLESS, lanes: int = LANES) -> None:
        """Drop what is in play. The next kick-off starts `count` episodes in turn, numbered from `first`."""
        self.lanes = self._counters["lanes"] = max(1, min(lanes, count, LANES))
        self._counters["next_episode"], self._counters["episode_limit"] = first, first + count
        self._pitch["ending"], self._pitch["active"], self._counters["frame"] = Ending.TIMEOUT, 0, 0

    def play(self, episodes: int, watch: Callable[[Records], None] | None = None) -> Records:
        """Play until at least this many more have ended, and return their outcomes. The rest go on at the next call.

        `watch` is called after every tick, with the outcomes of the episodes that it ended.
        """
        unstarted = int(self._counters["episode_limit"] - self._counters["next_episode"])
        episodes = min(episodes, unstarted + int(self._pitch["active"].sum()))
        if not (self.drivers or watch):
            return self._run(WHOLE_TICK, ENDLESS, episodes)
        finished = [self._rules.outcomes[:0]]
        while episodes > 0:
            if len(ended := self.tick()):
                finished.append(ended.copy())
                episodes -= len(ended)
            if watch:
                watch(ended)
        return np.concatenate(finished)

    def tick(self, phases: Phases = WHOLE_TICK) -> Records:
        """Run one tick, or some phases of it, and return the outcomes of the episodes that it ended."""
        if self.drivers and phases is WHOLE_TICK:
            self._run(self._before_drivers, 1, 1)
            for drive in self.drivers:
                drive()
            phases = _ACT
        return self._run(phases, 1, 1)

    def _run(self, phases: Phases, ticks: int, episodes: int) -> Records:
        if len(self._rules.outcomes) < episodes + LANES:
            self._make_room(episodes + LANES)
        count = self._engine(self._memory, self._rules, self._players, phases, ticks, int(episodes))
        if self._counters["jammed"]:
            cause = "robots and ball cannot start without overlapping each other or a wall, or fouling"
            remedy = (
                "Widen or move the boxes under `start`." if isinstance(self.scenario, Scenario) else "Check `field`."
            )
            raise InputError(self.scenario.name, cause, remedy)
        outcomes: Records = self._rules.outcomes[:count]
        return outcomes

    def _make_room(self, outcomes: int) -> None:
        self._rules = self._rules._replace(outcomes=np.empty(outcomes, self._rules.outcomes.dtype))

    def state(self, lane: int = 0) -> WorldState:
        pitch, match = self._pitch, self._pitch["match"]
        return WorldState(
            int(pitch["episode"][lane]),
            int(pitch["tick"][lane]),
            Ending(pitch["ending"][lane]),
            plain(BallState, pitch["ball"], lane),
            tuple(plain(RobotState, robot, lane) for robot in self._robots),
            isinstance(self.scenario, Scenario) and bool(pitch["drill"]["pass_tick"][lane] != NOT_YET),
            int(match["half"][lane]),
            float(match["clock"][lane] * self.scenario.tick),
            (int(match["home"]["goals"][lane]), int(match["away"]["goals"][lane])),
            Call(int(match["calls"][lane])),
        )

    def elapsed_ms(self, lane: int = 0) -> int:
        """From the frame before to the last one that was looked at."""
        return int(self._pitch["elapsed_ms"][lane])

    def senses(self, number: int, lane: int = 0) -> Senses:
        return plain(Senses, self._robots[number]["senses"], lane)

    def belief(self, number: int, lane: int = 0) -> Belief:
        return plain(Belief, self._robots[number]["belief"], lane)

    def motion(self, number: int, lane: int = 0) -> Motion:
        return plain(Motion, self._robots[number]["motion"], lane)

    def command(self, number: int, motion: Motion, lane: int | slice = 0) -> None:
        for name, value in motion._asdict().items():
            self._robots[number]["motion"][name][lane] = value

    def place_ball(self, x: Any, y: Any, vx: Any = 0, vy: Any = 0, lane: int | slice = slice(None)) -> None:
        """Stage a scene after the kick-off. Each value is one number, or one for each lane."""
        for name, value in {"x": x, "y": y, "vx": vx, "vy": vy, "holder": NOBODY, "last_holder": NOBODY}.items():
            self._pitch["ball"][name][lane] = value

    def place_robot(self, number: int, x: Any, y: Any, heading: Any = 0, lane: int | slice = slice(None)) -> None:
        pose = {"x": x, "y": y, "heading": heading, "cos": np.cos(heading), "sin": np.sin(heading)}
        for name, value in (pose | dict.fromkeys(("forward", "left", "turn", "vx", "vy"), 0)).items():
            self._robots[number][name][lane] = value

    def judge(self, touched: Sequence[int], kicked: bool, at_wall: bool, in_goal: int, lane: int = 0) -> Records:
        """End a tick that some other physics has moved. `touched` are the robots that touched the ball."""
        bits = sum(1 << number for number in touched)
        events = {"touched": bits, "kickers": kicked, "at_wall": at_wall, "in_goal": in_goal, "hit_by": NOBODY}
        for name, value in events.items():
            self._pitch["ball"][name][lane] = value
        return self.tick(Phases(judge=True))


class DrillBatch(Batch):
    scenario: Scenario
    _before_drivers = Phases(kick_off=True, look=True)

    def __init__(
        self,
        scenario: Scenario,
        seed: int = 0,
        *,
        brain: Brain | None = None,
        equipment: Equipment | None = None,
        alone: int = NOBODY,
        training: bool = False,
        record: bool = False,
    ) -> None:
        """`training` mixes in the scenario's practice episodes, and never draws those that scoring does."""
        brain = brain or scenario.brain
        equipment = equipment or table_equipment(scenario, brain)
        super().__init__(scenario, seed, [equipment], TEAM + len(scenario.opponents), training)
        self._rules = drill_rules.rules_of(scenario, alone, training)
        self._table_shape = TEAM, brain.state.size * ROWS_A_STATE
        no_chooser = Chooser(np.zeros((TEAM, 0), np.uint8), np.zeros((TEAM, 0, 0), np.uint16), 0)
        self._players = drill_players.tables_of(brain, no_chooser, scenario.tick_limit * record)
        self._compile(drill_rules, drill_players)

    def choose_by(self, chooser: Chooser) -> None:
        """Compiled code checks no bounds, so this does."""
        (table, cumulative, exploring), (team, rows) = chooser, self._table_shape
        shape = team, rows if exploring else cumulative.shape[1], len(self._players.moves) - 1
        fits = (
            table.shape == (team, rows)
            and cumulative.shape == shape
            and table.dtype.char + cumulative.dtype.char == "BH"
        )
        if not (fits and table.flags.c_contiguous and cumulative.flags.c_contiguous):
            raise ValueError(
                "choosing needs a chooser for this batch's brain: make the batch with `brain=policy.brain`"
            )
        self._players = self._players._replace(chooser=chooser)

    def practise(self, chooser: Chooser, episodes: int) -> Episodes:
        """Play, and also return the decisions, if the batch records them."""
        self.choose_by(chooser)
        return Episodes(self.play(episodes), self._rules.steps)

    def table_memory(self, number: int, lane: int = 0) -> TableMemory:
        return plain(TableMemory, self._robots[number]["table"], lane)

    def _make_room(self, outcomes: int) -> None:
        super()._make_room(outcomes)
        self._rules = self._rules._replace(steps=np.empty(outcomes * TEAM * self._players.in_play.shape[2], STEP))


def table_equipment(scenario: Scenario, brain: Brain) -> Equipment:
    """A drill's table reads only the pose, through its guard, and a learner's observations only the line."""
    feels_lines = scenario.field.line_width and scenario.robot.line_sensor_radius
    return Equipment(scenario.setups, brain.guard, POSE_BELIEF if brain.guard or feels_lines else NO_BELIEF)


class MatchBatch(Batch):
    scenario: MatchScenario

    def __init__(
        self,
        scenario: MatchScenario,
        seed: int = 0,
        *,
        teams: list[Equipment] | None = None,
        training: bool = False,
        recorded: int = 1,
        tables: int = MAX_TABLES,
    ) -> None:
        """The trail keeps the last `recorded` decisions, in a ring."""
        teams = teams or [Equipment(setups, scenario.limits) for setups in match_setups(scenario)]
        super().__init__(scenario, seed, teams, 2 * TEAM, training)
        self._rules = match_rules.rules_of(scenario, training)
        self.trail: Trail = new_trail(recorded, tables)
        self._players = match_players.policies_of((NO_MATCH_CHOOSER, NO_MATCH_CHOOSER), self.trail)
        self._compile(match_rules, match_players)

    def choose_by(self, home: MatchChooser, away: MatchChooser) -> None:
        if max(len(chooser.indexer.first_rows) for chooser in (home, away)) > self.trail.rows.shape[2]:
            raise ValueError("this batch's trail has no room for so many tables")
        self._players = self._players._replace(choosers=(home, away))

    def run(self, ticks: int) -> Records:
        """Play policies against each other for this long, and return the outcomes of the episodes that ended."""
        return self._run(WHOLE_TICK, ticks, LANES * ticks + 1)

    def choice(self, number: int, lane: int = 0) -> Choice:
        return plain(Choice, self._robots[number]["choice"], lane)
