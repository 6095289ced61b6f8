"""`scop plugins`."""

from contextlib import suppress

import click

from scop_core.cli.output import heading, json_option, print_json, print_table
from scop_core.cli.session import Session, pass_session
from scop_core.errors import PLUGIN_ERRORS, ScopError, redact
from scop_core.registry import Offer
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
            "in_use": offer.kind in ("reader", "panel") or (offer.kind, offer.name) in in_use,
            "summary": offer.summary,
            "options": _options(offer),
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


def _options(offer: Offer) -> list[str]:
    with suppress(*PLUGIN_ERRORS):  # the summary says why
        return [] if offer.kind == "preset" else list(options_of(offer.item))
    return []
