"""Renders a view, with the news of the visitor's last action."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, Literal, NamedTuple

from flask import current_app, g, redirect, request
from flask.typing import ResponseReturnValue

from scop_core.html import templates_of


class Undo(NamedTuple):
    kind: str
    told_at: datetime
    path: str  # of the view that shows the change


class News(NamedTuple):
    text: str
    level: Literal["ok", "warning", "fault"] = "ok"
    undo: Undo | None = None
    typed: Mapping[str, str] = {}  # into a form that was refused


def show(view: str, **facts: Any) -> str:
    visit = g.get("visit")
    news = (
        visit
        and request.method == "GET"
        and current_app.extensions["news"].pop(visit.form_key, None)
    )
    template = templates_of("scop_adapters.page").get_template(f"{view}.html")
    return template.render(visit=visit, news=news, **facts)


def tell(news: News, path: str) -> ResponseReturnValue:
    """Through a redirect, so that a reload repeats nothing."""
    current_app.extensions["news"][g.visit.form_key] = news
    if news.undo:
        current_app.extensions["undos"][g.visit.form_key] = news.undo
    return redirect(path, 303)
