"""Findings in a game's own language and words."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import yaml

from planner_exec.core.environment import Action
from planner_exec.playtesting.results import Finding, Severity
from planner_exec.playtesting.wording import in_words, quoted


class Texts(NamedTuple):
    runs: Sequence[str]
    findings: Mapping[str, Sequence[str]]
    evidence: Mapping[str, str]


@cache
def texts_in(language: str) -> Texts:
    return Texts(**yaml.safe_load((files(__package__) / "findings.yaml").read_bytes())[language])


class Writer:
    def __init__(self, game: str, language: str) -> None:
        self._game, self._language, self.texts = game, language, texts_in(language)

    def evidence(self, phrase: str, **values: object) -> str:
        return self._filled(self.texts.evidence[phrase], values)

    def finding(
        self,
        kind: str,
        severity: Severity,
        action: Action | None,
        evidence: Iterable[str],
        text: str = "",
        /,
        **values: object,
    ) -> Finding:
        """`text` names its message, if its kind does not."""
        values["action"] = action or self._game
        message, fix = (self._filled(part, values) for part in self.texts.findings[text or kind])
        at = values.get("source", action)
        place = in_words(at, self._language) if isinstance(at, Action) else self._game
        return Finding(kind, severity, message, place, tuple(evidence), fix, action)

    def _filled(self, phrase: str, values: Mapping[str, object]) -> str:
        said = {
            k: quoted(v, self._language) if isinstance(v, Action) else v for k, v in values.items()
        }
        total = values.get("of")
        return phrase.format(**said, runs=self.texts.runs[total != 1].format(total))
