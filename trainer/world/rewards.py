"""From the referee's notes on an episode to the rewards that each robot gets, and when."""

from typing import NamedTuple

from trainer.compiler.jit import Record, f32, inlined
from trainer.scenarios.schema import Rewards
from trainer.world.outcomes import NOBODY, PASSER, Ending

COLLISION, FOUL, GOAL = int(Ending.COLLISION), int(Ending.FOUL), int(Ending.GOAL)


class RewardValues(NamedTuple):
    first_touch: float
    completed_pass: float
    goal: float
    collision: float
    foul: float
    shooter_shares_collision: float


def reward_values(rewards: Rewards) -> RewardValues:
    return RewardValues(*(f32(getattr(rewards, name)) for name in RewardValues._fields))


@inlined
def final_reward(values: RewardValues, outcome: Record, role: int) -> float:
    ending = outcome.ending
    collision = values.collision if role == PASSER else values.collision * values.shooter_shares_collision
    return (
        values.goal
        if ending == GOAL
        else collision
        if ending == COLLISION
        else values.foul
        if ending == FOUL
        else f32(0)
    )


@inlined
def shaping(values: RewardValues, outcome: Record, role: int, start: int, end: int) -> float:
    """The reward for what happened after tick `start`, up to `end`.

    A first touch rewards only the robot that should play first, or the shooter learns to fetch the ball.
    """
    touched = (role == PASSER or outcome.alone != NOBODY) and start < outcome.first_touch[role] <= end
    return (values.first_touch if touched else f32(0)) + (
        values.completed_pass if start < outcome.pass_tick <= end else f32(0)
    )
