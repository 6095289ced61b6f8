"""`scop plugins`."""

import inspect
from typing import Any

import click

from scop_core.cli.output import heading, json_option, print_json, print_table
from scop_core.cli.session import Session, pass_session
from scop_core.errors import PLUGIN_ERRORS, ScopError, describe, redact
from scop_core.registry import Offer, Preset
from scop_core.settings.options import options_of


@click.command()
@json_option
@pass_session
def plugins(session: Session, as_json: bool) -> None:
    """List the plugins, the bricks that they offer, and those in use."""
    host, in_use = session.host, _in_use(session)
    bricks = [
        {
            "kind": offer.kind,
            "name": offer.name,
            "plugin": offer.plugin,
            "in_use": offer.kind == "reader" or (offer.kind, offer.name) in in_use,
            **_describe(offer),
        }
        for offer in sorted(host.offers, key=lambda offer: offer.kind)
    ]
    failures = {name: redact(cause) for name, cause in host.failures.items()}
    if as_json:
        loaded = [{"name": name, "hooks": host.hooks_of(name)} for name in host.names]
        print_json({"plugins": loaded, "failures": failures, "bricks": bricks})
        return
    heading("Plugins")
    print_table((name, ", ".join(host.hooks_of(name))) for name in host.names)
    for name, cause in failures.items():
        click.secho(f"  {name} did not load: {cause}", fg="red")
    heading("\nBricks (* is in use)")
    print_table(
        (f"{'*' if b['in_use'] else '-'} {b['kind']}", b["name"], b["summary"]) for b in bricks
    )


def _in_use(session: Session) -> set[tuple[str, str]]:
    """Empty if the settings cannot say, since this list is how one finds the right name."""
    try:
        setup = session.coach.setup
    except ScopError as error:
        if session.home.people():
            click.secho(f"Cannot tell which bricks are in use. {error}", fg="yellow", err=True)
        return set()
    return {("preset", setup.settings.preset), *((each.kind, each.name) for each in setup.choices)}


def _describe(offer: Offer) -> dict[str, Any]:
    try:
        item = offer.item
        if isinstance(item, Preset):
            return {"summary": item.summary, "options": []}
        summary = inspect.cleandoc(item.__doc__ or "").partition("\n")[0]
        return {"summary": summary, "options": list(options_of(item))}
    except PLUGIN_ERRORS as error:
        return {"summary": f"It does not load: {redact(describe(error))}", "options": []}
