"""Dead reckoning: how the robot moves by its own commands, which reach the wheels late."""

from onboard.brain.belief.state import Belief
from onboard.brain.geometry import clamp, length, rotate, shortened, turned
from onboard.brain.setup import Setup
from onboard.brain.signals import NO_READING, UNSEEN, Motion, Senses

_LONGEST_STEP = 0.15
_BLIND_S = 0.5
# Variances that a second adds: a share for being pushed, and a share that grows with the speed.
_PUSHED, _SLIP = 0.004, 0.012
_KNOCKED, _TURN_SLIP, _TURN_TIMING = 0.003, 0.002, 0.08


def note_command(belief: Belief, motion: Motion) -> None:
    belief.sent.forward, belief.sent.left = motion.forward * 0.001, motion.left * 0.001
    belief.sent.turn = motion.turn * 0.001


def reckon(belief: Belief, senses: Senses, setup: Setup) -> None:
    sent, arrived, velocity, pose = belief.sent, belief.arrived, belief.velocity, belief.pose
    belief.playing_s += belief.dt
    sighted = (senses.ball.range | senses.goal.range | senses.own_goal.range | senses.mate.range) != UNSEEN
    belief.blind_s = 0.0 if sighted else belief.blind_s + belief.dt
    belief.held = senses.held
    pose.unaided_s += belief.dt

    # One more lag stands in for the delay, which is never known exactly.
    dt = min(belief.dt, _LONGEST_STEP)
    share = dt / (setup.delay + dt + 1e-6)
    arrived.forward += share * (sent.forward - arrived.forward)
    arrived.left += share * (sent.left - arrived.left)
    arrived.turn += share * (sent.turn - arrived.turn)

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
    velocity, arrived, pose = belief.velocity, belief.arrived, belief.pose
    braking_s = length(velocity.forward, velocity.left) * (0.5 / (setup.acceleration + 1e-6))
    coasting_s = max(setup.lag, 0.5 * setup.lag + braking_s)
    forward = arrived.forward * setup.delay + velocity.forward * coasting_s
    dx, dy = rotate(forward, arrived.left * setup.delay + velocity.left * coasting_s, pose.cos, pose.sin)
    return pose.x + dx, pose.y + dy


def remaining_turn(belief: Belief, setup: Setup) -> float:
    """How much farther the robot would turn if it were told to stop now."""
    return belief.arrived.turn * setup.delay + belief.velocity.turn * setup.lag


def heading_on_arrival(belief: Belief, setup: Setup) -> tuple[float, float]:
    """The heading's cosine and sine at the time when a command that is sent now reaches the wheels."""
    return turned(belief.pose.cos, belief.pose.sin, clamp(belief.velocity.turn * setup.delay, 1.5))
