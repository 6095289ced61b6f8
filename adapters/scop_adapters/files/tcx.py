"""Training Center XML."""

from collections.abc import Iterator
from datetime import datetime, tzinfo

import attrs

from scop_adapters.files import xml_stream
from scop_adapters.files.dates import parse_stamp
from scop_adapters.files.legs import CUT_OFF, Leg, join, mean_heart_rate
from scop_core import Fault, Upload, Workout, parse_number

ROOT = "TrainingCenterDatabase"
WANTED = frozenset({"Activity", "Lap", "TotalTimeSeconds", "Value", "Time"})
MAX_BYTES = 2_000_000_000


@attrs.define
class _Activity:
    sport: str
    laps: list[Leg] = attrs.field(factory=list)
    first_point: str | None = None
    last_point: str | None = None

    def leg(self, zone: tzinfo) -> list[Leg]:
        points = [parse_stamp(each, zone) for each in (self.first_point, self.last_point) if each]
        starts: list[datetime] = [lap.start for lap in self.laps] or points
        if not starts:
            return []
        elapsed = (points[-1] - starts[0]).total_seconds() if points else None
        timer = sum(lap.timer or 0 for lap in self.laps)
        return [Leg(starts[0], timer, elapsed, self.sport, mean_heart_rate(self.laps))]


class TcxReader:
    """TCX recordings."""

    holds_a_log = False

    def recognises(self, upload: Upload) -> bool:
        return xml_stream.has_root(upload.head, ROOT)

    def read(self, upload: Upload) -> Iterator[Workout | Fault]:
        activities: list[_Activity] = []
        current = None  # a course has laps and timed points too, but they are in no activity
        try:
            for tag in xml_stream.tags(upload.open(MAX_BYTES), ROOT, WANTED):
                if tag.name == "Activity" and tag.text is None:
                    activities.append(current := _Activity(tag.attributes.get("Sport", "")))
                elif tag.name == "Activity":
                    current = None
                elif current:
                    _add(tag, current, upload.zone)
        except xml_stream.Broken:
            if not activities:
                raise
            yield CUT_OFF
        yield from join((leg for each in activities for leg in each.leg(upload.zone)), "tcx")


def _add(tag: xml_stream.Tag, activity: _Activity, zone: tzinfo) -> None:
    laps = activity.laps
    if tag.name == "Lap" and "StartTime" in tag.attributes:
        laps.append(Leg(parse_stamp(tag.attributes["StartTime"], zone), None, None, ""))
    elif not tag.text:
        return
    elif tag.name == "Time" and tag.parent == "Trackpoint":
        activity.first_point, activity.last_point = activity.first_point or tag.text, tag.text
    elif tag.name == "TotalTimeSeconds" and laps:
        laps[-1] = laps[-1]._replace(timer=parse_number(tag.text))
    elif tag.parent == "AverageHeartRateBpm" and laps:
        laps[-1] = laps[-1]._replace(heart_rate=parse_number(tag.text))
