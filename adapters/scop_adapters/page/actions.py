"""What the forms do. The desk carries each out and words it, as for any other channel."""

from collections.abc import Callable
from urllib.parse import quote

from flask import current_app, g, request
from flask.typing import ResponseReturnValue

from scop_adapters.page import uploads
from scop_adapters.page.showing import News, Undo, tell
from scop_core import Desk, ScopError, Told, Workout, parse_minute, parse_minutes


def reply() -> ResponseReturnValue:
    def act(desk: Desk) -> Told:
        if _field("day") != str(desk.day("today")):
            raise ScopError(
                "That page was from an earlier day, so nothing was changed. Here is today."
            )
        return desk.reply(_field("answer"))

    return _carry_out(act, "/")


def pause() -> ResponseReturnValue:
    return _carry_out(
        lambda desk: desk.pause(
            _field("reason") or "break", None, _field("first") or "today", _field("last") or None
        ),
        "/",
    )


def resume() -> ResponseReturnValue:
    return _carry_out(Desk.resume, "/")


def cancel_pause(number: int) -> ResponseReturnValue:
    return _carry_out(lambda desk: desk.undo_pause(number), "/")


def undo() -> ResponseReturnValue:
    """Only the change that the button stood beside, and only while it is the latest."""
    last: Undo | None = current_app.extensions["undos"].pop(g.visit.form_key, None)

    def act(desk: Desk) -> Told:
        if not (last and _field("told_at") == str(last.told_at) == str(desk.coach.last_told_at())):
            raise ScopError("That is no longer the latest change, so nothing was undone.")
        if last.kind != "import":
            return desk.undo(last.kind)
        desk.coach.undo_import(desk.now)
        return Told("Took back the upload.")

    return _carry_out(act, last.path if last else "/")


def log() -> ResponseReturnValue:
    return _carry_out(
        lambda desk: desk.log(parse_minutes(_field("minutes")), _field("sport"), _start(desk)),
        f"/day/{quote(_field('day'), safe='')}" if _field("day") else "/history",
    )


def correct(number: int) -> ResponseReturnValue:
    """Only what was edited, so that a tracker's seconds and a rough start stay as they are."""

    def act(desk: Desk) -> Told:
        edited = {
            name
            for name in ("date", "time", "minutes", "sport")
            if _field(name) != _field(f"old_{name}")
        }
        if not edited:
            return Told("Nothing was changed.")
        minutes = parse_minutes(_field("minutes")) if "minutes" in edited else None
        sport = (_field("sport") or "other") if "sport" in edited else ""
        start = _start(desk) if edited & {"date", "time"} else None
        return desk.correct(number, minutes, sport, start)

    return _carry_out(act, "/history")


def delete(number: int) -> ResponseReturnValue:
    return _carry_out(lambda desk: desk.delete(number), "/history")


def upload() -> ResponseReturnValue:
    files = [each for each in request.files.getlist("files") if each.filename]
    try:
        return tell(*uploads.take(g.visit.ear, files, _field("date_order")))
    except ScopError as error:
        return tell(News(str(error), "fault"), "/history")


def _carry_out(act: Callable[[Desk], Told], path: str) -> ResponseReturnValue:
    with g.visit.ear.desk() as desk:  # held, so that no other change comes between
        told = g.visit.ear.take(act)
        told_at = desk.coach.last_told_at()
    if told.is_refusal:
        typed = request.form.to_dict() if request.endpoint == "log" else {}
        return tell(News(told.text, "fault", typed=typed), path)
    if path != "/" and isinstance(told.record, Workout):
        path = f"/day/{told.record.day}"
    kind = "resume" if request.endpoint == "resume" else type(told.record).__name__.lower()
    is_a_change = told.record and told_at and told_at >= desk.now  # and not a repeat
    return tell(News(told.text, undo=Undo(kind, told_at, path) if is_a_change else None), path)


def _field(name: str) -> str:
    return request.form.get(name, "").strip()


def _start(desk: Desk) -> str | None:
    """A form has the calendar's `date`, or the person's own `day`, which may end after midnight."""
    day, clock = _field("day"), _field("time")
    if day and clock:
        return desk.coach.settings.timetable.at(desk.day(day), parse_minute(clock)).isoformat()
    return "T".join(filter(None, (day or _field("date"), clock))) or None
