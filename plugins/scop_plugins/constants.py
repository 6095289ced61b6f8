"""Each constant is an option, marked with where its default comes from."""

from typing import Any

from scop_core import option


def published(default: float, low: float, high: float) -> Any:
    """The article gives this number."""
    return option(default, low, high, origin="published")


def chosen(default: object, low: float | None = None, high: float | None = None) -> Any:
    """The article leaves this value open."""
    return option(default, low, high, origin="chosen")


def fitted(default: object) -> Any:
    """To real logs, by tests/benchmarks/forecasts.py."""
    return option(default, None, None, origin="fitted")
