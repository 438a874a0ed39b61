"""From senses to a belief, in stages. The robot calls them in turn, and the trainer compiles each over many worlds."""

from onboard.brain.belief import ball, motion, others, pose
from onboard.brain.belief.state import Belief
from onboard.brain.setup import Setup
from onboard.brain.signals import Senses

FOLLOW_SELF = (
    motion.pass_commands,
    motion.reckon,
    pose.correct_by_goal,
    pose.correct_by_own_goal,
    pose.correct_by_line,
)
"""Then `pose.relocate`, if `pose.is_lost`."""
FOLLOW_BAND = (others.follow_band,)
FOLLOW_PLAY = (ball.follow_ball, ball.follow_opening, others.hear_mate, others.follow_robots, ball.follow_hidden_ball)


def update(belief: Belief, senses: Senses, setup: Setup, elapsed_ms: int) -> None:
    belief.dt = elapsed_ms * 0.001
    for stage in FOLLOW_SELF:
        stage(belief, senses, setup)
    if pose.is_lost(belief.pose):
        pose.relocate(belief, senses, setup)
    for stage in (*FOLLOW_BAND, *FOLLOW_PLAY):
        stage(belief, senses, setup)
