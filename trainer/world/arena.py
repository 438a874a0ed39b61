"""The field as compiled code reads it."""

from typing import NamedTuple

import numpy as np

from trainer.scenarios.schema import World

_ROLLING_GRAVITY = 9.81 * 5 / 7
"""Two sevenths of a slope's pull go into a solid ball's spin."""


class Arena(NamedTuple):
    """Half-sizes, from the centre spot."""

    goal_line: float
    side_line: float
    wall_x: float
    wall_y: float
    post_y: float
    back_x: float
    area_x: float
    area_y: float
    area_corner: float
    half_line: float
    wedge_width: float
    wedge_pull: float
    """The ball's acceleration down the wedge."""
    robot_radius: float
    """The usual robot's, for pictures. Physics reads each robot's own."""
    ball_radius: float
    fouls: int


def arena_of(world: World) -> Arena:
    field, setup = world.field, world.setup()
    goal_line, side_line = field.length / 2, field.width / 2
    sizes = (
        *(goal_line, side_line, goal_line + field.margin, side_line + field.margin, field.goal_width / 2),
        *(setup.goal_x, setup.area_x, setup.area_y, setup.area_corner, field.line_width / 2, field.wedge_width),
        _ROLLING_GRAVITY * np.sin(np.arctan2(field.wedge_height, field.wedge_width)),
        *(world.robot.radius, world.ball.radius),
    )
    return Arena._make([*map(np.float32, sizes), np.int32(field.fouls)])
