"""Finds plugins, and calls each on its own so that one failure stops no other."""

import logging
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

import pluggy

from scop_core import hookspecs
from scop_core.errors import PLUGIN_ERRORS, ScopError, describe, suggest
from scop_core.registry import Offer, Registry
from scop_core.sources import Reader

log = logging.getLogger("scop")


class Host:
    """The installed plugins, the single files in `folder`, and any `extra` objects."""

    def __init__(self, folder: Path | None = None, extra: Iterable[object] = ()) -> None:
        self._manager = pluggy.PluginManager("scop")
        self._manager.add_hookspecs(hookspecs)
        self.hooks = list(vars(self._manager.hook))
        self.offers: list[Offer] = []
        self.failures: dict[str, str] = {}  # by plugin
        for entry in sorted(entry_points(group="scop"), key=lambda entry: entry.name):
            self._load(entry.name, entry.load)
        for path in plugin_files(folder) if folder else ():
            self._load(path.name, partial(_run_file, path))
        self.installed = frozenset(self.names)
        for number, plugin in enumerate(extra, 1):
            self._load(getattr(plugin, "__name__", f"plugin {number}"), partial(_same, plugin))

    @property
    def names(self) -> list[str]:
        return [name for name, _ in self._manager.list_name_plugin()]

    def readers(self) -> list[Reader]:
        """By name, so that install order decides nothing."""
        readers = []
        for offer in sorted(self.offers, key=lambda offer: offer.name):
            try:
                readers += [offer.item()] if offer.kind == "reader" else []
            except PLUGIN_ERRORS as error:
                log.warning('The reader "%s" did not load: %s', offer.name, describe(error))
        return readers

    def hooks_of(self, name: str) -> list[str]:
        callers = self._manager.get_hookcallers(self._manager.get_plugin(name)) or []
        return [caller.name for caller in callers]

    def call(
        self, hook: str, arguments: dict[str, Any], skip: frozenset[str] = frozenset()
    ) -> Iterator[tuple[str, BaseException]]:
        """Call every plugin that has the hook, and yield the name and error of each that fails."""
        for implementation in getattr(self._manager.hook, hook).get_hookimpls():
            if implementation.plugin_name not in skip:
                try:
                    self._only(implementation.plugin, hook)(**arguments)
                except PLUGIN_ERRORS as error:
                    yield implementation.plugin_name, error

    def _only(self, plugin: object, hook: str) -> pluggy.HookCaller:
        others = [other for other in self._manager.get_plugins() if other is not plugin]
        return self._manager.subset_hook_caller(hook, others)

    def _load(self, name: str, load: Callable[[], object]) -> None:
        plugin = None
        try:
            plugin = load()
            self._manager.register(plugin, name)
            # check_pending() finds these too, but cannot suggest the right name.
            for hook in set(self.hooks_of(name)) - set(self.hooks):
                raise ScopError(f'There is no hook "{hook}". {suggest(hook, self.hooks)}')
            if hasattr(plugin, "register_bricks") and "register_bricks" not in self.hooks_of(name):
                raise ScopError("Put @hookimpl above register_bricks.")
            registry = Registry(name)
            self._only(plugin, "register_bricks")(register=registry)
            self.offers += registry.offers
        except PLUGIN_ERRORS as error:
            self.failures[name] = describe(error)
            if plugin is not None and self._manager.get_plugin(name) is plugin:
                self._manager.unregister(plugin)


def plugin_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.py") if not path.name.startswith((".", "_")))


def _same(plugin: object) -> object:
    return plugin


def _run_file(path: Path) -> ModuleType:
    status = path.stat()
    if os.name == "posix" and (
        status.st_uid not in (0, os.geteuid()) or status.st_mode & stat.S_IWOTH
    ):
        raise ScopError(
            "Another user can change this file, so it was not run. Fix its owner or mode."
        )
    module = ModuleType(f"scop_file_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # where attrs looks up the options' types
    # Not an import: a cached .pyc can miss an edit made within the same second.
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module
