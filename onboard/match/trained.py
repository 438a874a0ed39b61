"""What a policy assumes of the robot that plays it."""

import math

import msgspec
from msgspec.structs import replace

from onboard.brain.policy import Policy
from onboard.field import Field
from onboard.match.settings import Limits


def trained_with(policy: Policy, table: str, key: str) -> float | None:
    """A positive number from the policy's scenario. A policy made by hand has none."""
    settings = policy.scenario.get(table)
    value = settings.get(key) if isinstance(settings, dict) else None
    return value if isinstance(value, int | float) and 0 < value < math.inf else None


def trained_field(policy: Policy) -> Field | None:
    try:
        return msgspec.convert(policy.scenario.get("field"), Field)
    except msgspec.ValidationError:
        return None


def with_kicker(limits: Limits, policy: Policy) -> Limits:
    """Unless the profile says otherwise, the kicker is the one that the policy was trained for."""
    return replace(limits, full_kick_m_s=limits.full_kick_m_s or trained_with(policy, "kicker", "speed"))
