"""What a Japanese keyboard leaves in YAML. It may break the syntax, or only spoil a key."""

import re

_KEY = r"[ -]*+[^\W\d][\w ]*+"
_REMEDIES = {
    re.compile(r"[ -]*\u3000"): "indent with plain spaces, not full-width ones",
    re.compile(_KEY + "："): 'after a key, write ": " and not the full-width "："',
    re.compile(_KEY + ":\u3000"): "after a key's colon, write a plain space, not a full-width one",
}


def remedy_for(line: str) -> str | None:
    return next((remedy for slip, remedy in _REMEDIES.items() if slip.match(line)), None)
