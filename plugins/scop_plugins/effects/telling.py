"""A report as plain sentences, as a table, and as JSON."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from scop_core import DELAY_DAYS, count
from scop_plugins.effects.report import USEFUL_HALF_WIDTH, Report
from scop_plugins.effects.sequence import Interval

HEADERS = ("points of that day's chance", "days", "estimate", "95% interval", "the model says")
NOT_COMPARED = {
    "closed": "your limits left no room for a reminder",
    "floor": "the policy's floor forbade silence",
    "certain": "the policy left next to nothing to chance",
    "too_recent": f"a day is scored only {DELAY_DAYS} days later",
}
ORDINALS = {1: "first", 2: "second", 3: "third"}


class Row(NamedTuple):
    title: str
    days: str
    estimate: str
    span: str
    model: str = ""
    interval: Interval | None = None  # what those texts say, for drawing


def points(share: float) -> str:
    return f"{round(100 * share):+d}".replace("+0", "0")


def span(ends: tuple[float, float]) -> str:
    return f"{points(ends[0])} to {points(ends[1])}"


def headline(report: Report) -> str:
    interval = report.reminding.interval
    act = "log a workout" if report.is_of_logged_workouts else "train"
    if interval is None:
        return (
            "It is too early to tell: no scored day had a chance both of silence and of a reminder."
        )
    if interval.sign:
        verb = "helped: they raised" if interval.sign > 0 else "backfired: they lowered"
        least, most = sorted(round(100 * abs(end)) for end in interval.ci95)
        return (
            f"So far, reminders have {verb} the chance that you {act} that day by about "
            f"{abs(100 * interval.estimate):.0f} points (95% sure: {least} to {most})."
        )
    if _is_mostly_late(report):
        return (
            "It cannot be told, as most of your workouts were recorded over "
            f"{DELAY_DAYS} days late."
        )
    if _is_blind(interval):
        return (
            "It cannot be told while your tracker has not covered "
            f"{count(interval.missing, 'day')}."
        )
    effect = f"reminders move the chance that you {act} that day by {span(interval.ci95)} points"
    if report.outlook.at_this_pace == 0:
        return f"No large effect shows: {effect}."
    return f"It is too early to tell. For all that is known, {effect}."


def sentences(report: Report) -> Iterator[str]:
    """Those that follow the headline."""
    interval, terms = report.reminding.interval, report.reminding.terms
    if (wear := report.wear) and not wear.says_nothing:
        verdict = (
            "Whether that is wearing off cannot be told",
            "The effect is growing",
            "But it is wearing off",
        )
        middle, last = terms[wear.days // 2].day, terms[wear.days - 1].day
        yield (
            f"{verdict[wear.sign]}: from the days before {middle} to those up to {last}, it "
            f"changed by {span(wear.ci95)}."
        )
    if interval and _is_blind(interval):
        yield "Those days are filled in once it syncs. `scop doctor` says what is wrong with it."
    elif not (interval and (interval.sign or _is_mostly_late(report))):
        yield _how_much_longer(report)
    if (model := report.model_effect(1)) and model[1] is not None:
        first = report.doses.get(1)
        is_off = first and not first.ci95[0] <= model[0] <= first.ci95[1]
        yield (
            f"The coach itself guesses {points(model[0])} ± "
            f"{200 * model[1]:.0f} for a first reminder. "
            "That rests on its model, and "
            f"{'your days say otherwise' if is_off else 'is no proof'}."
        )


def caveats(report: Report) -> Iterator[str]:
    days, interval = report.days, report.reminding.interval
    yield "An effect of +10 points takes a chance of 40% to 50%."
    yield f"Reminding is compared with silence on {count(days['compared'], 'day')}."
    for use, why in NOT_COMPARED.items():
        if days[use]:
            yield f"That leaves out {count(days[use], 'day')}, as {why}."
    if interval and interval.missing:
        yield (
            f"The outcome is missing for {count(interval.missing, 'day')}, "
            "which leaves the estimate "
            f"anywhere from {span(interval.bounds)}. The intervals allow for that."
        )
    if outdated := sum(each.is_outdated for each in report.scored):
        yield (
            f"{count(outdated, 'day')} changed over {DELAY_DAYS} days later, "
            "too late to count here."
        )
    if report.is_of_logged_workouts:
        yield (
            "With no live tracker, these are effects on logged workouts. "
            "Reminders may raise logging too."
        )
    yield (
        "The intervals hold however often you look. They are about the same day, not about habits."
    )


def rows(report: Report) -> Iterator[Row]:
    yield _row("Reminding, against silence", report.reminding.interval)
    unoffered = [dose for dose in report.doses if not report.was_offered(dose)]
    for dose, interval in report.doses.items():
        if dose not in unoffered:
            model = report.model_effect(dose)
            title = (
                f"A {ORDINALS[dose]} reminder" if dose in ORDINALS else f"Reminder number {dose}"
            )
            yield _row(title, interval)._replace(model=points(model[0]) if model else "")
    if unoffered:
        yield Row(f"Doses of {', '.join(map(str, unoffered))}", "0", "", "never offered")
    for part, interval in report.times.items():
        yield _row(f"The {part}, against other times", interval)
    for group, interval in report.tones.items():
        yield _row(f"A {group} tone, against neutral", interval)


def as_data(report: Report) -> dict[str, Any]:
    sequence, model = report.reminding, report.model_effect(1)
    estimate, _, _, low, high = sequence.paths.round(4).tolist()
    return {
        "summary": " ".join([headline(report), *sentences(report)]),
        "outcome": "logged workouts" if report.is_of_logged_workouts else "workouts",
        "days": report.days,
        "reminding": sequence.interval,
        "doses": report.doses,
        "times": report.times,
        "tones": report.tones,
        "wear": report.wear,
        "model": model and {"estimate": model[0], "std": model[1]},
        "days_to_wait": report.outlook,
        "sequence": {
            "day": [t.day for t in sequence.terms],
            "estimate": estimate,
            "low": low,
            "high": high,
        },
    }


def _row(title: str, interval: Interval | None) -> Row:
    if interval is None:
        return Row(title, "0", "", "never both possible")
    if interval.says_nothing:
        return Row(title, str(interval.days), "", "too little evidence")
    return Row(
        title, str(interval.days), points(interval.estimate), span(interval.ci95), "", interval
    )


def _is_blind(interval: Interval) -> bool:
    """Waiting does not narrow what is missing."""
    return interval.missing >= 10 and interval.bounds[1] - interval.bounds[0] > USEFUL_HALF_WIDTH


def _is_mostly_late(report: Report) -> bool:
    late = sum(each.is_outdated and not each.trained for each in report.scored)
    return late > max(sum(bool(each.trained) for each in report.scored), 3)


def _how_much_longer(report: Report) -> str:
    outlook, goal = report.outlook, f"An answer within ±{100 * USEFUL_HALF_WIDTH:.0f} points"
    if outlook.with_trial is None:
        return "Ask again once the coach has had some weeks in which it may remind you."
    if outlook.at_this_pace == 0:
        return "A small effect takes many more years to show."
    if outlook.at_this_pace is None:
        wait = f"{goal} takes days on which silence can be drawn, and lately there were none."
    else:
        wait = f"{goal} takes {_duration(outlook.at_this_pace)} more at this pace."
    trial = f" With `trial = true` in your settings, it would take {_duration(outlook.with_trial)}."
    return wait if report.is_trial else wait + trial


def _duration(days: int) -> str:
    if days > 50 * 365:
        return "over 50 years"
    unit, length = ("year", 365) if days > 550 else ("month", 30)
    return f"about {count(max(round(days / length), 1), unit)}"
