"""Checks all that a coach depends on, and says how to put each fault right."""

import shutil
from collections.abc import Generator, Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal

import attrs

from scop_core import clock
from scop_core.coach import Coach
from scop_core.coach.asking import BRICK_FAILED
from scop_core.errors import PLUGIN_ERRORS, BrickFailure, ScopError, describe, redact
from scop_core.home import DATABASE_FILE, LAST_BACKUP_FILE, SETTINGS_FILE, Home, marked_at
from scop_core.host import Host
from scop_core.morning import decide
from scop_core.phrases import count
from scop_core.running.clashes import clashes
from scop_core.running.member import LAST_GOOD_FILE, read_setup
from scop_core.settings.setup import Setup, tracker_label
from scop_core.store.failures import require_sound
from scop_core.views.health import Health

Level = Literal["ok", "warning", "fault"]

LOW_SPACE = 50_000_000  # bytes
MAX_SKEW = timedelta(minutes=2)
STALE_SYNC = timedelta(hours=36)
OLD_BACKUP = timedelta(days=31)
NO_TROUBLE = "It has had no trouble lately."
SEE_THE_SETTINGS = "docs/settings.md explains each key."
SET_THE_CLOCK = "Set the clock from the network, as with `timedatectl set-ntp true`."


@attrs.frozen
class Finding:
    area: str
    level: Level
    text: str
    fix: str = ""  # unless the text holds it


def shared_channels(home: Home, host: Host) -> dict[str, list[Finding]]:
    setups = []
    for name in home.people():
        with suppress(ScopError):  # which is a finding of its own
            setups.append(read_setup(home.path / name / SETTINGS_FILE, host))
    fix = "Give each their own topics or chat in settings.toml."
    return {
        name: [Finding("channels", "fault", text, fix)] for name, text in clashes(setups).items()
    }


def examine(folder: Path, host: Host, now: datetime, *, send: bool = False) -> Iterator[Finding]:
    """One finding at a time, as trackers and channels may be slow. With `send`, a test goes out."""
    setup = yield from _settings(folder, host)
    yield from _plugins(host)
    yield from _disk(folder, now)
    try:
        if (folder / DATABASE_FILE).exists():
            require_sound(folder / DATABASE_FILE)
        coach = Coach(setup, host) if setup else None
    except ScopError as error:
        yield Finding("database", "fault", str(error))
        return
    yield Finding("database", "ok", "It passes SQLite's checks.")
    if coach:
        with coach:
            yield from _Examination(coach, now, send).findings()


def glance(coach: Coach, now: datetime) -> Iterator[Finding]:
    """The findings that need no service asked, and no scan of the database."""
    for problem in (each for each in coach.problems(now) if each.source == "settings"):
        yield Finding("settings", "fault", problem.text, SEE_THE_SETTINGS)
    yield from _plugins(coach.host)
    yield from _disk(coach.setup.person.resolve(Path()), now)
    yield from _Examination(coach, now, send=False, asks=False).findings()


def _plugins(host: Host) -> Iterator[Finding]:
    for name, cause in host.failures.items():
        text = f"{name} did not load: {redact(cause)}"
        yield Finding("plugins", "fault", text, "Repair it or remove it, and restart the service.")


def _settings(folder: Path, host: Host) -> Generator[Finding, None, Setup | None]:
    try:
        setup = read_setup(folder / SETTINGS_FILE, host, check=True)
    except ScopError as error:
        yield Finding("settings", "fault", str(error), SEE_THE_SETTINGS)
    else:
        yield Finding("settings", "ok", f"They are valid, for {setup.settings.timezone}.")
        return setup
    for fallback in (SETTINGS_FILE, LAST_GOOD_FILE):
        with suppress(ScopError):
            return read_setup(folder / fallback, host)
    return None


def _disk(folder: Path, now: datetime) -> Iterator[Finding]:
    if (free := shutil.disk_usage(folder).free) < LOW_SPACE:
        text = f"Its disk has only {free // 1_000_000} MB left."
        yield Finding("database", "fault", text, "Free some space.")
    last = marked_at(folder / LAST_BACKUP_FILE)
    text = f"The last is from {last:%Y-%m-%d}." if last else "There is none."
    if last is None or now - last > OLD_BACKUP:
        yield Finding("backups", "warning", text, "Run `scop backup FOLDER`, to another disk.")
    else:
        yield Finding("backups", "ok", text)


@attrs.define
class _Examination:
    _coach: Coach
    _now: datetime
    _send: bool
    _asks: bool = True  # the trackers and channels, or else goes by what the service met
    _skews: dict[str, timedelta] = attrs.field(factory=dict)  # by the channel that told the time

    def findings(self) -> Iterator[Finding]:
        yield self._bricks()
        yield from map(self._tracker, self._coach.setup.trackers)
        yield from map(self._channel, self._coach.setup.notifiers)
        yield from self._recorded()
        yield self._clock()
        yield self._service()

    def _bricks(self) -> Finding:
        """By trying a morning, which is not kept."""
        try:
            decide(self._coach.setup.bricks, self._coach.today(self._now))
        except BrickFailure as failure:
            fix = "No reminder goes out until you repair it, or choose another in the settings."
            return Finding("plugins", "fault", self._clean(f"The {failure}"), fix)
        return Finding("plugins", "ok", "The chosen bricks can plan a day.")

    def _tracker(self, name: str) -> Finding:
        label = tracker_label(name)
        if problem := self._coach.sync(self._now, name).problem if self._asks else self._met(label):
            fix = f"Check [trackers.{name}] in the settings, and that this machine can reach it."
            return Finding(label, "fault", problem, fix)
        with suppress(BrickFailure):
            for sight in self._coach.today(self._now).trackers:
                is_stale = not sight.synced_until or self._now - sight.synced_until > STALE_SYNC
                if sight.tracker == name and is_stale:
                    text = "Your watch has not synced lately."
                    return Finding(label, "warning", text, "Sync the watch with its app.")
        return Finding(label, "ok", "It answers." if self._asks else NO_TROUBLE)

    def _channel(self, label: str) -> Finding:
        setup = self._coach.setup
        notifier, sends = setup.notifiers[label], self._send and label in setup.senders
        fix = "Check its options in the settings, and that this machine can reach it."
        if label in setup.broken:
            return Finding(label, "fault", self._clean(setup.broken[label].cause))
        if not self._asks:
            trouble = self._met(label)
            return (
                Finding(label, "fault", trouble, fix)
                if trouble
                else Finding(label, "ok", NO_TROUBLE)
            )
        probe = getattr(notifier, "probe", None)
        try:
            if probe and (its_time := probe()):
                self._skews[label] = clock.utc_now() - its_time
            if sends:
                notifier.send(self._coach.trial_letter(notifier, self._now))
        except PLUGIN_ERRORS as error:
            return Finding(label, "fault", self._clean(describe(error)), fix)
        if sends:
            self._coach.report(label, None, self._now)
            return Finding(label, "ok", "A test message went out.")
        return Finding(label, "ok", "It answers." if probe else "Only --send can try it.")

    def _recorded(self) -> Iterator[Finding]:
        """What the service met lately, besides what was just tried."""
        setup = self._coach.setup
        tried = {*map(tracker_label, setup.trackers), *setup.broken, "settings", "clock"}
        tried |= set() if self._asks else set(setup.notifiers)
        for problem in self._coach.problems(self._now):
            if problem.source not in tried and not problem.source.startswith("plugin "):
                when = problem.at.astimezone(setup.settings.timezone)
                text = f"On {when:%a at %H:%M}: {problem.text}"
                yield Finding(problem.source, "warning", text, "It clears once that works again.")

    def _clock(self) -> Finding:
        for label, skew in self._skews.items():
            if abs(skew) > MAX_SKEW:
                gap = count(round(abs(skew).total_seconds() / 60), "minute")
                side = "ahead of" if skew > timedelta() else "behind"
                text = f"It is {gap} {side} that of the {label}."
                return Finding("clock", "fault", text, SET_THE_CLOCK)
        for decision in self._coach.decisions(last_few=1):
            if decision.made_at - self._now > MAX_SKEW:
                text = f"It is behind the last decision, of {decision.made_at:%Y-%m-%d %H:%M} UTC."
                return Finding("clock", "fault", text, SET_THE_CLOCK)
        local = self._now.astimezone(self._coach.settings.timezone)
        witness = f", as the {next(iter(self._skews))} agrees" if self._skews else ""
        return Finding("clock", "ok", f"It is {local:%H:%M on %Y-%m-%d} for you{witness}.")

    def _service(self) -> Finding:
        health = Health(self._coach, self._now)
        if not health.is_running:
            fix = "Start `scop run`. docs/running.md shows how to keep it running."
            level: Level = "fault" if health.last_tick else "warning"
            return Finding("service", level, f"{health.stopped_text}.", fix)
        if why := self._coach.why_mute(self._now):
            if why == BRICK_FAILED and self._bricks().level == "ok":
                return Finding(
                    "service", "warning", "A brick failed, and works again from the next plan."
                )
            return Finding("service", "fault", f"It ticks, but {why}.", "See the findings above.")
        return Finding("service", "ok", "It has ticked lately.")

    def _met(self, label: str) -> str | None:
        return next((p.text for p in self._coach.problems(self._now) if p.source == label), None)

    def _clean(self, text: str) -> str:
        return redact(text, self._coach.setup.secrets)
