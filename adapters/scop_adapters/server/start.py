"""Runs the page and the API under waitress, beside the coach."""

import logging
import socket
import threading
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from waitress.server import create_server

from scop_adapters.page import app as page
from scop_adapters.page.command import PORT_FILE
from scop_adapters.page.effects import Panels
from scop_adapters.page.uploads import MAX_UPLOAD_BYTES
from scop_adapters.server.api import LABEL, create_app
from scop_core import Serving, write_private

log = logging.getLogger("scop")

LIMITS: dict[str, Any] = {
    # waitress reads a whole body before the app can refuse it.
    "max_request_body_size": MAX_UPLOAD_BYTES + 1_000_000,
    "max_request_header_size": 16_384,
    "channel_timeout": 30,
    "asyncore_loop_timeout": 15,
    "asyncore_use_poll": True,  # select() fails in a home with many databases open
}


def start(serving: Serving) -> None:
    """A port that is taken must not cost anyone a reminder, so that is only reported."""
    address, trouble = (serving.address, serving.port), None
    try:
        family = socket.AF_INET6 if ":" in serving.address else socket.AF_INET
        listener = socket.create_server(address, family=family)
    except OSError as error:
        cause = (error.strerror or "").partition(" (while")[0]
        trouble = f"It cannot listen on {address[0]}, port {address[1]}: {cause}."
        trouble += " Give `scop run` another --port or --listen."
    else:
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a line for each that waits
        server = create_server(_site(serving), sockets=[listener], ident="", **LIMITS)
        threading.Thread(target=server.run, daemon=True).start()
        serving.on_stop(server.task_dispatcher.shutdown)
        host, port = listener.getsockname()[:2]
        log.info("The server of the page and the API listens on %s, port %d.", host, port)
        for member in serving.household.members.values():
            with suppress(OSError):  # on a full disk, `scop page` falls back on the usual port
                write_private(member.folder / PORT_FILE, str(port).encode())
    for name in serving.household.members:
        if ear := serving.household.ear(name, LABEL):
            ear.report(trouble)
            serving.on_stop(partial(ear.report, None))  # the port's owner may be another `scop run`


def _site(serving: Serving) -> WSGIApplication:
    household, panels, stopping = serving.household, Panels(), threading.Event()
    api, pages = create_app(household), page.create_app(household, panels)
    threading.Thread(target=panels.keep_fresh, args=(household, stopping), daemon=True).start()
    serving.on_stop(stopping.set)

    def site(request: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        return (api if request["PATH_INFO"].startswith("/api") else pages)(request, respond)

    return site
