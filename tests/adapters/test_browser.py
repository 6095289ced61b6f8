"""The real `scop run`, in a real Chromium."""

import re
import signal
import subprocess
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from tests import samples
from tests.browser import WIDTHS, tab
from tests.helpers import DAY, wait_for
from tests.service import SCOP

TITLE = "=1+1<img src=x onerror=alert(1)>\"'><b>"
IS_TOO_WIDE = "document.documentElement.scrollWidth > innerWidth"


@pytest.fixture
def link(service):
    service.add(weekly_goal=3)
    service.start()
    wait_for(lambda: "[ada] " in service.log)
    link = service.command("page").strip()
    yield link
    service.stop()
    assert link.partition("#")[2] not in service.log


def go(page, view):
    page.get_by_role("navigation").get_by_role("link", name=view).click()


def press(page, button):
    page.get_by_role("button", name=button, exact=True).click()


@pytest.mark.parametrize("width", WIDTHS)
def test_a_person_signs_in_logs_uploads_pauses_and_opens_a_day(browser, link, width, tmp_path):
    token, asked = link.partition("#")[2], []
    (tmp_path / "ride.fit").write_bytes(samples.Fit().session(samples.START, 1800).bytes())
    with tab(browser, link, width) as page:
        page.on("request", lambda request: asked.append((request.url, request.headers)))
        expect(page.get_by_role("heading", name="Reminders come at")).to_be_visible()
        page.get_by_role("link", name="See how it decided").click()
        for step in ("The belief", "The risk", "The dose", "The times", "The tone"):
            expect(page.get_by_role("heading", name=step)).to_be_visible()
        expect(page.get_by_role("img", name="A cloud around")).to_be_visible()
        assert not page.evaluate(IS_TOO_WIDE)

        go(page, "History")
        page.get_by_label("Date", exact=True).fill(str((datetime.now(UTC) - 3 * DAY).date()))
        page.get_by_role("spinbutton", name="Minutes").fill("42")
        page.get_by_label("Sport").fill(TITLE)
        press(page, "Add the workout")
        expect(page.get_by_role("status")).to_contain_text(f"Logged 42 minutes of {TITLE}")
        page.get_by_text("Correct or delete").click()
        expect(page.get_by_label("Sport").first).to_have_value(TITLE)
        assert page.locator("img").count() == 0 and not page.evaluate(IS_TOO_WIDE)

        go(page, "History")
        page.get_by_label("FIT, TCX").set_input_files(tmp_path / "ride.fit")
        press(page, "Upload")
        expect(page.get_by_role("status")).to_contain_text("1 workout added")

        go(page, "Today")
        press(page, "Pause a week")
        expect(page.get_by_role("heading", name="The coach is paused")).to_be_visible()
        for view in ("History", "Progress", "Effects", "Health"):
            go(page, view)
            expect(page.locator("nav [aria-current]")).to_have_text(view)
            assert not page.evaluate(IS_TOO_WIDE)
        press(page, "Sign out ada")
        page.goto("/history")
        expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    assert token not in str(asked)


def test_it_works_from_the_keyboard_with_no_script(browser, link, service):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(link.partition("/signin")[0])
        page.keyboard.press("Tab")
        page.keyboard.insert_text(link)
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", name="Tell the coach")).to_be_visible()
        for key in (
            "Tab",
            "Enter",
            "Tab",
            "Tab",
            "Tab",
            "Tab",
        ):  # past the bar, and along the answers
            page.keyboard.press(key)
        expect(page.get_by_role("button", name="Not today")).to_be_focused()
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_contain_text("No more reminders")
    assert service.fates() == ["sent", "cancelled", "cancelled"]


def test_the_demo_serves_its_page_and_leaves_nothing_behind(browser, tmp_path):
    command = [
        "env",
        f"TMPDIR={tmp_path}",
        SCOP,
        "--home",
        tmp_path / "home",
        "demo",
        "--serve",
        "--weeks",
        "3",
    ]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as demo:
        try:
            link = next(line.strip() for line in demo.stdout if line.startswith("http"))
            next(line for line in demo.stdout if "listens on" in line)
            with tab(browser, link) as page:
                go(page, "Progress")
                expect(page.get_by_role("img", name=re.compile("Motivation went"))).to_be_visible()
        finally:
            demo.send_signal(signal.SIGINT)
    assert (demo.returncode, list(tmp_path.iterdir())) == (0, [])
