"""Damages small samples of each input, which must then give a result, or a refusal with a cause.

SCOP_TEST_FUZZ sets the rounds for each target. More rounds begin with the same inputs.
"""

import gzip
import json
import math
import os
import random
import re
import signal
import traceback
import tracemalloc
from contextlib import contextmanager, suppress
from datetime import datetime, time, timedelta
from functools import cached_property, partial
from zipfile import ZIP_BZIP2

import numpy as np
import pytest

from scop_adapters.files.haul import Job
from scop_adapters.icalendar_events import occurrences
from scop_core import Person, ScopError, parse_minutes, read_limited, read_toml
from scop_core.backups import back_up, restore
from scop_core.cli import read_changes
from scop_core.front.desk import Desk
from scop_core.front.orders import carry_out, read_order
from scop_core.front.when import parse_when
from scop_core.home import Home
from scop_core.settings.setup import set_up
from scop_lab.agents import network
from scop_lab.model.fit import COMBINATIONS, TERMS, ContextFit
from scop_lab.trained import policy_file
from scop_lab.trained.habits import Habits
from scop_lab.weather.files import read_weather
from scop_plugins.effects import trial_file
from scop_plugins.effects.trial import Columns
from scop_plugins.phrasebook import load_phrasebook
from tests.helpers import BASE, DAY, MINUTE, MONDAY, Channel, at, make_coach, write_settings
from tests.lab.samples import knmi_text, meteo_answer, meteo_csv
from tests.samples import (
    SAMPLES,
    START,
    Fit,
    as_bytes,
    gpx,
    misplaced,
    tcx,
    unzipped,
    workbook,
    zipped,
)

ROUNDS = int(os.environ.get("SCOP_TEST_FUZZ", "60"))
MAX_SECONDS = 5  # of processor time for one input, with the imports that the first one needs
COLUMNS = Columns(id="id", outcome="y", treatment="a", prob="p", availability="ok")
NOW = at(MONDAY, "12:00")

TOKEN = re.compile(rb'"[^"\n]{0,40}"|\d+(?:\.\d+)?|[A-Za-z_]+|.', re.DOTALL)
VALUE = re.compile(rb'"[^"\n]{0,40}"|\d+(?:\.\d+)?|true|false')
DIGITS = re.compile(rb"\d+")
NUMBERS = [
    *b"0 00 1 -1 13 24 31 60 99 0001 1969 1970 9999 0.5 1e-320 1e18 1e99 1e999 nan inf".split(),
    *(b"9" * length for length in (6, 12, 20, 400, 5000)),
    *(each.encode() for each in "²٣"),
]
VALUES = [
    *NUMBERS,
    *rb'null true [] {} [[1]] {"a":1} {a=1} NaN "" "x" "\u0000" "\ud800" "~x" 07:30:00'.split(),
    *(b'"0001-01-01T00:00:00+14:00"', b'"9999-12-31T23:59:59-12:00"', b"[" * 2000),
]
SCRAPS = [
    *(bytes([each]) for each in b"\0\xff\n\r\t \"',;|:.-+/\\<>&{}[]=#TZ"),
    *(each * 3000 for each in (b" ", b"a", b"1 ", b"a.")),
    *(b"+99:00", b"-23:59", b" PM", "é\u2028İ😀".encode()),
]


def mutate(content, luck):
    for _ in range(luck.choice((1, 1, 1, 2, 4))):
        pattern, others = luck.choice([(DIGITS, NUMBERS), (VALUE, VALUES), *[(TOKEN, SCRAPS)] * 2])
        spans = [each.span() for each in pattern.finditer(content)] or [(0, 0)]
        (start, end), other = luck.choice(spans), content[slice(*luck.choice(spans))]
        if pattern is not TOKEN:
            content = content[:start] + luck.choice([*others, other]) + content[end:]
            continue
        head, scrap, far = content[:start], luck.choice(others), start + luck.randrange(80)
        content = luck.choice(
            [
                head,
                head + content[end:],
                head + content[far:],
                head + scrap + content[start:],
                head + other + content[end:],
                content[:far] + content[start:],
                *[head + luck.randbytes(1) + content[start + 1 :]] * 3,
            ]
        )
    return content


def damaged(seed, luck):
    """An archive's checksums would hide most damage, so it is usually done to a file within."""
    content = as_bytes(seed)
    if content.startswith(b"PK") and luck.random() < 0.6:
        files = unzipped(content)
        name = luck.choice(sorted(files))
        return zipped(files | {name: mutate(files[name], luck)})
    return mutate(content, luck)


def typed(content):
    """As a command's arguments arrive."""
    return os.fsdecode(content.replace(b"\0", b""))


class Bench:
    """Each public method gives one input to one parser, and checks what comes out."""

    def __init__(self, folder):
        self.folder = folder

    @cached_property
    def _channel(self):
        return Channel()

    @cached_property
    def _coach(self):
        return make_coach("11:00", **self._channel.options)

    @cached_property
    def _job(self):
        return Job(self._coach.host.readers(), self._coach.settings.timezone, NOW)

    def _file(self, name, content):
        (self.folder / name).write_bytes(content)
        return self.folder / name

    @contextmanager
    def _desk(self):
        """A refusal must leave the database as it was."""
        dump = self._coach._store.db._connection.serialize
        before = dump()
        try:
            yield Desk(self._coach, NOW)
        except ScopError:
            assert dump() == before
            raise

    def workouts(self, content, name="download"):
        haul = self._job.read(self._file(name, content), is_named=True)
        assert haul.workouts or haul.faults or haul.skipped
        for _, fault in haul.faults:
            if "could not be read" in fault.cause:  # it is so that a plugin's bug costs one file
                raise AssertionError(fault.cause)
        for workout in haul.workouts:
            assert abs(workout.start.utcoffset()) <= timedelta(hours=14)
        self._coach.import_workouts(haul.workouts, NOW, logs=haul.whole_logs())

    def calendar(self, content):
        events, _ = occurrences(content, NOW, NOW + 7 * DAY, self._coach.settings.timezone)
        assert all(type(event.start) is type(event.end) for event in events)

    def weather(self, content):
        assert np.isfinite(read_weather(self._file("weather", content)).readings).all()

    def packed(self, content, name):
        read_limited(self._file(name, content), 1_000_000)

    def policy(self, content):
        policy_file.load(self._file("policy.json", content))

    def trial(self, content):
        trial = trial_file.read_trial(self._file("trial.csv", content), COLUMNS)
        assert all(np.isfinite(each).all() for each in trial.values.values())

    def settings(self, content):
        self._set_up(read_toml(self._file("settings.toml", content)))

    def changes(self, content):
        self._set_up(BASE | read_changes(typed(content).split(" ")))

    def _set_up(self, table):
        setup = set_up(table, self._coach.host, "ada", None, "settings.toml")
        assert not setup.broken, setup.broken
        setup.settings.slots_on(MONDAY)
        json.dumps(setup.record, allow_nan=False, ensure_ascii=False).encode()

    def wording(self, content):
        self._file("wording.toml", content)
        book = load_phrasebook(Person("ada", self.folder, self._coach.settings))
        for template in (*book.texts["firm"], *book.notices.values()):
            assert template.text.format_map(dict.fromkeys(template.needs, "x")).strip()

    def backup(self, content):
        home = self.folder / "home"
        for earlier in home.glob("*/backups/*.zip"):  # the clock stands still, so names would clash
            earlier.unlink()
        before = sorted(home.glob("*/*"))
        try:
            restore(self._file("backup.zip", content), Home(home), None, NOW, print)
        except ScopError:
            assert sorted(home.glob("*/*")) == before
            raise

    def length(self, content):
        assert 0 <= parse_minutes(typed(content)) < math.inf

    def when(self, content):
        when = parse_when(typed(content), self._coach.settings.timetable, NOW)
        assert not isinstance(when, datetime) or abs(when.utcoffset()) <= timedelta(hours=14)

    def words(self, content):
        with self._desk() as desk:
            desk.log_words(typed(content).split())

    def order(self, content, kind):
        with self._desk() as desk:
            carry_out(kind, read_order(content), desk)

    def token(self, content):
        with self._desk() as desk:
            desk.press(token := content.decode(errors="replace"))
        assert token in self.tokens()

    def tokens(self):
        self._coach.tick(at(MONDAY, "08:00"))
        self._coach.tick(at(MONDAY, "11:00"))
        return [button.token for button in self._channel.received[0].buttons]

    def policies(self):
        fit = ContextFit(np.ones(7), np.zeros((COMBINATIONS, TERMS)))
        habits = Habits(np.ones((7, 24)), fit, np.ones((7, 24)))
        policy_file.save(policy_file.Saved(habits, np.ones(network.SHAPE)), self.folder / "seed")
        return [(self.folder / "seed").read_bytes()]

    def backups(self):
        write_settings(self.folder / "ada", BASE)
        return [back_up(self.folder / "ada", NOW).read_bytes()]


def samples(*suffixes):
    return [content for name, content in SAMPLES.items() if name.endswith(suffixes)]


TYPED_LOGS = [
    "start,minutes,sport,load,hr\n2026-11-03T18:30+01:00,45,run,60,140\n46329.75,1h30,ride,,\n",
    "Log\nJour;Heure;Fin;Activité\nmardi 3 novembre 2026;18h30;19h15;Course\n25/11/2026;;;repos\n",
    'date,time,duration\n3 Nov 2026,6:30 PM UTC+2,0:45:00\n11/25/26,7.05-8.35,\nTotal,,"2,700"\n',
    'start_time,end_time,exercise_title\n"5 mai 2026, 18:30","5 mai 2026, 19:10",Squat\n',
]
WORKBOOK = workbook(
    Log=[
        ["Date", "Time", "Duration", "Sport"],
        [datetime(2026, 11, 3), time(18), 40 * MINUTE, "Run"],
    ]
)
FITS = [
    Fit().session(START, 600, load=5).session(START, 60, heart_rate=140).clock(START, 1).bytes(),
    Fit().points(START, 120).timer(START, False).timer(START + MINUTE, True).bytes(),
]
HEART_RATE = "<AverageHeartRateBpm><Value>140</Value></AverageHeartRateBpm><Track>"
APIS = [
    '[{"activityId": 7, "startTimeGMT": "2026-11-03 17:30:00", "duration": 2400.0,'
    '"startTimeLocal": "2026-11-03 18:30:00", "activityType": {"typeKey": "running"},'
    '"elapsedDuration": 2500, "activityTrainingLoad": 60, "averageHR": 140}]',
    '{"id": "i7", "start_date_local": "2026-11-03T18:30:00", "start_date": "2026-11-03T17:30:00Z",'
    '"elapsed_time": 2500, "moving_time": 2400, "type": "Run", "icu_training_load": 60}',
]
CALENDAR = """BEGIN:VCALENDAR
BEGIN:VEVENT
UID:1
SUMMARY:Run
DTSTART;TZID=Europe/Paris:20261201T183000
DURATION:PT1H
RRULE:FREQ=WEEKLY;INTERVAL=1;BYDAY=TU,TH;UNTIL=20270601T000000Z
EXDATE:20270107T173000Z
END:VEVENT
BEGIN:VEVENT
UID:1
SEQUENCE:2
RECURRENCE-ID:20270105T173000Z
DTSTART:20270105T190000Z
DTEND:20270105T200000Z
END:VEVENT
BEGIN:VEVENT
UID:2
DTSTART;VALUE=DATE:20260106
RRULE:FREQ=YEARLY;BYMONTH=1;BYMONTHDAY=6;COUNT=5
RDATE;VALUE=DATE:20270108
END:VEVENT
END:VCALENDAR
"""
WEATHER = [knmi_text(1), json.dumps(meteo_answer(unix=True)), meteo_csv(meteo_answer())]
TRIALS = [
    "id,y,a,p,ok\n1,0.5,1,0.6,1\n1,NA,0,0.6,0\n2,3,0,0.6,1\n",
    'A trial\n"id";"y";"a";"p";"ok"\n"1";"ada";1,5;TRUE;0,6;1\n"2";"bob";2;FALSE;0,6;1\n',
]
SETTINGS = """timezone = "Europe/Paris"
seed = 7
language = "fr"
day_start = "04:00"
plan_at = 06:30:00
rest_days = ["sunday"]
slots = ["monday 18:30", "saturday 10:00-11:30"]
refresh_seconds = 20.0
trial = true
window = { weekdays = "07:00-08:30, 17:00-21:00", saturday = "off" }
shield = { ramp = false, overload = { ratio = 1.8 } }
trackers.folder = { path = "~/workouts", date_order = "dmy" }
[tone]
use = "ordinal"
intercept = -3.0
"""
WORDING = """firm = ["Go, {name}.", "It is {weekday}: {{{slot}}}"]
workout = ["run", "runs"]
[notices]
button_done = "Did it"
"""
CHANGES = ["max_per_day=1 policy.temperature=0.04 tone_ceiling=neutral", 'rest_days=["monday"]']
LENGTHS = ["45", "45,5 min", "1h30", "0:45:00", "1 hour 5 minutes 3 s", "1 500"]
WHENS = ["yesterday 18:30", "last monday 7h05", "2027-01-03T18:30+01:00", "2027-01-02"]
WORDS = ["45 run yesterday 18:30", "1h30 trail run at 2027-01-02T09:00", "yoga 20 min"]
ORDERS = {
    "workout": '{"minutes": 45, "sport": "run", "start": "9:00", "load": 6, "heart_rate": 90}',
    "reply": '{"answer": "done", "day": "2027-01-03", "sent_at": "2027-01-04T10:00:00+01:00"}',
    "pause": '{"reason": "holiday", "days": 3, "first": "2027-01-05"}',
    "resume": '{"first": "2027-01-03"}',
}

TARGETS = {  # what takes the input, and its seeds
    "csv": (partial(Bench.workouts, name="log.csv"), samples(".csv") + TYPED_LOGS),
    "xlsx": (partial(Bench.workouts, name="log.xlsx"), [WORKBOOK]),
    "fit": (Bench.workouts, FITS),
    "tcx": (Bench.workouts, [tcx((0, 1200), (1200, 0)).replace("<Track>", HEART_RATE)]),
    "gpx": (Bench.workouts, [gpx([0, 600], [900, 2400]).replace("<time>", "<hr>90</hr><time>")]),
    "apple": (Bench.workouts, samples(".xml")),
    "json": (Bench.workouts, samples(".json") + APIS),
    "archives": (Bench.workouts, [zipped({"é.fit": FITS[0], "a.zip": zipped({"b": FITS[0]})})]),
    "gzip": (
        Bench.workouts,
        [gzip.compress(each, mtime=0) for each in (FITS[0], zipped({"a": FITS[0]}))],
    ),
    "calendar": (Bench.calendar, [CALENDAR]),
    "weather": (Bench.weather, WEATHER),
    "zipped table": (partial(Bench.packed, name="a.zip"), [zipped({"é.csv": TRIALS[0]})]),
    "gzipped table": (partial(Bench.packed, name="a.gz"), [gzip.compress(b"a,b\n" * 9, mtime=0)]),
    "policy": (Bench.policy, Bench.policies),
    "trial": (Bench.trial, TRIALS),
    "settings": (Bench.settings, [SETTINGS]),
    "changes": (Bench.changes, CHANGES),
    "wording": (Bench.wording, [WORDING]),
    "backup": (Bench.backup, Bench.backups),
    "length": (Bench.length, LENGTHS),
    "when": (Bench.when, WHENS),
    "words": (Bench.words, WORDS),
    "token": (Bench.token, Bench.tokens),
    **{kind: (partial(Bench.order, kind=kind), [seed]) for kind, seed in ORDERS.items()},
}


class Hang(BaseException):
    """Not an Exception, which the importer would turn into a fault."""


@contextmanager
def time_limit():
    def interrupt(*_):
        raise Hang

    earlier = signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, MAX_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, earlier)


@pytest.mark.parametrize("target", TARGETS)
def test_damaged_input_gives_a_result_or_a_refusal(target, tmp_path):
    (take, seeds), bench, luck = TARGETS[target], Bench(tmp_path), random.Random(target)
    seeds = seeds(bench) if callable(seeds) else seeds
    for seed in seeds:
        take(bench, as_bytes(seed))
    failures = {}  # one for each place and type, so that a long run shows them all
    for number in range(ROUNDS):
        content = damaged(luck.choice(seeds), luck)
        try:
            with time_limit(), suppress(ScopError):
                take(bench, content)
        except (Exception, Hang) as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            if (kind := (place.filename, place.lineno, type(error))) not in failures:
                (path := tmp_path / f"round-{number}").write_bytes(content)
                failures[kind] = f"{path}: {place.name}, {place.lineno}: {repr(error)[:200]}"
    assert not failures, "\n".join(failures.values())


PARTS = ("backup.json", "settings.toml", "coach.db")
ZONE = 'timezone = "UTC"\n'
REFUSED = [  # what longer runs have found, and what was misread without a word
    ("weather", meteo_csv(meteo_answer()).replace("2013-03", "0001-01", 1), "the year 1"),
    ("weather", meteo_csv(meteo_answer(unix=True)).replace("\n13", "\n9913137131"), "not a time"),
    ("weather", knmi_text(1) + "\n" * 1_000_000, "over 1,000,000 lines"),
    ("zipped table", misplaced(zipped({"a.csv": "a,b"})), "damaged"),
    ("zipped table", zipped({"a.csv": "a,b"}, ZIP_BZIP2), "unusual method"),
    ("backup", misplaced(zipped(dict.fromkeys(PARTS, ""))), "not a whole backup"),
    ("settings", f"{ZONE}refresh_seconds = {'9' * 400}", "finite"),
    ("settings", f'{ZONE}trackers.folder.path = "~nobody-at-all/runs"', "no known home"),
    ("settings", f'{ZONE}trackers.folder.path = "a\\u0000"', "NUL"),
    ("settings", f'timezone = "{"Europe" * 150_000}"', "not a time zone"),
    ("length", "4" * 400, "not a length"),
    ("when", "2027-01-03 08:00-09:00", "the start alone"),
    ("when", "2027-01-03T18:30-19:15", "the start alone"),
]


@pytest.mark.parametrize(("target", "content", "cause"), REFUSED, ids=[case[2] for case in REFUSED])
def test_a_known_bad_input_is_refused_with_its_cause(target, content, cause, tmp_path):
    take, _ = TARGETS[target]
    with time_limit(), pytest.raises(ScopError, match=cause):
        take(Bench(tmp_path), as_bytes(content))


def test_a_number_in_an_order_has_no_thousands_mark():
    told = carry_out("workout", {"minutes": 4.125}, Desk(make_coach(), NOW))
    assert told.record.minutes == 4.125


def test_a_trial_takes_memory_by_its_cells_which_have_a_limit(tmp_path, monkeypatch):
    rows = "".join(f"{name},1,1,0.5,1\n" for name in ["a" * 20_000, *"bc" * 500])
    (path := tmp_path / "trial.csv").write_text(f"id,y,a,p,ok\n{rows}")
    monkeypatch.setattr(trial_file, "BATCH", 300)
    tracemalloc.start()
    trial = trial_file.read_trial(path, COLUMNS)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (trial.starts.tolist(), peak < 5_000_000) == ([0, 1, 501], True)
    monkeypatch.setattr(trial_file, "MAX_CELLS", 5000)
    with pytest.raises(ScopError, match="over 5,000 cells"):
        trial_file.read_trial(path, COLUMNS)
