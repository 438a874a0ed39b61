"""Simultaneous learning by asynchronous policy renewal (Ikenoue, Asada and Hosoda).

Each robot acts on a frozen policy, and learns into a table that starts optimistic:

    Q(s, a) += α (r + γ max Q(s', ·) − Q(s, a))
    σ = Σ over s of max Q(s, ·)

When the slope of σ is under θ, that robot, on its own, renews its policy from the table. The scenario `ikenoue` has
the paper's settings. Many places share one state, which misleads one-step Q-learning, so the defaults add λ-returns,
exploration, shared weights, and a split of Q into value and advantage.
"""

from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from onboard.brain.state import CHOICES
from onboard.support.settings import Settings, convert
from trainer.learners import renewal
from trainer.learners.features import SHARED, Groups, add_up, best_of, parents_of
from trainer.learners.rewards import Pay, final_reward, pay_of, shaping
from trainer.learners.views import UNPAID, first_paid, paying_actions
from trainer.scenarios.schema import TICK, Reward, Scenario, Share
from trainer.scores import Score
from trainer.workers import Workers
from trainer.world.batch import Batch, Episodes, even_odds
from trainer.world.engine import CERTAIN, Chooser
from trainer.world.jit import Record, compiled, f32, kernel, u32
from trainer.world.layout import PASSER, SHOOTER, TEAM, Records

Array = NDArray[Any]
_MOST_AT_ONCE = 2048


class AsyncQSettings(Settings, frozen=True):
    episodes: Annotated[int, Meta(ge=1, le=10**10)] = 1_500_000
    alpha: Share = 2e-5
    final_alpha: Share | None = None
    value_alpha: Share = 0.001
    """The step for the part of Q that all of a state's actions share. Zero leaves Q whole."""
    gamma: Share = 1.0
    """The discount for each decision."""
    gamma_a_second: Share = 0.95
    lambda_a_second: Share = 0.95
    epsilon: Share = 0.1
    final_epsilon: Share | None = None
    initial: tuple[Reward, Reward] = (1.0, 1.0001)
    shared: Groups = SHARED
    schedule: Literal["renewal", "turns", "none"] = "renewal"
    theta: Annotated[float, Meta(ge=0)] = 0.05
    window: Annotated[int, Meta(ge=2, le=100_000)] = 2
    """Samples of σ in the slope. They start afresh after a renewal."""
    trials_a_sample: Annotated[int, Meta(ge=1, le=10**6)] = 1024
    trials_a_turn: Annotated[int, Meta(ge=1)] = 10_000


class Robot(NamedTuple):
    weights: Array
    """Q, or its advantages with the value in the last column."""
    best: Array
    """max Q for each row, as of its last update."""
    policy: Array
    stale: Array
    """Whether each row is in `stale_rows`, the rows where table and policy may differ."""
    stale_rows: Array
    sigmas: Array
    tally: Records


TALLY = np.dtype([("sigma", "f8"), *((name, "i8") for name in ("trials", "samples", "stale", "renewals", "paid_at"))])


class Lesson(NamedTuple):
    """What one robot learns by."""

    role: int
    parents: Array
    paying: Array
    view_reward: float
    pay: Pay
    decay: Array
    """γ and λ by the ticks that an action lasted."""
    alpha: float
    value_alpha: float
    schedule: renewal.Schedule
    q: Array
    returns: Array


@kernel
def _learn_trial(robot: Robot, lesson: Lesson, steps: Records, outcome: Record, learning: bool) -> None:
    role, first, tally = lesson.role, outcome.first_step[lesson.role], robot.tally[0]
    # A view reward ends the robot's part in the trial.
    paid = first_paid(lesson.paying, steps, outcome, role) if lesson.view_reward else UNPAID
    last = first + outcome.steps[role] - 1 if paid == UNPAID else paid
    tally.paid_at = UNPAID if paid == UNPAID else steps[paid].tick
    if not learning:
        return
    # Backward, all of each target but its max Q(s', ·), which must be read after the updates before it.
    final = final_reward(lesson.pay, outcome, role) if paid == UNPAID else lesson.view_reward
    returned, end, next_best = final, outcome.ticks, f32(0)
    for index in range(last, first - 1, -1):
        step = steps[u32(index)]
        gamma, lam = lesson.decay[u32(end - step.tick), 0], lesson.decay[u32(end - step.tick), 1]
        known = shaping(lesson.pay, outcome, role, step.tick, end) + (
            final if index == last else gamma * lam * returned
        )
        bootstrap = f32(0) if index == last else gamma * (f32(1) - lam)
        lesson.returns[index - first, 0], lesson.returns[index - first, 1] = known, bootstrap
        returned, end, next_best = known + bootstrap * next_best, step.tick, robot.best[u32(step.row)]
    for index in range(first, last + 1):
        next_best = robot.best[u32(steps[u32(min(index + 1, last))].row)]
        target = lesson.returns[index - first, 0] + lesson.returns[index - first, 1] * next_best
        _update(robot, lesson, u32(steps[u32(index)].row), u32(steps[u32(index)].action), target)


@kernel
def _update(robot: Robot, lesson: Lesson, row: int, action: int, target: float) -> None:
    q, value, tally = lesson.q, len(lesson.q) - 1, robot.tally[0]
    add_up(robot.weights, lesson.parents, row, q)
    error = target - q[action] - q[value]
    for group in range(lesson.parents.shape[1]):
        robot.weights[u32(lesson.parents[row, group]), action] += lesson.alpha * error
        robot.weights[u32(lesson.parents[row, group]), value] += lesson.value_alpha * error
    q[action] += lesson.alpha * error * f32(lesson.parents.shape[1])
    best = f32(q[best_of(q, value)] + q[value] + lesson.value_alpha * error * f32(lesson.parents.shape[1]))
    tally.sigma += (np.float64(best) - robot.best[row]) * (row % CHOICES == 0)
    robot.best[row], robot.stale_rows[tally.stale] = best, row
    tally.stale += not robot.stale[row]
    robot.stale[row] = True


@compiled
def _renew(robot: Robot, lesson: Lesson, rows: Array) -> bool:
    """Make the policy greedy in these rows, and return whether that changed it."""
    changed = False
    for row in rows:
        add_up(robot.weights, lesson.parents, row, lesson.q)
        action = best_of(lesson.q, len(lesson.q) - 1)
        changed |= action != robot.policy[row]
        robot.policy[row], robot.stale[row] = action, False
    return changed


@compiled
def _study(
    robots: tuple[Robot, ...], lessons: tuple[Lesson, ...], roles: tuple[int, int], played: Episodes
) -> tuple[int, bool]:
    """Learn from trials in order, until a policy changes. Return how many were rewarded, and whether one did."""
    used, rewarded, changed = 0, 0, False
    while used < len(played.outcomes) and not changed:
        for role in range(roles[0], roles[1]):
            robot, lesson = robots[role], lessons[role]
            tally = robot.tally[0]
            learning = renewal.is_learning(lesson.schedule, role, tally.trials)
            _learn_trial(robot, lesson, played.steps, played.outcomes[used], learning)
            tally.trials += 1
            if learning and tally.trials % lesson.schedule.trials_a_sample == 0:
                robot.sigmas[tally.samples % len(robot.sigmas)] = tally.sigma
                tally.samples += 1
                if renewal.is_due(lesson.schedule, robot.sigmas, tally.samples):
                    changed |= _renew(robot, lesson, robot.stale_rows[: tally.stale])
                    tally.renewals, tally.samples, tally.stale = tally.renewals + 1, 0, 0
        if roles[1] - roles[0] == TEAM:
            rewarded += UNPAID < robots[PASSER].tally[0].paid_at <= robots[SHOOTER].tally[0].paid_at
        used += 1
    return rewarded, changed


class AsyncQ:
    def __init__(self, scenario: Scenario, seed: int, workers: Workers) -> None:
        settings = self.settings = convert(scenario.learners.get("async-q", {}), AsyncQSettings, scenario.name)
        self.stages = max(1, min(settings.episodes // _MOST_AT_ONCE, max(40, settings.episodes // 100_000)))
        self.rewarded = 0
        """Trials so far in which the passer's view reward was followed by the shooter's."""
        self._workers, self._scenario, self._guess = workers, scenario, 1
        self._batches = [Batch(scenario, seed, training=True, record=True) for _ in range(workers.threads)]
        parents, actions = parents_of(scenario.state, settings.shared), len(scenario.actions)
        self._every_row = np.arange(len(parents), dtype=np.uint32)
        self._chooser = Chooser(np.zeros((TEAM, len(parents)), np.uint8), even_odds(len(parents), actions), 0)
        self._lessons = tuple(self._lesson(role, parents) for role in range(TEAM))
        random = np.random.default_rng(seed)
        self.robots = tuple(self._robot(role, parents, random) for role in range(TEAM))

    def _lesson(self, role: int, parents: Array) -> Lesson:
        settings, scenario = self.settings, self._scenario
        paying, view_rewards = paying_actions(scenario)
        seconds = np.arange(scenario.tick_limit + 1)[:, None] * TICK
        decay = np.power([settings.gamma_a_second, settings.lambda_a_second], seconds) * [settings.gamma, 1]
        kind = renewal.SCHEDULES.index(settings.schedule)
        schedule = renewal.Schedule(kind, float(settings.theta), settings.trials_a_sample, settings.trials_a_turn)
        # The spare room keeps the two robots' scratch off one cache line.
        q = np.zeros(len(scenario.actions) + 65, np.float32)[:-64]
        return Lesson(
            *(role, parents, paying[role], view_rewards[role], pay_of(scenario.rewards), decay.astype(np.float32)),
            *(f32(settings.alpha), f32(settings.value_alpha), schedule, q, np.zeros((len(decay), 2), np.float32)),
        )

    def _robot(self, role: int, parents: Array, random: np.random.Generator) -> Robot:
        rows, actions = len(parents), len(self._scenario.actions)
        weights = np.zeros((parents.max() + 1, actions + 1), np.float32)
        weights[:rows, :actions] = random.uniform(
            min(self.settings.initial), max(self.settings.initial), (rows, actions)
        )
        best, tally = weights[:rows, :actions].max(axis=1), np.zeros(9, TALLY)[:1]
        tally["sigma"] = best[::CHOICES].sum(dtype=np.float64)
        policy = self._chooser.table[role]
        policy[:] = weights[:rows, :actions].argmax(axis=1)
        stale, stale_rows = np.zeros(rows, bool), np.zeros(rows + 1, np.uint32)
        return Robot(weights, best, policy, stale, stale_rows, np.zeros(self.settings.window), tally)

    @property
    def trials(self) -> int:
        return int(self.robots[PASSER].tally["trials"][0])

    def learn(self, stage: int) -> Score:
        return self.run_until(self.settings.episodes * (stage + 1) // self.stages)

    def run_until(self, trials: int) -> Score:
        """Play and learn until this many trials have been played in all."""
        settings, score = self.settings, Score()
        while self.trials < trials:
            done = self.trials / settings.episodes
            alpha = f32(_between(settings.alpha, settings.final_alpha, done))
            self._lessons = tuple(lesson._replace(alpha=alpha) for lesson in self._lessons)
            epsilon = _between(settings.epsilon, settings.final_epsilon, done)
            self._chooser = self._chooser._replace(exploring=round(epsilon * CERTAIN))
            score += self._round(trials - self.trials)
        return score

    def _round(self, most: int) -> Score:
        """Frozen policies make a batch of trials exact. Those played past a change of policy are thrown away."""
        sample = self.settings.trials_a_sample
        sure = sample - self.trials % sample
        count = min(max(sure, self._guess), most, _MOST_AT_ONCE) if sample < 256 else min(sure, most, _MOST_AT_ONCE)
        played, start = self._play(count), self.trials
        if count <= sure and not self._scenario.rewards.views:
            self._workers.map(lambda role: self._study((role, role + 1), played), range(TEAM))
        else:
            self._study((0, TEAM), played)
        used = self.trials - start
        self._guess = 2 * used
        return Score.of(np.concatenate([part.outcomes for part in played])[:used])

    def _play(self, count: int) -> list[Episodes]:
        share, start = max(-(-count // len(self._batches)), 256), self.trials

        def play(offset: int) -> Episodes:
            batch = self._batches[offset // share]
            batch.schedule(start + offset, min(share, count - offset))
            outcomes, steps = batch.play(self._chooser, share)
            return Episodes(outcomes[outcomes["episode"].argsort()], steps)

        return self._workers.map(play, range(0, count, share))

    def _study(self, roles: tuple[int, int], played: list[Episodes]) -> None:
        for part in played:
            rewarded, changed = _study(self.robots, self._lessons, roles, part)
            self.rewarded += rewarded
            if changed:
                return

    def tables(self) -> Array:
        """The greedy policy of each table, which is what its next renewal would give."""
        tables = self._chooser.table.copy()
        for robot, lesson, table in zip(self.robots, self._lessons, tables, strict=True):
            _renew(robot._replace(policy=table, stale=robot.stale.copy()), lesson, self._every_row)
        return tables

    def memory(self) -> dict[str, Array]:
        return {f"{name}{role}": array for role in range(TEAM) for name, array in self.robots[role]._asdict().items()}

    def notes(self) -> dict[str, float]:
        passer, shooter = (int(robot.tally["renewals"][0]) for robot in self.robots)
        return {"passer_renewals": passer, "shooter_renewals": shooter}


def _between(first: float, final: float | None, done: float) -> float:
    return first if final is None else first + (final - first) * done
