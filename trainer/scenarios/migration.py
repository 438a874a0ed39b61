"""Scenarios as earlier releases wrote them, in a user's file or inside a policy."""

from typing import Any

from onboard.support.settings import merged


def migrated(table: dict[str, Any]) -> dict[str, Any]:
    """Move `rewards.views` to the one learner that reads them. Every policy of format 1 has that key."""
    name = as_typed(table, "rewards")
    rewards = table.get(name)
    if not isinstance(rewards, dict) or (key := as_typed(rewards, "views")) not in rewards:
        return table
    rest = table | {name: {other: value for other, value in rewards.items() if other != key}}
    # An empty list matters only where it overrides a base's views.
    if rewards[key] == [] and "name" in table and "state" in table:
        return rest
    learners = as_typed(table, "learners")
    return merged(rest, {learners: {as_typed(table.get(learners), "async-q"): {"views": rewards[key]}}})


def as_typed(table: object, name: str) -> str:
    """People type keys in any letter case."""
    keys = table if isinstance(table, dict) else ()
    return next((key for key in keys if key.strip().lower().replace("_", "-") == name), name)
