"""`calibrate colours`."""

from pathlib import Path

import click

from calibration.commands import _places
from calibration.commands._shared import profile_option, save_and_say
from onboard.support.cli import PATH, say


@click.command()
@click.argument("image", type=PATH)
@profile_option
@click.option("--ball", type=_places.pixel, metavar="X,Y", help="A pixel on the ball.")
@click.option("--yellow", type=_places.pixel, metavar="X,Y", help="A pixel on the yellow goal.")
@click.option("--blue", type=_places.pixel, metavar="X,Y", help="A pixel on the blue goal.")
@click.option("--marker", type=_places.pixel, metavar="X,Y", help="A pixel on the teammate's marker.")
@click.option("--add", is_flag=True, help="Add these shades to the ones already taught, instead of replacing them.")
@click.option(
    "--remove",
    type=_places.pixel,
    metavar="X,Y",
    multiple=True,
    help="A pixel on something that the robot should ignore.",
)
@click.option("--venue", metavar="NAME", help="Use this venue. A new venue starts as a copy of the current one.")
def command(
    image: Path,
    path: Path,
    add: bool,
    remove: tuple[tuple[float, float], ...],
    venue: str | None,
    **pixels: tuple[float, float] | None,
) -> None:
    """Learn the colours from a photo. Give one pixel on each thing.

    The floor and the background are learned from the same photo. A colour that you leave out stays as it was.

    \b
    Example:
      calibrate colours field.png --profile robot.toml \\
        --ball 402,251 --yellow 318,52 --blue 322,431 --marker 190,260
    """
    import math

    from calibration.colours import add_colour, learn_colours, remove_colour
    from calibration.colours.venues import colours_before_teaching
    from onboard.images import read_image, size_of
    from onboard.profile import load_or_new_profile
    from onboard.support.errors import InputError
    from onboard.vision.eye import Eye
    from onboard.vision.settings import TARGETS

    clicks = {name: pixel for name in TARGETS if (pixel := pixels[name])}
    if not clicks and not remove:
        raise click.UsageError("Give at least one of --ball, --yellow, --blue, --marker and --remove.")
    photo = read_image(image)
    loaded = load_or_new_profile(path)
    profile = loaded.for_picture(size_of(photo), image)
    profile.require("mirror", path=path)
    profile = profile.at_venue(venue) if venue else profile
    mirror, colours = profile.mirror, profile.here.colours
    assert mirror
    if add and colours:
        for name, pixel in clicks.items():
            colours = add_colour(colours, photo, mirror, name, pixel)
    elif clicks:
        colours = learn_colours(photo, mirror, clicks, colours_before_teaching(profile, clicks))
    if colours is None:
        raise InputError(path, "has no colours to remove a shade from", "Teach one first, with --ball X,Y.")
    for pixel in remove:
        colours = remove_colour(colours, photo, mirror, pixel)
    profile = profile.with_here(colours=colours)

    scene = Eye(profile, path).see(photo)
    for name, seen in scene.targets().items():
        where = "seen in this photo at {:.0f},{:.0f}".format(*seen.pixel) if seen else "not seen in this photo"
        say(f"{name}: {' '.join(colours.shades(name))}, {where}" if colours.shades(name) else f"{name}: not taught")
        if name in clicks and (seen is None or math.dist(seen.pixel, clicks[name]) > min(photo.shape[:2]) / 4):
            say(
                "  That is not where you clicked. Click its middle. "
                "The robot must see floor between itself and the thing."
            )
    save_and_say(path, loaded, profile, f"the colours of the venue {profile.venue!r}")
