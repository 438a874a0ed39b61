"""`onboard measure` on a MuJoCo robot."""

from benchmarks.foreign import Measuring, measuring_runs
from benchmarks.mujoco_transfer.arena import Arena
from trainer.scenarios.schema import Scenario

_OFF_THE_FIELD = (0.0, 10.0, 0.0)


def measure(base: Scenario, seed: int = 0, count: int = 3) -> list[Measuring]:
    arena, runs = Arena(base), measuring_runs(base, seed, count)
    body = arena.robots[0]
    for run in runs:
        arena.set_up([(0, 0, 0), _OFF_THE_FIELD], run.ball_start)
        while not run.finished:
            if rolled := run.helper.roll(*arena.ball, *arena.ball_velocity):
                arena.roll_ball(*rolled)
            motion = run.step(body.pose, arena.ball)
            body.drive(motion.forward / 1000 / base.robot.speed, motion.turn / 1000 / base.robot.turn_rate)
            body.armed = max(motion.kick, motion.auto_kick) > 0
            arena.tick()
    return runs
