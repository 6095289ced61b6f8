"""One person's settings, turned into the bricks and adapters that they chose."""

import tomllib
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

import attrs

from scop_core.bricks import Bricks
from scop_core.channels import Notifier
from scop_core.errors import PLUGIN_ERRORS, BrickFailure, ScopError, describe, redact, suggest
from scop_core.host import Host
from scop_core.registry import SINGLE_KINDS
from scop_core.settings.choices import SECTIONS, Choice, choose, refuse_misplaced
from scop_core.settings.model import Person, Settings
from scop_core.settings.options import fill, options_of, with_secrets, written
from scop_core.settings.secrets import Secret, texts_of
from scop_core.sources import Tracker

FORMAT = 1  # of a file that names none, too
MAX_TOML_BYTES = 1_000_000


@attrs.frozen(eq=False)
class Setup:
    person: Person
    bricks: Bricks
    trackers: Mapping[str, Tracker]  # by their name in the settings
    notifiers: Mapping[str, Notifier]  # by label
    choices: tuple[Choice, ...]
    broken: Mapping[str, BrickFailure]  # by label: chosen, but could not be made
    record: Mapping[str, Any]  # what a decision logs of all this
    secrets: tuple[str, ...] = attrs.field(repr=False)
    secret_files: tuple[Path, ...]

    @property
    def settings(self) -> Settings:
        return self.person.settings

    @cached_property
    def live_trackers(self) -> list[str]:
        """Those that say whether a day had a workout."""
        return [name for name, each in self.trackers.items() if getattr(each, "is_live", True)]

    @cached_property
    def senders(self) -> dict[str, Notifier]:
        """The notifiers that carry messages, and do not only listen."""
        return {key: each for key, each in self.notifiers.items() if getattr(each, "sends", True)}

    @cached_property
    def is_discreet(self) -> bool:
        """A text is written before it is known which notifier will carry it."""
        return any(getattr(each, "is_discreet", False) for each in self.senders.values())

    @property
    def _adapters(self) -> dict[str, object]:
        trackers = {tracker_label(name): each for name, each in self.trackers.items()}
        return {**trackers, **self.notifiers}

    def in_memory(self) -> "Setup":
        """The same bricks, for a coach that has no folder."""
        return attrs.evolve(self, person=attrs.evolve(self.person, folder=None))

    def check_adapters(self) -> None:
        """Run each adapter's own check() of its options, which is too slow for every command."""
        for label, adapter in self._adapters.items():
            try:
                getattr(adapter, "check", lambda: None)()
            except PLUGIN_ERRORS as error:
                cause = error if isinstance(error, ValueError) else describe(error)
                raise ScopError(redact(f"{label}: {cause}", self.secrets)) from None

    def require_sound_bricks(self) -> None:
        for label, failure in self.broken.items():
            if label not in self._adapters:
                raise BrickFailure(label, failure.cause)


def tracker_label(name: str) -> str:
    return f'tracker "{name}"'


class _Absent:
    """Stands in for what could not be made, so that the coach can still run and say so."""

    def __init__(self, failure: BrickFailure) -> None:
        self._cause = failure.cause

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(self._cause)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_TOML_BYTES:
            raise ScopError(f"{path}: The file is over {MAX_TOML_BYTES:,} bytes.")
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ScopError:
        raise
    except OSError as error:
        raise ScopError(f"{path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise ScopError(f"{path}: This is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise ScopError(f"{path}: This is not valid TOML: {error}.") from None


def set_up(
    table: Mapping[str, Any], host: Host, name: str, folder: Path | None, origin: object
) -> Setup:
    """`origin` is the file that errors name."""
    secrets: list[Secret] = []
    try:
        if table.get("format", 1) != FORMAT:
            raise ScopError(f"format: Write {FORMAT}. If it is from a newer SCOP, upgrade SCOP.")
        own = {key: value for key, value in table.items() if key not in (*SECTIONS, "format")}
        settings = fill(Settings, with_secrets(Settings, own, folder, secrets), SECTIONS)
        return _assemble(Person(name, folder, settings, host.readers), table, host, secrets)
    except ScopError as error:
        raise ScopError(f"{origin}: {redact(str(error), texts_of(secrets))}") from None


def _assemble(person: Person, table: Mapping[str, Any], host: Host, secrets: list[Secret]) -> Setup:
    try:
        preset = _find(host, "preset", "preset", person.settings.preset)
    except BrickFailure as failure:
        raise ScopError(f"preset: {failure.cause}") from None
    made: dict[Choice, Any] = {}
    broken = {}
    for choice in choose(preset.settings, table):
        try:
            cls = _find(host, choice.kind, choice.key, choice.name)
            if choice.enabled:
                _refuse_foreign_options(host, choice, cls)
                made[choice] = _make(cls, choice, person, secrets)
        except BrickFailure as failure:
            if choice.enabled:
                made[choice], broken[choice.label] = _Absent(failure), failure

    def of_kind(*kinds: str) -> list[tuple[Choice, Any]]:
        return [(choice, item) for choice, item in made.items() if choice.kind in kinds]

    def entry(choice: Choice, brick: object) -> dict[str, Any]:
        return {"use": choice.name, **written(brick)}

    singles, rules = of_kind(*SINGLE_KINDS), of_kind("shield")
    return Setup(
        person,
        Bricks(
            **{choice.kind: brick for choice, brick in singles},
            shield={choice.slot: rule for choice, rule in rules},
            labels={choice.kind: choice.label for choice, _ in singles},
        ),
        trackers={choice.slot: tracker for choice, tracker in of_kind("tracker")},
        notifiers={choice.label: notifier for choice, notifier in of_kind("notifier")},
        choices=tuple(made),
        broken=broken,
        record={
            **written(person.settings),
            **{choice.kind: entry(choice, brick) for choice, brick in singles},
            "shield": {choice.slot: entry(choice, rule) for choice, rule in rules},
        },
        secrets=texts_of(secrets),
        secret_files=tuple(secret.file for secret in secrets if secret.file),
    )


def _find(host: Host, kind: str, key: str, name: str) -> Any:
    offers = [offer for offer in host.offers if offer.kind == kind]
    matches = [offer for offer in offers if offer.name == name]
    if len(matches) > 1:
        plugins = " and ".join(offer.plugin for offer in matches)
        raise ScopError(f'{key}: Both {plugins} offer a {kind} "{name}". Rename or remove one.')
    if matches:
        try:
            return matches[0].item
        except PLUGIN_ERRORS as error:
            raise BrickFailure(name, describe(error)) from None
    hint = suggest(name, (offer.name for offer in offers))
    if host.failures:
        # It may be in the plugin that did not load, which is no fault of the settings.
        causes = "; ".join(f"{plugin} ({error})" for plugin, error in host.failures.items())
        raise BrickFailure(name, f"It was not found. {hint} Or it is in a broken plugin: {causes}")
    raise ScopError(f'{key}: There is no {kind} "{name}". {hint}')


def _refuse_foreign_options(host: Host, choice: Choice, cls: type) -> None:
    """Options go to whichever brick the preset chose, so another preset may not fit them."""
    for key in (
        choice.options.keys() - options_of(cls).keys() if choice.kind in SINGLE_KINDS else ()
    ):
        for offer in (each for each in host.offers if each.kind == choice.kind):
            is_theirs = False
            with suppress(*PLUGIN_ERRORS):
                is_theirs = key in options_of(offer.item)
            if is_theirs:
                raise ScopError(
                    f'[{choice.key}] "{key}" is an option of "{offer.name}", but "{choice.name}" '
                    f'is in use. Remove it, add use = "{offer.name}", or change the preset.'
                )


def _make(cls: type, choice: Choice, person: Person, secrets: list[Secret]) -> object:
    wants_person = attrs.has(cls) and "person" in attrs.fields_dict(cls)
    if choice.options and not attrs.has(cls):
        raise ScopError(f"[{choice.key}] This brick takes no options, as it is not an attrs class.")
    for key in choice.options.keys() - (attrs.fields_dict(cls) if attrs.has(cls) else ()):
        refuse_misplaced(key, choice.key)
    earlier = len(secrets)
    options = with_secrets(cls, choice.options, person.folder, secrets)
    # A shell need not have the service's environment, so this is no mistake in the settings.
    if faults := [secret.fault for secret in secrets[earlier:] if secret.fault]:
        raise BrickFailure(choice.label, faults[0])
    try:
        return fill(cls, options, ["use"], **({"person": person} if wants_person else {}))
    except ValueError as error:
        raise ScopError(f"[{choice.key}] {error.args[0] if error.args else error}") from None
    except PLUGIN_ERRORS as error:
        raise BrickFailure(choice.label, describe(error)) from None
