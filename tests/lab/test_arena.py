from datetime import UTC, datetime, time

import attrs
import numpy as np
import pytest
from scipy import stats

from scop_core import Coach, Host
from scop_lab.arena import contest, families, sides, year
from scop_lab.arena.contest import Field, Terms, hold
from scop_lab.arena.entrants import SHIELDED, USUAL, Entrant
from scop_lab.arena.standings import standings
from tests.helpers import DAY, HOUR, Channel
from tests.plugins.test_backtest import write_log

NAMED = {each.name: each for each in (*USUAL, SHIELDED)}
QUICK = ("lab", "arena", "--people", 2, "--weeks", 4, "--jobs", 1)


class Real:
    """The whole Coach, with its database, wording and a channel, as a side of the arena."""

    def __init__(self, settings, past):
        self.phone = Channel()
        self.coach = Coach.in_memory(
            settings | {"notifiers": {"phone": True}}, plugins=[self.phone.plugin]
        )
        self.now = datetime.combine(sides.FIRST_DAY, time(4), UTC)
        self.coach.import_workouts([sides.workout_at(*each) for each in past], self.now)

    def morning(self, day, waking):
        self.day = sides.FIRST_DAY + day * DAY
        self.now = datetime.combine(self.day, time(6), UTC)
        if waking.is_paused:
            self.coach.pause(self.day, self.day, self.now, "illness")
        self.instants = self.coach.plan(self.now).instants
        return [60 * each.hour + each.minute for each in self.instants]

    def send(self, index):
        self.now = self.instants[index]
        return next(
            (each.tone for each in self.coach.tick(self.now) if each.kind == "reminder"), None
        )

    def hear(self, day, minute):
        workout = sides.workout_at(day, minute)
        self.now = max(self.now, workout.start)
        self.coach.import_workouts([workout], self.now, logs=[])

    def night(self, answers):
        self.now = datetime.combine(self.day, time(22), UTC) + HOUR
        for message, answer in zip(
            self.coach.days(self.day, self.day)[0].delivered, answers, strict=False
        ):
            if answer:
                self.coach.reply(message.id, answer, self.now)


class Recorded(sides.Coached):
    def night(self, answers):
        self.decisions = [*getattr(self, "decisions", ()), self.coach.day(self.coach.date).decision]
        super().night(answers)


@pytest.mark.parametrize("entrant", ["classic", "adaptive", "default_settings"])
@pytest.mark.parametrize("family", [families.Standard, families.Talkative, families.Changing])
def test_the_rehearsal_decides_just_as_the_coach_does(family, entrant):
    def live(make_side):
        person = family(np.random.default_rng(5))
        person.ill, person.says_so, person.tolerance = range(20, 24), True, 6
        side = make_side(NAMED[entrant].settings_for(person.settings, 7, 14), year.history(person))
        return year.live(person, side, 70), side

    quick, rehearsed = live(lambda settings, past: Recorded.of(settings, past, Host(), None))
    whole, real = live(Real)
    assert quick == whole and whole.reminders > 1
    assert rehearsed.decisions == [
        attrs.evolve(each, settings={}) for each in real.coach.decisions()
    ]


@pytest.mark.slow
def test_the_standard_family_gives_its_reference_figures():
    expected = {"fixed": (0.13, 10.7), "alarm_18": (0.18, 5.1), "well_set_alarm": (0.32, 5.6)}
    years = hold(
        {"s": Field("standard", [NAMED[name] for name in ("none", *expected)])},
        300,
        Terms(),
        jobs=1,
    )["s"]
    years["adaptive"] = years["none"]  # which is slow, and not judged here
    for name, found in standings(years).items():
        added, reminders = expected.get(name, (0, 0))
        assert found.added_workouts.mean == pytest.approx(added, abs=0.04)
        assert found.reminders.mean == pytest.approx(reminders, abs=0.2)
    gains = years["fixed"][:, 0] - years["well_set_alarm"][:, 0]
    assert standings(years)["fixed"].over_alarm.ci95 == pytest.approx(
        stats.ttest_1samp(gains, 0).confidence_interval()
    )
    muted = stats.binomtest(int(years["fixed"][:, 3].sum()), 300).proportion_ci()
    assert standings(years)["fixed"].muted.ci95 == pytest.approx(muted)
    # The luck is common: where reminders do nothing, nothing differs.
    assert not (years["fixed"] - years["none"])[years["none"][:, 4] == 0, 0].any()


def test_results_depend_on_the_seed_and_not_on_the_workers():
    fields = {
        name: Field(name, [NAMED["heartsteps"], NAMED["adaptive"]]) for name in ("paper", "article")
    }
    one, two, other = (
        hold(fields, 11, Terms(seed, weeks=3), jobs=jobs) for seed, jobs in ((1, 1), (1, 2), (2, 1))
    )
    np.testing.assert_equal(one, two)
    assert not np.array_equal(one["paper"]["adaptive"], other["paper"]["adaptive"])


def test_only_built_in_entrants_are_remembered_and_only_for_the_same_code(tmp_path, monkeypatch):
    lived, live = [], year.live
    monkeypatch.setattr(year, "live", lambda *arguments: lived.append(1) or live(*arguments))
    fields = {"s": Field("paper", [NAMED["fixed"], Entrant("mine", {"trial": True})])}

    def years_lived():
        lived.clear()
        hold(fields, 2, Terms(weeks=2), cache_folder=tmp_path, jobs=1)
        return len(lived)

    assert [years_lived(), years_lived()] == [4, 2]
    monkeypatch.setattr(contest, "_fingerprint", lambda: "changed")
    assert years_lived() == 4


def test_the_command_takes_a_file_changes_a_plugins_rule_and_logs(scop, tmp_path):
    (scop.home / "plugins").mkdir(parents=True)
    (scop.home / "plugins/hush.py").write_text(
        "from scop_core import Cap, hookimpl\n"
        "class Hush:\n    def limit(self, today): return Cap(0, reason='hush')\n"
        "@hookimpl\ndef register_bricks(register): register.shield('hush', Hush)"
    )
    (mine := tmp_path / "mine.toml").write_text(
        'timezone = "Asia/Tokyo"\nmax_per_week = 1\n[notifiers.ntfy]\n'
    )
    words = (
        *QUICK,
        mine,
        "shield.hush=true preset=classic",
        "--logs",
        write_log(tmp_path / "log.csv"),
    )
    found = scop.json(*words)["families"]
    assert list(found) == ["standard", "paper", "article", "talkative", "changing", "real"]
    for entrants in (each["entrants"] for each in found.values()):
        assert entrants["shield.hush=true preset=classic"] == entrants["none"]
        assert (
            0
            < entrants[str(mine)]["reminders"]["mean"]
            <= 1
            < entrants["classic"]["reminders"]["mean"]
        )
    text = scop(*QUICK, "--family", "standard", "--plot", tmp_path / "a.svg")
    assert "simulated" in text and "default_settings" in text
    assert (tmp_path / "a.svg").stat().st_size > 1000


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["adaptiv"], 'Did you mean "adaptive"'),
        (["--family", "standart"], 'Did you mean "standard"'),
        (["utility.prise=1"], 'Did you mean "price"'),
        (["window=10:00-11:00"], "the same for every entrant"),
        (["trial=true oops"], '"oops" is not a change'),
        (["absent.toml"], "No such file"),
        (["--family", "real"], "scop init"),
    ],
)
def test_a_mistake_is_named_before_the_work(scop, words, cause):
    assert cause in scop(*QUICK, *words, fails=True)


@pytest.mark.slow
def test_the_adaptive_coach_adds_what_the_alarm_does_with_fewer_reminders():
    entrants = [NAMED[name] for name in ("none", "well_set_alarm", "classic", "adaptive")]
    found = standings(hold({"s": Field("standard", entrants)}, 80, Terms(seed=3))["s"])
    own, alarm, classic = (found[name] for name in ("adaptive", "well_set_alarm", "classic"))
    assert own.added_workouts.mean >= max(
        0.9 * alarm.added_workouts.mean, 1.6 * classic.added_workouts.mean
    )
    assert own.reminders.mean <= min(0.75 * alarm.reminders.mean, 0.5 * classic.reminders.mean)
