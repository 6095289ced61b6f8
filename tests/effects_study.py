"""Simulated people with known effects, coached by the real Coach, and the report on them.

Usage: python -m tests.effects_study [PEOPLE [POLICY]]. 510 take an hour, under all three.
"""

import math
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import product

import numpy as np

from scop_core import Sync, Workout
from scop_plugins.effects import contrasts
from scop_plugins.effects.report import Report
from scop_plugins.effects.what_if import what_if
from tests.helpers import DAY, MONDAY, Watch, at, make_coach

EFFECTS = {
    "none": lambda day: 0,
    "steady": lambda day: 0.2,
    "fading": lambda day: 0.3 * math.exp(-day / 120),
}
POLICIES = {"trial": {"trial": True}, "article": {}, "adaptive": {"preset": "adaptive"}}
CHANGES = {"max_per_day=1": {"max_per_day": 1}, "no reminders": {"max_per_day": 0}}


class Subject:
    """They may train unprompted at any hour, which cancels the reminders after it. If they do not,
    reminders may bring a late workout. So the effect of each dose is known for each day.

    Unless they are `tidy`, a reminder also makes them sync, tap Done, or pause afterwards.
    """

    def __init__(self, seed, effect, *, tidy=False, **settings):
        self.random, self.effect, self.tidy = np.random.default_rng(seed), EFFECTS[effect], tidy
        self.level, self.phase = self.random.uniform(0.15, 0.45), self.random.uniform(0, 6)
        self.watch, self.unsynced, self.away_until = Watch(), [], -1
        self.coach = make_coach(seed=seed, **self.watch.options, **settings)
        self.effects, self.now, self.days = {}, at(MONDAY, "04:00"), 0
        self.sync()

    def live(self, days):
        for _ in range(days):
            self.live_a_day(MONDAY + self.days * DAY)
            self.days += 1
        return self

    def live_a_day(self, day):
        chance = self.random.random
        unprompted = self.level + 0.14 * math.sin(self.days / 25 + self.phase)
        gains = [self.effect(self.days) * self.strength(dose) for dose in range(7)]
        self.effects[day] = gains
        if trained := chance() < unprompted:
            self.run_until(at(day, f"{self.random.integers(9, 20):02}:10"))
            self.train(syncs=chance() < 0.7)
        self.run_until(at(day, "21:10"))
        reminders = self.coach.days(day, day)[0].delivered
        if not trained and (trained := chance() < gains[len(reminders)] / (1 - unprompted)):
            self.train(syncs=False)
        self.now = at(day, "23:00")
        if reminders and not self.tidy:
            if chance() < (0.6 if trained else 0.1):
                self.coach.reply(reminders[0].id, "done", self.now)
            elif not trained and chance() < 0.04:
                self.coach.pause(day, day + DAY, self.now)
        if not (self.tidy or reminders) and chance() < 0.01:
            self.away_until = self.days + 12
        if self.tidy or reminders or chance() < 0.4:
            self.sync()

    def strength(self, dose):
        return min(dose, 1) if self.tidy else (0, 1, 1.3)[min(dose, 2)]

    def run_until(self, end):
        while (wake := self.coach.next_wake(self.now)) <= end:
            self.coach.tick(wake)
            self.now = wake
        self.now = end

    def train(self, syncs):
        self.unsynced.append(Workout(self.now, 40, "run"))
        if syncs:
            self.sync()

    def sync(self):
        if self.days > self.away_until:
            self.unsynced = self.unsynced[-16:]
            self.watch.answer = Sync(tuple(self.unsynced), synced_until=self.now)

    def true_effect(self, decision):
        """Of the reminders as they are drawn, against silence."""
        reminded = {
            n: p / (1 - decision.propensity[0]) for n, p in decision.propensity.items() if n
        }
        return sum(p * self.effects[decision.day][n] for n, p in reminded.items())


def examine(job):
    seed, policy, effect, days = job
    subject = Subject(seed, effect, **POLICIES[policy]).live(days)
    report = Report.of(subject.coach, subject.now)
    sequence, by_day = report.reminding, {each.day: each for each in report.decisions}
    if not sequence.terms:
        return None
    effects = [subject.true_effect(by_day[term.day]) for term in sequence.terms]
    truth = np.cumsum(effects) / np.arange(1, len(effects) + 1)
    estimate, _, _, low, high = sequence.paths
    lived = [each for each in subject.coach.days(MONDAY, subject.now) if each.outcome is not None]
    naive = [np.mean([d.outcome for d in lived if bool(d.delivered) == arm]) for arm in (1, 0)]
    wear, half = report.wear, report.wear and report.wear.days // 2
    change = wear and np.mean(effects[half : 2 * half]) - np.mean(effects[:half])
    return {
        "days": len(effects),
        "excess": (estimate[-1] - truth[-1]) * len(effects),
        "missed": bool(((truth < low) | (truth > high)).any()),
        "naive error": naive[0] - naive[1] - truth[-1],
        "wear missed": bool(wear and not wear.ci95[0] <= change <= wear.ci95[1]),
    }


def summarise(results):
    """The bias is pooled over days, since how many are compared itself depends on the outcomes."""
    found = {
        key: np.array([each[key] for each in results if each])
        for key in next(filter(None, results))
    }
    days, people = found["days"].sum(), len(found["days"])
    return {
        "people": people,
        "days each": days / people,
        "bias": found["excess"].sum() / days,
        "bias se": math.sqrt(np.square(found["excess"]).sum()) / days,
        "ever missed": found["missed"].mean(),
        "wear missed": found["wear missed"].mean(),
        "naive bias": found["naive error"].mean(),
        "naive se": found["naive error"].std() / math.sqrt(people),
    }


def power(job):
    """Whether 20 points show within 365 decisions, and the half-width after the last."""
    seed, decisions = job
    subject = Subject(seed, "steady", tidy=True, trial=True).live(decisions)
    while (
        len(
            (
                sequence := contrasts.sequence_of(
                    contrasts.reminding, subject.coach.scored(subject.now)
                )
            ).terms
        )
        < decisions
    ):
        subject.live(max(decisions - len(sequence.terms), 10))
    _, _, _, low, high = sequence.paths
    return bool((low[:365] > 0).any()), (high - low)[decisions - 1] / 2


def counterfactual(job):
    seed, name, days = job
    subject = Subject(seed, "steady", trial=True).live(days)
    scored, replays = subject.coach.scored(subject.now), list(subject.coach.replay(CHANGES[name]))
    found, cap = what_if(replays, scored), CHANGES[name]["max_per_day"]
    truths = []
    for logged, other in ((r.logged, r.again.decision) for r in replays[: len(scored)]):
        if logged.available:
            assert not any(p for dose, p in other.propensity.items() if dose > cap)
            gains = subject.effects[logged.day]
            truths.append(
                sum(
                    (other.propensity.get(n, 0) - p) * gains[n]
                    for n, p in logged.propensity.items()
                )
            )
    return np.mean(truths), found.effect.estimate, *found.effect.ci95


def main(people, chosen):
    def line(title, figures):
        print(title, {key: round(float(value), 4) for key, value in figures.items()}, flush=True)

    with ProcessPoolExecutor() as pool:
        for number, (policy, effect) in enumerate(product(POLICIES, EFFECTS)):
            if chosen not in (None, policy):
                continue
            jobs = [(number * people + seed, policy, effect, 730) for seed in range(people // 3)]
            line(f"{policy}, {effect}", summarise(list(pool.map(examine, jobs))))
        if chosen:
            return
        sizes = [730] * (people // 10) + [365] * (people // 2)
        found, widths = np.transpose(list(pool.map(power, enumerate(sizes, 10**6))))
        line(
            "20 points",
            {
                "people": len(found),
                "detected": found.mean(),
                "widest at 730": widths[: people // 10].max(),
            },
        )
        for name in CHANGES:
            jobs = [(2 * 10**6 + seed, name, 730) for seed in range(people // 17)]
            truth, estimate, low, high = np.transpose(list(pool.map(counterfactual, jobs)))
            held = ((low <= truth) & (truth <= high)).mean()
            line(
                f"What if {name}",
                {
                    "people": len(jobs),
                    "truth": truth.mean(),
                    "estimate": estimate.mean(),
                    "held": held,
                    "half-width": (high - low).mean() / 2,
                },
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 510, next(iter(sys.argv[2:]), None))
