"""What the coach reads from Garmin Connect."""

from datetime import UTC, date, datetime, timedelta
from typing import Any

import attrs

from scop_adapters import plans
from scop_adapters.activities import convert, faults_in, from_garmin, workouts_in
from scop_adapters.garmin.account import Call, session
from scop_core import (
    Context,
    Fault,
    NeedsLogin,
    Person,
    Request,
    ScopError,
    Sync,
    TryLater,
    Workout,
    require_extra,
)

PAGE = 100
HISTORY_PAGES = 2  # in each answer, so that none takes long
MAX_RECENT_PAGES = 20
PLANNED = ("workout", "fbtAdaptiveWorkout")
OVERLOADED = ("OVERREACHING", "STRAINED")
NO_VERDICT = ("NO_STATUS", "PAUSED")


@attrs.frozen
class GarminTracker:
    """Activities, the watch's last sync, readiness, training status and scheduled workouts."""

    person: Person

    def check(self) -> None:
        require_extra("garmin", "garminconnect")

    def fetch(self, request: Request) -> Sync:
        if self.person.folder is None:
            raise ScopError("Garmin keeps its login in a person's folder, and there is none.")
        memo, faults, context = dict(request.memo), [], {}
        days = plans.coming_days(self.person.settings.timetable, request.now)
        with session(self.person.folder) as call:
            # Before the activities, so that it never vouches for one that came after the list.
            uploaded = _within(call("get_device_last_used"), "lastUsedDeviceUploadTime")
            read = _recent(call, request.since)
            if not memo.get("has_all"):
                read += _history(call, memo, first_page=read)
            if memo.get("context") != (news := f"{days[0]} {uploaded}"):
                try:
                    context, memo["context"] = self._context(call, days), news
                except (NeedsLogin, TryLater):
                    raise
                except (ScopError, LookupError, TypeError, AttributeError) as error:
                    cause = error if isinstance(error, ScopError) else "Their form has changed."
                    faults.append(f"Readiness and plans were not read. {cause}")
        return Sync(
            workouts_in(read),
            datetime.fromtimestamp(uploaded / 1000, UTC) if uploaded else None,
            context,
            memo,
            has_more=bool(read) and not memo.get("has_all"),
            faults=faults + faults_in(read),
        )

    def _context(self, call: Call, days: list[date]) -> dict[date, Context]:
        items: list[Any] = []
        for year, month in sorted({(day.year, day.month) for day in days}):
            items += _within(call("get_scheduled_workouts", year, month), "calendarItems") or []
        planned = {item.get("date") for item in items if item.get("itemType") in PLANNED}
        timetable, today = self.person.settings.timetable, str(days[0])
        context = {
            day: Context((plans.whole_day(timetable, day),) if str(day) in planned else ())
            for day in days
        }
        context[days[0]] = attrs.evolve(
            context[days[0]],
            readiness=_readiness(call("get_training_readiness", today)),
            overloaded=_is_overloaded(call("get_training_status", today), days[0]),
        )
        return context


def _page(call: Call, start: int) -> list[Workout | Fault]:
    """Newest first."""
    activities = call("get_activities", start, PAGE)
    if not isinstance(activities, list):
        # Taking it for an empty list would turn days of training into misses.
        raise ScopError("Garmin did not answer with a list of activities.")
    return list(convert(activities, from_garmin))


def _recent(call: Call, since: datetime | None) -> list[Workout | Fault]:
    read: list[Workout | Fault] = []
    for _ in range(MAX_RECENT_PAGES):
        page = _page(call, len(read))
        if page == read[-PAGE:]:
            break
        read += page
        starts = [each.start for each in workouts_in(page)]
        if len(page) < PAGE or since is None or min(starts, default=since) <= since:
            break
    return read


def _history(
    call: Call, memo: dict[str, Any], first_page: list[Workout | Fault]
) -> list[Workout | Fault]:
    """The next pages of older activities. New ones only push them down, so none is skipped."""
    read, page = [], first_page
    offset = max(memo.get("offset", 0), len(first_page))
    for _ in range(HISTORY_PAGES):
        if not page or len(page) % PAGE:
            break
        previous, page = page, _page(call, offset)
        page = [] if page == previous[:PAGE] else page  # a server that ignores the offset
        read += page
        offset += len(page)
    memo |= {"offset": offset, "has_all": offset > 0 and (not page or len(page) % PAGE > 0)}
    return read


def _readiness(entries: Any) -> float | None:
    """The one on waking. Later ones already show that day's workout."""
    entries = entries or []  # newest first
    morning = [each for each in entries if each.get("inputContext") == "AFTER_WAKEUP_RESET"]
    if not any(each.get("inputContext") for each in entries):  # some watches label none
        morning = entries[::-1]
    score = morning[0].get("score") if morning else None
    return None if score is None else min(max(score / 100, 0), 1)


def _is_overloaded(answer: Any, today: date) -> bool | None:
    devices = _within(answer, "mostRecentTrainingStatus", "latestTrainingStatusData") or {}
    primary_first = sorted(devices.values(), key=lambda each: not each.get("primaryTrainingDevice"))
    status = primary_first[0] if primary_first else {}
    if (status.get("calendarDate") or "") < str(today - timedelta(days=1)):
        return None
    if _within(status, "acuteTrainingLoadDTO", "acwrStatus") == "VERY_HIGH":
        return True
    phrase = status.get("trainingStatusFeedbackPhrase")
    return None if not phrase or phrase.startswith(NO_VERDICT) else phrase.startswith(OVERLOADED)


def _within(answer: Any, *keys: str) -> Any:
    """Garmin leaves out, or gives null for, any level that it has no data for."""
    for key in keys:
        answer = (answer or {}).get(key)
    return answer
