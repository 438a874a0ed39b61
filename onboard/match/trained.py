"""What a policy assumes of the robot that plays it."""

import math

import msgspec

from onboard.brain.policy import AnyPolicy
from onboard.field import Field


def trained_with(policy: AnyPolicy, table: str, key: str) -> float | None:
    """A positive number from the policy's scenario. A policy made by hand has none."""
    settings = policy.scenario.get(table)
    value = settings.get(key) if isinstance(settings, dict) else None
    return value if isinstance(value, int | float) and 0 < value < math.inf else None


def trained_field(policy: AnyPolicy) -> Field | None:
    try:
        return msgspec.convert(policy.scenario.get("field"), Field)
    except msgspec.ValidationError:
        return None
