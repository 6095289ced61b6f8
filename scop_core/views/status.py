"""The week so far, and what the coach believes."""

from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from typing import Any

import attrs
import click

from scop_core.belief import Belief, Estimate
from scop_core.coach import Coach
from scop_core.day import Day, Today
from scop_core.engine.second_look import NOTICE_LIFE
from scop_core.phrases import count, day_name, pause_text
from scop_core.records import Message
from scop_core.views.health import Health
from scop_core.views.today import TodayView, learnt_lines

BAR_WIDTH = 20


@attrs.frozen
class StatusView:
    """Raises BrickFailure if a brick cannot learn."""

    coach: Coach
    now: datetime

    @cached_property
    def today(self) -> Today:
        return self.coach.today(self.now)

    @cached_property
    def health(self) -> Health:
        return Health(self.coach, self.now, is_thorough=True)

    @property
    def week(self) -> dict[str, int | None]:
        today = self.today
        return {
            "workouts": today.week_workouts,
            "goal": today.settings.weekly_goal,
            "reminders": sum(day.claimed for day in (*today.earlier_this_week, today.day)),
            "max_reminders": today.settings.max_per_week,
        }

    @property
    def notices(self) -> list[Message]:
        """The recent, unanswered ones in full, as a discreet channel only says there is news."""
        days = (*self.today.past, self.today.day)
        messages = (each for day in days for each in day.messages)
        told = (m for m in messages if m.is_news and m.is_out)
        replies = [each for day in days for each in day.replies]
        return [
            notice
            for notice in told
            if self.now - (notice.sent_at or notice.due) < NOTICE_LIFE
            and not any(each.answer in notice.answers and each.at >= notice.due for each in replies)
        ]

    def data(self) -> dict[str, Any]:
        today, belief, health = self.today, self.today.belief, self.health
        return {
            "person": self.coach.setup.person.name,
            "day": today.date,
            "state": belief.state,
            "particles": len(belief.weights),
            "parameters": {name: belief.summary[name] for name in belief.parameters},
            "learnt": self.coach.learnt(self.now),
            "week": self.week,
            "next_reminder": TodayView(self.coach, self.now).next_reminder,
            "trackers": [sight._asdict() for sight in today.trackers],
            "pauses": self.coach.pauses(today.date),
            "notices": self.notices,
            "problems": health.problems,
            "last_tick": health.last_tick,
        }

    def lines(self) -> Iterator[str]:
        today, zone = self.today, self.coach.settings.timezone
        yield click.style(f"{self.coach.setup.person.name}, {day_name(today.date)}", bold=True)
        yield from self._week_lines()
        for sight in today.trackers:
            until = sight.synced_until and sight.synced_until.astimezone(zone)
            reach = f"has synced up to {until:%a %d %b %H:%M}" if until else "has not synced yet"
            yield f"  {sight.tracker} {reach}"
        for pause in self.coach.pauses(today.date):
            yield f"  Paused {pause_text(pause)}"
        for notice in self.notices:
            yield f"\nNotice of {day_name(notice.day)}: {notice.text}"
        yield from learnt_lines(self.coach.learnt(self.now))
        yield ""
        yield from belief_lines(today.belief)
        yield from self.health.lines()

    @property
    def week_text(self) -> str:
        today, week = self.today, self.week
        goal = f" (goal {week['goal']})" if week["goal"] else ""
        most = count(today.settings.max_per_week, "reminder")
        workouts = count(today.week_workouts, "workout")
        return f"This week: {workouts}{goal}, and {week['reminders']} of at most {most}."

    def _week_lines(self) -> Iterator[str]:
        today = self.today
        yield self.week_text
        for day in today.earlier_this_week:
            yield f"  {day.date:%a}  {_summary(day) or ('no workout' if day.known else 'unknown')}"
        yield f"  {today.date:%a}  {_summary(today.day) or 'today'}"


def _summary(day: Day) -> str:
    workouts = (
        "done" if w.source == "reply" else f"{w.activity} {w.minutes:.0f} min" for w in day.workouts
    )
    return click.style(", ".join(workouts), fg="green") if day.trained else day.pause or ""


def belief_lines(belief: Belief) -> Iterator[str]:
    yield click.style("Belief", bold=True)
    for name, estimate in belief.state.items():
        yield f"  {name:<12} {_bar(estimate)}  {estimate.mean:.2f} ± {estimate.std:.2f}"


def _bar(estimate: Estimate) -> str:
    filled = round(estimate.mean * BAR_WIDTH)
    return click.style("█" * filled, fg="cyan") + click.style("·" * (BAR_WIDTH - filled), dim=True)
