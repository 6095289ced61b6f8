"""What to do when the clock shows a time before something that the coach already did.

Either the clock is behind now, and the coach waits, or it was ahead then, and what the coach
did is void. Voiding true decisions is the worse mistake, so it needs evidence.
"""

from datetime import datetime, timedelta

from scop_core.engine.reporter import Reporter
from scop_core.store import Store

JITTER = timedelta(minutes=1)  # between two processes that read the clock
FAR = timedelta(days=2)
ABSURD = timedelta(days=3653)  # a board with no clock battery boots in 1970
SHORT_RUN = 2  # decisions


def busy_until(store: Store) -> datetime | None:
    """The instant of the coach's last act."""
    extent = store.decisions.extent()
    if extent is None:
        return None
    return max(extent.last_made_at, store.messages.last_sent_at() or extent.last_made_at)


def can_act(store: Store, reporter: Reporter, now: datetime) -> bool:
    latest = busy_until(store)
    behind_since = store.db.mark("behind")
    if latest is None or now >= latest - JITTER or _void_future(store, now, behind_since):
        if behind_since:
            store.db.set_mark("behind", None)
            store.problems.resolve("clock")
        return True
    if behind_since is None or now < behind_since:
        store.db.set_mark("behind", now)
        text = (
            f"It is behind the coach's last act, at {latest:%Y-%m-%d %H:%M} UTC. The coach waits."
        )
        reporter.problem("clock", text, now)
    return False


def _void_future(store: Store, now: datetime, behind_since: datetime | None) -> bool:
    ahead, extent = store.decisions.made_after(now), store.decisions.extent()
    if not ahead or extent is None:
        return False
    day, made_at = ahead[0]
    lead = made_at - now
    in_a_gap = extent.first < day  # so the clock once jumped over the present
    has_persisted = behind_since is not None and now - behind_since > FAR
    plausible = lead < ABSURD and (len(ahead) <= SHORT_RUN or has_persisted)
    if lead <= FAR or not (in_a_gap or plausible):
        return False
    if (store.messages.last_sent_at() or now) > now:
        store.db.set_mark("spacing", now)  # that message may have gone out a moment ago
    store.messages.undo_future(day, now)
    store.decisions.void_from(day, now)
    return True
