"""Train a team for each kind of robot, and play the scripts on the same robot: python -m benchmarks.kinds [FOLDER]

Policies are kept in FOLDER, and one that is already there is played again without training.
"""

import json
import sys
import tempfile
from pathlib import Path

from benchmarks.matches import PLAY_SEED, SCRIPTS
from benchmarks.running import run
from onboard.players.teams import open_team
from trainer.learners.selfplay.settings import USUAL_EPISODES
from trainer.matches import play_series
from trainer.scenarios import load_scenario

SEED, MATCHES = 1, 128
NO_KICKER, NO_DRIBBLER = {"kicker.speed": 0}, {"dribbler.catch_speed": 0}
KINDS = {
    "no-kicker": ("junior-match", NO_KICKER),
    "differential": ("junior-match", {"robot.drive": "differential"}),
    "neither": ("junior-match", NO_KICKER | NO_DRIBBLER),
    "no-dribbler": ("junior-match", NO_DRIBBLER),
    "no-radio": ("junior-match", {"radio.rate": 0}),
    "four-wheels": ("junior-match", {"robot.wheels_deg": [50, 135, 225, 310]}),
    "fast": ("junior-match", {"robot.speed": 2.5}),
    "infrared": ("junior-match", {"ball.infrared": True, "robot.radius": 0.11}),
    "one-robot": ("junior-match", {"match.home_robots": 1, "match.away_robots": 1}),
    "entry": ("entry-match", {}),
    "differing": ("junior-match", {"second.dribbler.catch_speed": 0, "second.robot.speed": 1.0}),
    "three-powers": ("junior-match", {"kicker.powers": 3}),
}


def measure(folder: Path, name: str) -> None:
    (base, changes), path = KINDS[name], folder / f"{name}.msgpack"
    if not path.exists():
        # Half of the usual training saves time. With no kicker, goals are too rare for that.
        episodes = USUAL_EPISODES["table"] // (1 if NO_KICKER.items() <= changes.items() else 2)
        settings = [word for key, value in changes.items() for word in ("--set", f"{key}={json.dumps(value)}")]
        run("trainer", "fit", base, *settings, "--episodes", episodes, "--seed", SEED, "--out", path, "--json")
    team, scenario = open_team(path), load_scenario(base, changes)
    played = {
        script: play_series([team, open_team(script)], scenario, MATCHES, PLAY_SEED).fields() for script in SCRIPTS
    }
    hardest = min(played, key=lambda script: (played[script]["win_rate"], -played[script]["goals_against"]))
    told, sent_off = played[hardest], max(fields["sent_off"] for fields in played.values())
    goals = f"{told['goals_for']:.1f} : {told['goals_against']:.1f}"
    print(
        f"{name:14} {told['win_rate']:6.1%} wins, {goals} against {hardest}; at most {sent_off:.2f} sent off",
        flush=True,
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for kind in KINDS:
            measure(Path(sys.argv[1] if sys.argv[1:] else scratch), kind)
