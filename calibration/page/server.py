"""Listening for the browser, and telling the user where."""

import ipaddress
import logging
import secrets
import socket

import cv2
import numpy as np
from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server

from calibration.page.app import make_app
from calibration.page.session import EditSession
from onboard.support.errors import InputError

_EASY_TO_TYPE = "abcdefghjkmnpqrstuvwxyz23456789"
_TOKEN_LENGTH = 16


class _Handler(WSGIRequestHandler):
    timeout = 20  # A phone that leaves the network must not hold a thread for ever.


def listen(session: EditSession, host: str, port: int) -> tuple[BaseWSGIServer, str]:
    """Return a server that is ready to run, and its address with a new token."""
    token = "".join(secrets.choice(_EASY_TO_TYPE) for _ in range(_TOKEN_LENGTH))
    logging.getLogger("werkzeug").setLevel(logging.CRITICAL)  # Its log would repeat the token ten times a second.
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as listener:
            address, port = listener.getsockname()[:2]
            app = make_app(session, token)
            server = make_server(address, port, app, threaded=True, request_handler=_Handler, fd=listener.fileno())
    except (OSError, TypeError) as error:
        raise InputError(
            f"{host}:{port}", f"cannot be used for the page ({error})", "Try another --port or --host."
        ) from None
    if ipaddress.ip_address(address).is_unspecified:
        address = f"{socket.gethostname()}.local"
    return server, f"http://{f'[{address}]' if ':' in address else address}:{port}/{token}/"


def qr_code(text: str) -> str:
    """Two rows of modules to a line of text, light on a dark terminal."""
    light = np.pad(cv2.QRCodeEncoder.create().encode(text) > 0, 1, constant_values=True).astype(int)
    rows = zip(light[::2], light[1::2], strict=False)
    return "\n".join("".join(" ▀▄█"[index] for index in upper + 2 * lower) for upper, lower in rows)
