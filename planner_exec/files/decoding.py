"""Bytes to text, in the encodings that editors save."""

import math
from collections.abc import Sequence

from planner_exec.files.tree import fault

# Given every code page that it knows, the library misreads short Japanese files.
_USUAL = ("utf_8", "utf_16", "utf_32")  # The last two are tried only after a byte-order mark.
_WIDE = ("utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be")
_LEGACY = ("cp932", "euc_jp", "cp1252")


def decode(
    data: bytes, file: str, legacy: Sequence[str] = _LEGACY, wide: Sequence[str] = _WIDE
) -> str:
    """The text, with no byte-order mark and with \\n ending its lines."""
    # Imported here, so that a command that reads no file does not pay for it.
    from charset_normalizer import from_bytes

    # Narrow text has no zero byte, and wide text has one for each bracket, space or line end.
    is_wide = b"\0" in data
    matches = from_bytes(
        data,
        cp_isolation=[*_USUAL, *(wide if is_wide else legacy)],
        threshold=math.inf,  # Data is full of punctuation, and must not be dropped as noise.
        preemptive_behaviour=False,  # A "coding:" comment outlives a change of encoding.
    )
    # By its ranking alone, the library takes the UTF-8 of "€5" for Shift-JIS.
    utf_8 = (found for found in matches if "utf_8" in found.could_be_from_charset and not is_wide)
    match = next(utf_8, matches.best())
    if match is None or "\0" in (text := str(match)):
        raise fault(file, None, "not text in a known encoding; save the file as UTF-8")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
