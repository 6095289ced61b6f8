"""One simulated person's year with one coach."""

from collections import defaultdict
from typing import NamedTuple, Protocol

from scop_core import Answer, Simulated, Tone, Waking
from scop_lab.arena.standard import HOURS


class Year(NamedTuple):
    """Each count is a week's mean."""

    workouts: float
    reminders: float
    late_reminders: float  # in the second half
    muted: float  # 1 if they ever did
    responds: float


class Side(Protocol):
    """A coach, as the year drives it. A minute is on the clock."""

    def morning(self, day: int, waking: Waking) -> list[int]:
        """The minutes of today's reminders."""

    def send(self, index: int) -> Tone | None:
        """None if that reminder is cancelled."""

    def hear(self, day: int, minute: int) -> None:
        """Of a workout, today or late."""

    def night(self, answers: list[Answer | None]) -> None: ...


def history(person: Simulated) -> list[tuple[int, int]]:
    """The day and minute of each workout before the coach came."""
    workouts = []
    for day in range(-7 * person.history_weeks, 0):
        person.wake(day)
        workouts += [(day, 60 * h + m) for h in HOURS if (m := person.start(h)) is not None]
        person.sleep()
    return workouts


def live(person: Simulated, side: Side, days: int) -> Year:
    workouts, sent, has_muted = 0, [0, 0], False
    on_the_way: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for day in range(days):
        for late in on_the_way.pop(day, ()):
            side.hear(*late)
        waking = person.wake(day)
        plan, has_muted = list(enumerate(side.morning(day, waking))), has_muted or waking.is_muted
        for hour in HOURS:
            earliest = 0
            while plan and plan[0][1] // 60 == hour:
                index, minute = plan.pop(0)
                if tone := side.send(index):
                    person.remind(hour, tone)
                    sent[2 * day >= days] += 1
                earliest = minute % 60
            if (start := person.start(hour)) is not None:
                if start not in range(60):
                    raise ValueError(f"start() gives None, or a minute from 0 to 59, not {start!r}")
                workouts, minute = workouts + 1, 60 * hour + max(start, earliest)
                if waking.days_late:
                    on_the_way[day + waking.days_late].append((day, minute))
                else:
                    side.hear(day, minute)
        side.night(person.sleep() or [])
    weeks = days / 7
    return Year(
        workouts / weeks, sum(sent) / weeks, 2 * sent[1] / weeks, has_muted, person.responds
    )
