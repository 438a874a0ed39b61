"""What one frame shows. Bearings are radians anticlockwise from ahead; ranges are metres, centre to centre."""

from typing import NamedTuple


class Sighting(NamedTuple):
    pixel: tuple[float, float]
    """For a robot, its foot on the floor."""
    bearing: float
    """For a goal, the middle of its visible extent."""
    range: float | None
    """None until calibrated, and infinite beyond the calibrated curve. For a goal, to its foot at `bearing`."""
    width: float = 0.0
    """A goal's visible extent, from end to end, or the angle that a robot fills."""
    open_bearing: float = 0.0
    """The middle of a goal's widest unbroken part."""
    open_width: float = 0.0


class Scene(NamedTuple):
    ball: Sighting | None = None
    yellow: Sighting | None = None
    blue: Sighting | None = None
    marker: Sighting | None = None
    robots: tuple[Sighting, ...] = ()
    """Every other robot, the teammate too, nearest first."""

    def targets(self) -> dict[str, Sighting | None]:
        """Return the things that have a taught colour, by name."""
        return {"ball": self.ball, "yellow": self.yellow, "blue": self.blue, "marker": self.marker}
