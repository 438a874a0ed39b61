"""`onboard see`."""

import math
from pathlib import Path
from typing import TYPE_CHECKING

import click

from onboard.support.cli import PATH, json_option, print_json, say

if TYPE_CHECKING:
    from onboard.vision.sightings import Sighting


@click.command()
@click.argument("images", type=PATH, nargs=-1, required=True, metavar="IMAGE...")
@click.option("--profile", "path", type=PATH, required=True, help="The robot's profile.")
@click.option(
    "--overlay",
    type=PATH,
    help="Save a picture of what was seen, beside the colour mask. For several photos, give a folder.",
)
@json_option
def command(images: tuple[Path, ...], path: Path, overlay: Path | None, as_json: bool) -> None:
    """Show where the robot sees the ball, the goals, the marker and other robots in photos.

    An IMAGE may be a folder. Bearings are degrees anticlockwise from ahead.

    \b
    Example:
      onboard see --profile robot.toml field.png --overlay seen.png
    """
    import numpy as np

    from onboard.images import list_photos, read_image, write_image
    from onboard.profile import load_profile
    from onboard.support.files import refuse_to_overwrite
    from onboard.vision.eye import Eye
    from onboard.vision.overlay import describe, draw_overlay, paint_mask

    profile = load_profile(path)
    eye = Eye(profile, path)
    files = list_photos(images)
    targets = _overlay_paths(overlay, files) if overlay else []
    refuse_to_overwrite(targets, files)
    for index, file in enumerate(files):
        frame = read_image(file)
        scene = eye.see(frame, file)
        sightings = scene.targets()
        if as_json:
            targets_seen = {name: seen and _fields(seen) for name, seen in sightings.items()}
            print_json({"file": str(file), **targets_seen, "robots": [_fields(robot) for robot in scene.robots]})
        else:
            found = [f"{name} {describe(seen)}" for name, seen in sightings.items() if seen]
            found += [f"robot {describe(robot)}" for robot in scene.robots]
            click.echo(f"{click.format_filename(file)}: {', '.join(found) or 'nothing seen'}")
        if targets:
            write_image(
                targets[index], np.hstack([draw_overlay(frame, scene, profile), paint_mask(eye.classify(frame))])
            )
    if overlay:
        say(f"Wrote {overlay}.")
    if profile.forward is None:
        say("The forward direction is not calibrated yet, so bearings count from the top of the picture.")
    if profile.current_range is None:
        say("The range is not calibrated yet, so the robot does not look for other robots.")
    say(f"Next: {profile.next_command(path, 'onboard doctor --profile FILE')}")


def _overlay_paths(overlay: Path, files: list[Path]) -> list[Path]:
    from onboard.images import IMAGE_SUFFIXES

    if overlay.suffix.lower() in IMAGE_SUFFIXES:
        if len(files) > 1:
            raise click.UsageError(f"--overlay names one picture, but there are {len(files)} photos. Name a folder.")
        return [overlay]
    alike = len({file.stem.casefold() for file in files}) < len(files)
    return [overlay / f"{f'{number}-' if alike else ''}{file.stem}.png" for number, file in enumerate(files, 1)]


def _fields(seen: "Sighting") -> dict[str, object]:
    beyond = seen.range == math.inf
    fields: dict[str, object] = {
        "pixel": [round(coordinate, 1) for coordinate in seen.pixel],
        "bearing_deg": round(math.degrees(seen.bearing), 2),
        "range_m": None if seen.range is None or beyond else round(seen.range, 3),
        "beyond_range": beyond,
    }
    if seen.open_width:
        angles = {"width_deg": seen.width, "open_bearing_deg": seen.open_bearing, "open_width_deg": seen.open_width}
        fields |= {key: round(math.degrees(angle), 2) for key, angle in angles.items()}
    return fields
