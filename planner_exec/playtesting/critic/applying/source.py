"""A file's text as its reader saw it, and the bytes behind it."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from planner_exec.files.decoding import encoding_of
from planner_exec.files.reading import read_text, syntax_of
from planner_exec.files.tree import Node

_ANCHOR_AND_TAG = re.compile(r"(?:[&!][^\s,\[\]{}]*+(?:\s++(?:#.*+)?)*+)*+")


class Splice(NamedTuple):
    start: int
    end: int
    text: str


class Source:
    def __init__(self, path: Path, data: bytes) -> None:
        self.path, self._data, self.text = path, data, read_text(path, data)
        self.is_json = syntax_of(path, self.text) == "json"
        self._codec = encoding_of(data, str(path))
        if self._codec in ("utf_16", "utf_32"):  # which would write a second byte-order mark
            self._codec += "_le" if data.startswith(b"\xff") else "_be"
        self._escapes_all = data.isascii() and "\\u" in self.text

    def can_hold(self, text: str) -> bool:
        """Without escapes."""
        codec = "ascii" if self._escapes_all else self._codec
        return text.encode(codec, "replace").decode(codec) == text

    def start(self, node: Node) -> int:
        """Of the value itself."""
        before = _ANCHOR_AND_TAG.match(self.text, *node.span)
        return before.end() if before else node.span[0]

    def end(self, node: Node) -> int:
        """A block scalar's span takes in the blank lines after it."""
        end = node.span[1]
        while end > node.span[0] and self.text[end - 1] in " \t\n":
            end -= 1
        return end

    def written(self, node: Node) -> str:
        return self.text[self.start(node) : self.end(node)]

    def before(self, position: int) -> str:
        """On its line."""
        return self.text[self.text.rfind("\n", 0, position) + 1 : position]

    def after(self, position: int) -> str:
        """On its line."""
        end = self.text.find("\n", position)
        return self.text[position : None if end < 0 else end]

    def spliced(self, splices: Iterable[Splice]) -> bytes:
        """Old bytes are copied, since Shift-JIS has two codes for some characters."""
        raw = self._data.decode(self._codec)
        ending = re.search("\r\n?|\n", raw)
        # Where each character of the text begins, which has no mark and plain line ends.
        starts = [m.start() for m in re.finditer("(?s)\r\n|.", raw)] + [len(raw)]
        starts = starts[len(raw) - len(raw.lstrip("\ufeff")) :]
        pieces: list[bytes] = []
        characters = offset = 0
        for start, end, text in sorted(splices, key=lambda splice: splice[:2]):
            # Two removals may both claim the space between them.
            start, end = max(starts[start], characters), max(starts[end], characters)
            kept = len(raw[characters:start].encode(self._codec))
            new = text.replace("\n", ending[0] if ending else "\n").encode(self._codec)
            pieces += self._data[offset : offset + kept], new
            offset += kept + len(raw[start:end].encode(self._codec))
            characters = end
        return b"".join((*pieces, self._data[offset:]))
