"""Train match teams on fresh seeds, and play them against the scripts: python -m benchmarks.matches [FOLDER]

Policies are kept in FOLDER, and one that is already there is played again without training.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.running import run
from onboard.players.teams import Team, open_team
from trainer.learners.selfplay.settings import USUAL_EPISODES
from trainer.matches import play_series
from trainer.scenarios import changed, load_scenario
from trainer.world.batch import Phases
from trainer.world.teams import match_for

SEEDS = range(1, 6)
MATCHES, PLAY_SEED = 200, 999
TUNED = "striker-keeper"
SCRIPTS = TUNED, "chasers", "wall", "hider"
MATCH = load_scenario("junior-match")
HARDER = {
    "half the grip": {"dribbler.grip": [1, 3]},
    "200 ms of delay": {"errors.delay_ticks": [6, 6]},
    "no radio": {"radio.rate": 0},
    "no opponents in sight": {"camera.robot_sight": 0},
}
OTHERS = {
    "network": ("--model", "network"),
    "frozen-only": ("--set", "learners.self-play.newest_share=0"),
    "four-times": ("--episodes", 4 * USUAL_EPISODES["table"]),
}


def trained(folder: Path, name: str, *options: object) -> Team:
    path = folder / f"{name}.msgpack"
    if not path.exists():
        fit = run("trainer", "fit", "junior-match", "--out", path, "--json", *options)
        time = f"{fit.seconds:.0f} s ({fit.processor_seconds:.0f} processor seconds)"
        print(f"{name}: {time}, {fit.megabytes:.0f} MB, a file of {path.stat().st_size / 1000:.0f} KB")
    return open_team(path)


def report(title: str, home: Team, away: Team, changes: dict | None = None) -> None:
    told = play_series([home, away], changed(MATCH, changes or {}), MATCHES, PLAY_SEED).fields()
    goals = f"{told['goals_for']:.1f} : {told['goals_against']:.1f}"
    means = ", ".join(f"{told[name]:.2f} {name}" for name in ("sent_off", "own_goals", "passes"))
    print(f"  {title:24} {told['win_rate']:6.1%} wins, {goals}, {means}", flush=True)


def touches_in_time(team: Team, number: int, rounds: int = 4) -> float:
    """Stand a robot anywhere, facing anywhere, with the ball on its nearest spot and its teammate farther from it."""
    scenario, random = changed(MATCH, {"match.away_robots": 0}), np.random.default_rng(PLAY_SEED)
    x, y = scenario.match.spot
    spots, touched = np.array([0, x + 1j * y, x - 1j * y, -x + 1j * y, -x - 1j * y]), []
    for round_ in range(rounds):
        batch = match_for([team, team], scenario, PLAY_SEED)
        batch.schedule(64 * round_, 64)
        batch.tick(Phases(kick_off=True))
        for lane in range(64):
            while True:
                own, mate = random.uniform(-0.75, 0.75, 2) + 1j * random.uniform(-0.65, 0.65, 2)
                ball = spots[np.abs(spots - own).argmin()]
                if 0.15 < abs(own - ball) < abs(mate - ball) and abs(own - mate) > 0.2:
                    break
            batch.place_ball(ball.real, ball.imag, lane=lane)
            for robot, place in ((number, own), (1 - number, mate)):
                batch.place_robot(robot, place.real, place.imag, random.uniform(-np.pi, np.pi), lane)
        done = np.zeros(64, bool)
        for _ in range(round(3 / scenario.tick)):
            batch.tick()
            for lane in np.flatnonzero(~done):
                done[lane] = batch.state(lane).robots[number].touches
        touched.append(done)
    return float(np.mean(touched))


def main(folder: Path) -> None:
    scripts = {name: open_team(name) for name in SCRIPTS}
    for seed in SEEDS:
        team = trained(folder, f"seed-{seed}", "--seed", seed)
        print(f"seed {seed}: touches within 3 s: {touches_in_time(team, 0):.1%} and {touches_in_time(team, 1):.1%}")
        for name, script in scripts.items():
            report(name, team, script)
        for title, changes in HARDER.items():
            report(title, team, scripts[TUNED], changes)
        report("itself with one robot", team, team, {"match.away_robots": 1})
    for name, options in OTHERS.items():
        team = trained(folder, name, "--seed", SEEDS[0], *options)
        print(name)
        for script_name, script in scripts.items():
            report(script_name, team, script)
        report("the default", team, trained(folder, f"seed-{SEEDS[0]}"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))
