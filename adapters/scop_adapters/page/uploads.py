"""Imports the files that a browser sends."""

import os
import re
import shutil
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import cast, get_args

from werkzeug.datastructures import FileStorage

from scop_adapters.files import importing
from scop_adapters.files.haul import Haul, Job
from scop_adapters.page.showing import News, Undo
from scop_core import BrickFailure, DateOrder, Ear, ScopError, printable

MAX_UPLOAD_BYTES = 50_000_000
MAX_WORKOUTS = 20_000  # storing them holds the coach up
ELSEWHERE = "For more, run scop import on the server."
TOO_BIG = (
    f"An upload has at most {MAX_UPLOAD_BYTES // 1_000_000} MB, and nothing "
    f"was changed. {ELSEWHERE}"
)
# Always the same, since a table is known by its path when an edited copy comes.
FOLDER = ".upload"

_reading = threading.Lock()  # one at a time, as reading takes all the processor it can get


def take(ear: Ear, files: Sequence[FileStorage], date_order: str) -> tuple[News, str]:
    """With the page that shows the latest of its workouts."""
    if not files:
        raise ScopError("Choose a file to upload.")
    with ear.desk() as desk:
        order = cast(DateOrder, date_order) if date_order in get_args(DateOrder) else None
        job = Job(desk.coach.host.readers(), desk.coach.settings.timezone, desk.now, order)
    haul = _read(job, files, ear.folder / FOLDER)
    if len(haul.workouts) > MAX_WORKOUTS:
        raise ScopError(
            f"An upload has at most {MAX_WORKOUTS:,} workouts, and nothing was changed. {ELSEWHERE}"
        )
    with ear.desk() as desk:
        tally = desk.coach.import_workouts(haul.workouts, desk.now, logs=haul.whole_logs())
        with suppress(BrickFailure):  # learn from it now, so that no morning waits
            desk.coach.today(desk.now)
        latest = desk.coach.day_of(max((each.start for each in haul.workouts), default=desk.now))
    *faults, summary = (
        text.replace(f"{ear.folder / FOLDER}{os.sep}", "")
        for text, _ in importing.lines(importing.Report(tally, haul))
    )
    has_changed = bool(tally.added or tally.merged or tally.corrected)
    path = f"/history?month={latest:%Y-%m}"
    return News(
        "\n".join((summary, *faults)),
        "ok" if not haul.losses else "warning" if haul.workouts else "fault",
        Undo("import", desk.now, path) if has_changed else None,
    ), path


def _read(job: Job, files: Sequence[FileStorage], folder: Path) -> Haul:
    haul = Haul()
    with _reading:
        try:
            folder.mkdir(exist_ok=True)
            for file in files:
                name = re.split(r"[/\\]", printable(file.filename or ""))[-1].strip(". ")[-60:]
                file.save(path := folder / (name or "upload"))
                haul.extend(job.read(path, is_named=True))
        except OSError as error:
            raise ScopError(f"The upload could not be saved: {error.strerror}.") from None
        finally:
            shutil.rmtree(folder, ignore_errors=True)
    return haul
