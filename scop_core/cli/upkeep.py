"""`scop doctor`, `backup` and `restore`. Each loads its work only when it runs."""

from itertools import chain
from pathlib import Path

import click

from scop_core.cli.output import heading, json_option, print_json
from scop_core.cli.session import Session, pass_session
from scop_core.errors import ScopError
from scop_core.phrases import printable
from scop_core.store.codec import plain

_COLOURS = {"ok": "green", "warning": "yellow", "fault": "red"}


@click.command()
@click.option("--send", is_flag=True, help="Also send a test message through each notifier.")
@json_option
@pass_session
def doctor(session: Session, send: bool, as_json: bool) -> None:
    """Check all that the coach depends on, and say how to fix what is wrong."""
    import logging

    from scop_core.doctor import examine, shared_channels

    logging.getLogger("scop").setLevel(logging.ERROR)  # each problem is printed below
    findings, shared = [], shared_channels(session.home, session.host)
    for name in session.names():
        if not as_json:
            heading(name)
        for finding in chain(
            shared.get(name, ()),
            examine(session.home.path / name, session.host, session.now, send=send),
        ):
            findings.append({"person": name, **plain(finding)})
            if not as_json:
                level = click.style(f"{finding.level:<7}", fg=_COLOURS[finding.level])
                fix = f"\n{'':11}{finding.fix}" if finding.fix else ""
                click.echo(f"  {level}  {finding.area}: {printable(finding.text)}{fix}")
    if as_json:
        print_json(findings)
    if any(finding["level"] == "fault" for finding in findings):
        raise SystemExit(1)


@click.command()
@click.argument("target", metavar="[PATH]", type=click.Path(path_type=Path), required=False)
@click.option("--keep", type=click.IntRange(1), metavar="N", help="Then delete all but the last N.")
@json_option
@pass_session
def backup(session: Session, target: Path | None, keep: int | None, as_json: bool) -> None:
    """Save each person's data and settings to a zip file, even while the service runs."""
    from scop_core.backups import back_up, is_file_name, prune

    names, saved, errors = session.names(), [], []
    if len(names) > 1 and is_file_name(target):
        raise ScopError("A backup holds one person. Name a folder, or use --person.")
    for name in names:
        try:
            path = back_up(session.home.path / name, session.now, target)
        except ScopError as error:
            errors.append(str(error))
            continue
        saved.append({"person": name, "path": str(path)})
        if keep:
            prune(path, name, keep)
        if not as_json:
            click.echo(f"Wrote {path}")
    if as_json:
        print_json(saved)
    if errors:
        raise ScopError("\n".join(errors))


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--yes", "-y", is_flag=True, help="Do not ask before replacing another person.")
@pass_session
def restore(session: Session, file: Path, yes: bool) -> None:
    """Put a backup back, in this home or a new one. What it replaces is kept."""
    from scop_core import backups

    def confirm(question: str) -> bool:
        return yes or click.confirm(question, abort=True)

    restored = backups.restore(file, session.home, session.person, session.now, confirm)
    click.echo(f"Restored {restored.person}. Reminders start again tomorrow.")
    if restored.owner != restored.person and restored.owner in session.home.people():
        click.echo(
            f"They have {restored.owner}'s channels too. Give them their own in settings.toml."
        )
    if restored.set_aside:
        click.echo(f"What was there before is in {restored.set_aside}")
