"""The conformance kit passes every built-in brick, and catches the usual mistakes."""

import random
from datetime import time

import attrs
import numpy as np
import pytest

from scop_core import Cap, Draw, Span, Sync, Text, Undelivered, Workout
from scop_core.host import Host
from scop_core.testing import check_brick
from scop_plugins.hard_core import HardCore
from tests.helpers import (
    at,
)

BUILT_IN = [o for o in Host().offers if o.plugin == "scop_plugins"]
BUILT_IN = [o for o in BUILT_IN if o.kind not in ("preset", "panel")]


@pytest.mark.parametrize("offer", BUILT_IN, ids=lambda offer: f"{offer.kind}-{offer.name}")
def test_built_in_bricks_pass(offer):
    assert check_brick(offer.kind, offer.item) is None


class Unseeded:
    def limit(self, today):
        return Cap(random.randint(0, 2), reason="luck")


class NotRenormalised:
    def draw(self, morning, minutes, dice):
        tones = morning.room.tones
        return Draw(tuple(tones[dice.pick([1] * len(tones))] for _ in minutes), 0.2 ** len(minutes))


class RawWeights(HardCore):
    def draw(self, dose, dice):
        return Draw(super().draw(dose, dice).values, len(self._room.minutes) ** -dose)


class LogsRawWeights:
    def schedule(self, morning):
        return RawWeights(np.ones(len(morning.room.open)), morning.room)


@attrs.define
class Count:
    days: int = 0


class Mutating:
    def start(self):
        return Count()

    def update(self, state, day):
        state.days += 1
        return state

    def limit(self, today):
        return None


class Monotonous:
    def write(self, brief, dice):
        return Text("Go.")

    def translate(self, notice):
        return notice.text


class Crashing:
    def limit(self, today):
        return Cap(int(1 / len(today.yesterday.workouts)), reason="maths")


class Forgetful:
    def fetch(self, request):
        return Sync([Workout(at("2020-01-01", "18:00"), 30, source_id=random.random())])


class OneId:
    def fetch(self, request):
        starts = (at("2020-01-01", "18:00"), at("2020-01-02", "18:00"))
        return Sync([Workout(start, 30, source_id="me") for start in starts], request.now)


class NeverSynced:
    def fetch(self, request):
        return Sync()


class InSeconds:
    def fetch(self, request):
        return Sync([Workout(at("2020-01-01", "18:00"), 2700)], request.now)


class Backwards:
    def limit(self, today):
        return Cap(reason="dinner", blocked=(Span(today.at(time(20)), today.at(time(19))),))


class Misleading:
    def draw(self, morning, minutes, dice):
        tones = morning.room.tones
        chances = dict.fromkeys(tones, 0.01) | {tones[0]: 1.01 - 0.01 * len(tones)}
        tone = tones[dice.pick([1] * len(tones))]
        return Draw((tone,) * len(minutes), 1 / len(tones), chances)


class TwoMinds(Misleading):
    def probability(self, morning, minutes, tones):
        return 0.5


class Refusing:
    takes_replies = False

    def send(self, message):
        raise Undelivered("no such chat")


class Boolean:
    takes_replies = False

    def send(self, message):
        return False


@pytest.mark.parametrize(
    ("kind", "cls", "advice"),
    [
        ("shield", Unseeded, "Take chance from `dice`"),
        ("shield", Mutating, "changed its old state"),
        ("shield", Crashing, r"ZeroDivisionError.*test_kit.py, line \d+"),
        ("tone", NotRenormalised, "renormalised"),
        ("timing", LogsRawWeights, "probabilit"),
        ("wording", Monotonous, "one text"),
        ("tracker", Forgetful, "source_id"),
        ("tracker", OneId, "only one would be kept"),
        ("tracker", NeverSynced, "synced_until"),
        ("tracker", InSeconds, "seconds"),
        ("shield", Backwards, "before it starts"),
        ("tone", Misleading, "first_chances"),
        ("tone", TwoMinds, "disagree"),
        ("notifier", Refusing, "no such chat"),
        ("notifier", Boolean, "raise Undelivered"),
    ],
)
def test_the_kit_names_the_mistake(kind, cls, advice):
    with pytest.raises(AssertionError, match=advice):
        check_brick(kind, cls)
