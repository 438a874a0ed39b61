"""What the paper fixes for every engine."""

EPISODE_SECONDS = 30.0
GOAL_REWARD = 10.0  # to both players, and only once both have touched the ball
TOUCH_REWARD = 1.0  # with shaping, to a player at its first touch
