"""Players: policy files, built-in scripts and a team's own strategies. These are the names that a strategy uses."""

from onboard.brain.setup import Setup
from onboard.players.agent import Agent
from onboard.players.view import Ball, Drive, Goal, Opening, Pose, Robot, View

__all__ = ["Agent", "Ball", "Drive", "Goal", "Opening", "Pose", "Robot", "Setup", "View"]
