"""Options and closing words that the commands share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from onboard.support.cli import PATH, say
from onboard.support.files import check_writable, refuse_to_overwrite

if TYPE_CHECKING:
    from onboard.profile import Profile

profile_option = click.option("--profile", "path", type=PATH, required=True, help="The robot's profile.")
field_option = click.option(
    "--field",
    metavar="NAME|FILE",
    help="junior, or a TOML file that lists your field's lines.  [default: the profile's field, or junior]",
)
robot_option = click.option(
    "--robot",
    type=click.Choice(["junior", "midsize"], case_sensitive=False),
    help="Use this league's usual heights for the mirror, the ball and the marker.",
)
height_option = click.option(
    "--mirror-height", type=float, metavar="METRES", help="The height of the mirror's middle above the floor."
)


def check_outputs(path: Path, overlay: Path | None, photos: list[Path]) -> None:
    """Refuse, before the work, a profile or an overlay that could not be written."""
    from onboard.images import check_image_name

    check_writable(path)
    if overlay:
        check_image_name(overlay)
        refuse_to_overwrite([overlay], [path, *photos])
        check_writable(overlay)


def save_and_say(path: Path, loaded: "Profile", profile: "Profile", what: str) -> None:
    """Write what differs from `loaded`, the profile as the command read it."""
    from onboard.profile import save_profile

    profile = save_profile(path, profile, since=loaded)
    say(f"Wrote {what} to {path}.")
    say(f"Next: {profile.next_command(path, 'onboard see --profile FILE IMAGE')}")
