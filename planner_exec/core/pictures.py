"""What can be told from a picture's data URL."""

import hashlib
from base64 import b64decode
from functools import lru_cache
from io import BytesIO

WITHHELD = "[Picture]"
"""Where its alt text would give away what a model is meant to see for itself."""

_UNREADABLE = (4096, 4096)  # large, so that a budget errs on the safe side


def parts(url: str) -> tuple[str, str]:
    """Its media type and its base64."""
    head, _, data = url.partition(",")
    return head.removeprefix("data:").removesuffix(";base64"), data


@lru_cache(maxsize=64)
def digest(url: str) -> str:
    return hashlib.sha256(url.encode(errors="backslashreplace")).hexdigest()[:16]


@lru_cache(maxsize=64)
def dimensions(url: str) -> tuple[int, int]:
    """In pixels. Only the header is read."""
    from PIL import Image  # most runs have no picture

    try:
        file = BytesIO(b64decode(parts(url)[1]))
        return Image.open(file, formats=("PNG", "JPEG", "GIF", "WEBP")).size
    except (OSError, ValueError, Image.DecompressionBombError):
        return _UNREADABLE
