"""`onboard measure` in a rehearsal: one robot, alone on the field, and a person who rolls the ball back in."""

import math
from contextlib import closing
from pathlib import Path

import msgspec

from onboard.logs.writer import MatchLog
from onboard.players import measuring
from onboard.players.teams import open_team
from onboard.support.errors import InputError
from trainer.rehearsal.plan import Plan, opened
from trainer.rehearsal.world import RehearsalWorld
from trainer.scenarios.schema import AnyScenario, MatchRules, MatchScenario, World
from trainer.world.batch import Batch
from trainer.world.outcomes import NOBODY
from trainer.world.teams import match_for

_NO_REFEREE = MatchRules(progress_s=(3600, 3600), penalty_s=0, home_robots=1, away_robots=0)
_ROLL_IN_SPEED, _STILL = 0.6, 0.1
_PATIENCE_S = 0.8


def empty_field(scenario: AnyScenario) -> MatchScenario:
    """The scenario's robot and ball, under a match's guard, with nobody else."""
    parts = {name: getattr(scenario, name) for name in World.__struct_fields__ if name != "guard"}
    parts["radio"] = msgspec.structs.replace(scenario.radio, rate=0)
    return MatchScenario(**parts, match=_NO_REFEREE)


class Helper:
    """The person who rolls the ball back in, if it is about to be a goal or lies where the routine will not go."""

    def __init__(self, scenario: AnyScenario) -> None:
        self._setup, self._tick_s, self._stuck_s = scenario.setup(), scenario.tick, 0.0

    def roll(self, x: float, y: float, vx: float, vy: float) -> tuple[float, float, float, float] | None:
        """Call this for every frame. It returns the ball's new place and velocity, or None to leave it alone."""
        setup = self._setup
        stuck = math.hypot(vx, vy) < _STILL and not measuring.within_reach(setup, 1.1 * x, 1.1 * y)
        self._stuck_s = self._stuck_s + self._tick_s if stuck else 0.0
        scoring = abs(x + 1.5 * vx * self._tick_s) > setup.length / 2 and abs(y) < setup.goal_width / 2
        if not scoring and self._stuck_s < _PATIENCE_S:
            return None
        inward = -_ROLL_IN_SPEED / math.hypot(x, y)
        return 0.8 * x, 0.8 * y, inward * x, inward * y

    def attend(self, batch: Batch) -> None:
        state = batch.state()
        ball = state.ball
        if state.tick == 0:
            batch.place_robot(0, 0, 0, 0)
            batch.place_ball(0, self._setup.width / 4)
        elif ball.holder == NOBODY and (rolled := self.roll(ball.x, ball.y, ball.vx, ball.vy)):
            batch.place_ball(*rolled)


class _MeasuringWorld(RehearsalWorld):
    def __init__(self, plan: Plan, real: AnyScenario) -> None:
        super().__init__(plan, match_for((None, None), empty_field(real), plan.seed))
        self._helper = Helper(real)

    def _drive(self) -> None:
        self._helper.attend(self.batch)
        self.batch.command(0, self._play(0, self._photo(0, self.batch.state()), self.batch.senses(0)))


def plan_measuring(believed: AnyScenario) -> Plan:
    return Plan.calibrated(open_team(measuring.__file__), empty_field(believed))


def rehearse_measuring(plan: Plan, real: AnyScenario, folder: Path) -> Path:
    """Return the log. The robot's program knows only the plan's numbers, while its body has those of `real`."""
    world = _MeasuringWorld(plan, real)
    with closing(world), closing(MatchLog(folder, opened(plan.team), plan.profiles[0], 0)) as log:
        world.begin(0)
        for _ in range(round(measuring.SECONDS * real.camera.fps)):
            world.batch.tick()
            log.write(world.ticks[0])
    if log.path is None:
        raise InputError(folder, "did not take the log", "Check that the disk has room.")
    return log.path
