"""The JSON API. A request is about the person whose token it carries, and can name no other."""

from flask import Flask, Response, abort, g, request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import HTTPException, Unauthorized

from scop_adapters.server.pace import Pace
from scop_adapters.server.tokens import Tokens, claimed_owner
from scop_core import (
    MAX_ORDER_BYTES,
    ORDERS,
    BrickFailure,
    Ear,
    Health,
    Household,
    ScopError,
    StatusView,
    TodayView,
    carry_out,
    read_order,
    to_json,
)

LABEL = "API"
NO_TOKEN = "Send a token from `scop token`, as the header Authorization: Bearer TOKEN."
VIEWS: dict[str, type[TodayView | StatusView | Health]] = {
    "today": TodayView,
    "status": StatusView,
    "health": Health,
}
EXPLANATIONS = {
    404: f"GET /api/ and one of {', '.join(VIEWS)}, or POST /api/ and one of {', '.join(ORDERS)}.",
    413: f"A request has at most {MAX_ORDER_BYTES} bytes.",
}


def create_app(household: Household) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_ORDER_BYTES
    pace = Pace()

    @app.before_request
    def admit() -> None:
        g.ear = _bearer(household)
        pace.admit(g.ear.name)

    @app.get(f"/api/<any({', '.join(VIEWS)}):name>")
    def read(name: str) -> Response:
        with g.ear.desk() as desk:
            data = VIEWS[name](desk.coach, desk.now).data()
        return _json(data, 200 if data.get("ok", True) else 503)

    @app.post(f"/api/<any({', '.join(ORDERS)}):kind>")
    def write(kind: str) -> Response:
        body = request.get_data()
        told = g.ear.take(lambda desk: carry_out(kind, read_order(body), desk))
        if told.is_refusal:
            abort(400, told.text)
        return _json({"text": told.text, "record": told.record})

    app.register_error_handler(HTTPException, _refuse)
    for kind in (ScopError, BrickFailure):  # the request was sound, but the coach is not
        app.register_error_handler(kind, lambda error: _json({"error": str(error)}, 503))
    return app


def _bearer(household: Household) -> Ear:
    given = request.authorization
    token = (given.token or "") if given and given.type == "bearer" else ""
    ear = household.ear(claimed_owner(token) or "", LABEL)
    if ear is None or not Tokens(ear.folder).accepts(token):
        advice = "That token is wrong, or revoked." if token else NO_TOKEN
        raise Unauthorized(advice, www_authenticate=WWWAuthenticate("bearer"))
    return ear


def _refuse(error: HTTPException) -> Response:
    status = error.code or 500
    response = _json({"error": EXPLANATIONS.get(status, error.description)}, status)
    response.headers.extend(each for each in error.get_headers() if each[0] != "Content-Type")
    return response


def _json(data: object, status: int = 200) -> Response:
    headers = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
    return Response(f"{to_json(data)}\n", status, headers, mimetype="application/json")
