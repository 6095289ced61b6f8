"""Fills an attrs record from a table of the settings, with errors that name the key."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar, get_args

import attrs

from scop_core.errors import ScopError, suggest
from scop_core.settings.secrets import Secret
from scop_core.settings.values import converter

Record = TypeVar("Record")


def option(default: Any, low: float | None, high: float | None, **metadata: str) -> Any:
    """An attrs field for a number with bounds, both included."""

    def check(_: object, field: "attrs.Attribute[Any]", value: float | None) -> None:
        if value is not None and low is not None and high is not None and not low <= value <= high:
            raise ScopError(f"{field.name}: {value} is out of range. Use {low} to {high}.")

    return attrs.field(default=default, validator=check, metadata=metadata)


def options_of(cls: type) -> dict[str, "attrs.Attribute[Any]"]:
    """The fields that the settings can set. A class that is not an attrs class has none."""
    fields = attrs.fields(attrs.resolve_types(cls)) if attrs.has(cls) else ()
    return {field.alias: field for field in fields if field.init and field.name != "person"}


def fill(
    cls: type[Record], table: Mapping[str, Any], also_valid: Iterable[str] = (), **given: object
) -> Record:
    options = options_of(cls)
    values = {}
    for key, value in table.items():
        if key not in options:
            raise ScopError(f'unknown key "{key}". {suggest(key, [*options, *also_valid])}')
        try:
            values[key] = converter.structure(value, options[key].type or Any)
        except ScopError as error:
            raise ScopError(f"{key}: {error}") from None
        except (ValueError, TypeError, KeyError, AttributeError):
            # The library's own text would quote the value, which may be a secret.
            raise ScopError(f"{key}: This value is not a valid {options[key].type}.") from None
    for key, field in options.items():
        if key not in values and field.default is attrs.NOTHING:
            raise ScopError(f'the key "{key}" is missing. Add it.')
    return cls(**values, **given)


def with_secrets(
    cls: type, table: Mapping[str, Any], folder: Path | None, found: list[Secret]
) -> dict[str, Any]:
    """The table, with its secrets fetched. Each joins `found` before anything can quote it."""

    def fetch(key: str, value: object) -> object:
        if isinstance(value, list):
            return [fetch(key, each) for each in value]
        secret = Secret.written_as(key, value, folder)
        found.extend([secret] if secret else [])
        return secret or value

    types = {key: (field.type, *get_args(field.type)) for key, field in options_of(cls).items()}
    return {
        key: fetch(key, value) if Secret in types.get(key, ()) else value
        for key, value in table.items()
    }


def written(record: object) -> dict[str, Any]:
    """A record's options as the settings would write them, with secrets masked."""
    return {
        key: converter.unstructure(getattr(record, field.name))
        for key, field in options_of(type(record)).items()
    }
