"""Colours with no click: choose the places that a person would click, and learn from those."""

import contextlib
import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from calibration.auto.candidates import GOALS, Candidate, Candidates, find_candidates
from calibration.auto.photos import Photo
from calibration.colours import add_colour, learn_colours
from calibration.colours.venues import colours_before_teaching
from calibration.forward import Pixel
from onboard.images import Image
from onboard.profile import Profile
from onboard.support.errors import InputError
from onboard.vision.eye import Eye
from onboard.vision.settings import Colours, Mirror

LEAST_PAIR = 0.1
AMBIGUOUS_BALL = 0.85
"""A second orange thing with this share of the first one's score could as well be the ball."""


class Place(NamedTuple):
    photo: int
    pixel: Pixel


def find_ball_place(image: Image, mirror: Mirror) -> Pixel | None:
    balls = find_candidates(image, mirror)["ball"]
    return balls[0].pixel if balls else None


def choose_ball(candidates: Sequence[Candidate], source: object) -> Candidate:
    if not candidates:
        remedy = "Put an orange ball on the carpet, about 0.4 m from the robot's centre (1 m for a mid-size robot)."
        raise InputError(source, "shows no orange ball", remedy)
    if len(candidates) > 1 and candidates[1].score > AMBIGUOUS_BALL * candidates[0].score:
        places = "{:.0f},{:.0f} and {:.0f},{:.0f}".format(*candidates[0].pixel, *candidates[1].pixel)
        cause = f"shows two things that could be the ball, at {places}"
        raise InputError(source, cause, "Take other orange things off the field.")
    return candidates[0]


def facing_goals(things: Candidates) -> Candidates:
    """When the pose is unknown, accept a yellow and a blue goal only if they are on opposite sides of the robot."""

    def likelihood(pair: tuple[Candidate, ...]) -> float:
        return math.sqrt(pair[0].score * pair[1].score) * math.sin((pair[0].direction - pair[1].direction) / 2) ** 2

    pair = max(product(things["yellow"], things["blue"]), key=likelihood, default=None)
    if pair is None or likelihood(pair) < LEAST_PAIR:
        return {name: [] for name in GOALS}
    return {name: [goal] for name, goal in zip(GOALS, pair, strict=True)}


def with_colours(
    profile: Profile, photos: Sequence[Photo], found: Sequence[Candidates]
) -> tuple[Profile, dict[str, Place]]:
    """Learn the best candidate for each target. A colour that no photo shows, such as the marker's, stays as it was."""
    assert profile.mirror
    best = [{name: candidates[0] for name, candidates in things.items() if candidates} for things in found]
    places = _places(best)
    colours = replace(colours_before_teaching(profile, places) or Colours(), **dict.fromkeys(places, ()))
    # The floor comes from the last photo that is learned from, so let that be the ball's.
    for index in sorted({place.photo for place in places.values()}, key=lambda index: index == places["ball"].photo):
        clicks = {name: place.pixel for name, place in places.items() if place.photo == index}
        try:
            colours = learn_colours(photos[index].image, profile.mirror, clicks, colours)
        except InputError as error:
            cause = f"has colours that could not be learned ({error.problem})"
            raise InputError(photos[index].name, cause, "Check the light, or click the colours yourself.") from None
    for photo, things in zip(photos, best, strict=True):
        scene = Eye(profile.with_here(colours=colours)).see(photo.image)
        for name in (name for name in things if getattr(scene, name) is None):  # in other light, or in shadow
            with contextlib.suppress(InputError):
                colours = add_colour(colours, photo.image, profile.mirror, name, things[name].pixel)
    return profile.with_here(colours=colours), places


def _places(best: Sequence[dict[str, Candidate]]) -> dict[str, Place]:
    """Prefer one photo for all, since whatever is not clicked in a photo may be learned as background."""
    main = max(range(len(best)), key=lambda index: ("ball" in best[index], sum(t.score for t in best[index].values())))
    places = {}
    for name in ("ball", *GOALS):
        scores = {
            index: things[name].score * (2 if index == main else 1)
            for index, things in enumerate(best)
            if name in things
        }
        if scores:
            index = max(scores, key=scores.__getitem__)
            places[name] = Place(index, best[index][name].pixel)
    return places
