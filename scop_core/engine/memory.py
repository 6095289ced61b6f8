"""Keeps the bricks' states level with the facts, replaying from the nearest checkpoint."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime
from functools import cached_property
from typing import Any

import attrs

from scop_core.day import PAST_DAYS, Day, Sight, Today
from scop_core.decision import Decision
from scop_core.errors import Blame
from scop_core.learning import Learning, Outlook, States
from scop_core.settings.options import written
from scop_core.settings.setup import Setup
from scop_core.store import Store, checkpoints, codec
from scop_core.timetable import DAY

Position = tuple[date, Any]  # a morning, and a brick's state on it


class Memory:
    def __init__(self, store: Store, setup: Setup) -> None:
        self._store = store
        self._setup = setup
        self._learning = Learning(setup.bricks, setup.settings)
        self._latest: tuple[date, States, Outlook] | None = None
        store.db.watchers.append(self._forget)

    def today(self, now: datetime) -> Today:
        """What the bricks see at `now`. Raises BrickFailure if one cannot learn."""
        self._setup.require_sound_bricks()
        day = self._setup.settings.timetable.day_of(now)
        if self._latest is None or self._latest[0] != day:
            states = self._catch_up(day)
            self._latest = (day, states, self._learning.outlook(states))
        extent = self._store.decisions.extent()
        days_coached = max((day - extent.first).days, 0) if extent else 0
        (so_far,) = self._store.days.between(day, day)
        begun = tuple(each for each in so_far.workouts if not each.is_after(now))
        if len(begun) < len(so_far.workouts):
            so_far = attrs.evolve(so_far, workouts=begun)
        standings = (self._store.trackers.standing(name, now) for name in self._setup.live_trackers)
        trackers = tuple(Sight(s.tracker, s.first_asked, s.reach, s.needs_login) for s in standings)
        return self._latest[2].today(
            now, so_far, self._store.days.past(day), days_coached, trackers
        )

    def morning_of(self, decision: Decision) -> Today:
        """What the bricks would see then, on today's facts. It saves nothing."""
        self._setup.require_sound_bricks()
        days, extent = self._store.days, self._store.decisions.extent()
        *past, day = days.between(decision.day - PAST_DAYS * DAY, decision.day)
        positions = self._saved_positions(decision.day)
        states = {label: state for label, (_, state) in positions.items()}
        for each in days.since(min(at for at, _ in positions.values()), decision.day):
            states |= self._advance(states, positions, each)
        coached = (decision.day - extent.first).days if extent else 0
        return self._learning.outlook(states).today(decision.made_at, day, tuple(past), coached)

    def _advance(self, states: States, positions: Mapping[str, Position], day: Day) -> States:
        """Those of the states that have reached this day, a day later."""
        behind = {
            label: state for label, state in states.items() if positions[label][0] <= day.date
        }
        return self._learning.observe(behind, day)

    def _catch_up(self, today: date) -> States:
        extent = self._store.decisions.extent()
        if self._latest and extent and extent.first <= self._latest[0] < today:
            positions = {label: (self._latest[0], s) for label, s in self._latest[1].items()}
        else:
            positions = self._saved_positions(today)
        states = {label: state for label, (_, state) in positions.items()}
        saved = False
        for day in self._store.days.since(min(at for at, _ in positions.values()), today):
            behind = self._advance(states, positions, day)
            states |= behind
            if checkpoints.is_kept(day.date + DAY, today):
                self._save(day.date + DAY, behind)
                saved = True
        if saved:
            self._store.checkpoints.prune(list(self._keys.values()), today)
        return states

    def _saved_positions(self, today: date) -> dict[str, Position]:
        """Each brick's latest checkpoint. One with none starts from the first fact."""
        starts, positions = self._learning.start(), {}
        for label, start in starts.items():
            if checkpoint := self._store.checkpoints.latest(self._keys[label], today):
                # An upgraded brick may not read its old state. The facts give it a new one.
                with suppress(Exception):
                    positions[label] = (checkpoint[0], codec.decode(checkpoint[1], type(start)))
        origin = self._store.days.first(today) if len(positions) < len(starts) else today
        return {label: positions.get(label, (origin, start)) for label, start in starts.items()}

    def _save(self, day: date, states: States) -> None:
        encoded = {}
        for label, state in states.items():
            with Blame(label):
                encoded[self._keys[label]] = codec.encode(state)
        self._store.checkpoints.save(day, encoded)

    @cached_property
    def _keys(self) -> dict[str, str]:
        """By label, a name that changes with anything that the state depends on."""
        bricks, settings = self._setup.bricks, self._setup.settings
        learners = {bricks.labels["filter"]: bricks.filter, **bricks.learners}
        keys = {}
        for label, brick in learners.items():
            recipe = (
                written(brick),
                getattr(brick, "version", 0),
                (settings.seed, str(settings.timezone), settings.day_start),
                (settings.min_minutes, settings.sports),
                (settings.resting_heart_rate, settings.max_heart_rate),
            )
            digest = hashlib.sha256(f"{type(brick).__qualname__}{recipe}".encode()).hexdigest()
            keys[label] = f"{label} {digest[:12]}"
        return keys

    def _forget(self, day: date) -> None:
        if self._latest and day < self._latest[0]:
            self._latest = None
