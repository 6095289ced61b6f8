"""What the forms do. The desk carries each out and words it, as for any other channel."""

from collections.abc import Callable

from flask import g, request
from flask.typing import ResponseReturnValue

from scop_adapters.page import uploads
from scop_adapters.page.showing import News, tell
from scop_core import Desk, ScopError, Told, Workout, parse_minutes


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


def undo(kind: str) -> ResponseReturnValue:
    """The last of that kind, whatever else the coach has been told since."""

    def act(desk: Desk) -> Told:
        if kind != "import":
            return desk.undo(kind)
        desk.coach.undo_import(desk.now)
        return Told("Took back the last import.")

    return _carry_out(act, "/history" if kind in ("workout", "import") else "/")


def log() -> ResponseReturnValue:
    return _carry_out(
        lambda desk: desk.log(parse_minutes(_field("minutes")), _field("sport"), _start()),
        "/history",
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
        return desk.correct(number, minutes, sport, _start() if edited & {"date", "time"} else None)

    return _carry_out(act, "/history")


def delete(number: int) -> ResponseReturnValue:
    return _carry_out(lambda desk: desk.delete(number), "/history")


def upload() -> ResponseReturnValue:
    files = [each for each in request.files.getlist("files") if each.filename]
    try:
        return tell(*uploads.take(g.visit.ear, files, _field("date_order")))
    except ScopError as error:
        return tell(News(str(error), is_fault=True), "/history")


def _carry_out(act: Callable[[Desk], Told], path: str) -> ResponseReturnValue:
    told = g.visit.ear.take(act)
    if path != "/" and isinstance(told.record, Workout):
        path = f"/day/{told.record.day}"
    kind = "resume" if request.endpoint == "resume" else type(told.record).__name__.lower()
    return tell(News(told.text, told.is_refusal, f"/undo/{kind}" if told.record else ""), path)


def _field(name: str) -> str:
    return request.form.get(name, "").strip()


def _start() -> str | None:
    return (
        "T".join(filter(None, (_field("date"), _field("time"))))
        if _field("date")
        else _field("time") or None
    )
