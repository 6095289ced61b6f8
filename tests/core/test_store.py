import random
import sqlite3

import attrs
import pytest

from scop_core import Coach, Context, ScopError, Span, Sync, Workout
from tests.helpers import (
    DAY,
    MONDAY,
    TUESDAY,
    Watch,
    at,
    make_coach,
    open_coach,
    run,
    run_days,
)


def test_a_replayed_belief_equals_one_computed_from_scratch(tmp_path):
    luck, coach = random.Random(1), open_coach(tmp_path, slots=["tuesday 18:00"])
    for offset in range(200):
        day = MONDAY + offset * DAY
        for message in run(coach, at(day, "08:00"), at(day, "21:00")):
            if message.kind == "reminder" and luck.random() < 0.3:
                coach.reply(message.id, luck.choice(["done", "skip"]), at(day, "21:00"))
        now = at(day, "23:00")
        if luck.random() < 0.4:
            late = luck.choice([0, 0, 1, 3, 40, 120])
            coach.log_workout(at(day - late * DAY, "18:00"), luck.choice([30, 60]), now=now)
        if offset % 37 == 36:
            coach.delete_workout(luck.choice(coach.workouts()).id, now)
            coach.pause(day - 20 * DAY, day - 18 * DAY, now)
    replayed = coach.today(now).belief
    with open_coach(tmp_path, slots=["tuesday 18:00"]) as restarted:
        assert (restarted.today(now).belief.states == replayed.states).all()
    with sqlite3.connect(tmp_path / "coach.db") as db:
        assert 0 < db.execute("select count(distinct day) from checkpoints").fetchone()[0] < 9
        db.execute("delete from checkpoints")
    assert (coach.today(now).belief.states == replayed.states).all()


def test_a_brick_with_new_options_or_an_unreadable_state_catches_up(tmp_path):
    now = at(MONDAY + 40 * DAY, "07:00")
    with open_coach(tmp_path) as coach:
        run_days(coach, MONDAY, 40)
        before = coach.today(now).belief.summary
    with sqlite3.connect(tmp_path / "coach.db") as db:
        db.execute("update checkpoints set state = '[\"from another version\"]'")
    with open_coach(tmp_path) as coach:
        assert coach.today(now).belief.summary == before
    with open_coach(tmp_path, filter={"particles": 50}) as coach:
        belief = coach.today(now).belief
        assert (len(belief.weights), belief.mean("habit") < 0.3) == (50, True)


def test_decisions_are_read_back_whole(tmp_path):
    with open_coach(tmp_path) as coach:
        made = [coach.plan(at(MONDAY + n * DAY, "08:00")) for n in range(7)]
    with open_coach(tmp_path) as coach:
        assert coach.decisions() == made
        assert coach.decisions(last_few=2) == made[-2:]


def test_which_days_are_known():
    coach, now = make_coach(), at(MONDAY, "08:00")
    coach.import_workouts([Workout(now - n * DAY, 30, source="log") for n in (9, 7)], now)
    coach.log_workout(now - 3 * DAY, 30)
    for offset in (0, 2):
        coach.tick(now + offset * DAY)
    outcomes = [day.outcome for day in coach.days(MONDAY - 10 * DAY, MONDAY + 2 * DAY)]
    history = [None, True, False, True]
    gap = [None] * 3 + [True, None, None]
    coached = [False, None, False]
    assert outcomes == history + gap + coached


def test_beside_a_tracker_a_day_is_known_once_it_syncs_and_done_is_no_evidence():
    watch = Watch()
    coach = make_coach("09:00", **watch.options)
    (reminder,) = run_days(coach, MONDAY, 1)
    coach.reply(reminder.id, "done", at(MONDAY, "10:00"))
    outcomes = []
    for synced, now in (("20:59", "08:00"), ("21:00", "09:00")):
        watch.answer = Sync([], at(MONDAY, synced))
        coach.tick(at(TUESDAY, now))
        outcomes.append(coach.days(MONDAY, MONDAY)[0].outcome)
    assert outcomes == [None, False]


def test_a_tracker_gives_context_and_its_failure_stops_nothing():
    watch = Watch()
    coach = make_coach("09:00", **watch.options)
    context = Context((Span(at(MONDAY, "18:00"), at(MONDAY, "19:00")),), extra={"rain": [0, 1.5]})
    watch.answer = Sync(context={MONDAY: context})
    coach.tick(at(MONDAY, "08:00"))
    assert coach.today(at(MONDAY, "08:00")).day.context == context
    watch.answer = OSError("https://watch.example/?token=hunter2 is down")
    assert len(coach.tick(at(MONDAY, "09:00"))) == 1
    (problem,) = coach.problems(at(MONDAY, "09:00"))
    assert (problem.source, "hunter2" in problem.text) == ('tracker "watch"', False)


def test_a_correction_replaces_and_a_deletion_holds():
    coach, now = make_coach(), at(MONDAY, "08:00")
    log = [Workout(now - n * DAY, 30, "run", source="log") for n in (2, 1)]
    coach.import_workouts(log, now)
    coach.delete_workout(coach.workouts()[0].id, now)
    tally = coach.import_workouts([log[0], attrs.evolve(log[1], minutes=45)], now)
    assert (tally.added, tally.corrected, tally.deleted) == (0, 1, 1)
    assert [workout.minutes for workout in coach.workouts()] == [45]


def test_a_short_workout_is_listed_but_does_not_count():
    coach = make_coach()
    for start, minutes, sport in (
        ("07:00", 5, "walk"),
        ("18:00", 40, "run"),
        ("18:05", 30, "other"),
    ):
        coach.log_workout(at(MONDAY, start), minutes, sport)
    assert (len(coach.workouts()), coach.today(at(MONDAY, "20:00")).week_workouts) == (2, 1)


def test_a_persons_folder_is_private_even_if_it_was_made_by_hand(tmp_path):
    folder = tmp_path / "me"
    folder.mkdir(mode=0o755)
    with open_coach(folder) as coach:
        coach.tick(at(MONDAY, "08:00"))
        assert {path.stat().st_mode & 0o077 for path in [folder, *folder.glob("coach.db*")]} == {0}


def test_a_newer_or_damaged_database_is_refused_untouched(tmp_path):
    open_coach(tmp_path).close()
    path = tmp_path / "coach.db"
    db = sqlite3.connect(path, isolation_level=None)
    db.execute("insert into _sqlite_migrations values (null, 'scop', 'later', '')")
    db.close()
    for content, words in ((path.read_bytes(), "newer SCOP"), (b"junk" * 999, "not a database")):
        path.write_bytes(content)
        with pytest.raises(ScopError, match=words):
            Coach.open(tmp_path)
        assert path.read_bytes() == content


def test_an_absurd_load_does_not_break_the_belief():
    coach = make_coach()
    coach.log_workout(at(MONDAY, "09:00"), 30, load=1e99)
    assert 0.9 < coach.plan(at(TUESDAY, "08:00")).state["fatigue"].mean <= 1
