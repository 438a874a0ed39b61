"""A match policy's features and options in words, for a student who must explain them."""

import math
from collections.abc import Iterable

from onboard.brain.match.features import MATCH_ROLES
from onboard.brain.match.options import CHOICES, FACES

HOLDING = MATCH_ROLES.index("holding the ball")
CHOICE_NAMES = "move", "face", "handling"
LEGEND = (
    "x runs from the centre spot toward the attacked goal. The policy mirrors the field so that the ball is always on"
    " the left. So y and angles count toward the ball's side, which is also what 'outward' means."
    " 'Ahead' is toward the ball or, for a robot that holds it, toward the goal's opening."
)

FEATURE_WORDS = {
    "ball_age": ("time since the ball was seen", "s"),
    "ball_x": ("ball's x", "m"),
    "ball_y": ("ball's y", "m"),
    "ball_range": ("distance to {target}", "m"),
    "facing": ("bearing of {target}", "deg"),
    "approach": ("angle from being straight behind the ball", "deg"),
    "own_x": ("own x", "m"),
    "own_y": ("own y", "m"),
    "cover": ("distance to the left of the line from its own goal to the ball", "m"),
    "speed_along": ("own speed toward {target}", "m/s"),
    "speed_across": ("own speed outward", "m/s"),
    "ball_along": ("ball's speed ahead", "m/s"),
    "ball_across": ("ball's speed outward", "m/s"),
    "ball_vx": ("ball's speed along x", "m/s"),
    "opponent_range": ("distance to the nearest opponent", "m"),
    "opponent_angle": ("angle from {target} to the nearest opponent", "deg"),
    "second_range": ("distance to the second opponent", "m"),
    "second_angle": ("angle from {target} to the second opponent", "deg"),
    "opponent_to_ball": ("opponents' distance to the ball", "m"),
    "head_start": ("head start to the ball over the opponents", "m"),
    "last_behind": ("distance behind the last opponent", "m"),
    "mate_x": ("teammate's x", "m"),
    "mate_y": ("teammate's y", "m"),
    "opening_width": ("width of the goal's open part", "deg"),
    "opening_y": ("opening's y", "m"),
    "goal_bearing": ("bearing of the goal", "deg"),
    "near_clear": ("free space for a shot at the near corner", "m"),
    "far_clear": ("free space for a shot at the far corner", "m"),
    "near_wall_clear": ("free space for a shot by the near wall", "m"),
    "far_wall_clear": ("free space for a shot by the far wall", "m"),
    "pass_clear": ("free space for a pass", "m"),
}
"""The name and the unit of every feature but `role` and `number`."""

_ROLE_GROUPS = {
    "not holding the ball": [role for role in MATCH_ROLES if role != MATCH_ROLES[HOLDING]],
    "not nearer the ball than its teammate": [
        role for role in MATCH_ROLES if "nearer" not in role and role != MATCH_ROLES[HOLDING]
    ],
    "nearer the ball than its teammate": [role for role in MATCH_ROLES if "nearer" in role],
    "farther from the ball than its teammate": [role for role in MATCH_ROLES if "farther" in role],
}


def option_words(choice: int, option: int) -> str:
    name = CHOICES[choice][option]
    return f"aim {'at ' * name.startswith('the ')}{name}" if CHOICES[choice] is FACES else name


def roles_called(words: str) -> list[int]:
    return [MATCH_ROLES.index(role) for role in _ROLE_GROUPS[words]]


def role_words(numbers: Iterable[int]) -> str:
    left, words = [MATCH_ROLES[number] for number in numbers], []
    for name, group in _ROLE_GROUPS.items():
        if set(group) <= set(left):
            words.append(name)
            left = [role for role in left if role not in group]
    return " or ".join(words + left)


def span_words(feature: str, low: float, high: float, holding: bool) -> str:
    """A feature is at least `low` and under `high`. Either may be infinite, and if they are equal it is just that."""
    whole = [number for number in range(len(MATCH_ROLES)) if low <= number < high or number == low]
    if feature == "role":
        return role_words(whole)
    if feature == "number":
        return " or ".join(f"robot {number}" for number in whole if number < 2)
    name, unit = FEATURE_WORDS.get(feature, (feature.replace("_", " "), ""))
    name = name.format(target="the opening" if holding else "the ball")
    first, last = (f"{math.degrees(v):.0f}" if unit == "deg" else f"{round(v, 2) + 0.0:g}" for v in (low, high))
    span = f"under {last}" if low == -math.inf else f"over {first}" if high == math.inf else f"{first} to {last}"
    return f"{name} {first if low == high else span} {unit}".rstrip()
