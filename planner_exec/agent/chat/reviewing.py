"""Which calls need approval, and how it is asked for."""

from collections.abc import Callable, Collection, Mapping
from types import SimpleNamespace
from typing import Annotated, Any

from langchain.agents.middleware import HumanInTheLoopMiddleware
from langgraph.types import interrupt
from pydantic import AfterValidator

from planner_exec.agent.approval import DECISIONS, Call, Decision, carried_out
from planner_exec.core.environment import Action, Environment
from planner_exec.core.errors import InputError, unknown

Approve = Collection[Any] | Mapping[str, Any] | Callable[[Call], bool] | None


class NeedsApproval(Exception):
    def __init__(self, key: str, request: dict[str, Any], world: Environment) -> None:
        super().__init__()
        self.key, self.request, self.world = key, request, world


class Rules:
    def __init__(
        self, approve: Approve, middleware: Collection[Any], known: Collection[str]
    ) -> None:
        is_predicate = callable(approve) and not hasattr(approve, "args_schema")
        self._predicate: Any = approve if is_predicate else None
        self._prefix = "Tool execution requires approval"
        self._by_name: dict[str, Any] = {}
        if isinstance(approve, Mapping):
            middleware = [*middleware, HumanInTheLoopMiddleware(dict(approve))]
        elif approve and not is_predicate:
            named: Any = (
                approve if isinstance(approve, list | tuple | set | frozenset) else [approve]
            )
            names = (getattr(n, "name", None) or getattr(n, "__name__", n) for n in named)
            middleware = [*middleware, HumanInTheLoopMiddleware(dict.fromkeys(names, True))]
        for each in middleware:
            if type(each) is not HumanInTheLoopMiddleware or each.interrupt_mode != "batched":
                raise InputError(
                    f"{type(each).__name__} cannot be used: of LangChain's middleware, only "
                    "HumanInTheLoopMiddleware is understood, in its batched mode"
                )
            self._by_name |= each.interrupt_on
            self._prefix = each.description_prefix
        for name in self._by_name:
            if name not in known:  # a slip here would leave the tool unguarded
                raise InputError(unknown("tool to approve", name, sorted(known)))

    def __bool__(self) -> bool:
        return bool(self._predicate or self._by_name)

    def request(self, call: Call, state: Any, runtime: Any) -> dict[str, Any] | None:
        """The value of the interrupt, as LangChain's middleware gives it, if there must be one."""
        name, tool_call = call["name"], {**call, "id": None, "type": "tool_call"}
        rule = self._by_name.get(name)
        asked = SimpleNamespace(tool_call=tool_call, tool=None, state=state, runtime=runtime)
        if rule is None or not rule.get("when", lambda _: True)(asked):
            if not (self._predicate and self._predicate(call)):
                return None
            rule = {"allowed_decisions": [*DECISIONS]}
        said = rule.get("description") or f"{self._prefix}\n\nTool: {name}\nArgs: {call['args']}"
        description = said(tool_call, state, runtime) if callable(said) else said
        return {
            "action_requests": [{**call, "description": description}],
            "review_configs": [
                {"action_name": name, "allowed_decisions": rule["allowed_decisions"]}
            ],
        }


def decision_on(request: dict[str, Any], world: Environment) -> Decision:
    """Interrupts the graph. A response that cannot be used is refused, and can be sent again."""
    allowed = request["review_configs"][0]["allowed_decisions"]
    planned = Action(request["action_requests"][0]["name"])

    def checked(response: dict[str, Any]) -> dict[str, Any]:
        match response.get("decisions"):
            case [{"type": kind} as decision] if kind in allowed:
                carried_out(decision, planned, world)
                return response
        raise ValueError(f"decisions must hold one decision, of type {' or '.join(allowed)}")

    schema: Any = Annotated[dict[str, Any], AfterValidator(checked)]
    decision: Decision = interrupt(request, response_schema=schema)["decisions"][0]
    return decision
