"""Simultaneous learning by asynchronous policy renewal (Ikenoue, Asada and Hosoda).

Each robot acts on a frozen policy, and learns into a table that starts optimistic (`q_table`). It watches

    σ = Σ over s of max Q(s, ·)

and when the slope of σ is under θ, that robot, on its own, renews its policy from the table (`renewal`). The scenario
`ikenoue` has the paper's settings. Many places share one state, which misleads one-step Q-learning, so the defaults add
λ-returns, exploration, shared weights, and a split of Q into value and advantage.
"""

from typing import Annotated, Literal, NamedTuple

import numpy as np
from msgspec import Meta

from onboard.support.settings import Settings
from trainer.compiler.jit import compiled, f32
from trainer.compiler.records import Records
from trainer.learners import renewal
from trainer.learners.features import SHARED, Groups, parents_of
from trainer.learners.lookahead import Lookahead, Played, still_stands
from trainer.learners.q_table import Agent, Array, UpdateRule, fill_greedy, learn_trial, new_agent, renew
from trainer.learners.views import UNPAID, View, check_views, first_paid, paying_actions
from trainer.scenarios.schema import Reward, Scenario, Share
from trainer.scores import Score
from trainer.workers import Workers
from trainer.world.choosers import CERTAIN, Chooser, even_probabilities
from trainer.world.outcomes import OUTCOME, PASSER, SHOOTER, TEAM
from trainer.world.rewards import reward_values

_BLOCK = 2048
"""α and ε change only at multiples of this many trials, so that where a run pauses makes no difference."""


class AsyncQSettings(Settings, frozen=True):
    episodes: Annotated[int, Meta(ge=1, le=10**10)] = 1_200_000
    alpha: Share = 2e-5
    alpha_fade: Share = 0.9
    """The share of α that is lost, evenly, over the run."""
    value_alpha: Share = 0.001
    """The step for the part of Q that all of a state's actions share. Zero leaves Q whole."""
    gamma: Share = 1.0
    """The discount for each decision."""
    gamma_a_second: Share = 0.95
    lambda_a_second: Share = 0.95
    epsilon: Share = 0.2
    epsilon_fade: Share = 0.75
    initial: tuple[Reward, Reward] = (1.0, 1.0001)
    shared: Groups = SHARED
    schedule: Literal["renewal", "turns", "none"] = "renewal"
    theta: Annotated[float, Meta(ge=0)] | Literal["auto"] = "auto"
    """In σ a trial. "auto" needs no threshold: see `renewal.is_due`."""
    window: Annotated[int, Meta(ge=2, le=100_000)] = 2
    """Samples of σ in the slope. They start afresh after a renewal."""
    trials_a_sample: Annotated[int, Meta(ge=1, le=10**6)] = 512
    trials_a_turn: Annotated[int, Meta(ge=1, le=10**10)] = 10_000
    views: Annotated[tuple[View, ...], Meta(max_length=TEAM)] = ()
    """The paper's rewards, which are paid besides the scenario's."""


def settings_of(scenario: Scenario) -> AsyncQSettings:
    settings = scenario.learner_settings("async-q", AsyncQSettings)
    check_views(scenario, settings.views)
    return settings


class Block(NamedTuple):
    """The current block of trials."""

    outcomes: Records
    paid_at: Array
    """By role, the tick of the view reward, or UNPAID."""


@compiled
def _learn_trials(
    robots: tuple[Agent, ...], rules: tuple[UpdateRule, ...], schedule: renewal.Schedule, played: Played, block: Block
) -> int:
    """Learn from trials in order, and return the number of the first that has yet to be played."""
    for trial in range(played.first, played.end):
        outcome = played.outcomes[played.order[(trial - played.first) % len(played.order)]]
        for n in range(len(robots)):
            changed = robots[n].tally[0].changed_at > played.since
            if changed and not still_stands(played, outcome, rules[n].role, robots[n].changed_at):
                return trial
        for n in range(len(robots)):
            robot, rule = robots[n], rules[n]
            paid = first_paid(rule.paying, played.steps, outcome, rule.role) if rule.view_reward else UNPAID
            block.paid_at[rule.role, trial % _BLOCK] = UNPAID if paid == UNPAID else played.steps[paid].tick
            if rule.role == PASSER:
                block.outcomes[trial % _BLOCK] = outcome
            robot.tally[0].trials = trial + 1
            if renewal.is_learning(schedule, rule.role, trial):
                learn_trial(robot, rule, played.steps, outcome, paid)
                sampled = (trial + 1) % schedule.trials_a_sample == 0
                if sampled and renewal.is_due(schedule, robot.sigmas, robot.tally[0]):
                    renew(robot, rule)
    return played.end


class AsyncQ:
    def __init__(self, scenario: Scenario, seed: int, workers: Workers) -> None:
        settings = self.settings = settings_of(scenario)
        self.stages = max(1, min(settings.episodes // _BLOCK, max(40, settings.episodes // 100_000)))
        self._workers, self._lookahead = workers, Lookahead(scenario, seed, workers)
        self._block = Block(np.zeros(_BLOCK, OUTCOME), np.zeros((TEAM, _BLOCK), np.int32))
        self._rewarded = np.zeros((), np.int64)
        theta = renewal.AUTOMATIC if settings.theta == "auto" else float(settings.theta)
        kind = renewal.SCHEDULES.index(settings.schedule)
        self._schedule = renewal.Schedule(kind, theta, settings.trials_a_sample, settings.trials_a_turn)

        parents, random = parents_of(scenario.state, settings.shared), np.random.default_rng(seed)
        shape, (low, high) = (len(parents), len(scenario.actions)), sorted(settings.initial)
        self._chooser = Chooser(np.zeros((TEAM, len(parents)), np.uint8), even_probabilities(*shape), 0)
        self._rules = tuple(_update_rule(scenario, settings, role, parents) for role in range(TEAM))
        self.robots = tuple(
            new_agent(random.uniform(low, high, shape), parents.max() + 1, policy, settings.window)
            for policy in self._chooser.table
        )

    @property
    def trials(self) -> int:
        return int(self.robots[PASSER].tally["trials"][0])

    @property
    def rewarded(self) -> int:
        """Trials so far in which the passer's view reward was followed by the shooter's."""
        return int(self._rewarded)

    def learn(self, stage: int) -> Score:
        return self.run_until(self.settings.episodes * (stage + 1) // self.stages)

    def run_until(self, trials: int) -> Score:
        """Play and learn until this many trials have been played in all."""
        settings, score = self.settings, Score()
        while (first := self.trials) < trials:
            block = first - first % _BLOCK
            end, done = min(block + _BLOCK, trials), min(block / settings.episodes, 1)
            alpha = f32(settings.alpha * (1 - settings.alpha_fade * done))
            self._rules = tuple(rule._replace(alpha=alpha) for rule in self._rules)
            epsilon = settings.epsilon * (1 - settings.epsilon_fade * done)
            self._chooser = self._chooser._replace(exploring=round(epsilon * CERTAIN))
            trial = first
            while trial < end:
                trial = self._round(trial, end)
            passer, shooter = self._block.paid_at[:, first - block : end - block]
            self._rewarded += np.count_nonzero((passer != UNPAID) & (passer <= shooter))
            score += Score.of(self._block.outcomes[first - block : end - block])
        return score

    def _round(self, first: int, end: int) -> int:
        """Play ahead, learn from the trials that stand, and return the number of the next."""
        sure = first + 1 + -(first + 1) % self.settings.trials_a_sample
        parts = self._lookahead.play(self._chooser, first, sure, end)

        def learn(roles: slice) -> int:
            for played in parts:
                reached = _learn_trials(self.robots[roles], self._rules[roles], self._schedule, played, self._block)
                if reached < played.end:
                    break
            return reached

        if parts[-1].end <= sure:  # Neither policy can change before the last, so each robot can take a thread.
            return self._workers.map(learn, [slice(role, role + 1) for role in range(TEAM)])[0]
        return learn(slice(TEAM))

    def tables(self) -> Array:
        """The greedy policy of each table."""
        tables = np.empty_like(self._chooser.table)
        for robot, rule, table in zip(self.robots, self._rules, tables, strict=True):
            fill_greedy(robot, rule, table)
        return tables

    def memory(self) -> dict[str, Array]:
        arrays = {f"{name}{role}": array for role in range(TEAM) for name, array in self.robots[role]._asdict().items()}
        return arrays | {"rewarded": self._rewarded}

    def notes(self) -> dict[str, float]:
        passer, shooter = (int(self.robots[role].tally["renewals"][0]) for role in (PASSER, SHOOTER))
        viewed = {"rewarded_trials": self.rewarded} if any(rule.view_reward for rule in self._rules) else {}
        return {"passer_renewals": passer, "shooter_renewals": shooter, **viewed}


def _update_rule(scenario: Scenario, settings: AsyncQSettings, role: int, parents: Array) -> UpdateRule:
    paying, view_rewards = paying_actions(scenario, settings.views)
    seconds = np.arange(scenario.tick_limit + 1)[:, None] * scenario.tick
    decay = np.power([settings.gamma_a_second, settings.lambda_a_second], seconds) * [settings.gamma, 1]
    # The spare room keeps the two robots' scratch off one cache line.
    q = np.zeros(len(scenario.actions) + 65, np.float32)[:-64]
    return UpdateRule(
        *(role, parents, paying[role], view_rewards[role], reward_values(scenario.rewards), decay.astype(np.float32)),
        *(f32(settings.alpha), f32(settings.value_alpha), q, np.zeros((len(decay), 2), np.float32)),
    )
