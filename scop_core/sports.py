"""The few sports that the coach tells apart, and the many words that services use for them."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal, get_args

from scop_core.phrases import printable

Sport = Literal["run", "ride", "swim", "walk", "hike", "strength", "yoga", "other", "still"]
SPORTS: tuple[Sport, ...] = get_args(Sport)

MULTISPORT = "multisport"

# Without accents, in English, French, German, Dutch, Spanish, Italian and Swedish.
# The first match wins.
_PATTERNS: tuple[tuple[Sport, str], ...] = (
    ("still", r"meditat|breathwork|mind and body|motorcycl|driving|\bsleep|\bnap\b"),
    ("other", r"multi ?sport|athlon|swim bike|ski|skat|horse|schlittschuh|\be ?sport|orientation"),
    ("swim", r"swim|natation|\bnage|piscine|schwimm|zwem|natacion|nuoto|\bsim(ning|bassang|pass)"),
    ("hike", r"\bhik|mountaineer|\brando|wander|senderismo|escursion|vandring|\btrek"),
    ("walk", r"walk|\bmarche|gehen|spazier|wandel|caminata|caminar|cammin|\bgang\b|promenad"),
    (
        "ride",
        r"\bride|bik(e|ing)|cycl|\bspin|\bvelo|\bvtt|\bmtb|\brad\b|radfahr|rennrad|fahrrad|fiets"
        r"|wielren|ciclismo|bici|cyk(el|ling)",
    ),
    (
        "run",
        r"\brun|jog|treadmill|\bcourse|\btrail|footing|lauf|hardlo|loopband|carrera|correr|corsa"
        r"|lopning|lopband|parkrun",
    ),
    (
        "strength",
        r"strength|weight|\blift|\bgym\b|crossfit|muscu|\bpoids|kraft|gewicht|kracht|fuerza"
        r"|\bpesas|forza|styrk",
    ),
    ("yoga", r"yoga|pilates|stretch|flexibility|mobility|etirement"),
)


def plain_words(text: str) -> str:
    """Lower case words with no accents: "TrailRun" and "trail_run" both give "trail run"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    letters = (c for c in unicodedata.normalize("NFKD", spaced) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", "".join(letters).lower()))


@lru_cache(maxsize=1024)
def classify(word: str) -> tuple[Sport, str]:
    """The sport, and the source's own word, made safe to print."""
    shown = " ".join(printable(word).lower().split())
    if shown in SPORTS:  # as every stored workout is, so most commands compile no pattern
        return shown, shown
    words = plain_words(word)
    for sport, pattern in _PATTERNS:
        if re.search(pattern, words):
            return sport, shown
    return "other", shown or "other"
