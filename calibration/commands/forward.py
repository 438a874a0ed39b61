"""`calibrate forward`."""

from pathlib import Path

import click

from calibration.commands import _places
from calibration.commands._shared import profile_option, save_and_say
from onboard.support.cli import PATH, json_option, print_json, say


@click.command()
@click.argument("image", type=PATH)
@profile_option
@click.option("--left", type=PATH, metavar="IMAGE", help="A photo with the ball on the robot's left.")
@click.option(
    "--ball",
    type=_places.pixel,
    metavar="X,Y",
    help="The ball's middle in IMAGE. Without this, it is found by its colour.",
)
@json_option
def command(image: Path, path: Path, left: Path | None, ball: tuple[float, float] | None, as_json: bool) -> None:
    """Find the forward direction, from a photo with the ball straight ahead of the kicker.

    Put the ball about 0.3 m from a junior robot, or 1 m from a mid-size one. Be exact: at 0.3 m, a ball that is 5 mm
    to the side gives an error of one degree.

    Some cameras flip their picture. So you must also give --left once, before the robot may drive.

    \b
    Example:
      calibrate forward ahead.png --left left.png --profile robot.toml
    """
    from calibration.forward import describe_forward, find_ball, with_ahead, with_left
    from onboard.images import read_image, size_of
    from onboard.profile import load_profile

    profile = loaded = load_profile(path)
    photo = read_image(image)
    profile.require("mirror", *(["colours"] if left or not ball else []), path=path)
    profile.check_picture(size_of(photo), image)
    ball = ball or find_ball(profile, photo, image)
    profile = with_ahead(profile, ball, image)
    if left:
        profile = with_left(profile, find_ball(profile, read_image(left), left), left)
    assert profile.forward
    say(f"The ball is at {ball[0]:.0f},{ball[1]:.0f}. {describe_forward(profile.forward)}")
    save_and_say(path, loaded, profile, "the forward direction")
    if as_json:
        print_json({"ball": ball, "angle_deg": profile.forward.angle_deg, "flipped": profile.forward.flipped})
