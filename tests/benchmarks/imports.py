"""Measures importing, side by side with plain loops over the same files.

Usage: python -m tests.benchmarks.imports [FOLDER OF REAL FIT FILES]
"""

import os
import random
import subprocess
import sys
import tempfile
import warnings
import zipfile
from datetime import datetime, timedelta
from functools import partial
from itertools import cycle
from pathlib import Path
from xml.etree import ElementTree

import fitdecode

from tests.benchmarks.run import SCOP, run, show, side_by_side, timed
from tests.samples import START, Fit, apple_workout

FIT_FILES = 500
RECORD = (
    ' <Record type="HKQuantityTypeIdentifierHeartRate" sourceName="Watch" unit="count/min" '
    'device="&lt;&lt;HKDevice&gt;, name:Apple Watch&gt;" creationDate="2026-11-03 18:30:00 +0100" '
    'startDate="2026-11-03 18:30:00 +0100" endDate="2026-11-03 18:30:00 +0100" value="{}">\n'
    '  <MetadataEntry key="HKMetadataKeyHeartRateMotionContext" value="1"/>\n </Record>\n'
)


def new_home(scratch):
    home = tempfile.mkdtemp(dir=scratch)
    run(SCOP, "--home", home, "init", "--yes", "--timezone", "Europe/Paris")
    return home


def plain_fit_loop(folder):
    for path in folder.iterdir():
        with warnings.catch_warnings(action="ignore"), fitdecode.FitReader(path) as reader:
            frames = (frame for frame in reader if isinstance(frame, fitdecode.FitDataMessage))
            assert [frame for frame in frames if frame.name == "session"]


def fit_folder(scratch, name, contents):
    folder = scratch / name
    folder.mkdir()
    for number, content in zip(range(FIT_FILES), contents, strict=False):
        (folder / f"{number}.fit").write_bytes(content)
    home = new_home(scratch)
    first, again = (run(SCOP, "--home", home, "import", folder) for _ in "12")
    plain = timed(partial(plain_fit_loop, folder))
    show(f"{FIT_FILES} {name} FIT files / a fitdecode loop", first, plain, "at most 0.5", 1, "s")
    show("The same folder again / the loop", again, plain, "at most 0.05", 1, "s")
    show("The same folder again / the first import", again, first, "", 1, "s")


def made_up_runs():
    for number in range(FIT_FILES):
        start = START - timedelta(days=number)
        yield Fit().points(start, 2400, every=1).session(start, 2400).bytes()


def real_recordings(folder):
    """Those that a plain loop can read to the end."""
    paths = [
        p for p in sorted(folder.glob("*.fit")) if not p.stem.startswith(("sigma", "settings"))
    ]
    return cycle(path.read_bytes() for path in paths)


def peak_and_seconds(*command):
    process = None

    def wait():
        nonlocal process
        process = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)

    seconds = timed(wait)
    assert process[1] == 0
    return process[2].ru_maxrss / 1000, seconds


def plain_xml_loop(path):
    events = ElementTree.iterparse(path, ("start", "end"))
    _, root = next(events)
    for event, element in events:
        if event == "end" and element.tag in ("Record", "Workout"):
            root.clear()


def apple(scratch):
    luck = random.Random(0)
    block = "".join(RECORD.format(luck.random()) for _ in range(3000))
    for layout in ("last", "first"):  # Apple writes workouts last; first is the slowest case
        path = scratch / "export.xml"
        workouts = "".join(map(apple_workout, range(1, 29)))
        with path.open("w") as file:
            file.write("<HealthData>" + workouts * (layout == "first"))
            file.writelines(block for _ in range(10**9 // len(block) + 1))
            file.write(workouts * (layout == "last") + "</HealthData>")
        peak, seconds = peak_and_seconds(SCOP, "--home", new_home(scratch), "import", path)
        plain = timed(partial(plain_xml_loop, path))
        show(
            f"1 GB of Apple Health, workouts {layout} / iterparse",
            seconds,
            plain,
            f"{peak:.0f} MB",
            1,
            "s",
        )
    with zipfile.ZipFile(
        scratch / "export.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        archive.write(path, "apple_health_export/export.xml")
    peak, seconds = peak_and_seconds(SCOP, "--home", new_home(scratch), "import", archive.filename)
    show("The same, zipped / iterparse", seconds, plain, f"{peak:.0f} MB, at most 200", 1, "s")


def tables(scratch):
    def once(rows, spelling):
        path, last = scratch / "log.csv", datetime(2026, 12, 1)
        starts = (last - timedelta(hours=2 * n) for n in range(rows))
        path.write_text(
            "start,minutes,sport\n" + "".join(f"{s:{spelling}},40,run\n" for s in starts)
        )
        return run(SCOP, "--home", new_home(scratch), "import", path)

    for name, spelling in (("ISO", "%Y-%m-%dT%H:%M"), ("spelt-out", "%d %b %Y %I:%M %p")):
        sizes = (partial(once, rows, spelling) for rows in (100_000, 10_000))
        show(
            f"100,000 CSV rows / 10,000, {name} dates",
            *side_by_side(*sizes, rounds=1),
            "at most 12",
            1,
            "s",
        )


def main():
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        tables(scratch)
        apple(scratch)
        fit_folder(scratch, "made-up", made_up_runs())
        for real in sys.argv[1:]:
            fit_folder(scratch, "real", real_recordings(Path(real)))


if __name__ == "__main__":
    main()
