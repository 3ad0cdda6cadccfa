"""A plan written as JSON: `{"first": STEP, "then": [STEP]}`, or simply a list of steps."""

import json
import re
from typing import Any, NamedTuple

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from planner_exec.agent.plans.model import Unreadable

_START = re.compile(r'^[ \t]*(?:```\w*[ \t]*)?(?=\{\s*"|\[\s*\{)', re.MULTILINE)


class Step(BaseModel):
    tool: str
    args: Any = None
    clue: int | None = Field(default=None, ge=0, lt=10**9)
    reason: str | None = None


class WrittenNote(BaseModel):
    step: int | None = Field(default=None, ge=0, lt=10**9)
    text: str


class Document(BaseModel):
    first: Step | None = None
    then: list[Step] = Field(default=[], validation_alias=AliasChoices("then", "steps"))
    notes: list[WrittenNote] = []

    @property
    def steps(self) -> list[Step]:
        return [self.first, *self.then] if self.first else self.then


class Found(NamedTuple):
    document: Document
    around: str
    """The rest of the reply."""


def find_document(reply: str) -> Found | None:
    """None if the reply is not meant as JSON."""
    start = _START.search(reply)
    if not (start and re.search('"(first|steps|tool)"', reply[start.end() :])):
        return None
    try:
        value, end = json.JSONDecoder(strict=False).raw_decode(reply, start.end())
        if isinstance(value, list) or "tool" in value:
            value = {"steps": value if isinstance(value, list) else [value]}
        document = Document.model_validate(value)
    except ValidationError as error:
        first = error.errors()[0]
        path = ".".join(str(part + 1 if isinstance(part, int) else part) for part in first["loc"])
        raise Unreadable(f"{path}: {first['msg']}") from None
    except ValueError as error:
        raise Unreadable(str(error)) from None
    except RecursionError:
        raise Unreadable("it is nested too deeply") from None
    return Found(document, f"{reply[: start.start()]}\n{reply[end:]}")
