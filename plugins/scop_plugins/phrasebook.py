"""Reads and checks the texts: a language's own, under the person's wording.toml."""

import zlib
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from string import Formatter
from typing import Any

import attrs

from scop_core import TONES, Person, ScopError, read_toml, suggest

TEXTS = Path(__file__).with_name("texts")
OVERRIDE_FILE = "wording.toml"

DISCREET = ("discreet", "discreet_congratulation")  # texts with no facts at all
SECTIONS = (*TONES, "congratulation", *DISCREET)
ALWAYS_KNOWN = frozenset({"name", "weekday"})
FACTS = ALWAYS_KNOWN | {"week", "goal", "slot", "minutes"}


@attrs.frozen
class Template:
    text: str
    needs: frozenset[str]

    @cached_property
    def id(self) -> str:
        return f"{zlib.crc32(self.text.encode()):08x}"


@attrs.frozen
class Phrasebook:
    texts: Mapping[str, tuple[Template, ...]]  # by section
    notices: Mapping[str, Template]  # by topic
    weekdays: tuple[str, ...]
    workout_forms: tuple[str, ...]  # for one, and for several

    def workouts(self, number: int) -> str:
        return f"{number} {self.workout_forms[number > 1]}"


def load_phrasebook(person: Person) -> Phrasebook:
    language = person.settings.language
    languages = {path.stem: path for path in TEXTS.glob("*.toml")}
    if language not in languages:
        hint = suggest(language, languages)
        raise ScopError(f'language: There are no texts in "{language}". {hint}')
    path = languages[language]
    table = read_toml(path)
    if person.folder and (person.folder / OVERRIDE_FILE).exists():
        path = person.folder / OVERRIDE_FILE
        for key, value in read_toml(path).items():
            if key not in table:
                raise ScopError(f'{path}: unknown key "{key}". {suggest(key, table)}')
            adds_notices = key == "notices" and isinstance(value, dict)
            table[key] = table[key] | value if adds_notices else value
    try:
        return _phrasebook(table)
    except ScopError as error:
        raise ScopError(f"{path}: {error}") from None


def _phrasebook(table: Mapping[str, Any]) -> Phrasebook:
    texts = {}
    for section in SECTIONS:
        texts[section] = tuple(_template(section, text) for text in _texts(table, section))
        for fact in {fact for template in texts[section] for fact in template.needs} - FACTS:
            raise ScopError(f"{section}: {{{fact}}} is not a fact. {suggest(fact, FACTS)}")
        if section in DISCREET and any(template.needs for template in texts[section]):
            raise ScopError(f"{section}: Strangers may read these texts, so give them no facts.")
        if not any(template.needs <= ALWAYS_KNOWN for template in texts[section]):
            raise ScopError(
                f"{section}: Add a text that needs no fact but {{name}} or {{weekday}}."
            )
    if not isinstance(table["notices"], dict):
        raise ScopError("notices: Write a table, under [notices].")
    notices = {topic: _template("notices", text) for topic, text in table["notices"].items()}
    return Phrasebook(texts, notices, _texts(table, "weekdays", 7), _texts(table, "workout", 2))


def _texts(table: Mapping[str, Any], key: str, length: int | None = None) -> tuple[str, ...]:
    texts = table[key] if isinstance(table[key], list) else [table[key]]
    if length and not (len(texts) == length and all(isinstance(each, str) for each in texts)):
        raise ScopError(f"{key}: Write a list of {length} texts.")
    return tuple(texts)


def _template(key: str, text: object) -> Template:
    if not (isinstance(text, str) and text.strip()):
        raise ScopError(f"{key}: Write each text in quotes, and leave none empty.")
    try:
        fields = [parts[1:] for parts in Formatter().parse(text) if parts[1] is not None]
    except ValueError:
        raise ScopError(f'{key}: "{text}" has a lone brace. Double it to show it.') from None
    # Plain names only, so that a text can never reach into the objects behind the facts.
    if any(not str(name).isidentifier() or spec or conversion for name, spec, conversion in fields):
        raise ScopError(f'{key}: In "{text}", put only the name of a fact between braces.')
    return Template(text, frozenset(str(name) for name, _, _ in fields))
