import hashlib
import json
import lzma
from dataclasses import replace

import msgpack
import numpy as np
import pytest

from onboard.brain.match.settings import MatchBrain
from onboard.brain.policy import MAX_POLICY_BYTES, VERSION, decode_policy, encode_policy, load_policy
from onboard.players.teams import as_team, open_team
from onboard.support.errors import InputError
from tests.trained import released
from trainer.evaluation import evaluate
from trainer.matches import play_series
from trainer.scenarios import changed, scenario_of

DATA = released("midsize").read_bytes()


def refusal(data):
    with pytest.raises(InputError, match=r"team\.msgpack") as caught:
        decode_policy(data, "team.msgpack")
    return caught.value.cause


def signed(body):
    return msgpack.packb(msgpack.unpackb(DATA) | {"body": body, "sha256": hashlib.sha256(body).digest()})


@pytest.mark.parametrize("name", ["midsize", "junior"])
def test_a_stored_policy_opens_whole_and_still_scores(name):
    policy = load_policy(released(name))
    assert decode_policy(encode_policy(policy), "copy") == policy
    assert (policy.scenario["name"], policy.method, policy.seed) == (name, "reinforce", 0)
    assert evaluate(policy, episodes=2000, seed=9).goal_rate == pytest.approx(policy.score["goal_rate"], abs=0.02)
    assert released(name).stat().st_size < 100_000


@pytest.mark.parametrize(("name", "at_release"), [("midsize", 0.9846), ("junior", 0.99155)])
def test_a_released_policy_scores_at_most_a_point_below_what_it_did_on_the_same_episodes(name, at_release):
    assert evaluate(load_policy(released(name)), episodes=20_000, seed=999).goal_rate >= at_release - 0.01


@pytest.mark.parametrize(("name", "least"), [("junior-match", 0.85), ("junior-match-network", 0.7)])
def test_a_stored_match_policy_opens_whole_and_still_outscores_a_script(name, least):
    policy = load_policy(released(name, 2))
    again = decode_policy(encode_policy(policy), "copy")
    assert (again.brain, again.scenario, again.weights.tolist()) == (
        policy.brain,
        policy.scenario,
        policy.weights.tolist(),
    )
    scenario = changed(scenario_of(policy), {"match.half_s": 60})
    told = play_series([as_team(policy), open_team("chasers")], scenario, 64).fields()
    assert told["goals_for"] > least * (told["goals_for"] + told["goals_against"])


def test_a_stored_drill_network_opens_and_still_scores():
    assert evaluate(load_policy(released("junior-network", 2)), episodes=500, seed=9).goal_rate > 0.85


def test_the_steering_keeps_the_defaults_that_bound_a_stored_policy():
    stored = json.loads((released("junior").parent / "policy-2-skills.json").read_text())
    for factor in (1 / 8, 8):
        skills = {name: factor * default for name, default in stored.items()}
        assert MatchBrain(hidden=(1,), skills=(skills, skills)).skills_of(0)._asdict().items() >= skills.items()


def test_every_truncation_is_named():
    assert {refusal(DATA[:size]) for size in [*range(1, 200), len(DATA) // 2, len(DATA) - 1]} == {"is truncated"}
    assert refusal(b"") == "is empty"


def test_no_flipped_bit_passes():
    random = np.random.default_rng(0)
    for bit in [*range(8 * 100), *random.integers(800, 8 * len(DATA), 200)]:
        altered = bytearray(DATA)
        altered[bit // 8] ^= 1 << bit % 8
        cause = refusal(bytes(altered))
        assert bit < 800 or "changed or damaged" in cause
    assert "changed or damaged" in refusal(DATA + b"\n")


@pytest.mark.parametrize("data", [b"\x89PNG\r\n", b"7", b"format = 1\n", msgpack.packb({"q": [1]}), b"\x91" * 100_000])
def test_a_foreign_file_is_named(data):
    assert refusal(data) == "is not an omnipass policy"


def test_a_newer_file_is_named():
    newer = VERSION + 1
    assert f"version {newer}, newer" in refusal(msgpack.packb(msgpack.unpackb(DATA) | {"version": newer}))


def test_a_table_must_hold_a_valid_action_for_every_state():
    policy = decode_policy(DATA, "")
    table = policy.tables["passer"]
    for bad in (table[:-1], table + b"\0", b"\x04" + table[1:]):
        assert "invalid action" in refusal(encode_policy(replace(policy, tables={**policy.tables, "passer": bad})))


def test_huge_and_deep_files_are_refused(tmp_path):
    body = msgpack.unpackb(msgpack.unpackb(DATA)["body"])
    body["tables"]["passer"] = lzma.compress(bytes(20_000_000), preset=0)
    assert "invalid action" in refusal(signed(msgpack.packb(body)))
    assert "changed or damaged" in refusal(signed(b"\x91" * 1_000_000))
    (tmp_path / "huge").write_bytes(bytes(MAX_POLICY_BYTES + 1))
    with pytest.raises(InputError, match="over the limit"):
        load_policy(tmp_path / "huge")
