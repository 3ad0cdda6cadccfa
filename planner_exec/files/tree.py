"""What every syntax is read into: values that know where they were written."""

from dataclasses import dataclass
from typing import NamedTuple

from planner_exec.core.errors import InputError
from planner_exec.core.text import one_line, printable


class Bare(str):
    """A word or number without quotes. Its field decides whether `no` is a name or false."""


class CutOff(Bare):
    """Text that YAML ended at a `#`, where what follows does not look like a comment."""


@dataclass(frozen=True, slots=True)
class Entries:
    """A mapping as written, so that a repeated key can still be seen."""

    pairs: list[tuple["Node", "Node"]]


class Node(NamedTuple):
    value: "str | bool | list[Node] | Entries | None"
    file: str
    line: int
    span: tuple[int, int] = (0, 0)
    """Its start and end in the text of a YAML or JSON file."""

    def fault(self, cause: str, path: tuple[str, ...] = ()) -> InputError:
        return fault(self.file, self.line, cause, path)


def fault(file: str, line: int | None, cause: str, path: tuple[str, ...] = ()) -> InputError:
    place = ", ".join((file, *([f"line {line}"] if line else []), *path))
    return InputError(printable(one_line(f"{place}: {cause}")))


def excerpt(text: str) -> str:
    return text if len(text) <= 60 else f"{text[:57]}..."
