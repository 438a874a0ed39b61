"""`calibrate mirror`."""

from pathlib import Path

import click

from calibration.commands import _places
from calibration.commands._shared import check_outputs, profile_option, save_and_say
from onboard.support.cli import PATH, json_option, print_json, say

_RADIUS = click.FloatRange(0, 20_000)


@click.command()
@click.argument("image", type=PATH)
@profile_option
@click.option("--centre", type=_places.pixel, metavar="X,Y", help="Use this centre instead of finding it.")
@click.option("--inner", type=_RADIUS, metavar="PIXELS", help="Use this radius for the robot's body.")
@click.option("--outer", type=_RADIUS, metavar="PIXELS", help="Use this radius for the mirror's rim.")
@click.option("--overlay", type=PATH, help="Save the photo with the ring and struts drawn on it.")
@json_option
def command(
    image: Path,
    path: Path,
    centre: tuple[float, float] | None,
    inner: float | None,
    outer: float | None,
    overlay: Path | None,
    as_json: bool,
) -> None:
    """Find the mirror's centre, usable ring and struts in a photo.

    Take the photo with the robot's own camera, on the field, with nobody standing close.

    \b
    Example:
      calibrate mirror field.png --profile robot.toml --overlay ring.png
    """
    import msgspec

    from calibration.knocks import with_mirror
    from calibration.mirror import find_mirror
    from onboard.images import read_image, size_of, write_image
    from onboard.profile import load_or_new_profile
    from onboard.support.settings import convert
    from onboard.vision.overlay import draw_overlay
    from onboard.vision.settings import Mirror
    from onboard.vision.sightings import Scene

    photo = read_image(image)
    loaded = load_or_new_profile(path)
    profile = loaded.for_picture(size_of(photo), image)
    check_outputs(path, overlay, [image])
    fields = msgspec.to_builtins(find_mirror(photo, centre, image))
    fields |= {key: radius for key, radius in (("inner_radius", inner), ("outer_radius", outer)) if radius is not None}
    mirror = convert(fields, Mirror, "--inner and --outer")
    profile, knocked = with_mirror(profile, mirror, photo)
    if overlay:
        write_image(overlay, draw_overlay(photo, Scene(), profile))
        say(f"Wrote {overlay}.")
    ring = f"from {mirror.inner_radius:.0f} to {mirror.outer_radius:.0f} pixels"
    say(
        f"The centre is {mirror.centre[0]:g},{mirror.centre[1]:g}. The ring runs {ring}. "
        f"Struts found: {len(mirror.struts)}."
    )
    if knocked:
        say(knocked)
    save_and_say(path, loaded, profile, "the mirror")
    if as_json:
        print_json(fields)
