"""The true state as features, for the baseline alone. Each team has its own, mirrored as a policy's are."""

from typing import NamedTuple

from onboard.brain.match.settings import Table
from onboard.brain.match.skills import USUAL_SKILLS, top_speed
from onboard.brain.setup import Setup
from trainer.compiler.jit import Record, f32, i32, inlined, kernel
from trainer.compiler.maths import ONE, TINY, ZERO, clamp, length, signed
from trainer.compiler.records import LANES
from trainer.learners.selfplay.design import both_ways, times
from trainer.world.choosers import Trail
from trainer.world.outcomes import TEAM

TRUTHS = ("x", "y", "vx", "vy", "aim", "path_clear", "goal_clear", "own_gap", "their_gap", "facing", "behind", "holds")
_FAR = f32(100)


class Sizes(NamedTuple):
    goal_line: float
    wall_y: float
    wall_bounce: float


def sizes_of(setup: Setup) -> Sizes:
    return Sizes(f32(setup.length / 2), f32(setup.width / 2 + setup.margin), f32(setup.wall_bounce))


def truth_tables(setup: Setup) -> tuple[Table, ...]:
    half, radius, speed = setup.length / 2, setup.radius, top_speed(setup, USUAL_SKILLS)
    x5, x10 = times(half, *both_ways(0.2, 0.6)), times(half, *both_ways(0, 0.2, 0.4, 0.6, 0.8))
    y3, gap = times(setup.width / 2, 0.3, 0.6), times(radius, 1.4, 2, 3, 4.5, 7)
    clear, vx = times(radius, 0.7, 1.3, 2, 3.5), times(speed, 0.15, 0.4, 0.8, 1.3)
    return (
        {
            "x": x10,
            "y": times(setup.width / 2, 0.15, 0.3, 0.45, 0.65, 0.85),
            "vx": vx,
            "vy": times(speed, *both_ways(0.15, 0.6)),
        },
        {"x": x5, "vx": vx, "aim": times(setup.goal_width, 0.3, 0.45, 0.6), "path_clear": clear},
        {"x": x5, "own_gap": gap, "their_gap": gap, "facing": (0.5, 0.85), "behind": (-0.3, 0.4, 0.8)},
        {
            "x": x10,
            "y": y3,
            "goal_clear": clear,
            "own_gap": times(radius, 2, 4),
            "their_gap": times(radius, 2, 4),
            "holds": (0.5,),
        },
    )


@inlined
def _off_path(x: float, y: float, way_x: float, way_y: float) -> float:
    return abs(x * way_y - y * way_x) if (x * way_x + y * way_y > ZERO) & (abs(x) < _FAR) else _FAR


@inlined
def _from_ball(pose: Record, i: int, ball: Record, end: float) -> tuple[float, float]:
    return end * (pose.x[i] - ball.x[i]), pose.y[i] - ball.y[i]


@kernel
def describe_truth(trail: Trail, at: int, team: int, sizes: Sizes, truth: Record) -> None:
    ball, end, first = trail.balls[at], -ONE if team else ONE, i32(team * TEAM)
    own, mate = trail.poses[at, first], trail.poses[at, first + 1]
    other, second = trail.poses[at, TEAM - first], trail.poses[at, TEAM - first + 1]
    for i in range(LANES):
        x, y, vx, vy = end * ball.x[i], ball.y[i], end * ball.vx[i], ball.vy[i]
        straight = y + vy * (sizes.goal_line - x) / max(vx, f32(0.01))
        aim = clamp(straight, sizes.wall_y) - sizes.wall_bounce * (straight - clamp(straight, sizes.wall_y))
        per_speed, per_way = ONE / (length(vx, vy) + TINY), ONE / (length(sizes.goal_line - x, y) + TINY)
        path_x, path_y, way_x, way_y = vx * per_speed, vy * per_speed, (sizes.goal_line - x) * per_way, -y * per_way
        (ax, ay), (bx, by) = _from_ball(other, i, ball, end), _from_ball(second, i, ball, end)
        (cx, cy), (dx, dy) = _from_ball(own, i, ball, end), _from_ball(mate, i, ball, end)
        gap, mate_gap, cos, sin, mate_cos, mate_sin = (
            length(cx, cy),
            length(dx, dy),
            own.cos[i],
            own.sin[i],
            mate.cos[i],
            mate.sin[i],
        )
        if mate_gap < gap:
            gap, cx, cy, cos, sin = mate_gap, dx, dy, mate_cos, mate_sin
        truth.x[i], truth.y[i], truth.vx[i], truth.vy[i], truth.aim[i] = x, abs(y), vx, signed(vy, y), abs(aim)
        truth.path_clear[i] = min(_off_path(ax, ay, path_x, path_y), _off_path(bx, by, path_x, path_y))
        truth.goal_clear[i] = min(_off_path(ax, ay, way_x, way_y), _off_path(bx, by, way_x, way_y))
        truth.own_gap[i], truth.their_gap[i] = gap, min(length(ax, ay), length(bx, by))
        truth.facing[i], truth.behind[i] = -(cx * end * cos + cy * sin) / gap, -(cx * way_x + cy * way_y) / gap
        truth.holds[i] = f32((ball.holder[i] >= first) & (ball.holder[i] < first + TEAM))
