"""A report as plain sentences, as a table, and as JSON."""

from collections.abc import Iterator
from typing import Any

from scop_core import DELAY_DAYS, count
from scop_plugins.effects.report import USEFUL_HALF_WIDTH, Report
from scop_plugins.effects.sequence import Interval

HEADERS = ("points of that day's chance", "days", "estimate", "95% interval", "the model says")
NOT_COMPARED = {
    "closed": "the shield left no room for a reminder",
    "floor": "the floor forbade silence",
    "certain": "the policy left next to nothing to chance",
    "too_recent": f"they are not yet {DELAY_DAYS} days old",
}
ORDINALS = {1: "first", 2: "second", 3: "third"}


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
        verb = "help: they raise" if interval.sign > 0 else "backfire: they lower"
        size, (least, most) = (
            abs(round(100 * interval.estimate)),
            sorted(round(100 * abs(x)) for x in interval.ci95),
        )
        return (
            f"Reminders {verb} the chance that you {act} that day by about {size} points, and "
            f"by {least} to {most} with 95% confidence."
        )
    effect = f"reminders move the chance that you {act} that day by {span(interval.ci95)} points"
    if _is_narrow(interval):
        return f"Any effect is small: {effect}."
    return f"It is too early to tell. For all that is known, {effect}."


def sentences(report: Report) -> Iterator[str]:
    """Those that follow the headline."""
    interval = report.reminding.interval
    if not (interval and (interval.sign or _is_narrow(interval))):
        yield _how_much_longer(report)
    if (model := report.model_effect(1)) and model[1] is not None:
        yield (
            f"The coach's filter puts a first reminder at {points(model[0])} points, give or take "
            f"{200 * model[1]:.0f}. That rests on its model and its priors, and is no proof."
        )
    if wear := report.wear:
        verdict = (
            "Whether it is wearing off cannot be told",
            "The effect is growing",
            "The effect is wearing off",
        )[wear.sign]
        yield (
            f"{verdict}: from the first {wear.days // 2} compared days to the next, it "
            f"changed by {span(wear.ci95)} points."
        )


def caveats(report: Report) -> Iterator[str]:
    days, interval = report.days, report.reminding.interval
    yield f"Reminding is compared with silence on {count(days['compared'], 'day')}."
    for use, why in NOT_COMPARED.items():
        if days[use]:
            yield f"{count(days[use], 'day')} could not be used, as {why}."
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
        "The intervals stay valid however often you look. They are about the "
        "same day, not about habits."
    )


def rows(report: Report) -> Iterator[tuple[str, ...]]:
    yield _row("Reminding, against silence", report.reminding.interval)
    unoffered = [dose for dose in report.doses if not report.was_offered(dose)]
    for dose, interval in report.doses.items():
        if dose not in unoffered:
            model = report.model_effect(dose)
            title = (
                f"A {ORDINALS[dose]} reminder" if dose in ORDINALS else f"Reminder number {dose}"
            )
            yield (*_row(title, interval), points(model[0]) if model else "")
    if unoffered:
        yield (f"Doses of {', '.join(map(str, unoffered))}", "0", "", "never offered")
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


def _row(title: str, interval: Interval | None) -> tuple[str, ...]:
    if interval is None:
        return title, "0", "", "never both possible"
    if interval.ci95 == (-1, 1):  # the estimate of so few days can be anything, even over 100
        return title, str(interval.days), "", "too few days"
    return title, str(interval.days), points(interval.estimate), span(interval.ci95)


def _is_narrow(interval: Interval) -> bool:
    return max(map(abs, interval.ci95)) <= USEFUL_HALF_WIDTH


def _how_much_longer(report: Report) -> str:
    outlook, goal = report.outlook, f"±{100 * USEFUL_HALF_WIDTH:.0f} points"
    if outlook.with_trial is None:
        return "The coach has had no day lately on which it could remind you."
    if outlook.at_this_pace == 0:
        return (
            f"Chance alone leaves under {goal} by now. A smaller effect takes many years to show."
        )
    if outlook.at_this_pace is None:
        wait = "As things are, that will not change."
    else:
        wait = (
            f"At this pace it takes {_duration(outlook.at_this_pace)} more to "
            f"narrow that to {goal}."
        )
    if report.is_trial:
        return wait
    return (
        f"{wait} With `trial = true` in your settings, {goal} would take "
        f"{_duration(outlook.with_trial)}."
    )


def _duration(days: int) -> str:
    if days > 50 * 365:
        return "over 50 years"
    unit, length = ("year", 365) if days > 550 else ("month", 30)
    return f"about {count(max(round(days / length), 1), unit)}"
