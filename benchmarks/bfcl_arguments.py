"""Whether the arguments that a model writes reach the tool unchanged, over BFCL's simple sets.

The model is scripted with the expected values, so this measures the library and no model.

python benchmarks/bfcl_arguments.py DATA_DIR
"""

import json
import sys
from argparse import ArgumentParser
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langchain_core.tools import StructuredTool

from planner_exec import Agent, Budget, Run, Task
from planner_exec.trace.events import Request

SETS = ("simple_python", "live_simple")
_TYPES = {"dict": "object", "float": "number", "tuple": "array"}
_LEFT_OUT = ""  # among the values that BFCL accepts, it says that the argument is optional


@dataclass(frozen=True)
class Case:
    id: str
    name: str
    description: str
    schema: dict[str, Any]
    arguments: dict[str, Any]


class _Scripted(GenericFakeChatModel):
    def bind_tools(self, tools: Sequence[Any], **options: Any) -> Self:
        return self


def cases(data: Path) -> Iterator[Case]:
    for name in SETS:
        file = f"BFCL_v4_{name}.json"
        truths = {row["id"]: row["ground_truth"] for row in _rows(data / "possible_answer" / file)}
        for row in _rows(data / file):
            [function], [truth] = row["function"], truths[row["id"]]
            [accepted] = truth.values()
            schema = json_schema(function["parameters"])
            arguments = expected(accepted, schema.get("required", ()))
            yield Case(row["id"], function["name"], function["description"], schema, arguments)


def _rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def json_schema(declared: Mapping[str, Any]) -> dict[str, Any]:
    schema = dict(declared)
    if (kind := schema.pop("type", "any")) != "any":
        schema["type"] = _TYPES.get(kind, kind)
    if "items" in schema:
        schema["items"] = json_schema(schema["items"])
    if "properties" in schema:
        schema["properties"] = {k: json_schema(v) for k, v in schema["properties"].items()}
    return schema


def expected(accepted: Mapping[str, Any], required: Collection[str] = ()) -> dict[str, Any]:
    """The first value that BFCL accepts for each key. It lists them inside objects too."""
    chosen = {}
    for key, listed in accepted.items():
        values = listed if isinstance(listed, list) else [listed]
        given = [value for value in values if value != _LEFT_OUT]
        if given or (values and key in required):
            chosen[key] = _value((given or values)[0])
    return chosen


def _value(value: Any) -> Any:
    if isinstance(value, list):
        return [_value(item) for item in value]
    return expected(value) if isinstance(value, dict) else value


def miss(case: Case, strategy: str, out: str | Path) -> str | None:
    """Why the tool did not receive exactly the expected values, or None if it did."""
    received: list[dict[str, Any]] = []

    def record(**arguments: Any) -> str:
        received.append(arguments)
        return "ok"

    try:
        tool = StructuredTool(
            name=case.name, description=case.description, args_schema=case.schema, func=record
        )
        task = Task("Call the tool.", [tool], name=case.id)
        replies = _replies(task.view().tools[0].name, case.arguments, strategy)
        # A silent last turn puts what the model is told about a refused call into the trace.
        model = _Scripted(messages=iter([*replies, AIMessage("")]))
        budget = Budget(turns=len(replies) + 1)
        run = Agent(model, strategy=strategy, budget=budget, out=out).run(task)
    except Exception as error:  # a crash is a miss like any other
        return f"{type(error).__name__}: {error}"
    if not received:
        return f"not called: {_complaint(run)}"
    if len(received) > 1:
        return f"called {len(received)} times"
    differences = [
        f"{key} was {_shown(received[0], key)}, not {_shown(case.arguments, key)}"
        for key in {**case.arguments, **received[0]}
        if _shown(received[0], key) != _shown(case.arguments, key)
    ]
    return "; ".join(differences) or (None if run.won else f"no answer: {_complaint(run)}")


def _replies(tool: str, arguments: dict[str, Any], strategy: str) -> list[AIMessage]:
    if strategy == "planner":
        return [AIMessage(f'result = {tool}(**{arguments!r})\nanswer("done")')]
    calls = [(tool, arguments), ("answer", {"text": "done"})]
    return [AIMessage("", tool_calls=[{"id": n, "name": n, "args": a}]) for n, a in calls]


def _shown(arguments: Mapping[str, Any], key: str) -> str:
    """As JSON, which unlike `==` tells 1 from 1.0 and from true."""
    if key not in arguments:
        return "absent"
    return json.dumps(arguments[key], sort_keys=True, ensure_ascii=False, default=repr)


def _complaint(run: Run) -> str:
    """What the model was told after its call."""
    if failed := [step.outcome.text for step in run.steps if not step.outcome.ok]:
        return failed[0]
    later = [event for event in run.events if isinstance(event, Request)][1:]
    if later:
        return later[0].messages[-1].text[-600:]
    return f"the run ended with no complaint ({run.stop_detail or run.stop_reason})"


def main(arguments: Sequence[str] | None = None) -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR", help="bfcl_eval/data of bfcl-eval")
    parser.add_argument("--strategy", choices=["planner", "full-history"], default="planner")
    options = parser.parse_args(arguments)
    try:
        every = list(cases(options.data))
    except OSError as error:
        parser.error(f"cannot read {error.filename}: {error.strerror}")
    with TemporaryDirectory() as out:
        misses = {case.id: why for case in every if (why := miss(case, options.strategy, out))}
    print(f"{len(every) - len(misses)} of {len(every)} tools received exactly the expected values.")
    for name, why in misses.items():
        print(f"{name}: {' '.join(why.split())}")
    return int(bool(misses))


if __name__ == "__main__":
    sys.exit(main())
