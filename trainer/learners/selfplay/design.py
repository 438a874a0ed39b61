"""Which small tables a match policy adds up. Their edges follow the field's size and the robot's own numbers."""

from onboard.brain.match.settings import Table
from onboard.brain.match.skills import USUAL_SKILLS, top_speed
from onboard.brain.setup import Setup


def both_ways(*edges: float) -> tuple[float, ...]:
    return tuple(sorted({*edges, *(-edge for edge in edges if edge)}))


def times(unit: float, *edges: float) -> tuple[float, ...]:
    return tuple(round(unit * edge, 4) for edge in edges)


def tables_for(setup: Setup, dribbles: bool = True) -> tuple[Table, ...]:
    """`dribbles` is whether either robot has a dribbler."""

    def along(*shares: float) -> tuple[float, ...]:
        return times(setup.length / 2, *shares)

    def across(*shares: float) -> tuple[float, ...]:
        return times(setup.width / 2, *shares)

    def radii(*counts: float) -> tuple[float, ...]:
        return times(setup.radius, *counts)

    speed = top_speed(setup, USUAL_SKILLS)
    role, duty, held = (0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5), (1.5, 4.5, 5.5, 6.5), (6.5,)
    held = held if dribbles else (1.5,)  # With no dribbler, it is the nearer robot that takes the shots.
    x3, x5, x7 = along(-0.3, 0.3), along(*both_ways(0.18, 0.55)), along(*both_ways(0.14, 0.42, 0.7))
    y3, attack = across(0.25, 0.6), along(-0.2, 0.2, 0.5)
    range4, range6 = radii(2.2, 4.4, 8), radii(1.8, 2.8, 4.4, 7.5, 12)
    speed3, speed5 = times(speed, -0.25, 0.25), times(speed, *both_ways(0.17, 0.55))
    facing, goal_bearing = both_ways(0.15, 0.5, 1.2), both_ways(0.15, 0.4, 0.9, 1.8)
    near3, clear = radii(3, 5.5), radii(0.8, 1.4, 2.2)
    return (
        {"role": role, "ball_x": x7, "ball_y": across(0.25, 0.55, 0.8), "ball_age": (0.25, 2.9)},
        {"role": duty, "ball_range": range6, "approach": both_ways(0.5, 1.3, 2.3), "ball_x": x5},
        {"role": duty, "ball_range": range6, "facing": facing, "opponent_to_ball": radii(1.8, 3.5)},
        {"role": duty, "ball_range": range4, "speed_along": speed5, "speed_across": speed5},
        {"role": duty, "ball_range": range4, "ball_along": speed5, "ball_across": speed5},
        {
            "role": duty,
            "opponent_range": radii(2.6, 3.6, 5, 7.5),
            "opponent_angle": both_ways(0, 0.35, 0.9, 1.8),
            "ball_range": range4,
            "speed_across": speed3,
        },
        {
            "role": held,
            "second_range": radii(3.5, 6, 10),
            "second_angle": both_ways(0, 0.5, 1.4),
            "opponent_range": near3,
            "opponent_angle": both_ways(0, 0.9),
        },
        {
            "role": duty,
            "own_x": along(*both_ways(0, 0.25, 0.5, 0.68)),
            "own_y": across(*both_ways(0.15, 0.45, 0.75)),
            "ball_x": x5,
        },
        {
            "role": duty,
            "cover": radii(*both_ways(0.5, 1.5, 3.5)),
            "own_x": along(-0.6, -0.3, 0.2),
            "ball_vx": times(speed, -0.6, -0.2, 0.2),
            "ball_x": x3,
        },
        {"role": held, "near_clear": clear, "far_clear": clear, "goal_bearing": goal_bearing, "ball_x": attack},
        {
            "role": held,
            "opening_width": (0.08, 0.16, 0.28, 0.45),
            "opening_y": times(setup.goal_width, *both_ways(0.08, 0.25)),
            "facing": facing,
            "ball_range": radii(5.5, 10),
        },
        {"role": role, "mate_x": along(-0.55, -0.2, 0.2, 0.5), "opponent_to_ball": radii(1.8, 3.5, 6), "ball_x": x5},
        {
            "role": held,
            "pass_clear": radii(1.2, 2.2),
            "mate_x": along(-0.5, 0, 0.35),
            "mate_y": across(-0.25, 0.25),
            "ball_x": attack,
            "opponent_range": near3,
        },
        {
            "role": held,
            "near_wall_clear": radii(1.2, 2),
            "far_wall_clear": radii(1.2, 2),
            "goal_bearing": goal_bearing,
            "ball_x": x3,
            "ball_y": across(0.4),
        },
        {"role": duty, "goal_bearing": goal_bearing, "ball_x": x5, "ball_y": y3, "opponent_range": near3},
        {
            "number": (0.5,),
            "role": duty,
            "head_start": radii(*both_ways(0, 1.3, 3.5)),
            "last_behind": radii(-3, 0, 3),
            "ball_x": x3,
        },
    )
