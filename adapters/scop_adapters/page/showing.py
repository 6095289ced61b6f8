"""Renders a view, with the news of the visitor's last action."""

from typing import Any, NamedTuple

from flask import current_app, g, redirect, request
from flask.typing import ResponseReturnValue

from scop_core.html import templates_of


class News(NamedTuple):
    text: str
    is_fault: bool = False
    undo: str = ""  # the path that takes it back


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
    return redirect(path, 303)
