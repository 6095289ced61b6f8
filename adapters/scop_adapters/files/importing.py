"""One import: reads what has changed, stores it, and says what became of each file."""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import attrs
import click

from scop_adapters.files.haul import NO_WORKOUT, Haul, Job, fault_text
from scop_adapters.files.walk import files_in
from scop_core import BrickFailure, DateOrder, Fault, Tally, count
from scop_core.cli import Session, print_json, tally_text

SHOWN_FAULTS = 20
SHOWN_NAMES = 3
QUICK_WORKOUTS = 1000  # are stored in about a second


@attrs.frozen
class Report:
    tally: Tally
    haul: Haul


def run(session: Session, paths: Sequence[Path], date_order: DateOrder | None) -> Report:
    coach, now = session.coach, session.now
    job = Job(session.host.readers(), coach.settings.timezone, now, date_order)
    read_before, notes, haul, unchanged = coach.read_files(), {}, Haul(), 0
    files = list(_files(paths, haul))
    hidden = not sys.stderr.isatty()
    total = sum(size for _, size, _ in files)
    with click.progressbar(length=total, label="Reading", file=sys.stderr, hidden=hidden) as bar:
        for path, size, is_named in files:
            start, stamp = bar.pos, job.stamp(path)

            def advance(reached: int, start: int = start) -> None:
                if start + reached - bar.pos > total / 200:
                    bar.update(start + reached - bar.pos)

            if stamp in read_before:
                number, edges = json.loads(read_before[stamp])
                haul.recall(edges)
                unchanged += number
            else:
                haul.extend(read := job.read(path, is_named=is_named, progress=advance))
                if read.workouts and not read.losses:
                    notes[stamp] = json.dumps([len(read.workouts), read.edges()])
            bar.update(start + size - bar.pos)
    if len(haul.workouts) > QUICK_WORKOUTS and not hidden:
        click.echo(f"Storing {len(haul.workouts):,} workouts, and learning from them...", err=True)
    tally = coach.import_workouts(haul.workouts, now, logs=haul.whole_logs(), files=notes)
    with suppress(BrickFailure):  # the morning will report it
        coach.today(now)  # learn from the history now, so that no morning waits
    return Report(tally + Tally(known=unchanged), haul)


def _files(paths: Sequence[Path], haul: Haul) -> Iterator[tuple[Path, int, bool]]:
    """Each with its size, and whether the person named it."""
    for path in paths:
        if path.is_dir():
            found = files_in(path)
            haul.skipped += [] if found else [(str(path), NO_WORKOUT)]
            yield from ((each, each.stat().st_size, False) for each in found)
        elif path.is_file():
            yield path, path.stat().st_size, True
        else:
            haul.faults.append((str(path), Fault("There is no such file or folder.")))


def show(report: Report, *, as_json: bool) -> None:
    haul = report.haul
    if as_json:
        faults = [{"file": file, **attrs.asdict(fault)} for file, fault in haul.faults]
        skipped = [{"file": file, "why": why} for file, why in haul.skipped]
        print_json({**attrs.asdict(report.tally), "faults": faults, "skipped": skipped})
        return
    for text, colour in lines(report):
        click.secho(text, fg=colour, err=bool(colour))


def lines(report: Report) -> Iterator[tuple[str, str | None]]:
    """Each with the colour of a fault, if it is one."""
    haul = report.haul
    for file, fault in haul.faults[:SHOWN_FAULTS]:
        yield fault_text(file, fault), "yellow" if fault.is_harmless else "red"
    if hidden := len(haul.faults[SHOWN_FAULTS:]):
        yield f"...and {hidden} more. `scop import --json` lists them all.", "red"
    by_reason = defaultdict(list)
    for file, why in haul.skipped:
        by_reason[why].append(Path(file).name)
    for why, names in by_reason.items():
        more = f", and {len(names) - SHOWN_NAMES} more" * (len(names) > SHOWN_NAMES)
        cause = f"{', '.join(names[:SHOWN_NAMES])}{more}"
        yield fault_text(f"Skipped {count(len(names), 'file')} {why}", Fault(cause)), None
    lost = len(haul.losses)
    summary = [tally_text(report.tally) or "No workout was added"]
    yield ", ".join(summary + [f"{lost} not read"] * bool(lost)) + ".", None
