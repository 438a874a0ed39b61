"""`onboard measure` on a VMAS robot."""

from benchmarks.foreign import Measuring, measuring_runs
from benchmarks.vmas_football.field import VmasField
from trainer.scenarios.schema import MatchScenario


def measure(base: MatchScenario, seed: int, count: int = 3) -> list[Measuring]:
    """Each run has a game to itself."""
    field, runs = VmasField(base, count, seed, alone=True), measuring_runs(base, seed, count)
    field.centre_robot()
    for game, run in enumerate(runs):
        field.roll_ball(game, *run.ball_start)
    while not runs[0].finished:
        robots, balls, velocities = field.ours[:, 0], field.ball, field.ball_velocity
        for game, (run, robot, ball, velocity) in enumerate(zip(runs, robots, balls, velocities, strict=True)):
            pose = robot.real, robot.imag, field.headings[game, 0]
            field.command(game, 0, run.step(pose, (ball.real, ball.imag)))
            if rolled := run.helper.roll(ball.real, ball.imag, velocity.real, velocity.imag):
                field.roll_ball(game, *rolled)
        field.play_frame()
    return runs
