"""A scripted robot's filters: its own motion, its place on the field, the ball's path, its teammate and its aim."""

from cmath import phase, rect

from onboard.brain.guard import locate
from onboard.brain.signals import Polar
from trainer.baselines.scripts import Body, Sight, unit
from trainer.compiler.jit import Record, inlined
from trainer.scenarios.schema import TICK

FIELDS = [
    *((name, complex) for name in ("sent_drive", "drive", "place", "east", "ball", "ball_velocity", "mate")),
    *((name, float) for name in ("sent_turn", "turn", "aim", "aim_drift", "width", "aim_age")),
]
"""`place` is on the field. The rest are as the robot sees them, `east` being the direction of attack."""

_MATE_GAIN, _BALL_GAIN, _BALL_VELOCITY_GAIN = 0.35, 0.6, 0.2
_AIM_JUMP = 0.13


@inlined
def _polar(place: complex) -> Polar:
    return Polar(round(1000 * phase(place)), round(1000 * abs(place)))


@inlined
def follow_self(sight: Sight, notes: Record, body: Body) -> complex:
    """Reckon the wheels' speeds from what they were told, and return how far the view turned in this tick."""
    notes.drive += body.response * (notes.sent_drive - notes.drive)
    notes.turn += body.response * (notes.sent_turn - notes.turn)
    notes.sent_drive, notes.sent_turn = sight.last_drive, sight.last_turn
    return rect(1.0, -notes.turn * TICK)


@inlined
def follow_pose(sight: Sight, notes: Record, body: Body, turned: complex, gain: float) -> None:
    gain = gain if notes.east else 1.0
    notes.east *= turned
    notes.place += notes.drive * notes.east.conjugate() * TICK
    if sight.goal and sight.own_goal:
        along, across, x, y = locate(_polar(sight.goal), _polar(sight.own_goal), 1000 * body.goal_x)
        end = 1 if round(1000 * abs(sight.goal)) <= round(1000 * abs(sight.own_goal)) else -1
        place, east = end * complex(along, across) / 1000, end * complex(x, y)
    elif sight.goal:
        east = unit(sight.goal) if gain == 1.0 else notes.east
        place = body.goal_x - sight.goal / east
    else:
        return
    notes.place += gain * (place - notes.place)
    notes.east = unit(notes.east + gain * (east - notes.east))


@inlined
def follow_things(sight: Sight, notes: Record, turned: complex) -> None:
    if sight.mate and notes.mate:
        expected = (notes.mate - notes.drive * TICK) * turned
        notes.mate = expected + _MATE_GAIN * (sight.mate - expected)
    else:
        notes.mate = sight.mate
    if sight.ball and notes.ball:
        notes.ball_velocity *= turned
        notes.ball = (notes.ball + (notes.ball_velocity - notes.drive) * TICK) * turned
        surprise = sight.ball - notes.ball if sight.ball_is_fresh else 0j
        notes.ball += _BALL_GAIN * surprise
        notes.ball_velocity += _BALL_VELOCITY_GAIN / TICK * surprise
    else:
        notes.ball, notes.ball_velocity = sight.ball, 0j


@inlined
def follow_aim(sight: Sight, notes: Record, gain: float, drift_gain: float) -> None:
    """Smooth the opening's bearing, and start again when the wider side of the keeper changes."""
    parallax = -(notes.drive / sight.goal).imag if sight.goal else 0.0
    expected = notes.aim + (parallax + notes.aim_drift - notes.turn) * TICK
    surprise = phase(sight.opening * rect(1.0, -expected))
    if not sight.opening:
        notes.aim, notes.width, notes.aim_age = expected, 0.0, 0.0
    elif abs(surprise) > _AIM_JUMP or not notes.aim_age:
        notes.aim, notes.width, notes.aim_age, notes.aim_drift = phase(sight.opening), abs(sight.opening), 1.0, 0.0
    else:
        notes.aim_age += 1
        notes.aim = phase(rect(1.0, expected + max(gain, 1 / notes.aim_age) * surprise))
        notes.aim_drift += drift_gain * surprise / TICK
        notes.width += 0.6 * (abs(sight.opening) - notes.width)
