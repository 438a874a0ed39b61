"""Dead reckoning: how the robot moves by its own commands, which reach the wheels late."""

from onboard.brain.belief.state import Belief, Velocity
from onboard.brain.geometry import clamp, length, rotate, shortened, turned
from onboard.brain.setup import Setup
from onboard.brain.signals import NO_READING, UNSEEN, Motion, Senses
from onboard.brain.wheels import wheel_load

_LONGEST_STEP = 0.15
_BLIND_S = 0.5
_COMMANDS_APART_S = 1 / 30
_DELAY_GAIN, _STEADY_TURN, _MOST_EXTRA_DELAY = 0.06, 0.3, 0.2
_FIRST_DELAY_GAIN, _SETTLING_S = 0.25, 4.0
_SPEED_GAIN, _FAST_TURN, _MOST_EXTRA_SPEED = 0.7, 4.0, 0.3
_LAG_LEAD = 0.7
_VELOCITY_GAIN = 3.0
_WORST_BRAKING = 0.65
"""The share of its acceleration that a robot can count on."""
# Variances that a second adds: a share for being pushed, and a share that grows with the speed.
_PUSHED, _SLIP = 0.004, 0.02
_KNOCKED, _TURN_SLIP, _TURN_TIMING = 0.003, 0.001, 0.2


def note_command(belief: Belief, motion: Motion, setup: Setup) -> None:
    """Note what the wheels will make of a command."""
    forward, left, turn = motion.forward * 0.001, motion.left * 0.001, motion.turn * 0.001
    share = 1.0 / max(wheel_load(setup.wheels, forward, left, turn), 1.0) if setup.wheels.per_turn > 0.0 else 1.0
    belief.sent.forward, belief.sent.left, belief.sent.turn = share * forward, share * left, share * turn


def delay_of(belief: Belief, setup: Setup) -> float:
    return setup.delay + belief.extra_delay


def _weigh(belief: Belief, older: Velocity, newer: Velocity, moves_up: bool, due: float, per_place: float) -> None:
    """Move one command up, and count it. It has reached the wheels when `due` has fallen to zero."""
    forward, left, turn = (
        (newer.forward, newer.left, newer.turn) if moves_up else (older.forward, older.left, older.turn)
    )
    older.forward, older.left, older.turn = forward, left, turn
    arrived, on_its_way, scale = belief.arrived, belief.on_its_way, 1.0 + belief.extra_speed
    share = scale * max(1.0 - abs(due), 0.0)
    arrived.forward, arrived.left = arrived.forward + share * forward, arrived.left + share * left
    arrived.turn += share * turn
    share = scale * per_place * min(max(due, 0.0), 1.0)
    on_its_way.forward, on_its_way.left = on_its_way.forward + share * forward, on_its_way.left + share * left
    on_its_way.turn += share * turn


def pass_commands(belief: Belief, senses: Senses, setup: Setup) -> None:
    """Find the command that the wheels are following, and learn the delay and the speed from the last correction."""
    pose, turn, speeding_up, commands = belief.pose, belief.velocity.turn, belief.turn_change, belief.commands
    gain = _DELAY_GAIN + _FIRST_DELAY_GAIN * max(1.0 - belief.playing_s * (1.0 / _SETTLING_S), 0.0)
    later = -gain * pose.shift_h * speeding_up / (speeding_up * speeding_up + _STEADY_TURN)
    belief.extra_delay = min(max(belief.extra_delay + later, -setup.delay), _MOST_EXTRA_DELAY)
    faster = _SPEED_GAIN * pose.shift_h * turn / (turn * turn + _FAST_TURN)
    belief.extra_speed = clamp(belief.extra_speed + faster, _MOST_EXTRA_SPEED)

    # The time that is left over carries on, so that at any frame rate they are the same time apart on average.
    waited_s = commands.waited_s + belief.dt
    moves_up = waited_s >= 0.75 * _COMMANDS_APART_S
    commands.waited_s = min(waited_s - _COMMANDS_APART_S, 0.25 * _COMMANDS_APART_S) if moves_up else waited_s
    places = min(delay_of(belief, setup) / min(max(belief.dt, _COMMANDS_APART_S), _LONGEST_STEP), 7.0)
    per_place, arrived, on_its_way = 1.0 / (places + 1e-6), belief.arrived, belief.on_its_way
    arrived.forward = arrived.left = arrived.turn = on_its_way.forward = on_its_way.left = on_its_way.turn = 0.0
    _weigh(belief, commands.h, commands.g, moves_up, places - 7.0, per_place)
    _weigh(belief, commands.g, commands.f, moves_up, places - 6.0, per_place)
    _weigh(belief, commands.f, commands.e, moves_up, places - 5.0, per_place)
    _weigh(belief, commands.e, commands.d, moves_up, places - 4.0, per_place)
    _weigh(belief, commands.d, commands.c, moves_up, places - 3.0, per_place)
    _weigh(belief, commands.c, commands.b, moves_up, places - 2.0, per_place)
    _weigh(belief, commands.b, commands.a, moves_up, places - 1.0, per_place)
    _weigh(belief, commands.a, belief.sent, True, places, per_place)


def reckon(belief: Belief, senses: Senses, setup: Setup) -> None:
    arrived, velocity, pose = belief.arrived, belief.velocity, belief.pose
    belief.playing_s += belief.dt
    sighted = (senses.ball.range | senses.goal.range | senses.own_goal.range | senses.mate.range) != UNSEEN
    belief.blind_s = 0.0 if sighted else belief.blind_s + belief.dt
    belief.held = senses.held
    pose.unaided_s += belief.dt

    # What the goals corrected in the last tick shows how the motion differs from the plan.
    dt = min(belief.dt, _LONGEST_STEP)
    shift_forward, shift_left = rotate(pose.shift_x, pose.shift_y, pose.cos, -pose.sin)
    velocity.forward += _VELOCITY_GAIN * shift_forward
    velocity.left += _VELOCITY_GAIN * shift_left
    pose.shift_x = pose.shift_y = pose.shift_h = 0.0

    share = min(dt / (setup.lag + 0.5 * dt + 1e-6), 1.0)
    has_gyro, old_turn = senses.gyro != NO_READING, velocity.turn
    new_turn = senses.gyro * 0.001 if has_gyro else old_turn + share * (arrived.turn - old_turn)
    angle = clamp(0.5 * (old_turn + new_turn) * dt, 1.0)
    old_forward, old_left = turned(velocity.forward, velocity.left, -angle)
    more_forward, more_left = shortened(
        velocity.forward + share * (arrived.forward - velocity.forward) - old_forward,
        velocity.left + share * (arrived.left - velocity.left) - old_left,
        setup.acceleration * dt,
    )
    measured = senses.forward_speed != NO_READING
    forward = senses.forward_speed * 0.001 if measured else old_forward + more_forward
    left = senses.left_speed * 0.001 if measured else old_left + more_left
    velocity.forward, velocity.left, velocity.turn = forward, left, new_turn
    belief.turn_change = new_turn - old_turn

    cos, sin = turned(pose.cos, pose.sin, angle)
    scale = 1.5 - 0.5 * (cos * cos + sin * sin)
    pose.cos, pose.sin = cos * scale, sin * scale
    dx, dy = rotate(0.5 * dt * (old_forward + forward), 0.5 * dt * (old_left + left), pose.cos, pose.sin)
    pose.x += dx
    pose.y += dy

    drift = (_PUSHED + _SLIP * (forward * forward + left * left)) * belief.dt
    changing = arrived.turn - new_turn
    guessing = _TURN_SLIP * new_turn * new_turn + _TURN_TIMING * dt * changing * changing
    pose.xx += drift
    pose.yy += drift
    pose.hh += (_KNOCKED + (0.1 if has_gyro else 1.0) * guessing) * belief.dt


def is_blind(belief: Belief) -> bool:
    """A robot that sees nothing at all, as with a covered mirror or another venue's colours, must do nothing."""
    return belief.blind_s > _BLIND_S


def resting_place(belief: Belief, setup: Setup) -> tuple[float, float]:
    """Where the robot would come to rest if it were told to stop now."""
    velocity, pose, delay = belief.velocity, belief.pose, delay_of(belief, setup)
    # The commands that are still on their way change the speed no faster than the wheels' traction allows.
    more_forward, more_left = shortened(
        belief.on_its_way.forward - velocity.forward,
        belief.on_its_way.left - velocity.left,
        setup.acceleration * (delay + setup.lag),
    )
    share = delay / (delay + setup.lag + 1e-6)
    forward, left = velocity.forward + share * more_forward, velocity.left + share * more_left
    braking_s = length(forward, left) * (0.5 / (_WORST_BRAKING * setup.acceleration + 1e-6))
    seconds = delay + max(setup.lag, 0.3 * setup.lag + braking_s)
    dx, dy = rotate(forward * seconds, left * seconds, pose.cos, pose.sin)
    return pose.x + dx, pose.y + dy


def remaining_turn(belief: Belief, setup: Setup) -> float:
    """How much farther the robot would turn if it were told to stop now."""
    return belief.on_its_way.turn * delay_of(belief, setup) + belief.velocity.turn * setup.lag


def heading_on_arrival(belief: Belief, setup: Setup) -> tuple[float, float]:
    """The heading's cosine and sine at the time when a command that is sent now reaches the wheels."""
    turn = 0.7 * belief.velocity.turn + 0.3 * belief.on_its_way.turn
    return turned(belief.pose.cos, belief.pose.sin, clamp(turn * delay_of(belief, setup), 1.5))


def heading_for_driving(belief: Belief, setup: Setup) -> tuple[float, float]:
    """The heading by the time that the wheels have followed such a command. A turning robot must steer for that one."""
    turn = 0.5 * (belief.velocity.turn + belief.on_its_way.turn)
    seconds = delay_of(belief, setup) + _LAG_LEAD * setup.lag
    return turned(belief.pose.cos, belief.pose.sin, clamp(turn * seconds, 1.5))
