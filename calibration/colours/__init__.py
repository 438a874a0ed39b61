"""Learn colours from clicks on a photo, and correct them by further clicks on any frame."""

import math
from collections.abc import Mapping

import cv2
import numpy as np
from msgspec.structs import replace

from calibration.colours.false_balls import find_leds, without_false_balls
from calibration.colours.region import (
    Region,
    core,
    grow,
    in_mask,
    least_glare,
    masked_region_at,
    widened,
    with_glare,
    without_tails,
)
from calibration.palette import floor_shades, is_green, main_shades
from onboard.images import Image
from onboard.support.errors import InputError
from onboard.vision.finders.blob import Blob
from onboard.vision.labels import HUE_SPREAD, Labeller
from onboard.vision.lattice import usable_pixels
from onboard.vision.mixups import mixup
from onboard.vision.settings import MAX_SHADES, TARGETS, BallSize, Colours, Mirror
from onboard.vision.shades import Hsv, best_likeness, glare_likeness, parse, separation, to_bgr, to_shade

Click = tuple[float, float]

_MOST_PIXELS = 500_000
_FLATTEST_BALL = 3.2  # Width over length. A ball that the robot half hides has about 2.
_SAME = 2.5  # Shades with less `separation` than this cannot be told apart.
_IDENTICAL = 0.5  # Shades this close cannot be separated even by a threshold half way between them.


def learn_colours(image: Image, mirror: Mirror, clicks: Mapping[str, Click], known: Colours | None = None) -> Colours:
    """Learn each clicked target, and the floor and background from the rest of the photo.

    Targets that `known` holds and that are not clicked stay as they are, with their background. So do the shades
    that were removed, or added to the floor.
    """
    ring = _ring(image, mirror)
    reach = min(mirror.outer_radius, 0.6 * min(image.shape[:2]))
    near = replace(mirror, outer_radius=max((mirror.inner_radius + reach) / 2, mirror.inner_radius + 8))
    known = _without_wrong_goals(known) if known else None
    colours = replace(known or Colours(), floor=floor_shades(image[_ring(image, near)]), background=())
    taken = np.zeros_like(ring)
    regions = {}
    for name, click in clicks.items():
        region = regions[name] = _clicked_region(image, mirror, colours, name, click)
        shades = _shades_of(image, region, name, 3, 0.1)
        colours = replace(colours, **{name: shades}, removed=_apart_from(colours.removed, shades, _IDENTICAL))
        if name == "ball":
            colours = replace(colours, ball_size=_ball_size(region, mirror), blind_spots=())
        taken |= widened(region, min(image.shape[:2]) / 100)
    colours = replace(colours, floor=_without_targets(colours.floor, colours))
    _refuse_mixups(colours)
    kept = (
        _without_targets(_background_near(known, [name for name in TARGETS if name not in clicks]), colours)
        if known
        else ()
    )
    learned = _apart_from(_background(image[ring & ~taken], colours), kept, 1.0)
    colours = replace(colours, background=(kept + learned)[:MAX_SHADES])
    if "ball" in clicks:
        colours = replace(colours, blind_spots=find_leds(image, mirror, colours, ring & ~taken))
        colours = without_false_balls(image, mirror, colours, regions["ball"])
    return colours


def add_colour(colours: Colours, image: Image, mirror: Mirror, name: str, click: Click) -> Colours:
    """Return `colours` with the thing under the click also counted as `name`: a target, or "floor"."""
    if name == "floor":
        shades: tuple[str, ...] = (_shade_at(image, mirror, name, click),)
        # An added floor shade is kept, so a wrong one would make every later click on that target fail.
        if twins := [target for target in TARGETS if not _apart_from(shades, colours.shades(target)[:1], _SAME)]:
            remedy = f"Click the carpet. If you did, then {twins[0]} was taught wrongly, so teach it again first."
            raise InputError("The click for the floor", f"has the colour that is taught for {twins[0]}", remedy)
    else:
        region = _clicked_region(image, mirror, colours, name, click)
        shades = _shades_of(image, region, name, 2, 0.15)
        if name == "ball" and colours.ball_size is None:
            colours = replace(colours, ball_size=_ball_size(region, mirror))
    background = _apart_from(colours.background, shades, _SAME)
    key = "added_floor" if name == "floor" else name
    colours = replace(colours, background=background, removed=_apart_from(colours.removed, shades, _SAME))
    colours = replace(colours, **{key: _joined(getattr(colours, key), shades)})
    _refuse_mixups(colours)
    return colours


def remove_colour(colours: Colours, image: Image, mirror: Mirror, click: Click) -> Colours:
    """Return `colours` with the thing under the click out of the mask, or refuse. A target keeps its main shade."""
    pixel = _pixel(image, mirror, "the colour to remove", click)
    reach = max(min(image.shape[:2]) // 12, 30)
    left, top = max(pixel[0] - reach, 0), max(pixel[1] - reach, 0)
    patch = image[top : pixel[1] + reach, left : pixel[0] + reach]
    name, thing = masked_region_at(Labeller(colours)(patch), (pixel[0] - left, pixel[1] - top))
    if name is None:
        raise InputError("That spot", "is not in the mask", "Click on a part that the mask shows in colour.")
    if name == "floor":
        shades: tuple[str, ...] = (_shade_at(image, mirror, name, click),)
    else:
        shades = main_shades(patch[thing], 6, 0.03)
    shades = _apart_from(shades, colours.shades(name)[:1], _IDENTICAL)
    kept = {other: _without(getattr(colours, other), shades) for other in (*TARGETS, "floor")}
    added_floor = _apart_from(colours.added_floor, shades, _SAME)
    colours = replace(colours, removed=_joined(colours.removed, shades), added_floor=added_floor, **kept)
    if not shades or (name != "floor" and np.mean(in_mask(Labeller(colours)(patch), name)[thing]) > 0.3):
        remedy = f"Move it out of the robot's view. If {name} was taught wrongly, teach it again."
        raise InputError("That thing", f"has almost the same colour as the main shade of {name}", remedy)
    return colours


def _without(own: tuple[str, ...], shades: tuple[str, ...]) -> tuple[str, ...]:
    return own[:1] + _apart_from(own[1:], shades, _SAME)


def _ring(image: Image, mirror: Mirror) -> Region:
    return usable_pixels(mirror, Colours(), np.arange(image.shape[1]), np.arange(image.shape[0])) > 0


def _pixel(image: Image, mirror: Mirror, name: str, click: Click) -> tuple[int, int]:
    height, width = image.shape[:2]
    source = f"The click for {name} at {click[0]:g},{click[1]:g}"
    if not (0 <= click[0] < width and 0 <= click[1] < height):
        raise InputError(source, f"lies outside the {width}×{height} photo", "Give X,Y in pixels from the top left.")
    if not mirror.inner_radius <= math.dist(click, mirror.centre) <= mirror.outer_radius:
        raise InputError(
            source, "lies outside the mirror's ring", "Check X,Y, or set the ring with `calibrate mirror`."
        )
    return int(click[0]), int(click[1])


def _shade_at(image: Image, mirror: Mirror, name: str, click: Click) -> str:
    return to_shade(np.median(cv2.getRectSubPix(image, (3, 3), _pixel(image, mirror, name, click)), axis=(0, 1)))


def _clicked_region(image: Image, mirror: Mirror, colours: Colours, name: str, click: Click) -> Region:
    if name not in TARGETS:
        raise InputError(repr(name[:40]), "is not a colour to teach", f"Choose from: {', '.join(TARGETS)}.")
    pixel = _pixel(image, mirror, name, click)
    # What lies far from the click adds nothing to its colour, and a large photo is slow to search.
    reach = max(min(image.shape[:2]) // 5, 60)
    left, top = max(pixel[0] - reach, 0), max(pixel[1] - reach, 0)
    window = np.s_[top : pixel[1] + reach, left : pixel[0] + reach]
    region = _ring(image, mirror)
    near, floor = Hsv.of(image[window]), parse(colours.shades("floor"))
    carpet = best_likeness(near, filter(is_green, floor), HUE_SPREAD["floor"]) > 0.5
    allowed = region[window] & ~carpet & (separation(near, floor) > _SAME)
    region[:] = False
    region[window] = grow(image[window], (pixel[0] - left, pixel[1] - top), reach / 32, allowed, HUE_SPREAD[name])
    if name == "ball" and region.any():
        region[window] = with_glare(image[window], region[window], allowed, HUE_SPREAD[name])
    if np.count_nonzero(region) < 3:
        source = f"The click for {name} at {pixel[0]},{pixel[1]}"
        raise InputError(source, "is on the floor or on something with no colour", "Click the middle of the thing.")
    return region


def _shades_of(image: Image, region: Region, name: str, most: int, least_share: float) -> tuple[str, ...]:
    pixels = image[core(region)]
    return main_shades(least_glare(pixels) if name == "ball" else pixels, most, least_share)


def _ball_size(region: Region, mirror: Mirror) -> BallSize:
    blob = Blob.of(without_tails(region).astype(np.uint8), (0, 0), 1, mirror.centre)
    if blob.width > _FLATTEST_BALL * blob.length:
        raise InputError("The click for the ball", "is on something long and flat, such as a goal", "Click the ball.")
    sizes = blob.width, blob.length, blob.x - mirror.centre[0], blob.y - mirror.centre[1]
    return BallSize(*(round(size, 1) for size in sizes))


def _apart_from(shades: tuple[str, ...], others: tuple[str, ...], least: float) -> tuple[str, ...]:
    return tuple(shade for shade, hsv in zip(shades, parse(shades), strict=True) if _gap(hsv, others) > least)


def _gap(colour: Hsv, shades: tuple[str, ...]) -> float:
    return float(separation(Hsv(*map(np.atleast_1d, colour)), parse(shades))[0])


def _joined(shades: tuple[str, ...], more: tuple[str, ...]) -> tuple[str, ...]:
    joined = tuple(dict.fromkeys(shades + more))
    if len(joined) > MAX_SHADES:
        raise InputError("That colour", f"already has its limit of {MAX_SHADES} shades", "Teach the colours again.")
    return joined


def _without_targets(shades: tuple[str, ...], colours: Colours) -> tuple[str, ...]:
    return _apart_from(shades, tuple(shade for name in TARGETS for shade in colours.shades(name)), _SAME)


def _without_wrong_goals(colours: Colours) -> Colours:
    """Forget a goal that was stored with the wrong colour, which would block the click that corrects it."""
    wrong = [name for name in ("yellow", "blue") if mixup(replace(Colours(), **{name: colours.shades(name)}))]
    return replace(colours, **dict.fromkeys(wrong, ()))


def _refuse_mixups(colours: Colours) -> None:
    for index, name in enumerate(TARGETS):
        for other in TARGETS[index + 1 :]:
            if colours.shades(name) and not _apart_from(colours.shades(name), colours.shades(other), _SAME):
                raise InputError(f"The colours of {name} and {other}", "cannot be told apart", "Check both clicks.")
    if cause := mixup(colours):
        raise InputError("The clicks", f"were refused. {cause}", "Check that each click is on the right thing.")


def _background_near(colours: Colours, names: list[str]) -> tuple[str, ...]:
    """Return the background shades that stop something from being mistaken for one of these targets."""
    own = parse(shade for name in names for shade in colours.shades(name))
    return tuple(shade for shade in colours.background if best_likeness(Hsv.of([to_bgr(shade)]), own, 12)[0] > 0.05)


def _background(pixels: Image, colours: Colours) -> tuple[str, ...]:
    """Return the shades of other things that would be mistaken for a target, if they differ enough from it."""
    pixels = pixels[:: len(pixels) // _MOST_PIXELS + 1]
    hsv = Hsv.of(pixels)
    shades: tuple[str, ...] = ()
    for name in TARGETS:
        own = parse(colours.shades(name))
        alike = best_likeness(hsv, own, HUE_SPREAD[name])
        if name == "ball" and own:
            alike = np.maximum(alike, glare_likeness(hsv, colours.ball[0], HUE_SPREAD[name]))
        mistaken = pixels[alike > 0.25]
        # A target in shadow must not become background, so judge these as if lit like the target.
        apart = np.ones(len(mistaken), bool)
        for shade in own:
            apart &= separation(Hsv.of(mistaken)._replace(value=np.full(len(mistaken), shade.value)), [shade]) > _SAME
        if np.count_nonzero(apart) > len(pixels) / 3000:
            shades += main_shades(mistaken[apart], 3, 0.1)
    return _without_targets(shades, colours)
