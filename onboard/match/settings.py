"""The parts of a profile that govern a match."""

from onboard.support.settings import Settings


class Limits(Settings, frozen=True):
    """Caps on what any policy may command."""


class RunOptions(Settings, frozen=True):
    """Options of `onboard run` that stand in the profile."""
