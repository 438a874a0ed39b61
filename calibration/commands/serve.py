"""`calibrate serve`."""

from pathlib import Path

import click

from calibration.commands._shared import field_option
from onboard.support.cli import PATH, say

LOOPBACK = "127.0.0.1"


@click.command()
@click.argument("photos", type=PATH, nargs=-1)
@click.option("--profile", "path", type=PATH, default="robot.toml", show_default=True, help="Made if it is not there.")
@click.option("--camera", metavar="pi|INDEX|VIDEO|FOLDER", help="By default the profile's own, or else pi.")
@field_option
@click.option("--host", default=LOOPBACK, show_default=True, help="0.0.0.0 lets a phone on the same network in.")
@click.option("--port", type=click.IntRange(0, 65535), default=8765, show_default=True, help="0 takes any free one.")
def command(photos: tuple[Path, ...], path: Path, camera: str | None, field: str | None, host: str, port: int) -> None:
    """Calibrate in a browser, on the live camera or on saved PHOTOS.

    Open the address that this prints. It holds a token that is new each time, and nothing is served without it.

    \b
    Examples:
      calibrate serve --profile robot.toml --host 0.0.0.0
      calibrate serve photos/ --profile robot.toml
    """
    import signal
    import sys
    from contextlib import closing

    from calibration.lines.field import chosen_field_if_marked
    from calibration.page.feed import Photos, open_feed
    from calibration.page.server import listen, qr_code
    from calibration.page.workshop import Workshop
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
    with closing(Photos(photos) if photos else open_feed("pi" if source is None else str(source), profile)) as feed:
        shop = Workshop(path, profile, feed, markings)
        try:
            shop.controls.set_light(profile.here.light)
        except InputError as error:
            say(f"{error} The camera is on automatic for now.")
        server, address = listen(shop, host or LOOPBACK, port)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        signal.signal(getattr(signal, "SIGHUP", signal.SIGTERM), signal.default_int_handler)
        if host == LOOPBACK:
            say(f"Only this machine can connect. From a laptop, first: ssh -L {server.port}:{host}:{server.port} ROBOT")
        elif sys.stderr.isatty():
            say(qr_code(address))
        for rescue in shop.offers:
            say(f"{rescue.file} holds work that was not saved. The page offers to bring it back.")
        say("Open this address, and press Ctrl-C here when you have saved:")
        click.echo(address)
        server.serve_forever()
    if shop.saved != profile:
        say(f"Wrote {path}.")
    if shop.rescue:
        say(f"The page had work that was not saved. It is in {shop.rescue.file}, and the next start will offer it.")
    say(f"Next: {shop.saved.next_command(path, 'onboard doctor --profile FILE')}")
