"""`calibrate auto`."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from calibration.commands._shared import (
    check_outputs,
    field_option,
    height_option,
    profile_option,
    robot_option,
    save_and_say,
)
from onboard.support.cli import PATH, json_option, print_json, say

if TYPE_CHECKING:
    from calibration.auto import AutoFit
    from calibration.auto.colours import Place


@click.command()
@click.argument("images", type=PATH, nargs=-1, required=True, metavar="BALL_AHEAD BALL_LEFT [IMAGE]...")
@profile_option
@field_option
@click.option("--venue", metavar="NAME", help="Use this venue. A new venue starts as a copy of the current one.")
@click.option(
    "--colours-only", is_flag=True, help="Learn only the colours, and check the stored range. One photo is enough."
)
@click.option("--overlay", type=PATH, help="Save the photos with the fitted lines drawn on them.")
@robot_option
@height_option
@json_option
def command(
    images: tuple[Path, ...],
    path: Path,
    field: str | None,
    venue: str | None,
    colours_only: bool,
    overlay: Path | None,
    robot: str | None,
    mirror_height: float | None,
    as_json: bool,
) -> None:
    """Calibrate everything from two or three photos, with no clicks.

    Take the photos anywhere on the field, and move and turn the robot between them. For the first photo, put the
    orange ball exactly straight ahead, about 0.4 m from the robot's centre. For the second, put it on the robot's left.

    \b
    Examples:
      calibrate auto ahead.png left.png corner.png --profile robot.toml
      calibrate auto hall.png --colours-only --venue finals --profile robot.toml
    """
    from calibration.auto import Photo, calibrate_auto, describe_auto
    from calibration.auto.photos import check_count
    from calibration.auto.venue import calibrate_venue, describe_venue
    from calibration.lines.field import chosen_field, chosen_field_if_marked
    from calibration.lines.report import draw_fit
    from onboard.images import read_image, write_image
    from onboard.profile import load_or_new_profile

    if colours_only and (overlay or robot or mirror_height is not None):
        raise click.UsageError(
            "--colours-only changes only the colours. Leave out --overlay, --robot and --mirror-height."
        )
    check_count(len(images), least=1 if colours_only else 2)
    loaded = load_or_new_profile(path)
    profile = loaded.at_venue(venue) if venue else loaded
    check_outputs(path, overlay, list(images))
    photos = [Photo(str(image), read_image(image)) for image in images]
    say("Calibrating...")
    if colours_only:
        checked = calibrate_venue(profile, chosen_field_if_marked(field, loaded.field), photos)
        say(describe_venue(checked))
        save_and_say(path, loaded, checked.profile, f"the colours of the venue {profile.venue!r}")
        if as_json:
            verdict = {name: getattr(checked, name) for name in ("range_change", "geometry_fault", "unchecked")}
            print_json({"places": _places(checked.places), **verdict})
        raise SystemExit(1 if checked.geometry_fault else 0)
    markings = chosen_field(field, loaded.field)
    fit = calibrate_auto(profile, markings, photos, robot, mirror_height)
    say(describe_auto(fit))
    if overlay:
        write_image(overlay, draw_fit(fit.lines, markings, fit.views))
        say(f"Wrote {overlay}.")
    if not ((fit.profile.here.colours and fit.profile.here.colours.marker) or profile.radio or profile.run.alone):
        say("The teammate's marker is not taught. If it has one, add it with `calibrate colours --marker X,Y`.")
    save_and_say(path, loaded, fit.profile, "the mirror, colours, forward and range")
    if as_json:
        print_json(_summary(fit))


def _places(places: dict[str, "Place"]) -> dict[str, Any]:
    return {name: place._asdict() for name, place in places.items()}


def _summary(fit: "AutoFit") -> dict[str, Any]:
    assert fit.profile.mirror and fit.profile.forward
    return {
        "centre": fit.profile.mirror.centre,
        "places": _places(fit.places),
        "angle_deg": fit.profile.forward.angle_deg,
        "flipped": fit.profile.forward.flipped,
        "photos": [view.name for view in fit.views],
        "poses": [[round(x, 3), round(y, 3), round(math.degrees(heading), 1)] for x, y, heading in fit.lines.poses],
        "matched": [round(share, 2) for share in fit.lines.matched],
        "error_m": round(fit.lines.error_m, 4),
        "range_error": round(fit.range_error, 3),
        "bearing_error_deg": round(math.degrees(fit.bearing_error), 2),
    }
