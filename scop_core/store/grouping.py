"""Sorts stored facts into their days."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from typing import TypeVar

from scop_core.records import Message, Reply
from scop_core.workout import Workout

Fact = TypeVar("Fact", Workout, Message, Reply)


def by_day(facts: Iterable[Fact]) -> dict[date | None, list[Fact]]:
    grouped: dict[date | None, list[Fact]] = defaultdict(list)
    for fact in facts:
        grouped[fact.day].append(fact)
    return grouped
