"""Reads one file on disk, with all that it holds. A bad part costs only itself."""

import gzip
import hashlib
import logging
import zipfile
import zlib
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, tzinfo
from pathlib import Path, PurePosixPath
from typing import IO

import attrs

from scop_adapters.files.walk import DAMAGED, Entry, budget_for
from scop_core import DateOrder, Fault, Reader, ScopError, Upload, Workout, printable

Log = tuple[datetime, datetime]  # its first workout and its last

NO_WORKOUT = "with no workout"
UNKNOWN = "of another kind"
ADVICE = (
    "It is not FIT, TCX, GPX, a known export, or a table whose header names a date and a length, "
    "such as: start,minutes,sport"
)


@attrs.define
class Haul:
    workouts: list[Workout] = attrs.field(factory=list)
    logs: list[Log] = attrs.field(factory=list)
    recordings: list[datetime] = attrs.field(factory=list)  # which together are one log
    faults: list[tuple[str, Fault]] = attrs.field(factory=list)  # each with its file
    skipped: list[tuple[str, str]] = attrs.field(factory=list)  # each file with why

    @property
    def losses(self) -> list[tuple[str, Fault]]:
        """The faults that cost a workout."""
        return [(file, fault) for file, fault in self.faults if not fault.is_harmless]

    def extend(self, other: "Haul") -> None:
        for field in attrs.fields(Haul):
            getattr(self, field.name).extend(getattr(other, field.name))

    def whole_logs(self) -> list[Log]:
        return self.logs + span_of(self.recordings)

    def edges(self) -> list[str]:
        """The first and last recording, as text to keep for when their files are not read again."""
        return [edge.isoformat() for log in span_of(self.recordings) for edge in log]

    def recall(self, edges: Iterable[str]) -> None:
        self.recordings += map(datetime.fromisoformat, edges)


def span_of(starts: Iterable[datetime]) -> list[Log]:
    ordered = sorted(starts)
    return [(ordered[0], ordered[-1])] if ordered else []


def fault_text(file: str, fault: Fault) -> str:
    return printable(f"{file}{', ' * bool(fault.place)}{fault.place}: {fault.cause}")


@attrs.frozen
class Job:
    readers: Sequence[Reader]
    zone: tzinfo
    now: datetime
    date_order: DateOrder | None = None

    def stamp(self, path: Path) -> str:
        """It changes if reading the file again could give something else."""
        status = path.stat()
        readers = [(type(each).__name__, getattr(each, "version", 0)) for each in self.readers]
        file = str(path.absolute()), status.st_size, status.st_mtime_ns
        recipe = (*file, self.date_order, readers)
        return hashlib.sha256(ascii(recipe).encode()).hexdigest()[:20]

    def read(
        self, path: Path, *, is_named: bool, progress: Callable[[int], None] = lambda _: None
    ) -> Haul:
        """`progress` is told how many of the file's bytes have been reached."""
        haul = Haul()
        try:
            with path.open("rb") as file:

                def rewind() -> IO[bytes]:
                    file.seek(0)
                    return file

                size = path.stat().st_size
                budget = budget_for(size, lambda: progress(file.tell()))
                self._read(Entry(str(path), rewind, size, budget), haul, is_named=is_named)
        except OSError as error:
            haul.faults.append((str(path), Fault(f"{error.strerror}.")))
        if not (haul.workouts or haul.faults or haul.skipped):  # an empty archive
            haul.skipped.append((str(path), NO_WORKOUT))
        return haul

    def _read(self, entry: Entry, haul: Haul, *, is_named: bool) -> None:
        try:
            head, name = entry.head(), printable(PurePosixPath(entry.name).name)
            upload = Upload(
                name,
                str(Path(entry.name).absolute()),
                head,
                entry.open,
                self.zone,
                self.now,
                self.date_order,
                is_named,
            )
            if reader := next((each for each in self.readers if _recognises(each, upload)), None):
                self._take(reader, upload, entry, haul)
            elif members := entry.members(head):
                for member in members:
                    # A .gz is the file that was named. A zip's members are only found in it.
                    self._read(member, haul, is_named=is_named and member.size is None)
                    if entry.budget.is_spent:
                        break
            elif is_named:
                raise ScopError(_advice(head))
            else:
                haul.skipped.append((entry.name, UNKNOWN))
        except Exception as error:
            haul.faults.append((entry.name, Fault(_explain(error))))

    def _take(self, reader: Reader, upload: Upload, entry: Entry, haul: Haul) -> None:
        starts, faults = [], len(haul.faults)
        try:
            for item in reader.read(upload):
                entry.budget.spend(workouts=1)
                if isinstance(item, Fault):
                    haul.faults.append((entry.name, item))
                    continue
                try:
                    item.refuse_if_after(self.now, self.zone)
                except ScopError as error:
                    haul.faults.append((entry.name, Fault(str(error))))
                    continue
                haul.workouts.append(_named(item, upload))
                starts.append(item.start)
        finally:
            if getattr(reader, "holds_a_log", True):
                haul.logs += span_of(starts)
            else:
                haul.recordings += starts
        if entry.is_cut_off and len(haul.faults) == faults:
            haul.faults.append((entry.name, Fault("It is cut off, so its end is missing.")))
        if not starts:  # then even a mishap that a reader took lightly has cost the workout
            haul.faults[faults:] = [
                (file, attrs.evolve(each, is_harmless=False)) for file, each in haul.faults[faults:]
            ]
        if not starts and len(haul.faults) == faults:
            haul.skipped.append((entry.name, NO_WORKOUT))


def _named(workout: Workout, upload: Upload) -> Workout:
    """So that two files' records stay apart. JSON can spell text that no database can store."""
    name = (workout.source_id or upload.name).encode(errors="replace").decode()
    return workout if name == workout.source_id else attrs.evolve(workout, source_id=name)


def _advice(head: bytes) -> str:
    if b"BEGIN:VCALENDAR" in head[:100]:
        return "A calendar holds no workout. To plan around it, name it in [trackers.calendar]."
    if head[257:262] == b"ustar":
        return "It is a tar archive. Unpack it first, and import the folder."
    return f"It holds no workout. {ADVICE if head else 'It is empty.'}"


def _recognises(reader: Reader, upload: Upload) -> bool:
    try:
        return reader.recognises(upload)
    except Exception as error:  # one plugin's fault must not keep the file from the others
        logging.getLogger("scop").warning("%s failed: %r", type(reader).__name__, error)
        return False


def _explain(error: Exception) -> str:
    if isinstance(error, ScopError):
        return str(error)
    if isinstance(error, zipfile.BadZipFile | zlib.error | gzip.BadGzipFile):
        return DAMAGED
    return f"It could not be read ({type(error).__name__}: {error})."
