"""Why a match policy chose what it did: what favoured each chosen option over the next best."""

import math
from bisect import bisect_right
from functools import cache
from typing import NamedTuple

import numpy as np

from onboard.brain.match.features import FEATURES
from onboard.brain.match.models import SPANS, Floats, Model, indexer_of, network_layers, split
from onboard.brain.match.words import HOLDING, option_words, span_words
from onboard.brain.policy import MatchPolicy

MOST_VOTES = 3
_ROLE = FEATURES.index("role")


class Vote(NamedTuple):
    words: str
    amount: float
    """For the chosen option, or against it if negative."""


class Reasons(NamedTuple):
    """For one of the three choices."""

    chosen: str
    runner_up: str
    lead: float
    votes: list[Vote]
    """The largest votes, in order of size."""


class Explainer:
    """A table's vote is its own share of the lead. A network has no such shares.

    There, a feature's vote is how much of the lead would be lost if that feature alone had its usual value.
    """

    def __init__(self, policy: MatchPolicy) -> None:
        self._tables, self._model = policy.brain.tables, Model(policy.brain, policy.weights)
        self._indexer, self._layers = indexer_of(self._tables), split(policy.brain, policy.weights)
        self._row_words: dict[tuple[int, bool], str] = {}

    def reasons(self, values: Floats) -> list[Reasons]:
        votes = self._model.votes(values)
        total, holding = votes.sum(axis=0), bool(values[_ROLE] == HOLDING)
        if self._tables:
            rows = self._indexer.rows(values).tolist()
        else:
            usual = np.where(np.eye(len(values), dtype=bool), self._layers[0][0], values)
            votes = total - network_layers(self._layers, usual)[-1]
        reasons = []
        for choice, (first, end) in enumerate(SPANS):
            best, second = np.argsort(-total[first:end], kind="stable")[:2].tolist()
            amounts = votes[:, first + best] - votes[:, first + second]
            largest = [n for n in np.argsort(-abs(amounts), kind="stable")[:MOST_VOTES].tolist() if amounts[n]]
            if self._tables:
                words = [self._table_words(n, rows[n], values, holding) for n in largest]
            else:
                words = [_value_words(FEATURES[n], round(float(values[n]), 1), holding) for n in largest]
            lead = float(total[first + best] - total[first + second])
            top_votes = list(map(Vote, words, amounts[largest].tolist()))
            reasons.append(Reasons(option_words(choice, best), option_words(choice, second), lead, top_votes))
        return reasons

    def _table_words(self, table: int, row: int, values: Floats, holding: bool) -> str:
        if (row, holding) not in self._row_words:
            phrases = []
            for feature, edges in self._tables[table].items():
                cell = bisect_right(edges, values[FEATURES.index(feature)], key=np.float32)
                bounds = -math.inf, *edges, math.inf
                phrases.append(span_words(feature, bounds[cell], bounds[cell + 1], holding))
            self._row_words[row, holding] = f"Table {table + 1}: {'; '.join(phrases)}"
        return self._row_words[row, holding]


@cache
def _value_words(feature: str, value: float, holding: bool) -> str:
    return span_words(feature, value, value, holding)
