"""A game behind an MCP server, as a world. docs/reference/engines.md says what it must report."""

from dataclasses import replace

from pydantic import BaseModel, FiniteFloat, ValidationError

from planner_exec.core.environment import ANSWER, Action, Outcome, Tool, View
from planner_exec.core.errors import CannotResume, InputError, WorldFailed, unknown
from planner_exec.core.notation import written
from planner_exec.worlds.mcp.sources import Source
from planner_exec.worlds.mcp.task import McpTask

START = "start_game"
_LISTS = ("inventory", "visible", "either")


class Reply(BaseModel):
    text: str
    ok: bool = True
    understood: bool = True
    ending: str | None = None
    won: bool = False
    # Where one of these is None, it is as it was.
    place: str | None = None
    inventory: tuple[str, ...] | None = None
    visible: tuple[str, ...] | None = None
    score: FiniteFloat | None = None

    def applied_to(self, view: View) -> View:
        state = self.model_dump(include={"place", "inventory", "visible", "score"})
        return replace(view, **{key: value for key, value in state.items() if value is not None})


class McpGame(McpTask):
    """Only the game can end it, so the player has no `answer`."""

    returns_data = False

    def __init__(self, command: Source) -> None:
        super().__init__("", command)
        self.name = self._addresses[0].name or self.name
        self._scene = View("", ())

    def reset(self, seed: int = 0) -> None:
        super().reset(seed)
        offered = super().view()
        if not (start := offered.tool(START)):
            raise InputError(
                f"an MCP server needs a task, unless it is a game with a tool {START}: write "
                '"mcp:COMMAND ARGS -- TASK TEXT", or a URL or FILE.json in place of the command'
            )
        started = super().step(Action.by_name(start, {"seed": seed}))
        if not started.ok:
            raise WorldFailed(f"the game could not start: {started.text}")
        opening = _reply(START, started.value)
        verbs = tuple(_verb(t) for t in offered.tools if t.name not in (START, ANSWER.name))
        self._scene = opening.applied_to(View(opening.text, verbs))

    def view(self) -> View:
        return self._scene

    def step(self, action: Action) -> Outcome:
        before = self._scene
        if not before.tool(action.tool):
            return Outcome(False, unknown("tool", action.tool, (t.name for t in before.tools)))
        if not (called := super().step(action)).ok:
            return called
        reply = _reply(action.tool, called.value)
        self._scene = after = reply.applied_to(before)
        return Outcome(
            reply.ok and reply.understood,
            reply.text,
            gained=_only_in(after.inventory, before.inventory),
            lost=_only_in(before.inventory, after.inventory),
            revealed=_only_in(after.visible, before.visible),
            removed=_only_in(before.visible, after.visible),
            done=reply.won or bool(reply.ending),
            won=reply.won,
            ending=reply.ending or "",
            understood=reply.understood,
        )

    def restore(self, action: Action, outcome: Outcome) -> None:
        """The game has started afresh. A failed step changed nothing, or was never approved."""
        if outcome.ok and not outcome.text.endswith(self.step(action).text):
            raise CannotResume(
                f"the run cannot be resumed: the game now answers {written(action)} differently"
            )

    def close(self) -> None:
        super().close()
        self.offer(())  # they hold the connection, which cannot be sent to another process


def _verb(tool: Tool) -> Tool:
    """`among` moves from the schema, where a provider would not know it, to the parameters."""
    fields, parameters = {**tool.whole_schema["properties"]}, []
    for parameter in tool.parameters:
        if isinstance(field := fields[parameter.name], dict) and "among" in field:
            fields[parameter.name] = field = {**field}
            if (among := field.pop("among")) not in _LISTS:
                raise InputError(f"the game's {tool.name}: {unknown('among', str(among), _LISTS)}")
            parameter = replace(parameter, among=among)
        parameters.append(parameter)
    schema = {**tool.whole_schema, "properties": fields}
    return Tool(tool.name, tool.description, (*parameters,), schema=schema)


def _reply(tool: str, value: object) -> Reply:
    try:
        if isinstance(value, str):  # a tool with no structured content
            return Reply.model_validate_json(value)
        return Reply.model_validate(value)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = f"{fault['loc'][0]}: {fault['msg']}" if fault["loc"] else "it is not a JSON object"
        raise WorldFailed(f"the game's reply to {tool} cannot be read: {cause}") from None


def _only_in(names: tuple[str, ...], others: tuple[str, ...]) -> tuple[str, ...]:
    known = {*others}
    return tuple(name for name in names if name not in known)
