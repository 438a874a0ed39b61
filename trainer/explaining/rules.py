"""A few rules that say most of what a match policy does, and how often each is right."""

import math
import textwrap
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from onboard.brain.match.features import FEATURES, MATCH_ROLES
from onboard.brain.match.settings import rows_of
from onboard.brain.match.words import CHOICE_NAMES, HOLDING, LEGEND, option_words, role_words, span_words
from onboard.brain.policy import MatchPolicy
from trainer.explaining.decisions import Decisions
from trainer.explaining.tree import Leaf, grow


class Topic(NamedTuple):
    title: str
    holding: bool
    choice: str
    share_of_rules: float
    ball_within: float = math.inf
    """Only decisions with the ball this near the robot's edge count."""


TOPICS = (
    Topic("Without the ball, where it goes", False, "move", 1),
    Topic("About to reach the ball, whether it arms the kicker", False, "handling", 1 / 3, 0.15),
    Topic("With the ball, where it goes", True, "move", 1 / 3),
    Topic("With the ball, where it aims", True, "face", 1 / 3),
    Topic("With the ball, whether it kicks", True, "handling", 1 / 3),
)


class Rule(NamedTuple):
    topic: Topic
    conditions: list[str]
    spans: dict[str, list[float | None]]
    option: str
    share: float
    """The share of the topic's decisions that it applies to."""
    agreement: float
    """How often the policy really does this here."""

    def fields(self) -> dict[str, Any]:
        where = {
            "topic": self.topic.title,
            "holding": self.topic.holding,
            "choice": self.topic.choice,
            "words": "; ".join(self.conditions),
        }
        return {**where, "spans": self.spans, "option": self.option, "share": self.share, "agreement": self.agreement}


def rules_of(decisions: Decisions, most: int, radius: float) -> Iterator[Rule]:
    """The rules are found in half of the matches, and measured in the other half."""
    for topic in TOPICS:
        near = decisions.feature("ball_range") < radius + topic.ball_within
        own, choice = decisions.where(near & (decisions.holding == topic.holding)), CHOICE_NAMES.index(topic.choice)
        learned, checked = own.where(own.lanes % 2 == 0), own.where(own.lanes % 2 == 1)
        if most and len(learned.lanes) and len(checked.lanes):
            leaves = grow(learned.values, learned.options[:, choice], math.ceil(most * topic.share_of_rules))
            rules = (_rule(topic, choice, leaf, checked) for leaf in leaves)
            yield from sorted(rules, key=lambda rule: -rule.share)


def _rule(topic: Topic, choice: int, leaf: Leaf, checked: Decisions) -> Rule:
    inside, spans = leaf.covers(checked.values), {FEATURES[feature]: span for feature, span in leaf.spans.items()}
    conditions = [
        role_words(role for role in range(len(MATCH_ROLES)) if low <= role < high and role != HOLDING)
        if name == "role"
        else span_words(name, low, high, topic.holding)
        for name, (low, high) in spans.items()
    ]
    edges = {name: [round(edge, 2) if math.isfinite(edge) else None for edge in span] for name, span in spans.items()}
    agreement = np.sum(checked.options[inside, choice] == leaf.label) / max(inside.sum(), 1)
    return Rule(topic, conditions, edges, option_words(choice, leaf.label), float(inside.mean()), float(agreement))


def description(policy: MatchPolicy, decisions: Decisions, rules: list[Rule]) -> Iterator[str]:
    brain = policy.brain
    yield f"It was trained in {policy.scenario.get('name', 'no scenario')} by {policy.method}, with seed {policy.seed}."
    if brain.tables:
        rows = sum(map(rows_of, brain.tables))
        yield f"Each robot adds up the votes of {len(brain.tables)} tables, which have {rows:,} rows."
    else:
        yield f"Each robot uses a network, with hidden layers of {' and '.join(map(str, brain.hidden))} units."
    yield f"Every {brain.decision_s:g} s, it chooses where to go, where to aim and whether to kick."
    count, holding = len(decisions.lanes), decisions.holding.mean()
    yield f"The policy played against itself and made {count:,} decisions. It held the ball in {holding:.0%} of them."
    for topic in TOPICS:
        if own := [rule for rule in rules if rule.topic == topic]:
            explained = sum(rule.share * rule.agreement for rule in own)
            yield f"\n{topic.title}. These rules explain {explained:.0%} of its choices:"
            yield "  time  right"
            for rule in own:
                words = f"{rule.option.capitalize()}, " + (
                    f"if {'; '.join(rule.conditions)}" if rule.spans else "always"
                )
                figures = f"  {rule.share:4.0%}  {rule.agreement:5.0%}  "
                yield textwrap.fill(words, 110, initial_indent=figures, subsequent_indent=" " * (len(figures) + 2))
    if rules:
        key = "'time' is how often a rule applies, and 'right' is how often the policy then does what it says."
        yield "\n" + textwrap.fill(f"{key} {LEGEND}", 110)
