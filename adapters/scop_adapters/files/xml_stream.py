"""Streams the few elements that a reader wants out of XML of any size."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import IO, NamedTuple
from xml.parsers import expat

from scop_core import ScopError

CHUNK = 1 << 18
TAIL = 200  # kept between chunks, for a name that one of them cuts
MAX_DEPTH = 64
MAX_ELEMENT_BYTES = 5_000_000  # of one tag
MAX_TEXT = 200
_CONTROLS = bytes(byte for byte in range(32) if byte not in b"\t\n\r")  # iOS 16 writes some
_MISMATCH = expat.errors.codes[expat.errors.XML_ERROR_TAG_MISMATCH]


class Broken(ScopError):
    """The XML stops making sense here. What came before stands."""


class Tag(NamedTuple):
    name: str  # with no namespace prefix
    parent: str
    attributes: dict[str, str]  # given where it opens
    text: str | None  # None where it opens


def has_root(head: bytes, name: str) -> bool:
    return head.lstrip(b"\xef\xbb\xbf \t\r\n")[:1] == b"<" and bool(_opening(name).search(head))


def tags(file: IO[bytes], root: str, wanted: Collection[str], within: str = "") -> Iterator[Tag]:
    """Each wanted element, as it opens and as it closes.

    Only the stretches that hold an element called `within`, by default the root, are parsed. So
    a DTD never is, and no entity can be declared.
    """
    within = within or root
    marker, opening = within.encode(), _opening(within)
    chunk, tail, parser = file.read(CHUNK), b"", None
    declaration = re.search(rb"<\?xml [^>]*\?>", chunk[:1000])  # it names the encoding
    while chunk:
        window = tail + chunk
        has_marker = marker in window  # many times as fast as the pattern
        if parser is None and has_marker and (match := opening.search(window)):
            parser = _Parser(declaration[0] if declaration else b"", wanted)
            chunk = window[match.start() :]
        if parser:
            yield from parser.feed(chunk)
            if parser.has_ended or not (has_marker or within in parser.path):
                parser = None
        tail, chunk = window[-TAIL:], file.read(CHUNK)
    if parser:
        yield from parser.flush()
    if (parser and within in parser.path) or (within != root and f"{root}>".encode() not in tail):
        raise Broken("It is cut off.")


def _opening(name: str) -> re.Pattern[bytes]:
    return re.compile(rb"<(?:\w{1,20}:)?" + name.encode() + rb"[\s>]")


class _Parser:
    def __init__(self, declaration: bytes, wanted: Collection[str]) -> None:
        self.path: list[str] = []
        self.has_ended = False
        self._wanted = wanted
        self._found: list[Tag] = []
        self._text = ""
        self._fed = 0
        self._expat = expat.ParserCreate()
        self._expat.buffer_text = True
        # From 2.6, expat holds back a short chunk that follows a cut tag, unless it is told not to.
        getattr(self._expat, "SetReparseDeferralEnabled", bool)(False)
        self._expat.StartElementHandler = self._opened
        self._expat.EndElementHandler = self._closed
        self._expat.CharacterDataHandler = self._read
        try:
            self._expat.Parse(declaration + b"<outside>")
        except (expat.ExpatError, LookupError, ValueError):
            raise ScopError("Its first line names an encoding that cannot be read.") from None

    def feed(self, chunk: bytes) -> Iterator[Tag]:
        damage = None
        try:
            self._expat.Parse(chunk := chunk.translate(None, _CONTROLS))
        except expat.ExpatError as error:
            # Outside every element, this is only the end of one whose start was skipped.
            is_the_end = len(self.path) == 1 and error.code == _MISMATCH
            self.has_ended, damage = True, None if is_the_end else expat.ErrorString(error.code)
        found, self._found = self._found, []
        yield from found
        if damage:
            raise Broken(f"Its XML is damaged: {damage}.")
        self._fed += len(chunk)
        if not self.has_ended and self._fed - self._expat.CurrentByteIndex > MAX_ELEMENT_BYTES:
            raise ScopError(f"One of its tags is over {MAX_ELEMENT_BYTES // 1_000_000} MB.")

    def flush(self) -> list[Tag]:
        """What an expat that cannot be told has still held back."""
        with suppress(expat.ExpatError):
            self._expat.Parse(b"", True)
        return self._found

    def _opened(self, name: str, attributes: dict[str, str]) -> None:
        path, self._text = self.path, ""
        path.append(name.rpartition(":")[2])
        if len(path) > MAX_DEPTH + 1:  # <outside> is not the file's
            raise ScopError(f"Its elements are nested over {MAX_DEPTH} deep.")
        if path[-1] in self._wanted:
            self._found.append(Tag(path[-1], path[-2], attributes, None))

    def _closed(self, _: str) -> None:
        if (name := self.path.pop()) in self._wanted:
            self._found.append(Tag(name, self.path[-1], {}, self._text.strip()))
        self._text = ""

    def _read(self, text: str) -> None:
        if len(self._text) < MAX_TEXT:  # it comes in two parts where a chunk ends
            self._text += text[:MAX_TEXT]
