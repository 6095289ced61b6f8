"""Records to JSON and back. Nothing stored is ever executed, as a pickle would be."""

import base64
import json
from typing import Any, TypeVar, get_origin

import numpy as np
import orjson
from cattrs.preconf.json import make_converter
from numpy.typing import NDArray

from scop_core.records import Json, Span

Record = TypeVar("Record")


def _is_array(kind: Any) -> bool:
    origin = get_origin(kind) or kind
    return origin is np.ndarray or origin is NDArray  # an alias of its own on newer Pythons


def _pack(array: NDArray[Any]) -> dict[str, Any]:
    data = base64.b64encode(array.tobytes()).decode()
    return {"dtype": array.dtype.str, "shape": array.shape, "data": data}


def _unpack(packed: dict[str, Any], _: object) -> NDArray[Any]:
    return np.frombuffer(base64.b64decode(packed["data"]), packed["dtype"]).reshape(packed["shape"])


_converter = make_converter(detailed_validation=False)
_converter.register_unstructure_hook_func(_is_array, _pack)
_converter.register_structure_hook_func(_is_array, _unpack)
_converter.register_unstructure_hook(Span, lambda span: [edge.isoformat() for edge in span])

_converter.register_unstructure_hook_func(lambda kind: kind is Json, dict)  # already plain

plain = _converter.unstructure


def encode(record: object) -> str:
    """With orjson, which writes a decision's many floats ten times as fast as json does."""
    options = orjson.OPT_NON_STR_KEYS | orjson.OPT_SERIALIZE_NUMPY
    return orjson.dumps(plain(record), option=options).decode()


def to_json(data: object, indent: int | None = None) -> str:
    """For people and their programs. Records, dates and datetimes may be given as they are."""
    return json.dumps(data, default=_plain_record, indent=indent)


def _plain_record(record: object) -> object:
    written = plain(record)
    if written is record:
        raise TypeError(f"a {type(record).__name__} cannot be written as JSON")
    return written


def decode(text: str, kind: type[Record]) -> Record:
    return _converter.structure(orjson.loads(text), kind)
