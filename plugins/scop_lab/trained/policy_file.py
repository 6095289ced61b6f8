"""The saved policy: plain JSON, of which nothing is ever executed."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import attrs
import numpy as np
import orjson

from scop_core import ScopError, write_private
from scop_lab.agents import network
from scop_lab.arrays import Floats
from scop_lab.model.fit import COMBINATIONS, TERMS, ContextFit
from scop_lab.trained.habits import Habits

FORMAT, VERSION = "scop policy", 1
MAX_BYTES = 1_000_000
AGAIN = "Run `scop lab train` again."


@attrs.frozen(eq=False)
class Saved:
    """The planner needs only the habits, and so follows the settings. A network is fixed."""

    habits: Habits
    weights: Floats | None = None
    trained_for: Mapping[str, object] = attrs.field(factory=dict)


def save(saved: Saved, path: Path) -> None:
    def plain(_: object, __: object, value: Any) -> Any:
        return value.tolist() if isinstance(value, np.ndarray) else value

    body = {"format": FORMAT, "version": VERSION, **attrs.asdict(saved, value_serializer=plain)}
    write_private(path, orjson.dumps(body | {"checksum": _checksum(body)}))


def load(path: Path) -> tuple[Saved, str]:
    """With its checksum."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ScopError(f"{path} is over {MAX_BYTES:,} bytes, so it is no policy.")
        body = orjson.loads(path.read_text(encoding="utf-8-sig"))
        if not isinstance(body, dict) or body.get("format") != FORMAT:
            raise ScopError(f"{path} is not a policy from `scop lab train`.")
        if body["version"] > VERSION:
            raise ScopError(f"{path} is from a newer SCOP. Upgrade SCOP, or run `scop lab train`.")
        if (checksum := body.pop("checksum")) != _checksum(body):
            raise ValueError
        return _saved(body), checksum
    except ScopError:
        raise
    except OSError as error:
        raise ScopError(f"{path}: {error.strerror}. `scop lab train` makes it.") from None
    except (ValueError, LookupError, TypeError):
        raise ScopError(f"{path} is damaged. {AGAIN}") from None


def _checksum(body: Mapping[str, Any]) -> str:
    """Of the values, so that a file that was only laid out anew still passes."""
    return hashlib.sha256(orjson.dumps(body, option=orjson.OPT_SORT_KEYS)).hexdigest()[:16]


def _saved(body: Mapping[str, Any]) -> Saved:
    habits, weights = body["habits"], body["weights"]
    fit = ContextFit(
        _array(habits["fit"]["weekdays"], (7,)),
        _array(habits["fit"]["quadratics"], (COMBINATIONS, TERMS)),
    )
    return Saved(
        Habits(_array(habits["times"], (7, 24)), fit, _array(habits["usual"], (7, 24))),
        None if weights is None else _array(weights, network.SHAPE),
        dict(body["trained_for"]),
    )


def _array(values: object, shape: tuple[int, ...]) -> Floats:
    array = np.array(values, dtype=float)
    if array.shape != shape or not np.isfinite(array).all():
        raise ValueError
    return array
