"""Names for tools that every provider and every kind of plan can take."""

import re
from collections import Counter
from collections.abc import Collection
from keyword import kwlist

_LONGEST = 64
_RESERVED = frozenset(("answer", "describe", "print", "read_result", "recall", "solve", *kwlist))
_REFUSED = re.compile(r"^(?=[\d-])|[^\w-]", re.ASCII)


def aliases(names: Collection[str], prefix: str) -> dict[str, str]:
    """A unique name for each. A safe name is kept, and `prefix` goes before a reserved one."""
    found = {name: name for name in names if _safe(name, prefix) == name}
    taken = set(found)
    tries: Counter[str] = Counter()
    for name in names:
        if name in found:
            continue
        alias = stem = _safe(name, prefix)
        while alias in taken:
            tries[stem] += 1
            suffix = f"_{tries[stem] + 1}"
            alias = stem[: _LONGEST - len(suffix)] + suffix
        taken.add(alias)
        found[name] = alias
    return found


def _safe(name: str, prefix: str) -> str:
    if name in _RESERVED:
        return prefix + name
    return _REFUSED.sub("_", name)[:_LONGEST] if re.search("[A-Za-z0-9]", name) else "tool"
