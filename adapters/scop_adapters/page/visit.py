"""Who is looking, and whether a write really comes from their own page."""

import hmac
from hashlib import sha256
from urllib.parse import urlsplit

import attrs
from flask import abort, current_app, redirect, request
from flask.typing import ResponseReturnValue

from scop_adapters.page.showing import show
from scop_adapters.server.tokens import Tokens, claimed_owner
from scop_core import Ear, Household

LABEL = "page"
COOKIE_DAYS = 400  # the longest that browsers keep one


@attrs.frozen
class Visit:
    ear: Ear
    _cookie: str

    @property
    def form_key(self) -> str:
        """Each form carries it, and another site cannot know it."""
        return hmac.new(self._cookie.encode(), b"form", sha256).hexdigest()

    def check_form(self) -> None:
        if not hmac.compare_digest(request.form.get("key", "").encode(), self.form_key.encode()):
            abort(
                403,
                "That form is out of date, and nothing was changed. Go back, "
                "reload, and try again.",
            )


def recognise(household: Household) -> Visit | None:
    cookie = request.cookies.get(_cookie_name(), "")
    ear = household.ear(claimed_owner(cookie) or "", LABEL)
    return Visit(ear, cookie) if ear and Tokens(ear.folder).accepts_cookie(cookie) else None


def refuse_other_sites() -> None:
    """Browsers send Sec-Fetch-Site only to HTTPS and loopback, and Origin everywhere."""
    site, origin = request.headers.get("Sec-Fetch-Site"), request.origin
    is_ours = (
        site == "same-origin" if site else not origin or origin.partition("://")[2] == request.host
    )
    if not is_ours:
        abort(
            403,
            "That came from another site, and nothing was changed. Behind a proxy, "
            "pass the Host header on.",
        )


def sign_in() -> ResponseReturnValue:
    """A link has its token after the #, which browsers never send. A script posts it here."""
    if request.method != "POST":
        return show("signin", is_wrong=False)
    token = request.form.get("token", "").rpartition("#")[2].strip()
    ear = current_app.extensions["household"].ear(claimed_owner(token) or "", LABEL)
    if ear is None or not Tokens(ear.folder).accepts(token):
        return show("signin", is_wrong=True), 403
    response = redirect("/", 303)
    response.set_cookie(
        _cookie_name(),
        Tokens.cookie_for(token),
        max_age=COOKIE_DAYS * 86_400,
        secure=(request.origin or "").startswith("https:"),
        httponly=True,
        samesite="Lax",
    )
    return response


def sign_out() -> ResponseReturnValue:
    response = redirect("/signin", 303)
    response.delete_cookie(_cookie_name())
    return response


def _cookie_name() -> str:
    """Cookies ignore the port, so a demo would otherwise sign you out of your own page."""
    return f"scop{urlsplit(f'//{request.host}').port or ''}"
