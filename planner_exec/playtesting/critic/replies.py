"""Reads the critic's reply, forgiving what does not change its meaning."""

import json
import re
from contextlib import suppress
from typing import Any, get_args

from planner_exec.core.environment import Action
from planner_exec.core.text import printable
from planner_exec.files.spelling import clean_name, clean_prose, folded
from planner_exec.playtesting.analysis.playthrough import OPENING
from planner_exec.playtesting.critic.changes import Change, Kind
from planner_exec.playtesting.critic.phrases import Refusal
from planner_exec.worlds.escape.script import HINT

_TRAILING_COMMA = re.compile(r'("(?:[^"\\]|\\.)*+")|,(?=\s*[\]}])')
_CALL = re.compile(r"(\w+)\((.*)\)")
_KINDS = {folded(kind): kind for kind in get_args(Kind)}
_SECTIONS = {"judgements": "judgements", "judgments": "judgements", "edits": "edits"}
_PREMISE = ("premise", "roomstate", "opening")


def sections(text: str) -> dict[str, list[Any]] | None:
    """The last whole object of the right form, whatever prose or fence surrounds it."""
    for start in reversed([opening.start() for opening in re.finditer(r'\{\s*"', text)]):
        with suppress(ValueError, RecursionError):
            strict = _TRAILING_COMMA.sub(lambda match: match[1] or "", text[start:])
            found, _ = json.JSONDecoder(strict=False).raw_decode(strict)
            if answer := {
                _SECTIONS[folded(key)]: value if isinstance(value, list) else [value] * bool(value)
                for key, value in found.items()
                if folded(key) in _SECTIONS
            }:
                return answer
    return None


class Entry:
    """A judgement or an edit. Raises `Refusal`."""

    def __init__(self, given: Any) -> None:
        if not isinstance(given, dict):
            raise Refusal("malformed", detail="It is not a JSON object.")
        self._fields = {folded(key): value for key, value in given.items()}

    def says_none(self, field: str) -> bool:
        return self._word(field) == "none" or self._fields.get(folded(field), "") is None

    def text(self, field: str) -> str:
        value = self._fields.get(folded(field))
        if not isinstance(value, str | None):
            raise Refusal("malformed", detail=f'"{field}" must be text.')
        return printable(clean_prose(value or ""))

    def action(self, field: str) -> Action:
        value = self._fields.get(folded(field))
        if isinstance(value, str) and (call := _CALL.fullmatch(value.strip())):
            value = [call[1], *(part.strip(" \"'") for part in call[2].split(",") if part)]
        if self._word(field) in _PREMISE:
            return OPENING
        if self._word(field) in (HINT, "hints") or value == [HINT]:
            return Action(HINT, ())
        if isinstance(value, list) and all(isinstance(word, str | int) for word in value):
            words = [printable(clean_name(str(word))) for word in value]
            if len(words) > 1 and all(words):
                return Action(words[0].lower(), (*words[1:],))
        raise Refusal("malformed", detail=f'"{field}" must be an ACTION.')

    def change(self) -> Change:
        if (kind := _KINDS.get(self._word("kind"))) is None:
            raise Refusal("malformed", detail=f'"kind" is one of {", ".join(_KINDS.values())}.')
        after, hints_at = (
            self.action(field)
            if self._fields.get(folded(field)) and not self.says_none(field)
            else None
            for field in ("after", "hints_at")
        )
        return Change(kind, self.action("at"), self.text("old"), self.text("new"), after, hints_at)

    def _word(self, field: str) -> str:
        match self._fields.get(folded(field)):
            case str(word) | [str(word)]:
                return folded(word)
        return ""
