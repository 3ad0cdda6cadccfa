"""How large a file may be. Real ones are far smaller."""

from dataclasses import dataclass

from planner_exec.files.tree import fault

MAX_BYTES = 16_000_000
MAX_VALUES = 500_000
MAX_DEPTH = 50
MAX_SEPARATORS = 1_000_000

TOO_LARGE = f"larger than the limit of {MAX_BYTES // 1_000_000} MB"
TOO_MANY = f"more than the limit of {MAX_VALUES:,} keys and values"
TOO_MANY_SEPARATORS = f"more than the limit of {MAX_SEPARATORS:,} lines or commas"
TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"


@dataclass
class Tally:
    """Counts a file as it is read, so that reading stops at the first limit passed."""

    file: str
    limits_values: bool = True
    values: int = 0
    characters: int = 0

    def add(self, line: int, depth: int, values: int = 1, characters: int = 0) -> None:
        self.values += values
        self.characters += characters
        if depth > MAX_DEPTH:
            raise fault(self.file, line, TOO_DEEP)
        if self.limits_values and self.values > MAX_VALUES:
            raise fault(self.file, line, TOO_MANY)
        if self.characters > MAX_BYTES:
            raise fault(self.file, line, TOO_LARGE)
