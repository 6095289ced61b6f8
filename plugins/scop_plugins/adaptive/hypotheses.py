"""The kinds of people between whom the coach decides: each response, with each kind of routine."""

from typing import NamedTuple

import numpy as np

from scop_core import Floats


class Response(NamedTuple):
    strength: float  # s
    wear: float  # w
    prior: float
    lasting: float = 1  # how many times as long a reminder stays in mind


class Style(NamedTuple):
    """How a routine is learnt. A guess is worth so many workouts, beside those that were seen."""

    half_life: float  # days
    spill: float  # of each hour's workouts, into the hour on each side
    weekday_total: float  # the worth of the guess that a weekday has as many as its like
    weekday_hours: float  # and that it has the same hours


RESPONSES = (
    Response(0, 0, 0.2),
    *(
        Response(strength, wear, prior * share)
        for strength, prior in ((0.5, 0.22), (1.2, 0.33), (2.5, 0.18))
        for wear, share in ((0.01, 0.3), (0.1, 0.7))
    ),
    # These hardly train unless reminded, so a reminder is their cue: it lasts, and is no nag.
    Response(7, 0, 0.04, 2),
    Response(30, 0, 0.03, 2),
)
LOOSE = Style(730, 0.18, 3.5, 18)
STRICT = Style(365, 0.03, 0.6, 3)
CHANGING = Style(21, 0.18, 3.5, 18)
STYLES = (LOOSE, STRICT, CHANGING)

# One entry for each hypothesis
STRENGTHS, WEARS, RESPONSE_PRIORS, LASTINGS = np.repeat(RESPONSES, len(STYLES), axis=0).T
COUNT = len(STRENGTHS)


def by_style(*values: float) -> Floats:
    """(hypotheses, 1, 1), from a value for each of STYLES."""
    return np.resize(np.array(values, np.float32), (COUNT, 1, 1))
