"""What a tracker and a notifier must do."""

from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime
from inspect import iscoroutinefunction

from scop_core.channels import Letter, Notifier
from scop_core.coach import Coach
from scop_core.errors import Blame
from scop_core.sources import Request, Sync, Tracker
from scop_core.testing.life import require, require_no_problem
from scop_core.timetable import DAY

AWKWARD_TEXT = 'Test from the SCOP kit: <b>5 km</b> & "café" ✓\n{braces} %s'
LONG_MINUTES = 720


def check_tracker(coach: Coach, tracker: Tracker) -> None:
    now = datetime.now(UTC)
    with Blame("The tracker"):
        sync = tracker.fetch(Request(now))
    require(isinstance(sync, Sync), "fetch() must return a Sync.")
    coach.plan(now)
    stored = coach.workouts()
    coach.plan(now + DAY)
    require_no_problem(coach)
    require(
        coach.workouts() == stored,
        "A second fetch changed the workouts. Give each the same source_id and start every time.",
    )
    _check_answer(sync, now, is_live=getattr(tracker, "is_live", True))


def _check_answer(sync: Sync, now: datetime, *, is_live: bool) -> None:
    lengths = [each.minutes for each in sync.workouts]
    require(
        min(lengths, default=0) <= LONG_MINUTES,
        f"Every workout lasts over {LONG_MINUTES} minutes. Are these seconds?",
    )
    if not is_live:
        return
    ids = Counter(source_id for source_id, _ in {(w.source_id, w.start) for w in sync.workouts})
    for source_id, number in ids.items():
        require(
            source_id is None or number == 1,
            f'{number} workouts have the source_id "{source_id}", so only one would be kept.',
        )
    require(
        sync.synced_until and sync.synced_until <= now + DAY,
        "Give synced_until, and not in the future, or no day is ever known. If the tracker cannot "
        "say that a day had no workout, set is_live = False.",
    )


def check_notifier(notifier: Notifier) -> None:
    require(
        isinstance(getattr(notifier, "takes_replies", None), bool),
        "A notifier needs `takes_replies`, True or False.",
    )
    send: Callable[[Letter], object] = notifier.send
    require(not iscoroutinefunction(send), "send() cannot be async. Use asyncio.run() inside it.")
    now = datetime.now(UTC)
    with Blame("The notifier"):
        result = send(Letter(1, now.date(), "reminder", "unknown", now, "neutral", AWKWARD_TEXT))
    require(result is None, "send() returns nothing. To report a failure, raise Undelivered.")
