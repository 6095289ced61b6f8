"""The page's routes, and what every request passes through."""

from flask import Flask, Response, g, redirect, request, send_file
from flask.typing import ResponseReturnValue, RouteCallable
from werkzeug.exceptions import HTTPException

from scop_adapters.page import actions, day, effects, health, history, progress, today, visit
from scop_adapters.page.showing import show
from scop_adapters.page.uploads import MAX_UPLOAD_BYTES, TOO_BIG
from scop_adapters.server.pace import Pace
from scop_core import BrickFailure, Household, ScopError
from scop_core.html import STYLESHEET

MAX_FORM_BYTES = 16_384
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
        "form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # with no-referrer, a form's Origin would be null
    "X-Content-Type-Options": "nosniff",
}
OPEN = ("static", "style", "sign_in")
EXPLANATIONS = {404: "There is no such page.", 413: TOO_BIG}


def create_app(household: Household, panels: effects.Panels) -> Flask:
    app, pace = Flask(__name__), Pace()
    app.config["MAX_CONTENT_LENGTH"] = MAX_FORM_BYTES
    app.extensions |= {"household": household, "panels": panels, "news": {}, "undos": {}}

    @app.before_request
    def admit() -> ResponseReturnValue | None:
        if request.method == "POST":
            visit.refuse_other_sites()
        if request.endpoint in OPEN:
            return None
        if (known := visit.recognise(household)) is None:
            return redirect("/signin", 303)
        g.visit = known
        pace.admit(known.ear.name)
        panels.visitors.add(known.ear.name)
        if request.endpoint == "upload":
            request.max_content_length = MAX_UPLOAD_BYTES + MAX_FORM_BYTES
        if request.method == "POST":
            known.check_form()
        return None

    @app.after_request
    def harden(response: Response) -> Response:
        response.headers.update(HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    @app.get("/style.css")
    def style() -> Response:
        return send_file(STYLESHEET)

    app.add_url_rule("/signin", view_func=visit.sign_in, methods=["GET", "POST"])
    views: dict[str, RouteCallable] = {
        "/": today.today,
        "/history": history.history,
        "/day/<text>": day.day,
        "/progress": progress.progress,
        "/effects": effects.effects,
        "/health": health.health,
    }
    writes: dict[str, RouteCallable] = {
        "/signout": visit.sign_out,
        "/reply": actions.reply,
        "/pause": actions.pause,
        "/resume": actions.resume,
        "/pause/<int(max=2147483647):number>/delete": actions.cancel_pause,
        "/undo": actions.undo,
        "/workout": actions.log,
        "/workout/<int(max=2147483647):number>": actions.correct,
        "/workout/<int(max=2147483647):number>/delete": actions.delete,
        "/upload": actions.upload,
        "/health": health.examine,
    }
    for method, routes in (("GET", views), ("POST", writes)):
        for path, function in routes.items():
            app.add_url_rule(path, view_func=function, methods=[method])

    app.register_error_handler(HTTPException, _refuse)
    for kind in (ScopError, BrickFailure):  # the request was sound, but the coach is not
        app.register_error_handler(
            kind, lambda error: (show("trouble", text=str(error), is_down=True), 503)
        )
    return app


def _refuse(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    return (
        show("trouble", text=EXPLANATIONS.get(status, error.description), is_down=False),
        status,
        error.get_headers(),
    )
