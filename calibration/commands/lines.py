"""`calibrate lines`."""

import math
from pathlib import Path

import click

from calibration.commands import _places
from calibration.commands._shared import (
    check_outputs,
    field_option,
    height_option,
    profile_option,
    robot_option,
    save_and_say,
)
from onboard.support.cli import PATH, json_option, print_json, say


@click.command()
@profile_option
@field_option
@click.option(
    "--view",
    "given",
    type=(PATH, _places.pose),
    multiple=True,
    required=True,
    metavar="IMAGE X,Y,HEADING",
    help="A photo, and the robot's pose in it. Give this option two or three times.",
)
@click.option("--overlay", type=PATH, help="Save the photos with the fitted lines drawn on them.")
@robot_option
@height_option
@json_option
def command(
    path: Path,
    field: str | None,
    given: tuple[tuple[Path, tuple[float, float, float]], ...],
    overlay: Path | None,
    robot: str | None,
    mirror_height: float | None,
    as_json: bool,
) -> None:
    """Calibrate the range and the mirror's tilt from the field's lines.

    Give the robot's pose in each photo. X and Y are metres from the centre spot: +x points to the yellow goal, and +y
    to the left of that. HEADING is degrees anticlockwise from +x. An error of 3 cm and 5° does no harm.

    Turn the robot to a new heading for each photo. For one photo, put it near a line.

    \b
    Example:
      calibrate lines --profile robot.toml --field junior \\
        --view a.png 0,0,0 --view b.png 0.65,0.4,90 --view c.png -0.65,-0.4,225
    """
    from calibration.heights import describe_heights, with_field_heights, with_heights
    from calibration.lines.field import chosen_field
    from calibration.lines.fit import fit_lines
    from calibration.lines.model import Pose, View
    from calibration.lines.report import describe_lines, draw_fit
    from onboard.images import read_image, write_image
    from onboard.profile import load_profile

    loaded = load_profile(path)
    markings = chosen_field(field, loaded.field)
    profile = with_heights(with_field_heights(loaded, markings), robot, mirror=mirror_height)
    profile.require_ahead(path)
    check_outputs(path, overlay, [image for image, _ in given])
    views = [View(str(image), read_image(image), Pose(*pose)) for image, pose in given]
    say("Fitting the lines...")
    fit = fit_lines(profile, markings, views)
    say(describe_lines(fit, views))
    say(describe_heights(profile.heights))
    if overlay:
        write_image(overlay, draw_fit(fit, markings, views))
        say(f"Wrote {overlay}.")
    save_and_say(path, loaded, fit.profile, "the range and the mirror's tilt")
    if as_json:
        poses = [[round(x, 3), round(y, 3), round(math.degrees(heading), 1)] for x, y, heading in fit.poses]
        print_json({"error_m": round(fit.error_m, 4), "poses": poses, "matched": [round(m, 2) for m in fit.matched]})
