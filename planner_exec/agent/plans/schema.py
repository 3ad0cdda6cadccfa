"""The JSON Schema of the plans that make sense in one view.

It keeps to what llama.cpp's grammars and OpenAI's strict mode share: closed objects whose every
key is required, `anyOf`, `enum` and `$ref`. Only a tool that takes an array or an object leaves
strict mode, since nothing is known of what those hold.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from planner_exec.agent.plans.model import SOLVE
from planner_exec.core.environment import Parameter, Tool, View
from planner_exec.core.text import one_line

Schema = dict[str, Any]

MOST_STEPS = 12
_MOST_FALLBACKS = 3
_MOST_ITEMS = 100
_LONGEST_ARGUMENT = 1000
_LONGEST_REMARK = 200
_NULL = {"type": "null"}
# Strict mode refuses these in an enum. Names match whatever their width, so the wide forms serve.
_WIDENED = str.maketrans('"\\', "＂＼")


def plan_schema(
    view: View,
    tools: Sequence[Tool],
    *,
    most_steps: int = MOST_STEPS,
    reasons: bool = False,
    to_note: Collection[int] = (),
    results: Collection[str] = (),
) -> Schema:
    """`to_note` holds the steps of the run whose text may be shortened or dropped, and
    `results` the names of long results."""
    clue = _any_of({"type": "integer", "minimum": 0, "maximum": 99_999}, _NULL)
    attribution = {"clue": clue, "reason": _text(_LONGEST_REMARK)} if reasons else {}

    def step(tools: Iterable[Tool], *, referring: bool) -> Schema:
        return _any_of(
            *(
                _object(
                    tool=_one_of([t.name]),
                    args=_arguments(t, view, referring, results),
                    **attribution,
                )
                for t in tools
            )
        )

    later = step(tools, referring=True)
    ready = [t for t in tools if all(view.names(p) for p in t.parameters if p.among and p.required)]
    # Left free, a small model opens with a reference. Set apart, the first step can always run.
    plan = {"first": step(ready, referring=False) if ready else later}
    if most_steps > 1:
        plan["then"] = _list(later, 0, most_steps - 1)
    if to_note:
        noted = {"type": "integer", "enum": sorted(to_note)}
        plan["notes"] = _list(_object(step=noted, text=_text(_LONGEST_REMARK)), 0, len(to_note))
    lists = {
        "reference": [f"#E{number}" for number in range(1, max(2, most_steps))],
        "inventory": view.inventory,
        "visible": view.visible,
        **(
            {"either": view.all_names}
            if any(p.among == "either" for t in tools for p in t.parameters)
            else {}
        ),
    }
    return _object(**plan) | {"$defs": {k: _one_of(names) for k, names in lists.items() if names}}


def _arguments(tool: Tool, view: View, referring: bool, results: Collection[str]) -> Schema:
    if tool is SOLVE:
        return _object(gimmick=_one_of(gimmick.name for gimmick in view.gimmicks))
    references = [{"$ref": "#/$defs/reference"}] if referring else []
    references += [_one_of(results)] if results else []
    return _object(
        **{
            p.name: _any_of(*_forms(p, view, references), *([] if p.required else [_NULL]))
            for p in tool.parameters
        }
    )


def _forms(parameter: Parameter, view: View, references: Sequence[Schema]) -> list[Schema]:
    if parameter.among:
        name = {"$ref": f"#/$defs/{parameter.among}"}
        names = [name, _list(name, 2, _MOST_FALLBACKS)] if view.names(parameter) else []
        return [*names, *references]
    if parameter.choices:
        return [_one_of(parameter.choices), *references]
    if parameter.type == "string":
        return [_text(_LONGEST_ARGUMENT)]
    if parameter.type == "array":
        others = ({"type": kind} for kind in ("number", "boolean", "null", "array", "object"))
        items = _any_of(_text(_LONGEST_ARGUMENT), *others)
        return [_list(items, 0, _MOST_ITEMS), *references]
    return [{"type": parameter.type}, *references]


def _object(**properties: Schema) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _list(items: Schema, fewest: int, most: int) -> Schema:
    return {"type": "array", "items": items, "minItems": fewest, "maxItems": most}


def _text(longest: int) -> Schema:
    return {"type": "string", "maxLength": longest}


def _one_of(names: Iterable[str]) -> Schema:
    spellings = (one_line(name).translate(_WIDENED) for name in names)
    return {"type": "string", "enum": list(dict.fromkeys(spellings))}


def _any_of(*forms: Schema) -> Schema:
    return forms[0] if len(forms) == 1 else {"anyOf": list(forms)}
