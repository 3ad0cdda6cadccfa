"""Bytes to text, in the encodings that editors save."""

import codecs
import re
from collections.abc import Callable
from contextlib import suppress

from planner_exec.files.tree import fault

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
# Many bytes decode in several of these, so each must also give text that looks its part.
# Read as Shift-JIS, the end of "cafés" is a kanji stuck to Latin letters.
_LEGACY: dict[str, Callable[[str], object]] = {
    "euc-jp": re.compile("[ぁ-ヺ]").search,
    "cp932": re.compile("[ぁ-ヺ]|(?<![A-Za-z一-鿿])[一-鿿]++(?![A-Za-z])").search,
    "cp1252": lambda text: not re.search(r"[^\x00-\x7f]{4}|[ÂÃ][^\x00-\x7f]|â€", text),
}


def decode(data: bytes, file: str) -> str:
    """The text, with no byte-order mark and with \\n ending its lines."""
    marked = next((name for mark, name in _MARKS.items() if data.startswith(mark)), None)
    encoding = marked or _unmarked_utf16(data) or "utf-8"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        legacy = _legacy(data) if encoding == "utf-8" and not marked else None
        if legacy is None:
            line = data[: error.start].decode(encoding, "replace").count("\n") + 1
            cause = f"not valid {encoding.upper()} or Shift-JIS text; save the file as UTF-8"
            raise fault(file, line, cause) from error
        text = legacy
    if "\0" in text:
        raise fault(file, None, "not a text file; a stage is JSON, YAML or Python source")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _unmarked_utf16(data: bytes) -> str | None:
    """Keys are ASCII, so in UTF-16 they put zeros in every other byte."""
    if b"\0" not in data:
        return None
    return "utf-16-be" if data[::2].count(0) > data[1::2].count(0) else "utf-16-le"


def _legacy(data: bytes) -> str | None:
    for encoding, is_plausible in _LEGACY.items():
        with suppress(UnicodeDecodeError):
            if is_plausible(text := data.decode(encoding)):
                return text
    return None
