"""The text of a mechanism's view, which mechanisms write and algorithms read back."""

from dataclasses import dataclass

from planner_exec import View


@dataclass(frozen=True)
class Phrase:
    en: str
    ja: str

    def __call__(self, language: str, *values: object) -> str:
        return (self.ja if language == "ja" else self.en).format(*values)

    def __contains__(self, text: str) -> bool:
        return text in (self.en, self.ja)


_NONE = Phrase("(none)", "(なし)")


class Gauge(Phrase):
    """One line of public state: a label, and values that hold no comma."""

    def __call__(self, language: str, *values: object) -> str:
        return f"{super().__call__(language)}: {', '.join(map(str, values)) or _NONE(language)}"

    def read(self, view: View) -> list[str]:
        for line in view.task.splitlines():
            label, _, values = line.partition(": ")
            if label in self and values not in _NONE:
                return values.split(", ")
        return []

    def numbers(self, view: View) -> list[int]:
        return [int(value) for value in self.read(view)]

    def is_in(self, view: View) -> bool:
        return any(f"\n{label}: " in view.task for label in (self.en, self.ja))

    def language(self, view: View) -> str:
        """Of a view that has this gauge."""
        return "ja" if f"\n{self.ja}: " in view.task else "en"


def panel(*lines: str) -> str:
    return "\n".join(filter(None, lines))
