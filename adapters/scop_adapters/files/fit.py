"""FIT recordings, from Garmin, Wahoo, Suunto, Coros, Zwift and most other devices."""

from collections.abc import Iterator

from scop_core import Fault, Upload, Workout

MAX_BYTES = 100_000_000


class FitReader:
    """FIT recordings."""

    holds_a_log = False

    def recognises(self, upload: Upload) -> bool:
        return upload.head[8:12] == b".FIT"

    def read(self, upload: Upload) -> Iterator[Workout | Fault]:
        from scop_adapters.files.fit_sessions import read_fit  # fitdecode is slow to load

        return read_fit(upload.open(MAX_BYTES).read(), upload.zone)
