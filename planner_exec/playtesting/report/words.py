"""The report's own wording, in one language."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from planner_exec.agent.results.display import dollars
from planner_exec.agent.results.run import Run
from planner_exec.core.environment import Action
from planner_exec.playtesting.results import Share
from planner_exec.playtesting.wording import in_words

NOTHING = "–"
_LONGEST_TEXT = 400
_WIDEST_INTERVAL = 0.5
"""A wider one cannot tell most players from a few."""
_FOREIGN_DETAILS = ("model_error", "error", "refused", "context_overflow")


class Words:
    def __init__(self, language: str) -> None:
        self.language = language if language in _wording() else "en"
        self._phrases = _wording()[self.language]

    def __call__(self, key: str, **values: object) -> str:
        return str(self._phrases[key]).format(**values)

    def head(self, table: str) -> list[str]:
        return list(self._phrases["heads"][table])

    def term(self, code: str, otherwise: str | None = None) -> str:
        """A code, such as a severity or a stop reason, for a reader."""
        return str(self._phrases["terms"].get(code, code if otherwise is None else otherwise))

    def listed(self, texts: Iterable[str]) -> str:
        return self("comma").join(texts)

    def action(self, action: Action | Sequence[Any]) -> str:
        """It may be given as a stage's notes give it."""
        if not isinstance(action, Action):
            action = Action(action[0], tuple(action[1:]))
        return clipped(in_words(action, self.language))

    def actions(self, actions: Iterable[Action]) -> str:
        return self.listed(self("quote", text=self.action(action)) for action in actions)

    def reason(self, text: str) -> str:
        """Players of any language mark a guess with the English word."""
        return self("guess") if text.strip().lower() == "guess" else clipped(text)

    def of(self, count: int, total: int) -> str:
        return self("of", count=count, total=total) if total else NOTHING

    def likely(self, share: Share) -> str:
        """What a count says of all such players."""
        low, high = share.interval
        key = "too_few" if high - low > _WIDEST_INTERVAL else "likely"
        return self(key, low=round(100 * low), high=round(100 * high)) if share.of else ""

    def share(self, share: Share) -> str:
        return self("aside", text=self.of(*share), aside=self.likely(share))

    def counts(self, counts: Mapping[str, int]) -> str:
        return self.listed(self("count", term=self.term(k), count=n) for k, n in counts.items())

    def tally(self, counts: Mapping[str, int]) -> str:
        parts = (self("tally", term=self.term(k).lower(), count=n) for k, n in counts.items())
        return self.listed(parts)

    def dollars(self, cost: float | None) -> str:
        return dollars(cost, self.language)

    def model(self, name: str) -> str:
        """Whoever answered through a relay is named, and not the relay."""
        name = re.sub(r"^relay \((.+)\)$", r"\1", name)
        return str(self._phrases["models"].get(name, name))

    def cast(self, runs: Iterable[Run]) -> str:
        """Each model, with the personas that it played."""
        roles: dict[str, dict[str, None]] = {}
        for run in runs:
            roles.setdefault(self.model(run.model), {})[self.term(run.persona)] = None
        return self("semicolon").join(
            self("persona", model=model, persona=named) if named else model
            for model, personas in roles.items()
            for named in [self.listed(filter(None, personas))]
        )

    def stop_detail(self, reason: str, detail: str) -> str:
        """A service's words are quoted. Our own are English, and the reason says enough."""
        if detail and reason in _FOREIGN_DETAILS:
            return self("error_text", text=clipped(detail))
        return self("detail", text=clipped(detail)) if detail and self.language == "en" else ""


def clipped(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]} […]"


@cache
def _wording() -> Any:
    source = files("planner_exec.playtesting.report") / "templates" / "report.yaml"
    return yaml.safe_load(source.read_text(encoding="utf-8"))
