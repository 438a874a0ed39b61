"""From the referee's notes on an episode to what each robot is paid, and when."""

from typing import NamedTuple

from trainer.compiler.jit import Record, f32, inlined
from trainer.scenarios.schema import Rewards
from trainer.world.outcomes import NOBODY, PASSER, Ending

COLLISION, FOUL, GOAL = int(Ending.COLLISION), int(Ending.FOUL), int(Ending.GOAL)


class Pay(NamedTuple):
    first_touch: float
    completed_pass: float
    goal: float
    collision: float
    foul: float
    shooter_shares_collision: float


def pay_of(rewards: Rewards) -> Pay:
    return Pay(*(f32(getattr(rewards, name)) for name in Pay._fields))


@inlined
def final_reward(pay: Pay, outcome: Record, role: int) -> float:
    ending = outcome.ending
    collision = pay.collision if role == PASSER else pay.collision * pay.shooter_shares_collision
    return pay.goal if ending == GOAL else collision if ending == COLLISION else pay.foul if ending == FOUL else f32(0)


@inlined
def shaping(pay: Pay, outcome: Record, role: int, start: int, end: int) -> float:
    """The reward for what happened after tick `start`, up to `end`.

    A first touch pays only the robot that should play first, or the shooter learns to fetch the ball.
    """
    touched = (role == PASSER or outcome.alone != NOBODY) and start < outcome.first_touch[role] <= end
    return (pay.first_touch if touched else f32(0)) + (
        pay.completed_pass if start < outcome.pass_tick <= end else f32(0)
    )
