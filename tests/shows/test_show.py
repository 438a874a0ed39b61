"""A match policy in words: `trainer show`, and the reasons for one choice."""

import math

import numpy as np
import pytest

from onboard.brain.match.features import FEATURES, MATCH_ROLES
from onboard.brain.match.options import CHOICES
from onboard.brain.match.words import CHOICE_NAMES, FEATURE_WORDS, HOLDING, role_words, span_words
from onboard.brain.policy import save_policy
from onboard.images import read_image
from onboard.viewer.reasons import Explainer
from tests.shows.policies import KEEPS_BEYOND, match_policy
from trainer.explaining.tree import grow
from trainer.pictures import match_map


def test_every_feature_role_and_choice_has_words():
    assert {"role", "number", *FEATURE_WORDS} == set(FEATURES), (
        "give each feature its words in onboard/brain/match/words.py"
    )
    assert len(CHOICE_NAMES) == len(CHOICES)
    assert [role_words([number]) for number in range(len(MATCH_ROLES))] == list(MATCH_ROLES)


def test_spans_read_as_people_say_them():
    assert span_words("ball_range", 0.162, 0.25, False) == "distance to the ball 0.16 to 0.25 m"
    assert span_words("facing", -math.inf, -math.pi / 6, True) == "bearing of the opening under -30 deg"
    assert span_words("role", -math.inf, HOLDING - 0.5, False) == "not holding the ball"
    assert [span_words("number", *span, False) for span in ((-math.inf, 0.5), (0.5, math.inf))] == [
        "robot 0",
        "robot 1",
    ]


@pytest.mark.parametrize("network", [False, True], ids=["tables", "network"])
def test_show_finds_the_rules_that_a_policy_was_written_from(trainer, network):
    save_policy("ours.msgpack", match_policy(network=network))
    rules = {rule["option"]: rule for rule in trainer("show", "ours.msgpack", "--json").objects if rule["share"] > 0.05}
    with_ball = {"charge", "aim at the opening", "shoot when aimed"}
    assert {option for option, rule in rules.items() if rule["holding"]} == with_ball
    assert rules.keys() - with_ball == {"fetch the ball", "keep goal", "carry gently"}
    assert rules["keep goal"]["spans"] == {"ball_range": [pytest.approx(KEEPS_BEYOND, abs=0.04), None]}
    assert all(rule["agreement"] > 0.95 for rule in rules.values())
    assert rules["keep goal"]["share"] + rules["fetch the ball"]["share"] == pytest.approx(1, abs=0.05)


def test_show_prints_and_draws(trainer):
    save_policy("ours.msgpack", match_policy())
    words = trainer("show", "ours.msgpack", "--out", "ours.png").stdout
    assert "Keep goal, if distance to the ball over 0." in words
    assert "Shoot when aimed, always" in words
    assert read_image("ours.png").std() > 20
    assert "not the name of a picture" in trainer("show", "ours.msgpack", "--out", "ours.txt", status=1).stderr


@pytest.mark.parametrize(
    ("changes", "maps"),
    [
        ({"radio.rate": 0}, 4),
        ({"match.home_robots": 1, "match.away_robots": 1}, 3),
        ({"dribbler.catch_speed": 0, "kicker.half_angle_deg": 1}, 4),
    ],
    ids=["no radio", "one robot a side", "hardly holds the ball"],
)
def test_no_map_is_blank_for_another_kind_of_team(trainer, monkeypatch, changes, maps):
    figures = []
    monkeypatch.setattr(match_map, "save_figure", lambda path, figure: figures.append(figure))
    save_policy("ours.msgpack", match_policy(changes))
    trainer("show", "ours.msgpack", "--rules", 0)
    legends = [axes.get_legend() for axes in figures[0].axes if axes.get_legend()]
    assert len(legends) == maps
    assert all(legend.get_texts() for legend in legends)


def test_show_sends_a_script_to_the_replay_page(trainer):
    assert "trainer play striker-keeper chasers --replay" in trainer("show", "striker-keeper", status=1).stderr


@pytest.mark.parametrize("seed", range(5))
def test_exactly_one_rule_applies_in_any_state(seed):
    generator = np.random.default_rng(seed)
    values = generator.normal(size=(3000, 6)).astype(np.float32)
    labels = (values @ generator.normal(size=(6, 4))).argmax(axis=1)
    leaves = grow(values, labels, 9)
    assert 3 < len(leaves) <= 9
    assert np.all(sum(leaf.covers(3 * values) for leaf in leaves) == 1)
    assert sum(np.sum(labels[leaf.covers(values)] == leaf.label) for leaf in leaves) > np.bincount(labels).max()


@pytest.mark.parametrize(
    ("network", "words"), [(False, "Table 2: distance to the ball over 0.7 m"), (True, "distance to the ball 1.2 m")]
)
def test_the_reasons_name_what_tipped_the_choice(network, words):
    values = np.zeros(len(FEATURES), np.float32)
    values[FEATURES.index("ball_range")] = 1.2
    move = Explainer(match_policy(network=network)).reasons(values)[0]
    assert (move.chosen, move.runner_up, move.lead) == ("keep goal", "fetch the ball", pytest.approx(1))
    assert move.votes[0] == (words, pytest.approx(2))
