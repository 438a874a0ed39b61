"""Stored policies, of two kinds. To train the first kind again: python -m tests.trained"""

from pathlib import Path


def trained(scenario):
    """For tests of how a table plays. Train it again whenever the world or the learner has changed."""
    return Path(__file__).parent / "policies" / f"{scenario}.msgpack"


def released(scenario, version=1):
    """For tests of the file's format. Every version must open what an earlier release wrote, so never rewrite it."""
    return Path(__file__).parent / "fixtures" / f"policy-{version}-{scenario}.msgpack"


if __name__ == "__main__":
    from onboard.brain.policy import save_policy
    from trainer.fitting import fit
    from trainer.match_fitting import MatchFit
    from trainer.scenarios import load_scenario

    for name in ("midsize", "junior"):
        save_policy(trained(name), fit(load_scenario(name), seed=1))
    team = MatchFit(load_scenario("junior-match"), seed=1)
    while not team.finished:
        team.advance()
    save_policy(trained("junior-match"), team.export()[0])
