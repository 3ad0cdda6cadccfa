"""What a Japanese keyboard leaves in YAML. It may break the syntax, or only spoil a key."""

import re

_REMEDIES = {
    re.compile(r"[ -]*\u3000"): "indent with plain spaces, not full-width ones",
    re.compile(r"[ -]*+[A-Za-z][\w ]*+："): 'after a key, write ": " and not the full-width "："',
}


def remedy_for(line: str) -> str | None:
    return next((remedy for slip, remedy in _REMEDIES.items() if slip.match(line)), None)
