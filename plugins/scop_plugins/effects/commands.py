"""`scop report`, `what-if` and `effects`. Each loads its work only when it runs."""

from pathlib import Path
from typing import Any

import click

from scop_core import count, write_private
from scop_core.cli import (
    Session,
    json_option,
    pass_session,
    plot_option,
    print_json,
    print_table,
    print_wrapped,
    read_changes,
    with_progress,
)


@click.command()
@plot_option("report.png in your folder")
@click.option(
    "--html",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write it all to this one file too, in place of the picture.",
)
@json_option
@pass_session
def report(session: Session, plot: Path | None, html: Path | None, as_json: bool) -> None:
    """Say what your reminders have caused, and how sure that is."""
    from scop_plugins.effects import telling
    from scop_plugins.effects.report import Report

    found = Report.of(session.coach, session.now)
    if as_json:
        print_json(telling.as_data(found))
    else:
        print_wrapped([telling.headline(found)], bold=True)
        print_wrapped(telling.sentences(found))
        if found.scored:
            click.echo()
            print_table(
                (row[: len(telling.HEADERS)] for row in telling.rows(found)), telling.HEADERS
            )
        click.echo()
        print_wrapped(telling.caveats(found), dim=True)
    if html:
        from scop_plugins.effects.panel import document

        write_private(html, document(found, session.coach, session.now).encode())
        click.echo(f"\nThe report is in {html}", err=as_json)
    if plot := plot or (
        session.folder / "report.png" if found.scored and not (as_json or html) else None
    ):
        from scop_plugins.effects.figures import draw

        draw(found).savefig(plot)
        click.echo(f"\nThe figures are in {plot}", err=as_json)


@click.command("what-if")
@click.argument("changes", metavar="SETTING=VALUE... | FILE", nargs=-1, required=True)
@json_option
@pass_session
def what_if(session: Session, changes: tuple[str, ...], as_json: bool) -> None:
    """Estimate what other settings would have done on your past days.

    For example: scop what-if max_per_day=1 tone_ceiling=encouraging
    """
    from scop_plugins.effects import what_if
    from scop_plugins.effects.telling import points, span

    scored, replays = session.coach.scored(session.now), session.coach.replay(read_changes(changes))
    found = what_if.what_if(with_progress(replays, len(scored), "Replaying"), scored)
    if as_json:
        print_json(found)
        return
    if found.is_the_same:
        click.echo("Those settings would have drawn the same plans, with the same chances.")
        return
    effect, (before, after) = found.effect, found.reminders_drawn
    kind = "workout" if all(each.decision.tracked for each in scored) else "logged workout"
    low, high = (f"{round(found.days_a_week * end, 1) + 0:+.1f}" for end in effect.ci95)
    verdict = (
        "The log cannot tell which is better.",
        "That would have been better.",
        "That would have been worse.",
    )
    print_wrapped([verdict[effect.sign]], bold=True)
    print_wrapped(
        [
            f"The change in a day's chance of a {kind}, in points, is {points(effect.estimate)} "
            f"(95% sure: {span(effect.ci95)}). In {kind}s a week, that is {low} to {high}.",
            f"It would have drawn {after:.1f} reminders a week, in place of {before:.1f}.",
            f"This rests on {count(effect.days, 'day')}. Weighted by how well "
            "their plans fit those "
            f"settings, they are as good as {found.effective_days:.0f}.",
            "Each follows your real past, so habit and weariness in the long run are left out.",
            *[
                f"So are {count(found.left_out, 'earlier day')}, whose bricks "
                "cannot take these settings."
            ]
            * bool(found.left_out),
        ]
    )


def _number_or_column(_: click.Context, __: click.Parameter, text: str) -> str | float:
    try:
        return float(text)
    except ValueError:
        return text


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--method", type=click.Choice(["wcls", "emee"], case_sensitive=False), required=True)
@click.option("--id", metavar="COL", required=True, help="The cluster, usually the person.")
@click.option("--outcome", metavar="COL", required=True)
@click.option("--treatment", metavar="COL", required=True, help="1 if treated, else 0.")
@click.option(
    "--prob",
    metavar="COL_OR_NUMBER",
    required=True,
    callback=_number_or_column,
    help="The chance of treatment.",
)
@click.option("--availability", metavar="COL", help="1 if available, else 0. By default, always.")
@click.option(
    "--numerator",
    metavar="COL_OR_NUMBER",
    default="0.5",
    show_default=True,
    callback=_number_or_column,
)
@click.option("--moderator", "moderators", metavar="COL", multiple=True)
@click.option("--control", "controls", metavar="COL", multiple=True)
@json_option
def effects(file: Path, method: str, as_json: bool, **columns: Any) -> None:
    """Fit WCLS or EMEE to the CSV file of any micro-randomised trial."""
    from scop_plugins.effects import estimators
    from scop_plugins.effects.trial import Columns
    from scop_plugins.effects.trial_file import read_trial

    trial = read_trial(file, Columns(**columns))
    fit = estimators.fit_wcls(trial) if method == "wcls" else estimators.fit_emee(trial)
    if as_json:
        print_json(fit)
        return
    scale = "a difference in means" if method == "wcls" else "the log of a relative risk"
    correction = "with" if fit.small_sample_correction else "without"
    click.echo(f"{method.upper()}: the effect on {columns['outcome']}, as {scale}")
    print_table(
        (
            (
                c.term,
                f"{c.estimate:.6g}",
                f"{c.se:.4g}",
                f"{c.ci95_low:.4g} to {c.ci95_high:.4g}",
                f"{c.p_value:.3g}",
            )
            for c in fit.effects
        ),
        ("term", "estimate", "se", "95% interval", "p"),
    )
    click.echo(
        f"{fit.n_clusters} clusters, {fit.df} degrees of freedom, {correction} "
        "the small-sample correction."
    )
