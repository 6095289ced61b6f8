"""One logged morning, opened up again for what the log has no room for."""

from contextlib import suppress

import attrs
import numpy as np

from scop_core import draws
from scop_core.belief import Belief, Floats
from scop_core.bricks import Bricks
from scop_core.day import Day, Today
from scop_core.decision import Decision
from scop_core.errors import BrickFailure
from scop_core.hindsight.replay import with_logged_rules
from scop_core.hindsight.verifying import agree
from scop_core.morning import decide
from scop_core.store.codec import plain


@attrs.frozen(eq=False)
class Reopened:
    belief: Belief  # of that morning, from the facts and the filter as they are now
    is_as_logged: bool  # no later fact or setting has changed that belief
    minute_chances: Floats | None  # of a lone reminder; None unless the same times come again


def reopen(bricks: Bricks, today: Today, logged: Decision) -> Reopened:
    today = attrs.evolve(today, day=Day(today.date, context=today.day.context))
    chances = None
    with suppress(BrickFailure):
        chances = _minute_chances(
            with_logged_rules(bricks, logged, today, all_of_them=True), today, logged
        )
    return Reopened(today.belief, agree(plain(logged.state), plain(today.belief.state)), chances)


def _minute_chances(bricks: Bricks, today: Today, logged: Decision) -> Floats | None:
    morning, again = decide(bricks, today)
    is_the_same = again.instants == logged.instants and agree(
        again.hourly_chance, logged.hourly_chance
    )
    if not (is_the_same and logged.propensity.get(1)):
        return None
    schedule = draws.propose(bricks, morning).schedule or morning.schedule
    if not hasattr(schedule, "probability"):
        return None
    chances = np.zeros(len(morning.room.open))
    with bricks.blame("timing"):
        chances[morning.room.minutes] = [
            schedule.probability((m,)) for m in morning.room.minutes.tolist()
        ]
    return chances
