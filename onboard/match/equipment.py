"""What a player is told of its robot and field. A policy brings its own, and a strategy takes the profile's."""

from typing import NamedTuple

from msgspec.structs import replace

from onboard.brain.guard import MATCH_MARGINS, guard_for
from onboard.brain.policy import AnyPolicy
from onboard.brain.settings import Guard
from onboard.brain.setup import Setup
from onboard.brain.wheels import USUAL_WHEEL_DISTANCE, wheels_at
from onboard.field import Field
from onboard.match.league import ball_radius, field_of
from onboard.match.settings import Limits
from onboard.match.trained import trained_field, trained_with
from onboard.profile import Profile

_LARGE_BALL_M = 0.11
_LEAST_SPEED = 0.001
"""Players divide by their speed."""


class Build(NamedTuple):
    setup: Setup
    guard: Guard | None


def field_for(profile: Profile, policy: AnyPolicy | None) -> Field:
    return field_of(profile, trained_field(policy) if policy else None)


def limits_for(profile: Profile, policy: AnyPolicy | None, number: int = 0) -> Limits:
    """Unless the profile says otherwise, the kicker is the one that the policy was trained for."""
    trained = trained_with(policy, "kicker", "speed", number) if policy else None
    power = 0.0 if profile.robot.has_kicker is False else profile.limits.kick_power
    return replace(profile.limits, full_kick_m_s=profile.limits.full_kick_m_s or trained, kick_power=power)


def build_of(profile: Profile) -> Build:
    robot, limits = profile.robot, limits_for(profile, None)
    setup = Setup(
        speed=limits.speed_m_s,
        turn_rate=limits.turn_rad_s,
        acceleration=robot.acceleration_m_s2,
        lag=robot.lag_s,
        delay=robot.delay_s,
        radius=robot.radius_m,
        sideways=robot.drive != "differential",
        line_sensor_radius=robot.line_sensor_radius_m,
        kick_speed=limits.kicker_speed if limits.kick_power else 0.0,
        catch_speed=0.0 if robot.has_dribbler is False else robot.catch_speed_m_s,
        grip=robot.grip_m_s2,
        ball_radius=ball_radius(profile) or _LARGE_BALL_M,
        infrared=robot.infrared_ball,
        wheels=wheels_at(robot.wheels_deg, USUAL_WHEEL_DISTANCE * robot.radius_m, limits.speed_m_s),
    ).on(field_of(profile))
    return Build(setup, guard_for(setup, MATCH_MARGINS))


def within(limits: Limits, setup: Setup) -> Setup:
    """A player that plans with a speed which it is not allowed would always arrive late."""
    speed = max(min(setup.speed, limits.speed_m_s), _LEAST_SPEED)
    return setup._replace(speed=speed, turn_rate=min(setup.turn_rate, limits.turn_rad_s))
