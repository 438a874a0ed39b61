"""`calibrate serve`."""

from pathlib import Path

import click

from calibration.commands._shared import field_option
from onboard.support.cli import PATH, say

LOOPBACK = "127.0.0.1"


@click.command()
@click.argument("photos", type=PATH, nargs=-1)
@click.option(
    "--profile",
    "path",
    type=PATH,
    default="robot.toml",
    show_default=True,
    help="The robot's profile. It is made if it does not exist.",
)
@click.option(
    "--camera",
    metavar="pi|INDEX|VIDEO|FOLDER",
    help="Where the pictures come from.  [default: the profile's camera, or pi]",
)
@field_option
@click.option(
    "--host", default=LOOPBACK, show_default=True, help="Give 0.0.0.0 to let a phone on the same network connect."
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8765,
    show_default=True,
    help="The network port. Give 0 for any free port.",
)
def command(photos: tuple[Path, ...], path: Path, camera: str | None, field: str | None, host: str, port: int) -> None:
    """Calibrate in a browser, on the live camera or on saved PHOTOS.

    Open the address that this prints. It ends in a secret code that is new each time, and works like a password.

    \b
    Examples:
      calibrate serve --profile robot.toml --host 0.0.0.0
      calibrate serve photos/ --profile robot.toml
    """
    import signal
    import sys
    from contextlib import closing

    from calibration.lines.field import chosen_field_if_marked
    from calibration.page.feed import PhotoFeed, open_feed
    from calibration.page.server import listen, qr_code
    from calibration.page.session import EditSession
    from onboard.match.launch.options import merge_options
    from onboard.profile import load_or_new_profile
    from onboard.support.errors import InputError
    from onboard.support.files import check_writable

    if photos and camera:
        raise click.UsageError("Give PHOTOS or --camera, not both.")
    profile = load_or_new_profile(path)
    markings = chosen_field_if_marked(field, profile.field)
    check_writable(path)
    source = merge_options(profile.run, path, {"camera": camera}).camera
    with closing(PhotoFeed(photos) if photos else open_feed("pi" if source is None else str(source), profile)) as feed:
        session = EditSession(path, profile, feed, markings)
        try:
            session.controls.set_light(profile.here.light)
        except InputError as error:
            say(f"{error} For now, the camera uses automatic exposure.")
        server, address = listen(session, host or LOOPBACK, port)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        signal.signal(getattr(signal, "SIGHUP", signal.SIGTERM), signal.default_int_handler)
        if host == LOOPBACK:
            tunnel = f"ssh -L {server.port}:{host}:{server.port} ROBOT"
            say(f"Only this machine can connect. To use a laptop, first run this on the laptop: {tunnel}")
        elif sys.stderr.isatty():
            say(qr_code(address))
        for autosave in session.offers:
            say(f"{autosave.file} holds work that was not saved. The page offers to bring it back.")
        say("Open this address in a browser. When you have saved your work, press Ctrl-C here.")
        click.echo(address)
        server.serve_forever()
    if session.saved != profile:
        say(f"Wrote {path}.")
    if session.autosave:
        say(f"Some work was not saved. It is in {session.autosave.file}, and you can bring it back next time.")
    say(f"Next: {session.saved.next_command(path, 'onboard doctor --profile FILE')}")
