"""The field, as the simulator, the guard, calibration and every picture read it. Metres."""

from typing import Annotated, Literal

from msgspec import Meta

from onboard.support.settings import Settings

Length = Annotated[float, Meta(ge=0.005, le=25)]
Gap = Annotated[float, Meta(ge=0, le=25)]
FieldName = Literal["junior", "entry", "midsize"]


class Field(Settings, frozen=True):
    """Lengths and widths run to the outside of a white line."""

    length: Length
    width: Length
    goal_width: Length
    goal_depth: Length
    margin: Gap = 0.0
    """From the outside of the white line to the wall."""
    line_width: Gap = 0.0
    area_length: Gap = 0.0
    area_width: Gap = 0.0
    area_corner: Gap = 0.0
    fouls: bool = False
    """Whether a robot must keep off the walls and out of the penalty areas."""
    centre_circle: Gap = 0.0
    """Its diameter."""
    wedge_width: Gap = 0.0
    """The floor rises over this distance before each wall, by `wedge_height`."""
    wedge_height: Gap = 0.0

    @property
    def goal_x(self) -> float:
        """From the centre spot to the foot of a goal's back wall."""
        return self.length / 2 + self.goal_depth


FIELDS: dict[str, Field] = {
    # RoboCupJunior Soccer, by the 2026 rules.
    "junior": Field(
        length=2.19,
        width=1.58,
        goal_width=0.6,
        goal_depth=0.074,
        margin=0.12,
        line_width=0.02,
        area_length=0.25,
        area_width=0.8,
        area_corner=0.15,
        fouls=True,
        centre_circle=0.6,
    ),
    # The size that the RoboCupJunior Soccer Entry rules recommend. Its flattened corners are left out.
    "entry": Field(length=1.83, width=1.22, goal_width=0.45, goal_depth=0.074, centre_circle=0.6),
    # The ball touches the back of this goal once it has wholly crossed the line.
    "midsize": Field(length=8.0, width=4.0, goal_width=2.0, goal_depth=0.22),
}
