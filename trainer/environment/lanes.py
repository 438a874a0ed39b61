"""The names of the numbers that a robot observes."""

from trainer.world.observing import OBSERVATIONS

__all__ = ["OBSERVATIONS"]
