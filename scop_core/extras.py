"""What to say when an optional dependency is missing."""

import json
import shlex
import sys
from importlib.metadata import distribution
from importlib.util import find_spec
from urllib.parse import urlsplit

from scop_core.errors import ScopError


def require_extra(extra: str, module: str) -> None:
    if find_spec(module) is None:
        command = shlex.join([sys.executable, "-m", "pip", "install", _requirement(extra)])
        raise ScopError(f"This needs the {extra} extra. Install it with: {command}")


def _requirement(extra: str) -> str:
    """By path, because the name on PyPI is not this project's."""
    from urllib.request import url2pathname  # slow to load

    origin = json.loads(distribution("scop").read_text("direct_url.json") or "{}")
    parts = urlsplit(origin.get("url", ""))
    path = url2pathname(parts.path) if parts.scheme == "file" else "PATH/TO/YOUR/CLONE"
    return f"{path}[{extra}]"
