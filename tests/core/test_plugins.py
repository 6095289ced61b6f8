"""Strangers' plugins: what they can change, and what their failures cannot."""

import math
import sys
from datetime import time

import attrs
import pytest

from scop_core import Cap, Coach, Draw, Plans, Proposal, hookimpl
from scop_core.testing import check_brick
from tests.helpers import (
    DAY,
    MONDAY,
    TUESDAY,
    Alarm,
    Offering,
    at,
    clock,
    fates,
    make_coach,
    open_coach,
    run_days,
)

HOOKS = ["observation_received", "belief_updated", "risk_computed", "dose_drawn", "pre_send"]


class Recorder:
    def __init__(self, react=lambda event: None):
        self.events = []

        def hear(event):
            self.events.append(event)
            react(event)

        for hook in HOOKS:
            setattr(self, hook, hookimpl(hear))


def test_events_come_in_order_frozen_and_after_the_commit(tmp_path):
    def read_from_outside(event):
        with Coach.open(tmp_path, plugins=[Offering(policy_alarm=Alarm)]) as other:
            seen.append(other.decision(MONDAY) is not None)

    seen, recorder = [], Recorder(read_from_outside)
    run_days(open_coach(tmp_path, "09:00", plugins=[recorder]), MONDAY, 1)
    assert [event.hook for event in recorder.events] == HOOKS
    assert {(event.person, event.day) for event in recorder.events} == {(tmp_path.name, MONDAY)}
    assert seen == [True] * 5
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        recorder.events[0].day = TUESDAY


def test_a_replay_emits_one_final_belief():
    recorder = Recorder()
    coach = make_coach(plugins=[recorder])
    run_days(coach, MONDAY, 20)
    recorder.events.clear()
    now = at(MONDAY + 19 * DAY, "23:00")
    for offset in (2, 5):
        coach.log_workout(at(MONDAY + offset * DAY, "18:00"), 40, now=now)
    coach.tick(now)
    coach.tick(now)
    (event,) = recorder.events
    assert event.belief.summary == coach.today(now).belief.summary


@pytest.mark.parametrize("fail", [lambda event: 1 / 0, lambda event: sys.exit(3)])
def test_a_broken_listener_stops_nothing(fail):
    listeners = [Recorder(), Recorder(fail), Recorder()]
    coach = make_coach("09:00", plugins=listeners)
    assert len(run_days(coach, MONDAY, 1)) == 1
    assert [len(each.events) for each in listeners] == [5, 5, 5]
    (problem,) = coach.problems(at(MONDAY, "10:00"))
    assert problem.source.startswith("listener")


def test_a_broken_shield_rule_stops_reminders_with_one_notice_inside_the_window():
    class Broken:
        def limit(self, today):
            raise RuntimeError("no such sensor")

    plugins = [Offering(shield_sensor=Broken)]
    coach = make_coach("09:00", plan_at="05:00", shield={"sensor": True}, plugins=plugins)
    (notice,) = run_days(coach, MONDAY, 20)
    assert (notice.kind, clock(notice.sent_at)) == ("notice", "08:00")
    assert 'shield rule "sensor"' in notice.text
    assert [d.propensity for d in coach.decisions()] == [{0: 1}] * 20
    assert "no such sensor" in coach.problems(notice.sent_at + 19 * DAY)[0].text


def test_a_rule_that_breaks_after_the_morning_cancels_the_reminder():
    class BreaksAtNoon:
        def limit(self, today):
            assert today.now < at(today.date, "12:00")

    coach = make_coach(
        "09:00", "15:00", shield={"noon": True}, plugins=[Offering(shield_noon=BreaksAtNoon)]
    )
    kinds = [message.kind for message in run_days(coach, MONDAY, 2)]
    assert kinds == ["reminder", "notice", "reminder"]
    assert fates(coach, MONDAY) == ["sent", "cancelled"]


def brick(method, result):
    return type("Brick", (), {method: lambda self, *arguments: result(*arguments)})


class Rogue:
    def __init__(self, minutes, probability=1.0):
        self.minutes, self.probability = minutes, probability

    def draw(self, dose, dice):
        return Draw(self.minutes[:dose], self.probability)


@pytest.mark.parametrize(
    ("kind", "cls"),
    [
        ("policy", brick("propose", lambda morning: Proposal({3: 1.0}))),
        ("policy", brick("propose", lambda morning: Proposal({0: 0.5, 1: 0.4}))),
        ("policy", brick("propose", lambda morning: Proposal({0: 1.5, 1: -0.5}))),
        ("policy", brick("propose", lambda morning: Proposal({0: math.nan}))),
        ("policy", brick("propose", lambda morning: None)),
        ("risk", brick("forecast", lambda today: 0.5)),
        ("utility", brick("score", lambda morning, dose: math.inf)),
        ("timing", brick("schedule", lambda morning: Rogue((0,)))),
        ("timing", brick("schedule", lambda morning: Rogue((-900,)))),
        ("tone", brick("draw", lambda morning, minutes, dice: Draw(("hard",), 1.0))),
        ("tone", brick("draw", lambda morning, minutes, dice: Draw(("neutral",), 0.0))),
        ("wording", brick("write", lambda brief, dice: "plain text")),
        ("shield", brick("limit", lambda today: Cap(-1, reason="why"))),
        ("shield", brick("limit", lambda today: True)),
        ("filter", brick("start", lambda dice: None)),
    ],
)
def test_a_brick_that_breaks_its_contract_means_no_reminder_and_a_notice(kind, cls):
    choice = {"shield": {"rogue": True}} if kind == "shield" else {kind: "rogue"}
    coach = make_coach(tone_ceiling="firm", plugins=[Offering(**{f"{kind}_rogue": cls})], **choice)
    (notice,) = run_days(coach, MONDAY, 2)
    assert notice.kind == "notice"
    assert f'{kind}{" rule" * (kind == "shield")} "rogue"' in notice.text


def plugin_file(home, name, text):
    (home / "plugins").mkdir(exist_ok=True)
    (home / "plugins" / name).write_text(text)
    return home / "plugins" / name


def test_a_rule_that_fails_at_import_means_no_reminder_and_a_notice(tmp_path):
    plugin_file(tmp_path, "rule.py", "import nothing_of_the_kind")
    coach = open_coach(tmp_path / "me", "09:00", shield={"mine": True})
    (notice,) = run_days(coach, MONDAY, 3)
    assert 'shield rule "mine"' in notice.text
    assert any("nothing_of_the_kind" in problem.text for problem in coach.problems(notice.sent_at))


def test_plugins_that_are_not_chosen_may_fail_to_load(tmp_path):
    plugin_file(tmp_path, "a.py", "def (")
    plugin_file(tmp_path, "b.py", "from scop_core import *\n@hookimpl\ndef dose_drwn(event): ...")
    plugin_file(tmp_path, "c.py", "from scop_core import *\n@hookimpl\ndef dose_drawn(evnt): ...")
    plugin_file(tmp_path, "d.py", "raise SystemExit").chmod(0o666)
    coach = open_coach(tmp_path / "me", "09:00")
    assert [message.kind for message in run_days(coach, MONDAY, 1)] == ["reminder"]
    failures = coach.host.failures
    assert "SyntaxError" in failures["a.py"]
    assert 'Did you mean "dose_drawn"?' in failures["b.py"]
    assert "evnt" in failures["c.py"]
    assert "Another user" in failures["d.py"]


def test_a_plugin_adds_a_command(scop):
    scop.home.mkdir()
    command = "import click\nfrom scop_core import *\n@hookimpl\ndef register_commands(cli):\n"
    plugin_file(
        scop.home, "hello.py", command + "    cli.command('hello')(lambda: click.echo('hi'))"
    )
    assert scop("hello") == "hi\n"


@attrs.frozen
class Scores:
    tries: dict[str, int]
    wins: dict[str, int]


@attrs.frozen
class Bandit:
    """Learns which whole plan works: silence, noon, or morning and evening."""

    PLANS = ((), ("12:00",), ("09:00", "18:00"))

    def start(self):
        return Scores({}, {})

    def update(self, state, day):
        if day.outcome is None or not (day.decision and day.decision.available):
            return state
        plan = str(day.decision.times)
        tries, wins = state.tries.get(plan, 0) + 1, state.wins.get(plan, 0) + day.outcome
        return Scores(state.tries | {plan: tries}, state.wins | {plan: wins})

    def propose(self, morning):
        scores, weights = morning.today.learnt(self), {}
        for plan in self.PLANS:
            minutes = tuple(morning.room.minute_at(time.fromisoformat(each)) for each in plan)
            rate = (scores.wins.get(str(plan), 0) + 1) / (scores.tries.get(str(plan), 0) + 2)
            if None not in minutes:
                weights[minutes] = math.exp(4 * rate)
        return Plans(morning.room, weights).proposal()


def test_a_policy_learns_dose_and_times_together_across_restarts(tmp_path):
    options = {"policy": "bandit", "plugins": [Offering(policy_bandit=Bandit)], "rest_days": []}
    for day in (MONDAY + n * DAY for n in range(60)):
        with open_coach(tmp_path, shield={"ramp": False}, **options) as coach:
            if "18:00" in [clock(message.sent_at) for message in run_days(coach, day, 1)]:
                coach.log_workout(at(day, "18:30"), 30)
            first, last = coach.decision(MONDAY), coach.decision(day)
    assert first.propensity[2] == pytest.approx(1 / 3)
    assert last.propensity[2] > 0.85
    assert last.hourly_chance["18:00"] == pytest.approx(last.propensity[2])


def test_the_alarm_and_the_bandit_pass_the_kit():
    check_brick("policy", Alarm, times=["18:00"])
    check_brick("policy", Bandit)
