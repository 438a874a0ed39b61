"""Catch a colour that was taught on the wrong thing. The rules fix the goals' colours, so the hue gives it away."""

from onboard.vision.settings import TARGETS, Colours
from onboard.vision.shades import parse

# Where each hue ends, in degrees. Real yellow goals read 41 to 71, blue goals 179 to 225, and orange balls 353 to 21.
_HUE_NAMES = ((12, "red"), (33, "orange"), (95, "yellow"), (170, "green"), (270, "blue"), (345, "pink"), (361, "red"))


def mixup(colours: Colours) -> str | None:
    """Return a sentence, without its full stop, that says which colour is on the wrong thing. None if all fit."""
    looks = {name: [_hue_name(float(shade.hue)) for shade in parse(colours.shades(name))] for name in TARGETS}
    if looks["yellow"][:1] == ["blue"] and looks["blue"][:1] == ["yellow"]:
        return "The yellow and blue goals are swapped"
    for goal, other in (("yellow", "blue"), ("blue", "yellow")):
        if other in looks[goal]:
            return f"The {goal} goal was taught on something {other}"
        if looks[goal] and looks[goal][0] != goal:
            return f"The {goal} goal was taught on something {looks[goal][0]}"
    # A Middle Size ball may have any colour, but no robot may wear the colour of an orange ball.
    if looks["marker"][:1] == ["orange"] and looks["ball"][:1] not in ([], ["orange"], ["red"]):
        return "The ball and the marker are swapped"
    return None


def _hue_name(hue: float) -> str:
    return next(name for below, name in _HUE_NAMES if hue < below)
