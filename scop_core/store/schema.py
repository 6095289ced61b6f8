"""The tables, as migrations. Never edit one that is released: add another, and raise FORMAT.

Instants are ISO 8601 text in UTC, and days are ISO dates, so both sort. A fact is never
overwritten: it gets a `removed_at`, and its correction is a new row.
"""

import secrets

from sqlite_utils import Database, Migrations

FORMAT = 1

migrations = Migrations("scop")


@migrations()
def create_tables(db: Database) -> None:
    db.executescript(
        """
        -- One row for each source's record of a workout. They are merged on reading.
        create table workouts (
            id integer primary key,
            identity text not null,  -- the same for a record that is read again
            replaces integer references workouts,
            day text not null,
            start text not null,
            utc_offset integer not null,  -- seconds, where the person was
            precision text not null,
            minutes real not null,
            elapsed_minutes real,
            sport text not null,
            activity text not null,
            load real,
            heart_rate real,
            source text not null,
            source_id text,
            recorded_at text not null,
            removed_at text,
            deleted_at text  -- by the person, which also hides its copies
        );
        create unique index workouts_by_identity on workouts (identity) where removed_at is null;
        create index workouts_by_day on workouts (day) where removed_at is null;
        create index workouts_by_hand on workouts (day)
            where source = 'manual' and removed_at is null and deleted_at is null;

        create table replies (
            id integer primary key,
            day text not null,
            answer text not null,
            message_id integer references messages,
            recorded_at text not null,
            removed_at text
        );
        create index replies_by_day on replies (day) where removed_at is null;

        create table pauses (
            id integer primary key,
            first text not null,
            last text not null,
            reason text not null,
            started_by integer references replies,
            resumed_by integer references replies,
            recorded_at text not null,
            removed_at text
        );
        create index pauses_by_end on pauses (last) where removed_at is null;

        -- Days on which a source would have had any workout.
        create table coverage (
            source text not null,
            first text not null,
            last text not null,
            recorded_at text not null,
            removed_at text
        );
        create index coverage_by_end on coverage (last) where removed_at is null;

        create table context (
            day text not null,
            source text not null,
            body text not null,  -- JSON
            recorded_at text not null,
            removed_at text
        );
        create index context_by_day on context (day) where removed_at is null;

        create table settings (
            id integer primary key,
            body text not null unique  -- JSON
        );

        create table decisions (
            id integer primary key,
            day text not null,
            made_at text not null,
            settings_id integer not null references settings,
            body text not null,  -- JSON
            voided_at text
        );
        create unique index one_decision_a_day on decisions (day) where voided_at is null;

        create table messages (
            id integer primary key,
            day text not null,
            kind text not null,
            status text not null,
            due text not null,
            tone text not null,
            text text not null default '',
            template text not null default '',
            reason text not null default '',
            wake text,
            attempts integer not null default 0,
            sent_at text,
            channel text not null default '',
            answerable integer not null default 0,
            key text,  -- no second message may have the same
            updated_at text not null
        );
        create index messages_by_day on messages (day);
        create index messages_pending on messages (wake) where wake is not null;
        create index messages_out on messages (sent_at) where status in ('sent', 'unknown');
        create unique index messages_once on messages (key) where key is not null;

        -- Derived from the rest, and safe to empty.
        create table checkpoints (
            day text not null,  -- the morning that the state is for
            brick text not null,
            state text not null,  -- JSON
            primary key (day, brick)
        );

        create table problems (
            source text primary key,
            text text not null,
            at text not null,
            is_brick integer not null,
            resolved integer not null
        );

        create table trackers (name text primary key, body text not null);  -- JSON

        -- Files that were read whole, and need not be read again while they are unchanged.
        create table files (stamp text primary key, summary text not null);

        create table marks (name text primary key, at text not null);
        """
    )


@migrations()
def hear_replies(db: Database) -> None:
    db.executescript(
        """
        alter table replies add column said_at text;  -- if it waited at a broker
        alter table messages add column answers text not null default '';  -- between spaces

        -- What a channel has handed over, so that a second delivery changes nothing.
        create table receipts (id text primary key, at text not null) without rowid;
        create index receipts_by_age on receipts (at);

        create table button_key (key blob not null);
        """
    )
    db.execute("insert into button_key values (?)", [secrets.token_bytes(32)])


@migrations()
def format_1(db: Database) -> None:
    db.execute("pragma user_version = 1")
