"""What several test modules share."""

import json
from pathlib import Path
from typing import NamedTuple

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from planner_exec import Action, Agent, Stage
from planner_exec.trace.events import Request

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests" / "data"

LAB_PLANS = (
    "examine_new()",
    """1 use_item(manual, lab bench)
2 use_item(clogged pipe, tank)
3 use_item(#2, faucet)
4 combine_item(old wiring, nippers)
5 use_item(#4, old device)
6 examine_new()""",
    "1 combine_item(fuel gel, pure water)\n2 use_item(#1, powered device)",
)


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Scripted(BaseChatModel):
    """Gives its replies in order, and then the last one for ever."""

    replies: list
    model_name: str = "scripted"

    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, tools, **kwargs):
        return self

    def _generate(self, messages, *args, **kwargs):
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        reply = reply(messages) if callable(reply) else reply
        message = AIMessage(reply) if isinstance(reply, str) else reply.model_copy()
        return ChatResult(generations=[ChatGeneration(message=message)])


def scripted(*replies, **fields):
    return Scripted(replies=list(replies), **fields)


def play(world, *replies, **options):
    return Agent(scripted(*replies), **options).run(world)


def calling(*calls):
    """A reply of native tool calls, each given as (name, arguments)."""
    return AIMessage(
        "", tool_calls=[{"id": f"c{i}", "name": n, "args": a} for i, (n, a) in enumerate(calls)]
    )


def requests(run):
    return [event for event in run.events if isinstance(event, Request)]


def prompts(run):
    """The last message of each request."""
    return [request.messages[-1].text for request in requests(run)]


def actions(run):
    return [step.action.as_list() for step in run.steps]


def act(tool, *args):
    return Action(tool, args)


def thing(name, *reactions, message="", hidden=False, **more):
    return {"name": name, "message": message, "hidden": hidden, "reactions": reactions, **more}


def reaction(item="", gives="", *, message="", show=(), hide=(), keep=False, **more):
    return {
        "required item": item,
        "message": message,
        "item to retrieve": gives,
        "objects to show": show,
        "objects to hide": hide,
        "keep item": keep,
        **more,
    }


def stage(*things, recipes=(), **fields):
    combinations = [
        {"item1": a, "item2": b, "resultItem": result, **dict(*more)}
        for a, b, result, *more in recipes
    ]
    return Stage.model_validate(
        {"object_definitions": things, "item_combinations": combinations, **fields}
    )
