"""Rewrites messages that name commands or options, so that they name the page's own controls."""

import re

from onboard.support.errors import InputError

_STEPS = {"auto": "Start", "mirror": "Mirror", "colours": "Colours", "forward": "Forward"}
_STEPS |= {"lines": "Range", "range": "Range"}
_COMMAND = rf"`calibrate ({'|'.join(_STEPS)})\b[^`]*`(?: or `calibrate \w+`)?"
_PHRASES = {
    r" Run: calibrate .*": "",
    r" (?:To play at once|For a bench test)[^.]*--[^.]*\.": "",
    r", or --port emulator": "",
    r"with `calibrate auto` or `calibrate lines`": "from Start or from the field's lines",
    r"Set the focus in `calibrate serve`": "Press “Find the focus” in the Camera step",
    r"Click it in `calibrate serve`": "Tap it in the Colours step",
    r",? (?:in|with) `calibrate serve`(?: or `calibrate \w+`)?": "",
    r"add --alone if": "press “It plays alone” if",
    r"give the centre with --centre X,Y": "type the centre and both radii in the Mirror step",
    r"Check X,Y,": "Tap inside the ring,",
    r", or give their numbers with --columns 1 2": "",
    r"Leave out --unit": "Set Unit to “As in the table”",
    r"Give --unit m, cm or mm": "Choose the Unit",
}
_FIELDS = {
    "heights.mirror": ("The mirror's height", " m"),
    "heights.ball": ("The height of the ball's centre", " m"),
    "heights.marker": ("The marker's height", " m"),
    "mirror.centre[0]": ("Centre x", " pixels"),
    "mirror.centre[1]": ("Centre y", " pixels"),
    "mirror.inner_radius": ("The inner radius", " pixels"),
    "mirror.outer_radius": ("The outer radius", " pixels"),
    "distance_cm": ("The distance", " cm"),
    "heading_deg": ("The heading", "°"),
    "x": ("x", " m"),
    "y": ("y", " m"),
}
_BOUNDS = {"<=": "at most", ">=": "at least", "<": "less than", ">": "more than"}
_EXPECTED = re.compile(r"Expected `(?:float|int)`(?: ([<>]=?) (\S+)|, got `\w+`), at `(.+)`")


def for_page(text: str) -> str:
    for phrase, ours in _PHRASES.items():
        text = re.sub(phrase, ours, text)
    return re.sub(rf"(?:\b([Rr]un|with) )?{_COMMAND}", _step, text)


def _step(command: re.Match[str]) -> str:
    verb = {"Run": "Do ", "run": "do ", "with": "in ", None: ""}[command[1]]
    return f"{verb}the {_STEPS[command[2]]} step"


def refused_value(error: InputError) -> str:
    """Why a typed value does not fit its setting, with the field's name and unit."""
    if (found := _EXPECTED.fullmatch(error.cause)) and found[3] in _FIELDS:
        name, unit = _FIELDS[found[3]]
        wanted = f"{_BOUNDS[found[1]]} {float(found[2]):g}{unit}" if found[1] else "a number"
        return f"{name} must be {wanted}." + (" Type metres, such as 0.16 for 16 cm." if unit == " m" else "")
    if found := re.fullmatch(r"(the [^`]+), at `\w+`", error.cause):
        return f"{found[1].replace('_', ' ').capitalize()}."
    return str(error)
