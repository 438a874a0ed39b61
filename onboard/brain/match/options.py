"""A match policy's three choices, and the options of each."""

from dataclasses import dataclass

# "Outward" is toward the side of the field that the ball is on, for a robot that faces the attacked goal.
MOVES = (
    "charge",
    "go ahead and outward",
    "go outward",
    "go back and outward",
    "go back",
    "go back and inward",
    "go inward",
    "go ahead and inward",
    "stop",
    "fetch the ball",
    "get behind the ball",
    "keep goal",
    "block the shot",
    "wait on the other side",
    "curve in behind the ball",
)
FACES = (
    "the opening",
    "the near corner",
    "the far corner",
    "the goal by the near wall",
    "the goal by the far wall",
    "the teammate",
    "away from the nearest opponent",
)
"""What a held ball is aimed at. A robot without the ball faces the ball, turned a little toward this."""
HANDLINGS = ("carry gently", "carry fast", "shoot when aimed", "kick at once")
CHOICES = (MOVES, FACES, HANDLINGS)
OPTIONS = sum(map(len, CHOICES))

STOP, FETCH, BEHIND, KEEP, BLOCK, WAIT, CURVE = range(8, 15)
OPENING, NEAR, FAR, NEAR_WALL, FAR_WALL, MATE, AWAY = range(7)
GENTLY, FAST, SHOOT, KICK = range(4)


@dataclass(slots=True)
class Choice:
    move: int = STOP
    face: int = OPENING
    handling: int = GENTLY
    mirror: float = 1.0
    """-1 if the field was mirrored when this was chosen."""
