"""Bytes to text, in the encodings that editors save."""

import codecs
import math
import re
from collections.abc import Sequence
from contextlib import suppress

from planner_exec.files.tree import fault

# Given every code page that it knows, the library misreads short Japanese files.
_USUAL = ("utf_8", "utf_16", "utf_32")  # The last two are tried only after a byte-order mark.
_WIDE = ("utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be")
_LEGACY = ("cp932", "euc_jp", "cp1252")
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_FOREIGN_WORD = re.compile(rb"(?<![A-Za-z\x80-\xff])(?:[\x80-\x9f]|[\xa0-\xff]{2})\S*")


def decode(
    data: bytes, file: str, legacy: Sequence[str] = _LEGACY, wide: Sequence[str] = _WIDE
) -> str:
    """The text, with no byte-order mark and with \\n ending its lines."""
    text = data.decode(encoding_of(data, file, legacy, wide))
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def encoding_of(
    data: bytes, file: str, legacy: Sequence[str] = _LEGACY, wide: Sequence[str] = _WIDE
) -> str:
    # Imported here, so that a command that reads no file does not pay for it.
    from charset_normalizer import from_bytes

    # Narrow text has no zero byte, and wide text has one for each bracket, space or line end.
    is_wide = b"\0" in data
    # Pages of ASCII keys would outvote a few Japanese names, so those are what the library reads.
    foreign = b"" if is_wide or data.startswith(_MARKS) else b" ".join(_FOREIGN_WORD.findall(data))
    matches = from_bytes(
        foreign or data,
        cp_isolation=[*_USUAL, *(wide if is_wide else legacy)],
        threshold=math.inf,  # Data is full of punctuation, and must not be dropped as noise.
        preemptive_behaviour=False,  # A "coding:" comment outlives a change of encoding.
    )
    ranked = [*matches][: 1 if is_wide else None]
    encodings = [name for match in ranked for name in match.could_be_from_charset]
    # By its ranking alone, the library takes the UTF-8 of "€5" for Shift-JIS.
    for encoding in sorted(encodings, key=lambda name: is_wide or name != "utf_8"):
        with suppress(UnicodeDecodeError):
            if "\0" not in data.decode(encoding):
                return str(encoding)
    raise fault(file, None, "not text in a known encoding; save the file as UTF-8")
