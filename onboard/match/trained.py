"""What a policy assumes of the robot that plays it."""

import math

import msgspec

from onboard.brain.policy import AnyPolicy, DrillPolicy
from onboard.field import Field


def trained_setting(policy: AnyPolicy, table: str, key: str, number: int = 0) -> object:
    """A setting from the policy's scenario, as one robot had it. A policy made by hand has none."""
    for scenario in (policy.scenario.get("second") if number else None, policy.scenario):
        settings = scenario.get(table) if isinstance(scenario, dict) else None
        if isinstance(settings, dict) and settings.get(key) is not None:
            return settings[key]
    return None


def trained_with(policy: AnyPolicy, table: str, key: str, number: int = 0) -> float | None:
    """The setting, if it is a positive number."""
    value = trained_setting(policy, table, key, number)
    return value if isinstance(value, int | float) and 0 < value < math.inf else None


def trained_alone(policy: AnyPolicy) -> bool:
    """Whether it is for a team of one robot."""
    drill_alone = isinstance(policy, DrillPolicy) and trained_with(policy, "training", "alone") == 1
    return drill_alone or trained_with(policy, "match", "home_robots") == 1


def trained_field(policy: AnyPolicy) -> Field | None:
    try:
        return msgspec.convert(policy.scenario.get("field"), Field)
    except msgspec.ValidationError:
        return None
