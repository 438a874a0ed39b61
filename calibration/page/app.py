"""The page's requests. Every address starts with the token, so nothing at all is served without it."""

import hmac
import json
from typing import Any

import cv2
import msgspec
from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException

from calibration.page import actions, camera_actions, range_actions, start_actions
from calibration.page.messages import for_page, refused_value
from calibration.page.preview import Preview
from calibration.page.session import EditSession
from calibration.page.state import state_of
from calibration.page.verdict import verdict_on_picture
from calibration.tape.sheet import MAX_TABLE_BYTES
from onboard.support.errors import InputError
from onboard.support.settings import convert

MAX_REQUEST_BYTES = 2 * MAX_TABLE_BYTES
ACTIONS = {
    name: action
    for module in (actions, camera_actions, range_actions, start_actions)
    for name, action in vars(module).items()
    if isinstance(action, type) and issubclass(action, actions.Action) and action.apply is not actions.Action.apply
}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def make_app(session: EditSession, token: str) -> Flask:
    app = Flask(__name__, static_url_path=f"/{token}")
    preview = Preview(session.profile)

    @app.before_request
    def require_token() -> Response | None:
        if hmac.compare_digest(request.path[1:].partition("/")[0].encode(), token.encode()):
            return None
        return Response("Open the whole address that `calibrate serve` printed.\n", 403, mimetype="text/plain")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    @app.errorhandler(InputError)
    def explain(error: InputError) -> Response:
        return _json({"error": for_page(str(error))}, 400)

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> Response:
        return _json({"error": error.description}, error.code or 500)

    @app.get(f"/{token}/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get(f"/{token}/state")
    def state() -> Response:
        return _json(state_of(session))

    @app.get(f"/{token}/live")
    def live() -> Response:
        nonlocal preview
        revision, profile, current = session.revision, session.profile, preview
        if current.profile is not profile:
            preview = current = Preview(profile)
        snapshot = session.feed.snapshot(request.args.get("frame", type=int))
        return _json(current.look(snapshot, "above" in request.args) | {"revision": revision})

    @app.get(f"/{token}/verdict")
    def verdict() -> Response:
        return _json(verdict_on_picture(session, request.args.get("frame", type=int))._asdict())

    @app.get(f"/{token}/photo.png")
    def photo() -> Response:
        snapshot = session.feed.snapshot(request.args.get("frame", type=int))
        return Response(cv2.imencode(".png", snapshot.frame.image)[1].tobytes(), mimetype="image/png")

    @app.post(f"/{token}/do/<name>")
    def do(name: str) -> Response:
        if name not in ACTIONS:
            return _json({"error": "There is no such action."}, 404)
        # The Pi's Flask applies MAX_CONTENT_LENGTH to forms only, and a chunked request states no length.
        if len(body := request.stream.read(MAX_REQUEST_BYTES + 1)) > MAX_REQUEST_BYTES:
            return _json({"error": f"The request is over the limit of {MAX_REQUEST_BYTES / 1e6:g} MB."}, 413)
        try:
            fields = msgspec.json.decode(body, type=dict[str, Any])
        except (ValueError, RecursionError) as error:
            raise InputError("The request", f"is not a JSON object ({error})", "Reload the page.") from None
        try:
            action = convert(fields, ACTIONS[name], "Input")
        except InputError as error:
            return _json({"error": refused_value(error)}, 400)
        with session.lock:
            return _json({"message": for_page(action.apply(session)), "state": state_of(session)})

    return app


def _json(body: object, status: int = 200) -> Response:
    # Unlike msgspec, json can write a file's name that is not UTF-8.
    data = json.dumps(msgspec.to_builtins(body, enc_hook=lambda number: number.tolist()), allow_nan=False)
    return Response(data, status, mimetype="application/json")
