"""Tools of many shapes, in terms that any release can run.

With a release on the path, `python -P tests/support/signatures.py` prints its definition of them.
"""

import json
from dataclasses import dataclass
from datetime import date
from enum import Enum
from pathlib import Path
from typing import Annotated, Any, Literal

from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool, StructuredTool, Tool, tool
from pydantic import BaseModel, Field

from planner_exec import Task


class Line(BaseModel):
    """One line of an order."""

    sku: str
    cents: int = Field(0, description="In cents")


class Tree(BaseModel):
    children: list["Tree"] = []


class Size(Enum):
    SMALL = "small"
    LARGE = "large"


@dataclass
class Delivery:
    day: date
    line: Line


class Opaque:
    pass


def models(one: Line, many: list[Line], tree: Tree, due: Delivery, maybe: Line | None = None):
    """Take
    models.

    Not this.
    """


def enums(a: Size, b: Size | None, c: Literal["x"], d: Literal["x", None], e: Literal[1, "y"]):
    """Take enums."""


def unions(a: str | list[str], b: int | str, c: Literal["x", "y"] | int, d: float | None = 1):
    """Take unions."""


def described(
    a: Annotated[int, "First"],
    b: Annotated[str, Field(description="Second", max_length=3)],
    c: Path,
    d: bool = Field(True, description="Fourth"),
    e: "tuple[int, ...]" = (),
):
    """Take notes.

    Args:
        c: Third,
            on two lines.
    """


def loose(a, b: Any, c: Opaque, *rest, d=3, **more):
    pass


def configured(a: int, config: RunnableConfig):
    """Take a config."""


async def recall(words: dict[str, int]):
    """Take one of our names."""


def 検索(語: str):
    """探す。"""


class Counting(BaseTool):
    name: str = "count up"
    description: str = "Count\n up."
    count: int = 0

    def _run(self, by: int = 1) -> int:
        self.count += by
        return self.count


FIELDS = {
    "a": {"oneOf": [{"type": "object"}, {"type": "null"}]},
    "b": {"allOf": [{"$ref": "#/definitions/B"}]},
    "c": {"type": ["string", "null"], "enum": ["x", None]},
    "d": {},
}
SCHEMA = {"type": "object", "properties": FIELDS, "definitions": {"B": {"type": "array"}}}
TYPED = [models, enums, unions, described, configured, recall]
OTHERS = [
    loose,
    検索,
    Counting(),
    Tool("Web Search", str.upper, "Search."),
    StructuredTool(name="raw", description="Raw.", args_schema=SCHEMA, func=lambda **given: given),
]


def definitions():
    tasks = (Task("Do.", TYPED + OTHERS, parallel=["recall"]), Task("", map(tool, TYPED)))
    return json.dumps([task.definition() for task in tasks])


if __name__ == "__main__":
    print(definitions())
