"""The JSON files of Garmin's account export and of Fitbit's, and saved answers of the APIs."""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from scop_adapters import activities
from scop_core import Fault, ScopError, Upload, Workout

MAX_BYTES = 100_000_000
GARMIN_EXPORT = "summarizedActivitiesExport"


class JsonReader:
    """Garmin's and Fitbit's account exports, and activities saved from Garmin or intervals.icu."""

    def recognises(self, upload: Upload) -> bool:
        return _converter(upload) is not None

    def read(self, upload: Upload) -> Iterator[Workout | Fault]:
        content = upload.open(MAX_BYTES).read()
        try:
            document = json.loads(content)
        except json.JSONDecodeError as error:
            raise ScopError(f"Its JSON is damaged or cut off, at line {error.lineno}.") from None
        except UnicodeDecodeError:
            raise ScopError("Its JSON is not UTF-8 text.") from None
        except ValueError:  # Python reads no whole number of over 4,300 digits
            raise ScopError("Its JSON holds a number that is too long.") from None
        except RecursionError:
            raise ScopError("Its JSON is nested too deep.") from None
        if converter := _converter(upload):
            yield from activities.convert(_listed(document), converter)


def _converter(upload: Upload) -> Callable[[activities.Activity], Workout] | None:
    """An export has hundreds of other JSON files, so the keys near the top must tell."""
    if upload.head.lstrip(b"\xef\xbb\xbf \t\r\n")[:1] not in (b"[", b"{"):
        return None
    keys = {key.decode() for key in re.findall(rb'"(\w+)"\s*:', upload.head)}
    if GARMIN_EXPORT in keys:
        return activities.from_garmin_export
    if {"activityId", "startTimeGMT", "activityType"} <= keys:
        return activities.from_garmin
    if {"logId", "activityName", "startTime"} <= keys:
        return activities.from_fitbit
    if {"start_date_local", "elapsed_time"} <= keys and "category" not in keys:  # not its events
        return partial(activities.from_intervals, zone=upload.zone)
    return None


def _listed(document: Any) -> Iterator[Any]:
    for item in document if isinstance(document, list) else [document]:
        inner = item.get(GARMIN_EXPORT) if isinstance(item, dict) else None
        yield from inner if isinstance(inner, list) else [item]
