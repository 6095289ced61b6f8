"""`scop init`."""

import json
import re
import secrets
import shlex
import tomllib
from collections.abc import Callable
from importlib.resources import files
from string import Template
from typing import Any, cast

import attrs
import click

from scop_core.cli.inputs import local_zone
from scop_core.cli.output import print_table
from scop_core.cli.session import Session, pass_session
from scop_core.errors import ScopError
from scop_core.home import SETTINGS_FILE
from scop_core.settings.setup import set_up
from scop_core.settings.values import DEFAULT_HOURS
from scop_core.timetable import WEEKDAYS


def _weekdays(text: str) -> list[str]:
    short = {weekday[:3]: weekday for weekday in WEEKDAYS}
    return [short.get(word, word) for word in re.findall(r"\w+", text.lower()) if word != "none"]


def _goal(text: str) -> int | str | None:
    return None if text.lower() == "none" else int(text) if text.isdecimal() else text


def _channel(text: str) -> str | list[str] | None:
    """ntfy has a command of its own to set it up."""
    return {"none": None, "ntfy": "ntfy"}.get(text.lower(), [text])


# key: the question, its default, and what an answer means
QUESTIONS: dict[str, tuple[str, str, Callable[[str], Any]]] = {
    "language": ("Language of the messages (en, fr)", "en", str),
    "window": ("Window of hours in which the coach may write", DEFAULT_HOURS, str),
    "rest_days": ("Rest days, or none", "sunday", _weekdays),
    "weekly_goal": ("Workouts a week after which it leaves you alone, or none", "none", _goal),
    "urls": ("Send to: ntfy (its server comes next), an Apprise URL, or none", "ntfy", _channel),
}


@click.command()
@click.argument("name", required=False)
@click.option(
    "--timezone", metavar="ZONE", help="Such as Europe/Paris. By default, this machine's."
)
@click.option(
    "--yes", "-y", is_flag=True, help="Take every default, ask nothing, and contact nobody."
)
@pass_session
def init(session: Session, name: str | None, timezone: str | None, yes: bool) -> None:
    """Set up a person: ask a few questions, and write commented settings."""
    name = name or session.person or ("me" if yes else _ask("Your name", "me"))
    session.home.vacant_folder(name)
    questions = {"timezone": ("Time zone", timezone or local_zone(), str), **QUESTIONS}
    answers = {key: meaning(default) for key, (_, default, meaning) in questions.items()}
    answers["seed"] = secrets.randbits(48)

    def check() -> None:
        setup = set_up(tomllib.loads(_render(answers)), session.host, name, None, SETTINGS_FILE)
        setup.check_adapters()

    check()
    for key, (question, default, meaning) in questions.items():
        while not (yes or (key == "timezone" and timezone)):
            answers[key] = meaning(_ask(question, default))
            try:
                check()
                break
            except ScopError as error:
                click.secho(str(error).removeprefix(f"{SETTINGS_FILE}: "), fg="red", err=True)
    folder = session.home.add(name, _render(answers))
    scop = f"scop --person {shlex.quote(name)}" if len(session.home.people()) > 1 else "scop"
    click.echo(f"Wrote {folder / SETTINGS_FILE}, for {answers['timezone']}.")
    is_connected = answers["urls"] == "ntfy" and not yes and _connect(session, name)
    is_connected |= isinstance(answers["urls"], list)
    click.echo("Next:")
    print_table(
        [
            *([] if is_connected else [(f"{scop} ntfy", "get reminders on your phone")]),
            (f"{scop} import FILE", "read your past workouts, if you have a log"),
            (f"{scop} today", "see today's plan"),
            ("scop run", "start the coach"),
        ]
    )


def _connect(session: Session, name: str) -> bool:
    """The person is set up by now, so a server that is down need not undo that."""
    context = click.get_current_context()
    context.obj = attrs.evolve(session, person=name)
    try:
        context.invoke(cast(click.Group, context.find_root().command).commands["ntfy"])
    except (ScopError, click.Abort) as error:
        click.secho(str(error), fg="red", err=True)
        return False
    return True


def _ask(question: str, default: str) -> str:
    try:
        return str(click.prompt(question, default)).strip()
    except click.Abort:
        raise ScopError(
            "No answer came, so nothing was written. --yes takes the defaults."
        ) from None


def _render(answers: dict[str, Any]) -> str:
    """JSON's strings, numbers and lists are TOML's too, so no answer can become a key."""
    answers = answers | {"urls": None} if answers["urls"] == "ntfy" else answers
    values = {key: json.dumps(value, ensure_ascii=False) for key, value in answers.items()}
    for key, example in (("weekly_goal", "3"), ("urls", '["mailtos://USER:PASSWORD@example.org"]')):
        values[f"{key}_off"] = "# " if answers[key] is None else ""
        values[key] = example if answers[key] is None else values[key]
    template = files("scop_core.cli").joinpath("settings.template").read_text(encoding="utf-8")
    return Template(template).substitute(values)
