"""GPS Exchange Format."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

import attrs

from scop_adapters.files import xml_stream
from scop_adapters.files.dates import parse_stamp
from scop_adapters.files.legs import CUT_OFF, Leg, join
from scop_core import Fault, Upload, Workout, parse_number

WANTED = frozenset({"trk", "trkseg", "type", "time", "hr"})
MAX_BYTES = 2_000_000_000
LONGEST_BREAK = timedelta(hours=2)  # between two segments of one outing
STRAVA_TYPES = {"1": "ride", "4": "hike", "9": "run", "10": "walk"}  # in its older files


@attrs.define
class _Track:
    sport: str = ""
    segments: list[list[str]] = attrs.field(factory=list)  # the first and last time of each
    beats: float = 0
    samples: int = 0

    def legs(self) -> Iterator[Leg]:
        """Segments may repeat one another, so an outing runs from its first point to its last."""
        outings: list[list[datetime]] = []
        spans = ([parse_stamp(edge, UTC) for edge in each] for each in self.segments if each)
        for first, last in sorted(spans):
            if outings and first - outings[-1][1] <= LONGEST_BREAK:
                outings[-1][1] = max(outings[-1][1], last)
            else:
                outings.append([first, last])
        sport = STRAVA_TYPES.get(self.sport, "" if self.sport.isdecimal() else self.sport)
        heart_rate = self.beats / self.samples if self.samples else None
        for first, last in outings:
            yield Leg(first, None, (last - first).total_seconds(), sport, heart_rate)


class GpxReader:
    """GPX recordings."""

    holds_a_log = False

    def recognises(self, upload: Upload) -> bool:
        return xml_stream.has_root(upload.head, "gpx")

    def read(self, upload: Upload) -> Iterator[Workout | Fault]:
        tracks: list[_Track] = []
        try:
            for tag in xml_stream.tags(upload.open(MAX_BYTES), "gpx", WANTED):
                if tag.name == "trk" and tag.text is None:
                    tracks.append(_Track())
                elif tracks:
                    _add(tag, tracks[-1])
        except xml_stream.Broken:
            if not any(any(track.segments) for track in tracks):
                raise
            yield CUT_OFF
        yield from join((leg for track in tracks for leg in track.legs()), "gpx")


def _add(tag: xml_stream.Tag, track: _Track) -> None:
    if tag.name == "trkseg" and tag.text is None:
        track.segments.append([])
    elif not tag.text:
        return
    elif tag.name == "time" and tag.parent == "trkpt" and track.segments:
        segment = track.segments[-1]
        segment[:] = segment[0] if segment else tag.text, tag.text
    elif tag.name == "type" and tag.parent == "trk":
        track.sport = tag.text
    elif tag.name == "hr" and (rate := parse_number(tag.text)):
        track.beats += rate
        track.samples += 1
