"""The commands that can be typed to the bot."""

from collections.abc import Sequence

import click

from scop_core import ANSWERS, Desk, ScopError, StatusView, TodayView, Told

MAX_LENGTH = 200
COMMANDS = {
    "today": "today's plan, and why",
    "status": "your week, and what the coach believes",
    "log": "log a workout, as in /log 45 run yesterday 18:30",
    "pause": "stop reminders, as in /pause illness 5, for 5 days",
    "resume": "end a pause",
    "skip": "not today, even before a reminder comes",
    "undo": "take back your last log, reply or pause",
}
HELP = "\n".join(f"/{name}: {summary}" for name, summary in COMMANDS.items())
MENU = [{"command": name, "description": summary} for name, summary in COMMANDS.items()]


def run(text: str, desk: Desk) -> Told:
    if len(text) > MAX_LENGTH:
        raise ScopError(f"A command has at most {MAX_LENGTH} characters.")
    first, *words = text.split() or [""]
    name = first.lower().partition("@")[0]  # in a group, it is /today@the_bot
    match name, words:
        case "/today" | "/status", _:
            view = (TodayView if name == "/today" else StatusView)(desk.coach, desk.now)
            return Told(click.unstyle("\n".join(view.lines())))
        case "/log", _:
            return desk.log_words(words)
        case "/pause", _:
            return _pause(desk, words)
        case "/resume", []:
            return desk.resume()
        case "/undo", []:
            return desk.undo()
        case _, [] if name.startswith("/") and name[1:] in ANSWERS:
            return desk.reply(name[1:])
    return Told(HELP)


def _pause(desk: Desk, words: Sequence[str]) -> Told:
    """A reason, and a number of days or "until" and a day, each optional."""
    head, _, last = f" {' '.join(words).lower()} ".partition(" until ")
    own = [word for word in head.split() if word not in ("for", "day", "days")]
    days = [int(word) for word in own if word.isdecimal()]
    reasons = [word for word in own if not word.isdecimal()]
    if len(days) > 1 or len(reasons) > 1:
        raise ScopError("Write it like /pause illness 5, or /pause holiday until friday.")
    reason = reasons[0] if reasons else "break"
    return desk.pause(reason, days[0] if days else None, last=last.strip() or None)
