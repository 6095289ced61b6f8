"""A workout as people type it."""

import re
from collections.abc import Sequence

from scop_core.lengths import parse_minutes
from scop_core.timetable import WEEKDAYS

_DAYS = "|".join(("today", "yesterday", "tomorrow", *WEEKDAYS))
_WHEN = re.compile(rf"at|last|{_DAYS}|\d{{4}}-\d\d-\d\d.*", re.I)
# "2 hours" and "1 h 30" are one length, and "5 km" is none.
_BEFORE_UNIT = re.compile(r"(?<=\d) (?=(h|hrs?|hours?|mins?|minutes?|km|miles?|[ap]m)\b)", re.I)
_AFTER_HOURS = re.compile(r"(\d(?:h|hrs?|hours?)) (?=\d\d?(min\w*)?( |$))", re.I)


def split_words(words: Sequence[str]) -> tuple[float | None, str, str | None]:
    """The minutes, sport and time of "45 run yesterday 18:30"."""
    words = _AFTER_HOURS.sub(r"\1", _BEFORE_UNIT.sub("", " ".join(words))).split()
    cut = next((index for index, word in enumerate(words) if _WHEN.fullmatch(word)), len(words))
    what, when = words[:cut], [word for word in words[cut:] if word.lower() != "at"]
    numbers = [word for word in what if re.match(r"[-.]?\d", word)]
    times = [word for word in numbers[1:] if re.fullmatch(r"\d\d?[:h.]\d\d|.*[aApP][mM]", word)]
    sport = " ".join(word for word in what if word not in (*numbers[:1], *times, "min", "minutes"))
    return parse_minutes(numbers[0]) if numbers else None, sport, " ".join((*when, *times)) or None
