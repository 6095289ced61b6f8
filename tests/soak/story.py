"""What happens when, and what must hold at the end."""

import heapq
import itertools
import re
import sqlite3
from collections import Counter
from contextlib import closing
from datetime import UTC, datetime
from functools import partial

from scop_core import Coach, to_json
from scop_core.hindsight.verifying import check
from scop_core.store.failures import require_sound
from tests.helpers import DAY, HOUR
from tests.soak.people import Ada, Bob
from tests.soak.world import SECRET, World
from tests.telegram import TOKEN

START = datetime(2030, 3, 11, tzinfo=UTC)  # the clocks change in Paris and Sydney within a month
ROUND_DAYS = 182  # each round has every trouble once
TRACKERS = ("garmin", "intervals", "calendar", "weather", "folder")
# Both of a person's channels, or the first alone
CHANNELS = (("ntfy", "telegram"), ("ntfy", "mail", "telegram", "mqtt"))
# Over the last round. Resident memory is the allocator's high-water mark, and so is coarser.
MOST_GROWTH = {"objects": 1.01, "threads": 1, "files": 1, "MB": 1.1}


class Story:
    def __init__(self, world, days):
        self.world, self.days, self.sizes = world, days, []
        self._agenda, self._order = [], itertools.count()
        self.people = [Ada(world, self.later), Bob(world, self.later)]
        rounds = max(days // ROUND_DAYS, 1)
        for number in range(rounds):
            # Restarts would hide a leak, so the second half has none.
            troubles = self._troubles(restarts=number < rounds / 2)
            gap = days / rounds / (len(troubles) + 2) * DAY
            self.length = min(gap * 0.9, 5 * DAY)
            for place, trouble in enumerate(troubles, 1):
                when = START + number * days / rounds * DAY + place * gap
                self.later(when.replace(microsecond=0), trouble)
            self.later(START + ((number + 1) * days // rounds) * DAY - HOUR, self.measure)

    def later(self, when, act, needs_coach=False):
        heapq.heappush(self._agenda, (when, next(self._order), act, needs_coach))

    def _troubles(self, restarts):
        troubles = [partial(self.outage, name) for name in TRACKERS]
        troubles[2:2] = [self.switch_preset, self.travel, self.illness]
        troubles += [partial(self.outage, *names) for names in CHANNELS]
        troubles[1:1] = [self.change_limits, *[self.restart, self.power_cut] * restarts]
        return troubles

    def afterwards(self, act):
        self.later((self.world.now + self.length).replace(microsecond=0), act)

    def outage(self, *names):
        for name in names:
            self.world.cut(name)
            self.afterwards(partial(self.world.mend, name))

    def restart(self):
        self.world.kill()
        self.world.start()

    def power_cut(self):
        self.world.kill()
        self.afterwards(self.world.start)

    def travel(self):
        for person in self.people:
            person.change(timezone=person.zones[1])
            self.afterwards(partial(person.change, timezone=person.zones[0]))

    def illness(self):
        for person, at_once in zip(self.people, (True, False), strict=True):
            person.fall_ill(max(self.length.days, 1), says_so_at_once=at_once)

    def switch_preset(self):
        for person in self.people:
            was = person.settings["preset"]
            person.change(preset="classic" if was == "adaptive" else "adaptive")

    def change_limits(self):
        for person in self.people:
            person.change(
                window=person.luck.choice(["08:00-20:00", "06:30-22:00", "09:15-19:00"]),
                rest_days=person.luck.choice([[], ["monday"], ["sunday", "friday"]]),
                max_per_day=person.luck.choice([2, 4]),
            )

    def measure(self):
        self.sizes.append(self.world.size())

    def tell(self):
        world, end = self.world, START + self.days * DAY
        world.start()
        world.settle(START)
        while world.now < end:
            wakes = [each.coach.next_wake(world.now) for each in self.people if world.process]
            self._step(max(min([self._agenda[0][0], *wakes]), world.now))
            while self._agenda[0][0] <= world.now:
                _, _, act, needs_coach = heapq.heappop(self._agenda)
                if needs_coach and not world.process:
                    self.later(world.now + 6 * HOUR, act, needs_coach)
                    continue
                act()
                self._step(world.now)

    def _step(self, now):
        self.world.settle(now)
        answers = [len(person.answers) for person in self.people]
        for person in self.people:
            person.look()
        if answers != [len(person.answers) for person in self.people]:
            self._step(self.world.now)  # an answer may bring a follow-up

    def conclude(self, person):
        coach, now = person.coach, self.world.now
        settled = now - 4 * DAY
        starts = [each.start for each in coach.workouts() if each.start < settled]
        assert starts == [each for each in person.starts if each < settled], "lost or doubled"
        assert Counter((r.message_id, r.answer) for r in coach.replies()) == Counter(person.answers)
        assert coach.decisions() == list(person.decisions.values())
        assert not [day for day in person.ill if coach.days(day, day)[0].outcome is False]
        results = Counter(check(each).result for each in coach.replay())
        assert "differs" not in results
        status = self.world.call(person.token, "status")
        # A channel that is only fallen back on has had no chance to work again.
        assert not [p for p in status["problems"] if not re.search("apprise|mqtt", p["source"])]
        assert to_json(status["state"]) == to_json(learnt_afresh(person.folder, now))
        months = {day.replace(day=1) for day, _, _ in person.reminders}
        assert len(months) >= self.days // 31, "a silent coach would pass every other check"
        return {
            "workouts": len(person.starts),
            "messages": len(person.judged),
            "reminders": dict(Counter(channel for _, _, channel in person.reminders)),
            "replies": len(person.answers),
            "decisions": dict(results),
        }


def learnt_afresh(folder, now):
    require_sound(folder / "coach.db")
    with closing(sqlite3.connect(folder / "coach.db")) as db, db:
        db.execute("delete from checkpoints")
    with Coach.open(folder) as coach:
        return coach.today(now).belief.state


def soak(scratch, days):
    with World(scratch, START) as world:
        story = Story(world, days)
        story.tell()
        found = {person.name: story.conclude(person) for person in story.people}
        for secret in ("Traceback", SECRET, TOKEN, "-secret", *(p.token for p in story.people)):
            assert secret not in world.log
    if len(story.sizes) > 3:
        before, last = story.sizes[-2:]
        assert all(last[k] <= most * before[k] for k, most in MOST_GROWTH.items()), story.sizes
    return found | {"after each round": story.sizes}
