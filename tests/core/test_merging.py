import random
from itertools import dropwhile, permutations
from zoneinfo import ZoneInfo

import pytest

from scop_core import ScopError, Sync, Workout
from scop_core.learning import Learning
from tests.helpers import DAY, HOUR, MINUTE, MONDAY, TUESDAY, Watch, at, make_coach, open_coach, run

SIX, NOW = at(MONDAY, "18:00"), at(TUESDAY, "08:00")
FIT = Workout(
    SIX, 42, "trail_running", source="fit", source_id="a", heart_rate=150, elapsed_minutes=50
)
STRAVA = Workout(SIX + MINUTE, 40, "Run", 77, source="strava", source_id="9")


def with_records(*records, **settings):
    coach = make_coach(**settings)
    for record in records:
        coach.import_workouts([record], NOW)
    return coach


def test_the_richest_fields_and_every_id_are_kept_in_any_order():
    for records in permutations([FIT, STRAVA, Workout(SIX - 5 * MINUTE, 60)]):
        (workout,) = with_records(*records).workouts()
        assert (workout.start, workout.minutes, workout.sport) == (SIX, 42, "run")
        assert (workout.heart_rate, workout.load, workout.load_is_estimated) == (150, 77, False)
        assert workout.sources == ("fit:a", "manual", "strava:9")


def test_workouts_that_barely_touch_stay_apart():
    assert (
        len(with_records(FIT, Workout(SIX + 45 * MINUTE, 30, "gym", source="hevy")).workouts()) == 2
    )


def test_a_run_during_a_long_walk_is_a_workout_of_its_own():
    walk = Workout(SIX - HOUR, 240, "walk", source="fitbit")
    assert with_records(walk, FIT, sports=["run"]).today(NOW).week_workouts == 1


def test_records_either_side_of_day_start_are_one_workout():
    early, late = (Workout(at(TUESDAY, t), 40, source=t) for t in ("03:59", "04:01"))
    assert sum(day.trained for day in with_records(early, late).days(MONDAY, TUESDAY)) == 1


def test_abroad_a_wall_time_merges_with_the_watchs_own_clock():
    wall = at(MONDAY, "09:00").astimezone(ZoneInfo("Europe/Paris"))
    table = Workout(wall, 40, "Running", source="garmin", precision="wall")
    watch = Workout(wall.replace(tzinfo=ZoneInfo("Asia/Bangkok")), 40, "run", source="fit")
    assert [each.source for each in with_records(table, watch, day_start="00:00").workouts()] == [
        "fit"
    ]


def test_a_workout_logged_hours_afterwards_counts_once_when_the_watch_syncs():
    coach = make_coach()
    for sport in ("run", "swim"):
        coach.log_workout(SIX + 3 * HOUR, 45, sport, is_rough=True)
    coach.import_workouts([FIT], NOW)
    assert [(each.sport, each.minutes) for each in coach.workouts()] == [("run", 42), ("swim", 45)]


def test_a_double_upload_is_listed_but_counts_once():
    coach = with_records(STRAVA, Workout(STRAVA.start, 40, "Run", source="strava", source_id="10"))
    assert [each.duplicate_of for each in coach.workouts()] == [None, 1]
    assert coach.today(NOW).week_workouts == 1
    with pytest.raises(ScopError, match="only repeats 1"):
        coach.delete_workout(2, NOW)


def test_a_deletion_holds_against_the_same_source_and_a_new_one():
    coach = with_records(FIT)
    coach.delete_workout(1, NOW)
    assert coach.import_workouts([FIT, STRAVA], NOW).added == 0
    assert coach.workouts() == []
    assert coach.log_workout(SIX, 30).minutes == 30


@pytest.mark.parametrize("changes", [{"minutes": 20, "sport": "walk"}, {"start": SIX - 8 * HOUR}])
def test_a_correction_holds_when_the_source_is_read_again_until_it_is_undone(changes):
    coach = with_records(FIT)
    before = coach.workouts()
    coach.correct_workout(1, NOW + MINUTE, **changes)
    coach.import_workouts([FIT], NOW + 2 * MINUTE)
    (workout,) = coach.workouts()
    assert {key: getattr(workout, key) for key in changes} == changes
    assert workout.heart_rate == 150
    coach.undo_log(NOW + 3 * MINUTE)
    assert coach.workouts() == before


def test_load_is_estimated_from_length_heart_rate_and_sport():
    records = [
        Workout(SIX - n * DAY, 60, sport, heart_rate=rate)
        for n, (sport, rate) in enumerate(
            [("run", 125), ("run", 190), ("run", None), ("walk", None)]
        )
    ]
    loads = [workout.load for workout in reversed(with_records(*records).workouts())]
    assert loads == pytest.approx([60 * 0.5 * 0.64 * 2.6117, 60 * 0.64 * 6.8210, 60, 24], abs=0.1)


@pytest.mark.parametrize(
    ("word", "sport"),
    [
        ("TrailRun", "run"),
        ("Marche", "walk"),
        ("VirtualRide", "ride"),
        ("WeightTraining", "strength"),
        ("Schlittschuhlaufen", "other"),
        ("Skilanglauf", "other"),
        ("Wandeling", "walk"),
        ("motorcycling", "still"),
        ("Tennis", "other"),
        ("", "other"),
    ],
)
def test_words_for_sports(word, sport):
    assert Workout(SIX, 30, word).sport == sport


def test_the_person_says_which_sports_count():
    records = [
        Workout(SIX - n * HOUR, 30, word) for n, word in enumerate(["walk", "run", "meditation"])
    ]
    weeks = [
        with_records(*records, **s).today(NOW).week_workouts for s in ({}, {"sports": ["run"]})
    ]
    assert weeks == [2, 1]


@pytest.mark.parametrize("seed", range(4))
def test_the_replayed_belief_equals_one_from_scratch_on_the_final_facts(seed, tmp_path):
    luck, watch, held = random.Random(seed), Watch(), {}
    coach = open_coach(tmp_path, **watch.options)
    for offset in range(120):
        day = MONDAY + offset * DAY
        now = at(day, "07:30")
        start = at(day - luck.choice([1, 1, 2, 9, 50]) * DAY, luck.choice(["03:50", "18:00"]))
        if luck.random() < 0.6:  # a late workout, or a change to one that the tracker had
            key = luck.choice([*held][-3:] + [offset] * 6)
            held[key] = Workout(start, luck.choice([5, 40, 90]), source_id=key)
        if luck.random() < 0.3:
            coach.import_workouts(
                [Workout(start + 15 * MINUTE, 50, source="fit", heart_rate=160)], now
            )
        if (listed := coach.workouts()) and luck.random() < 0.25:
            chosen = luck.choice([each for each in listed if not each.duplicate_of])
            if luck.random() < 0.5:
                coach.delete_workout(chosen.id, now)
            else:
                coach.correct_workout(
                    chosen.id, now, **luck.choice([{"minutes": 70}, {"start": start}])
                )
                if luck.random() < 0.3:
                    coach.undo_log(now)
        watch.answer = Sync(list(held.values()), now - luck.choice([0, 0, 3]) * DAY)
        run(coach, at(day, "08:00"), at(day, "21:00"))
    end = at(day, "23:00")
    replayed = coach.today(end).belief

    from_scratch = Learning(coach.setup.bricks, coach.settings)
    states = from_scratch.start()
    with open_coach(tmp_path, **watch.options) as reopened:
        days = reopened.days(MONDAY - 99 * DAY, day - DAY)
        for each in dropwhile(lambda each: not (each.known or each.trained or each.decision), days):
            states = from_scratch.observe(states, each)
    assert (from_scratch.outlook(states).belief.states == replayed.states).all()
