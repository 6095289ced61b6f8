"""What every brick must do, and what each kind must do besides."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from datetime import date
from functools import partial
from itertools import pairwise
from typing import Any

import attrs

from scop_core.bricks import Morning, Schedule, ToneModel
from scop_core.coach import Coach
from scop_core.day import Today
from scop_core.dice import Dice
from scop_core.errors import BrickFailure
from scop_core.learning import Learning
from scop_core.morning import decide
from scop_core.registry import SINGLE_KINDS
from scop_core.settings.choices import GROUPS
from scop_core.settings.values import one_of
from scop_core.shield import Cap
from scop_core.store import codec
from scop_core.testing import life
from scop_core.testing.adapters import check_notifier, check_tracker
from scop_core.testing.frequencies import DRAWS, check_draws, is_plausible
from scop_core.testing.life import require, require_no_problem
from scop_core.timetable import DAY, MINUTE


def check_brick(kind: str, cls: type, /, **options: Any) -> None:
    """Raise AssertionError, naming the likely mistake, if the brick breaks its contract.

    `options` are written as in the settings. A notifier really sends one message, and a
    tracker really fetches, so point them at a test server.
    """
    kind = one_of(kind, (*SINGLE_KINDS, *GROUPS.values()))
    try:
        with life.coach_with(kind, cls, options) as coach:
            require_no_problem(coach)
            if kind == "notifier":
                check_notifier(*coach.setup.notifiers.values())
            elif kind == "tracker":
                check_tracker(coach, *coach.setup.trackers.values())
            else:
                _check_in_use(kind, coach, partial(life.coach_with, kind, cls, options))
    except BrickFailure as failure:
        raise AssertionError(str(failure)) from failure


def _check_in_use(
    kind: str, coach: Coach, fresh_coach: Callable[[], AbstractContextManager[Coach]]
) -> None:
    mornings = life.live(coach)
    require_no_problem(coach)
    _check_states(coach)
    with fresh_coach() as twin:
        life.live(twin)
        require(
            (twin.decisions(), twin.messages()) == (coach.decisions(), coach.messages()),
            "The same life went two ways. Take chance from `dice`, and time from `today.now`.",
        )
    bricks = coach.setup.bricks
    for today in mornings:
        require(
            decide(bricks, today)[1] == decide(bricks, today)[1],
            "The same morning gave two decisions. Keep what the brick learns in its state.",
        )
    if kind in ("policy", "timing", "tone"):
        for morning in _open_mornings(coach, mornings):
            _check_probabilities(kind, coach, morning)
    if kind == "shield":
        _check_caps([bricks.shield[life.NAME].limit(today) for today in mornings])
    if kind == "wording":
        texts = [m.text for m in coach.messages() if m.text and m.kind != "notice"]
        require(all(a != b for a, b in pairwise(texts)), "Two messages in a row had one text.")


def _check_caps(caps: list[Cap | None]) -> None:
    for start, end in (span for cap in caps if cap for span in cap.blocked):
        require(start <= end, f"A blocked span ends at {end}, before it starts.")


def _check_states(coach: Coach) -> None:
    learning = Learning(coach.setup.bricks, coach.settings)
    states = learning.start()
    for day in coach.days(life.FIRST_DAY - 40 * DAY, life.FIRST_DAY + life.DAYS * DAY):
        saved = {label: codec.encode(state) for label, state in states.items()}
        updated = learning.observe(states, day)
        for label, state in states.items():
            require(codec.encode(state) == saved[label], f"The {label} changed its old state.")
            try:
                restored = learning.observe({label: codec.decode(saved[label], type(state))}, day)
            except Exception as error:
                raise AssertionError(
                    f"The state of the {label} cannot be restored: {error}"
                ) from error
            require(
                codec.encode(restored[label]) == codec.encode(updated[label]),
                f"The {label} learns differently from a saved state. Make the state an attrs "
                "record with typed fields, and keep nothing on the brick itself.",
            )
        states = updated


def _open_mornings(coach: Coach, mornings: list[Today]) -> list[Morning]:
    """The roomiest morning, the gentlest, and one with so few minutes that each plan recurs."""
    bricks = coach.setup.bricks
    decided = [decide(bricks, today)[0] for today in mornings]
    usable = [morning for morning in decided if morning.room.max_dose]
    roomiest = max(usable, key=lambda morning: (len(morning.room.minutes), morning.room.max_dose))
    gentlest = min(usable, key=lambda morning: len(morning.room.tones))
    late = attrs.evolve(roomiest.today, now=roomiest.today.times.open[-1].end - 36 * MINUTE)
    return [roomiest, gentlest, decide(bricks, late)[0]]


def _check_probabilities(kind: str, coach: Coach, morning: Morning) -> None:
    bricks, room = coach.setup.bricks, morning.room
    proposal = bricks.policy.propose(morning)
    for dose in range(1, min(room.max_dose, 2) + 1):
        if kind == "tone":
            minutes = (int(room.minutes[0]), int(room.minutes[-1]))[:dose]
            _check_tones(bricks.tone, morning, minutes)
        elif kind == "timing":
            _check_schedule(morning.schedule, morning, dose)
        elif proposal.schedule and proposal.propensity.get(dose):
            _check_schedule(proposal.schedule, morning, dose)


def _check_tones(model: ToneModel, morning: Morning, minutes: tuple[int, ...]) -> None:
    draw, ask = partial(model.draw, morning, minutes), getattr(model, "probability", None)
    counts = check_draws(draw, ask and partial(ask, morning, minutes))
    for tone, chance in draw(Dice(0, date.min, "check")).first_chances.items():
        hits = sum(number for tones, number in counts.items() if tones[0] == tone)
        require(
            is_plausible(hits, chance),
            f"first_chances gives {chance:.3g} for {tone}, drawn {hits} times in {DRAWS}.",
        )


def _check_schedule(schedule: Schedule, morning: Morning, dose: int) -> None:
    counts = check_draws(partial(schedule.draw, dose), getattr(schedule, "probability", None))
    for plan in counts:
        require(len(plan) == dose and morning.room.allows(plan), f"The shield forbids {plan}.")
    starts = morning.today.times.hour_starts.tolist()
    hours = pairwise((*starts, len(morning.room.open)))
    for (start, end), chance in zip(hours, schedule.hourly({dose: 1.0}), strict=True):
        hits = sum(n for plan, n in counts.items() if any(start <= each < end for each in plan))
        require(
            is_plausible(hits, float(chance)),
            f"hourly() gives {chance:.3g} for the hour from minute {start}, drawn {hits} times.",
        )
