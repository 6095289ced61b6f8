"""Templates, which escape all that they are given."""

import re
from functools import cache
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from scop_core.phrases import clock_time, count, day_name, pause_text

STYLESHEET = Path(__file__).with_name("style.css")


@cache
def templates_of(package: str) -> jinja2.Environment:
    """Those in its folder `templates`. They may use the shared ones, such as document.html."""
    loaders = [jinja2.PackageLoader(package), jinja2.PackageLoader("scop_core.html", "parts")]
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "count": count,
        "clock": clock_time,
        "day_name": day_name,
        "pause_text": pause_text,
        "prose": _prose,
        "percent": "{:.0%}".format,
    }
    environment.globals["stylesheet"] = lambda: STYLESHEET.read_text("utf-8")
    return environment


def _prose(text: str) -> Markup:
    """The sentences that the command line shares put commands between backticks."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))
