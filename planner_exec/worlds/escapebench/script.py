"""The comma-separated phrases in which a game says what an item awaits, and what follows."""

from dataclasses import dataclass
from typing import Literal, Self

Kind = Literal["scene", "item", "tool"]

_KINDS: dict[str, tuple[Kind, ...]] = {
    "change_state": ("item", "tool"),
    "change_visible": ("scene", "item", "tool"),
    "change_interact": ("item",),
}


@dataclass(frozen=True)
class Wait:
    verb: str
    argument: str = ""
    """The tool to apply, or the answer exactly as written."""

    @classmethod
    def parse(cls, text: object) -> Self:
        verb, _, argument = (part.strip() for part in str(text).partition(","))
        if verb not in (("apply", "input") if argument else ("click",)):
            raise ValueError(f"expected 'click', 'apply, TOOL' or 'input, ANSWER', found {text!r}")
        return cls(verb, argument)


@dataclass(frozen=True)
class Trigger:
    verb: str
    kind: Kind
    name: str | None
    """None is the item whose transition this is."""
    value: int = 0
    """A state's number, or a flag."""

    @classmethod
    def parse(cls, text: object) -> Self:
        match [part.strip() for part in str(text).split(",")]:
            case ["become_tool", name]:
                return cls("become_tool", "tool", name)
            case [verb, value] if verb in _KINDS:
                return cls(verb, "item", None, _value(verb, value))
            case [verb, written, name, value] if verb in _KINDS:
                for kind in _KINDS[verb]:
                    if kind == written:
                        return cls(verb, kind, name, _value(verb, value))
                raise ValueError(f"{verb} acts on {' or '.join(_KINDS[verb])}, not on {written!r}")
        raise ValueError(
            f"expected 'become_tool, NAME', or one of {', '.join(_KINDS)} "
            f"followed by 'VALUE' or 'KIND, NAME, VALUE', found {text!r}"
        )


def _value(verb: str, text: str) -> int:
    if verb != "change_state":
        # Published games rely on any other word being false, as in "False."
        return text.lower() == "true"
    if not text.isdecimal():
        raise ValueError(f"expected the number of a state, found {text!r}")
    return int(text)
