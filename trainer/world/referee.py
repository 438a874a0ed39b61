"""What counts as a pass, a goal, a collision and a foul. Scores come from here alone, never from rewards."""

from trainer.world.constants import Arena, Laws
from trainer.world.jit import Record, i32, inlined, kernel
from trainer.world.kernels.maths import ZERO, length
from trainer.world.layout import NOBODY, NOT_YET, SHOOTER, TEAM, Ending

RUNNING, GOAL, COLLISION, FOUL, SAVED, OWN_GOAL, UNEARNED, TIMEOUT = (i32(ending) for ending in Ending)


@inlined
def outside_area(arena: Arena, x: float, y: float) -> tuple[float, float, float]:
    """Return how far a point is outside the nearer penalty area, and its offsets from the area's rounded core."""
    before, beside = arena.area_x + arena.area_corner - abs(x), abs(y) - (arena.area_y - arena.area_corner)
    off_x, off_y = max(before, ZERO), max(beside, ZERO)
    return length(off_x, off_y) + min(max(before, beside), ZERO) - arena.area_corner, off_x, off_y


@inlined
def is_foul(arena: Arena, x: float, y: float) -> bool:
    """Whether a robot here touches a wall or a goal, or is wholly inside a penalty area."""
    radius = arena.robot_radius
    at_wall = (abs(x) >= arena.wall_x - radius) | (abs(y) >= arena.wall_y - radius)
    before, beside = max(arena.goal_line - abs(x), ZERO), max(abs(y) - arena.post_y, ZERO)
    return at_wall | (before * before + beside * beside <= radius * radius) | (outside_area(arena, x, y)[0] <= -radius)


@kernel
def judge_ball(pitch: Record, passer: Record, shooter: Record, arena: Arena, laws: Laws, lanes: int) -> None:
    back = arena.back_x - arena.ball_radius
    for i in range(lanes):
        tick, x, y = i32(pitch.tick[i] + 1), pitch.x[i], pitch.y[i]
        pitch.tick[i] = tick
        by_passer, by_shooter = passer.touches[i] != 0, shooter.touches[i] != 0
        if by_passer:
            pitch.released_x[i], pitch.released_y[i], pitch.released_tick[i] = x, y, tick
        clean = by_passer | ((pitch.clean[i] != 0) & (pitch.at_wall[i] == 0))
        dx, dy = x - pitch.released_x[i], y - pitch.released_y[i]
        far_enough = dx * dx + dy * dy >= laws.pass_distance * laws.pass_distance
        in_time = i32(tick - pitch.released_tick[i]) <= laws.pass_ticks
        if by_shooter & clean & far_enough & in_time & (pitch.pass_tick[i] == i32(NOT_YET)):
            pitch.pass_tick[i] = tick
        pitch.clean[i] = clean & (not by_shooter)
        if by_passer & (passer.first_touch[i] == i32(NOT_YET)):
            passer.first_touch[i] = tick
        if by_shooter & (shooter.first_touch[i] == i32(NOT_YET)):
            shooter.first_touch[i] = tick

        teamwork = (pitch.pass_tick[i] != i32(NOT_YET)) & (pitch.last_touch[i] == i32(SHOOTER))
        earned = (pitch.kicked[i] != 0) & (teamwork | (pitch.alone[i] != i32(NOBODY)))
        ending = TIMEOUT if tick >= laws.tick_limit else RUNNING
        if (abs(x) >= back) & (abs(y) < arena.post_y):
            ending = OWN_GOAL if x < ZERO else GOAL if earned else UNEARNED
        pitch.ending[i] = SAVED if pitch.hit_by[i] >= i32(TEAM) else ending


@kernel
def judge_fouls(pitch: Record, robot: Record, arena: Arena, lanes: int) -> None:
    for i in range(lanes):
        if is_foul(arena, robot.x[i], robot.y[i]) & (robot.present[i] != 0):
            pitch.ending[i] = FOUL


@kernel
def judge_collisions(pitch: Record, robot: Record, other: Record, arena: Arena, lanes: int) -> None:
    apart = arena.robot_radius + arena.robot_radius
    for i in range(lanes):
        dx, dy = robot.x[i] - other.x[i], robot.y[i] - other.y[i]
        if dx * dx + dy * dy < apart * apart:
            pitch.ending[i] = COLLISION
