"""A real Chromium, which notes each console error and each request to anywhere else."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

WIDTHS = {"phone": {"width": 360, "height": 760}, "desktop": {"width": 1200, "height": 800}}
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


def find_chromium():
    return (
        os.environ.get("SCOP_TEST_CHROMIUM")
        or shutil.which("chromium")
        or shutil.which("chromium-browser")
    )


@contextmanager
def chromium():
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=find_chromium(), args=QUIET)


@contextmanager
def tab(browser, link, width="desktop", **options):
    """Signed in by that link. It fails on leaving if anything was amiss."""
    site, amiss = link.partition("/signin")[0], []
    with browser.new_context(viewport=WIDTHS[width], base_url=site, **options) as context:
        page = context.new_page()
        page.set_default_timeout(15_000)
        page.on("console", lambda message: amiss.append(message.text))
        page.on("pageerror", amiss.append)
        page.on(
            "request", lambda asked: asked.url.startswith(f"{site}/") or amiss.append(asked.url)
        )
        page.goto(link)
        page.wait_for_url(f"{site}/")
        yield page
    assert not amiss, amiss
