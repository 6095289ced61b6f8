"""Runs every entrant on every family, in parallel, and keeps the built-in ones' years."""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import timedelta
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

import attrs
import joblib
import numpy as np

from scop_core import Blame, Family, Host
from scop_lab.arena import year
from scop_lab.arena.entrants import BUDGET, SHIELDED, USUAL, Entrant
from scop_lab.arena.rivals import RIVALS
from scop_lab.arena.sides import Coached, Plain
from scop_lab.arrays import Floats

BATCH = 10  # people in one task
CACHE_LIFE = timedelta(days=90)
BUILT_IN = ("scop_core", "scop_plugins", "scop_lab")

Years = dict[str, Floats]  # by entrant: (people, the fields of a Year)


@attrs.frozen
class Terms:
    seed: int = 1
    budget: int = BUDGET
    weeks: int = 52


@attrs.frozen
class Field:
    """A family, and who meets it. A registered family goes by its name, for workers to load."""

    family: str | Family
    entrants: Sequence[Entrant]


@cache
def host_of(plugins: Path | None) -> Host:
    """Each worker loads its own."""
    return Host(plugins)


def family_of(family: str | Family, host: Host) -> Family:
    if not isinstance(family, str):
        return family
    made: Family = next(o for o in host.offers if (o.kind, o.name) == ("family", family)).item()
    return made


def run_people(
    family: str | Family,
    entrant: Entrant,
    terms: Terms,
    people: range,
    plugins: Path | None,
    code: str = "",
) -> Floats:
    """Person n is the same for every entrant. `code` tells the cache that the source changed."""
    years, host = [], host_of(plugins)
    with Blame(f'family "{family}"'):
        for number in people:
            theirs, its = map(
                np.random.default_rng, np.random.SeedSequence([terms.seed, number]).spawn(2)
            )
            person = family_of(family, host).person(theirs)
            past = year.history(person)
            side: year.Side
            if entrant.settings is None:
                side = Plain(RIVALS[entrant.name](person, its), terms.budget)
            else:
                settings = entrant.settings_for(
                    person.settings, int(its.integers(2**62)), terms.budget
                )
                side = Coached.of(settings, past, host, entrant.folder)
            years.append(year.live(person, side, 7 * terms.weeks))
    return np.array(years, dtype=float)


def hold(
    fields: Mapping[str, Field],
    people: int,
    terms: Terms,
    *,
    plugins: Path | None = None,
    cache_folder: Path | None = None,
    jobs: int = -1,
    watch: Callable[[Iterable[Any], int], Iterable[Any]] = lambda outcomes, _: outcomes,
) -> dict[str, Years]:
    memory, code = joblib.Memory(cache_folder, verbose=0), _fingerprint()
    remembered = memory.cache(run_people, ignore=["plugins"])
    foreign = {
        o.name for o in host_of(plugins).offers if o.kind == "family" and o.plugin not in BUILT_IN
    }

    def task(family: str | Family, entrant: Entrant, batch: range) -> Any:
        # Another plugin's code may have changed unseen.
        is_kept = entrant in (*USUAL, SHIELDED) and not (
            isinstance(family, str) and family in foreign
        )
        return joblib.delayed(remembered if is_kept else run_people)(
            family, entrant, terms, batch, plugins, code
        )

    batches = [range(first, min(first + BATCH, people)) for first in range(0, people, BATCH)]
    # Batch by batch, so that the bar moves evenly and a faulty entrant shows early.
    keys = [
        (name, entrant, batch)
        for batch in batches
        for name, f in fields.items()
        for entrant in f.entrants
    ]
    tasks = (task(fields[name].family, entrant, batch) for name, entrant, batch in keys)
    outcomes = watch(joblib.Parallel(jobs, return_as="generator", batch_size=1)(tasks), len(keys))
    parts: dict[str, dict[str, list[Floats]]] = {name: {} for name in fields}
    for outcome, (name, entrant, _) in zip(outcomes, keys, strict=True):
        parts[name].setdefault(entrant.name, []).append(outcome)
    memory.reduce_size(age_limit=CACHE_LIFE)
    return {
        name: {key: np.vstack(rows) for key, rows in years.items()} for name, years in parts.items()
    }


def _fingerprint() -> str:
    roots = (Path(str(resources.files(package))) for package in BUILT_IN)
    sources = (path.read_bytes() for root in roots for path in sorted(root.rglob("*.py")))
    return hashlib.sha256(b"".join((np.__version__.encode(), *sources))).hexdigest()
