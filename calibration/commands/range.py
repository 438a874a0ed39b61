"""`calibrate range`."""

from pathlib import Path
from typing import Literal

import click

from calibration.commands._shared import height_option, profile_option, robot_option, save_and_say
from onboard.support.cli import PATH, json_option, print_json, say


@click.command()
@click.argument("table", type=PATH)
@profile_option
@click.option(
    "--unit",
    type=click.Choice(["m", "cm", "mm"], case_sensitive=False),
    help="The unit of the distances, if the table does not give it.",
)
@click.option(
    "--measured-to",
    type=click.Choice(["floor", "ball"], case_sensitive=False),
    default="floor",
    show_default=True,
    help="What you measured to: marks on the floor, or the middle of a ball.",
)
@click.option("--columns", type=(int, int), metavar="RADIUS DISTANCE", help="Which columns to use. The first is 1.")
@click.option(
    "--sheet", metavar="NAME", help="The sheet of an .xlsx file.  [default: the one that was open when you saved]"
)
@robot_option
@height_option
@json_option
def command(
    table: Path,
    path: Path,
    unit: str | None,
    measured_to: Literal["floor", "ball"],
    columns: tuple[int, int] | None,
    sheet: str | None,
    robot: str | None,
    mirror_height: float | None,
    as_json: bool,
) -> None:
    """Calibrate the range from tape measurements in a CSV or .xlsx table.

    Each row has a radius, in pixels from the mirror's centre, and a distance from the robot's centre. Name the
    columns radius_px and distance_cm (or distance_m, or distance_mm). About ten rows are enough.

    \b
    Example:
      calibrate range tape.csv --profile robot.toml --unit cm
    """
    from calibration.heights import describe_heights, with_heights
    from calibration.tape.curve import describe_tape, fit_tape
    from calibration.tape.sheet import MAX_TABLE_BYTES
    from calibration.tape.table import parse_table
    from onboard.profile import load_or_new_profile
    from onboard.support.files import read_bytes

    samples, notes = parse_table(read_bytes(table, MAX_TABLE_BYTES), table, unit, columns, sheet)
    loaded = load_or_new_profile(path)
    fit = fit_tape(loaded, samples, table, measured_to)
    profile = with_heights(fit.profile, robot, mirror=mirror_height)
    for line in (*notes, describe_tape(fit), describe_heights(profile.heights)):
        say(line)
    save_and_say(path, loaded, profile, "the range curve")
    if as_json:
        bad_rows = [bad.sample.place for bad in fit.bad_rows]
        reach = round(max(row.distance for row in fit.used), 4)
        print_json({"error_m": round(fit.error_m, 4), "rows": len(fit.used), "bad_rows": bad_rows, "reach_m": reach})
