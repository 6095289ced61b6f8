import sqlite3
import threading
import zipfile
from contextlib import closing

import pytest
from sqlite_utils import Migrations

from scop_core import Coach, ScopError
from scop_core.store import schema
from tests.helpers import BASE, DAY, HOUR, MONDAY, at, facts, run_days, wait_for, write_settings
from tests.service import add_person


def live(coach, day):
    """A day's writes are one transaction, so any sound backup ends between two days."""
    with coach.at_one_moment():
        for message in run_days(coach, day, 1)[:1]:
            coach.reply(message.id, "skip" if day.day % 2 else "done", at(day, "22:00"))
        if day.day % 3 == 0:
            coach.log_workout(at(day, "22:00"), 20 + day.day, "run")


def belief(folder, day):
    with Coach.open(folder) as coach:
        return coach.today(at(day, "05:00")).belief.summary


@pytest.fixture
def saved(scop, tmp_path):
    """Ada's backup, taken after the first of Monday's three reminders."""
    add_person(scop.home)
    scop("tick")
    scop("backup", tmp_path / "ada.zip")
    return tmp_path / "ada.zip"


def test_a_backup_under_writes_restores_the_same_facts_decisions_and_belief(scop, tmp_path):
    write_settings(scop.home / "ada", BASE)
    stop, days = threading.Event(), []

    def write():
        with Coach.open(scop.home / "ada") as coach:
            while not stop.is_set():
                live(coach, MONDAY + len(days) * DAY)
                days.append(True)

    writer = threading.Thread(target=write)
    writer.start()
    try:
        wait_for(lambda: len(days) > 20)
        for number in range(3):
            wait_for(lambda before=len(days): len(days) > before)  # noqa: B008
            scop("backup", tmp_path / f"{number}.zip")
    finally:
        stop.set()
        writer.join()
    write_settings(twin := tmp_path / "twin/ada", BASE)
    lived = 0
    for number in range(3):
        scop.home = tmp_path / f"new{number}"
        scop("restore", tmp_path / f"{number}.zip")
        restored = facts(scop.home / "ada")
        assert len(restored["decisions"]) > lived
        with Coach.open(twin) as coach:  # the same life, stopped at the same day
            for offset in range(lived, lived := len(restored["decisions"])):
                live(coach, MONDAY + offset * DAY)
        assert restored == facts(twin)
        assert belief(scop.home / "ada", MONDAY + lived * DAY) == belief(twin, MONDAY + lived * DAY)


def test_a_restore_repeats_no_reminder_and_keeps_what_it_replaces(scop, saved):
    scop.now += HOUR
    assert "1 message sent" in scop("tick")
    scop("log", 40)
    before = facts(scop.home / "ada")
    set_aside = scop("restore", saved).split()[-1]
    assert (scop.json("workouts"), "restored from a backup" in scop("today")) == ([], True)
    for wait, number in [(0, 0), (1, 0), (22, 1)]:
        scop.now += wait * HOUR
        assert f"{number} message" in scop("tick")
    scop("restore", set_aside)
    assert facts(scop.home / "ada") == before


def test_it_asks_before_it_replaces_someone_else(scop, saved):
    add_person(scop.home, "bob")
    assert "This backup is ada's" in scop(
        "--person", "bob", "restore", saved, typed="n", fails=True
    )
    assert facts(scop.home / "bob")["decisions"] == []
    assert "ada's channels too" in scop("--person", "bob", "restore", saved, "--yes")
    assert facts(scop.home / "bob") == facts(scop.home / "ada")


def test_the_running_service_takes_up_a_restore(service, tmp_path):
    service.add()
    token = service.command("token").strip()
    service.start()
    wait_for(lambda: "Sent reminder" in service.log)
    service.command("backup", tmp_path / "ada.zip")
    assert service.api("pause", token, {}).ok
    service.command("restore", tmp_path / "ada.zip")
    assert service.api("status", token).json()["pauses"] == []
    service.stop()


def test_a_damaged_database_is_never_backed_up_and_can_be_replaced(scop, saved):
    before, path = facts(scop.home / "ada"), scop.home / "ada/coach.db"
    damaged = path.read_bytes()[:8192].ljust(path.stat().st_size, b"\7")
    path.write_bytes(damaged)
    assert "scop restore" in scop("backup", fails=True)
    assert "scop restore" in scop("doctor", fails=True)
    scop("restore", saved)
    assert facts(scop.home / "ada") == before
    assert [p.read_bytes() for p in scop.home.glob("ada/backups/*/coach.db")] == [damaged]


def repacked(source, **changes):
    with zipfile.ZipFile(source) as old:
        parts = {name: old.read(name) for name in old.namelist()}
    with zipfile.ZipFile(source, "w", zipfile.ZIP_DEFLATED) as new:
        for name, content in parts.items():
            new.writestr(name, changes.get(name.partition(".")[0], content))


def make_newer(source):
    with zipfile.ZipFile(source) as archive:
        path = archive.extract("coach.db", source.parent)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("update _sqlite_migrations set name = name || ' 2'")
    repacked(source, coach=(source.parent / "coach.db").read_bytes())


@pytest.mark.parametrize(
    ("spoil", "advice"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-200]), "not a whole backup"),
        (lambda path: path.write_text("hello"), "not a whole backup"),
        (lambda path: repacked(path, backup="[]"), "not a whole backup"),
        (lambda path: repacked(path, coach="hello" * 999), "is damaged"),
        (lambda path: repacked(path, coach=""), "is damaged"),
        (lambda path: repacked(path, settings=" " * 10**7), "over 1,000,000 bytes"),
        (lambda path: repacked(path, backup='{"person": "../up"}'), "cannot be a name"),
        (make_newer, "newer SCOP"),
    ],
)
def test_a_bad_backup_is_refused_and_changes_nothing(scop, saved, spoil, advice):
    scop("log", 40)
    before = (facts(scop.home / "ada"), sorted(scop.home.rglob("*")))
    spoil(saved)
    assert advice in scop("restore", saved, fails=True)
    assert (facts(scop.home / "ada"), sorted(scop.home.rglob("*"))) == before


def test_everyone_is_backed_up_privately_and_keep_deletes_only_their_old_ones(scop, saved):
    add_person(scop.home, "ada-2")
    assert "one person" in scop("backup", "both.zip", fails=True)
    assert "exists already" in scop("--person", "ada", "backup", saved, fails=True)
    for _ in range(3):
        scop.now += DAY
        scop("backup", saved.parent, "--keep", 2)
    kept = sorted(saved.parent.glob("*.zip"))
    dated = [f"scop-{name}-2027010{day}T090000Z" for name in ("ada-2", "ada") for day in (6, 7)]
    assert [path.stem for path in kept] == ["ada", *dated]
    assert {path.stat().st_mode & 0o777 for path in kept} == {0o600}


def test_a_backup_comes_before_each_migration(scop, saved, monkeypatch):
    before, later = facts(scop.home / "ada"), Migrations("scop")
    for name in ("create_tables", "hear_replies", "format_1"):
        later()(getattr(schema, name))

    @later()
    def careless(db):
        db.execute("delete from messages")

    with monkeypatch.context() as patch:
        patch.setattr("scop_core.store.database.migrations", later)
        assert facts(scop.home / "ada")["messages"] == []
    with pytest.raises(ScopError, match="newer SCOP"):
        facts(scop.home / "ada")
    scop("restore", scop.home / "ada/backups/before-careless.zip")
    assert facts(scop.home / "ada") == before


def test_a_database_from_before_the_channels_opens_whole(scop, saved):
    scop("reply", "done")
    before = facts(scop.home / "ada")
    with closing(sqlite3.connect(scop.home / "ada/coach.db")) as db:
        db.executescript(
            "drop table receipts; drop table button_key; alter table replies drop said_at;"
            "alter table messages drop answers;"
            "delete from _sqlite_migrations where name != 'create_tables'; pragma user_version = 0"
        )
    assert facts(scop.home / "ada") == before
    assert (scop.home / "ada/backups/before-hear_replies.zip").exists()
