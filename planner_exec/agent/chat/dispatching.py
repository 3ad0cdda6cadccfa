"""An episode's calls to tools and models, as parts of the caller's graph run."""

import asyncio
from collections.abc import Mapping
from contextvars import copy_context
from typing import Any

from langchain_core.messages import AIMessage
from langchain_core.runnables.config import ensure_config, merge_configs, var_child_runnable_config
from langgraph.constants import TAG_NOSTREAM
from pydantic import TypeAdapter

from planner_exec.agent.chat.durable import Tasks
from planner_exec.agent.chat.messages import call_id, plain_call
from planner_exec.agent.dispatching import AgentDispatcher
from planner_exec.core.environment import Action, Environment, Outcome
from planner_exec.core.host import HOST, Host
from planner_exec.core.threads import Detached
from planner_exec.models.base import Answer, Model, Question
from planner_exec.models.tool_spend import ToolSpend
from planner_exec.trace.encoding import Encoder, action_key
from planner_exec.trace.events import Event, Result, Spend
from planner_exec.trace.reading import decode_part

_ANSWER = TypeAdapter(Answer)


class HostedDispatcher(AgentDispatcher):
    host: Host
    _tasks: Tasks
    _is_acting = False

    def enter(self, host: Host, channels: Mapping[str, Any], *, is_acting: bool) -> None:
        """At the start of each node, in its context."""
        self.host, self._is_acting = host, is_acting
        self._tasks = Tasks(copy_context(), host.loop)
        self._channels = channels
        self._call_ids: dict[str, str] = {}

    def reviewed(self, world: Environment, action: Action, number: int) -> Action | Outcome:
        if isinstance(made := super().reviewed(world, action, number), Action):
            self._call_ids[action_key(made)] = call_id(self.trace.start.seed, number)
        return made

    def metered_call(self, world: Environment, action: Action) -> tuple[Outcome, list[Spend]]:
        live: list[tuple[Outcome, list[Spend]]] = []
        key = action_key(action)

        def work() -> dict[str, Any]:
            call = {"id": self._call_ids.get(key, ""), **plain_call(world, action)}
            host = Host(self._state_for(call), self.host.runtime, self.host.loop, call["id"])
            watcher = self.watcher(action)
            live.append((outcome := _step(world, action, host, watcher), watcher.spends))
            events: list[Event] = [*watcher.spends, Result(action, outcome)]
            return call | {
                "ok": outcome.ok,
                "updates": host.updates,
                "record": b"".join(map(Encoder({}, {}).data, events)).decode(),
            }

        result = self._tasks.once("call", f"{world.name} {key}", work)
        self.host.updates.extend(result["updates"])
        if live:
            return live[0]
        *earlier, last = decode_part(result["record"].encode()).events
        spends = [event for event in earlier if isinstance(event, Spend)]
        for spend in spends:
            self.meter.spend(spend.usage)
        assert isinstance(last, Result)
        return last.outcome, spends

    def _state_for(self, call: dict[str, Any]) -> dict[str, Any]:
        """As LangChain's tools expect it: with earlier calls' updates, and this call last."""
        state = {k: v for k, v in self.host.state.items() if not k.startswith("planner_exec_")}
        for update in self.host.updates:
            for name in update.keys() & self._channels.keys():
                channel = self._channels[name].copy()
                channel = channel.from_checkpoint(state[name]) if name in state else channel
                channel.update([update[name]])
                state[name] = channel.get()
        return state | {"messages": [*state["messages"], AIMessage("", tool_calls=[call])]}

    async def send(self, model: Model, question: Question) -> Answer:
        """A specialist's request is a task too, as it is made in the middle of a node."""
        if not self._is_acting:
            return await _unstreamed(model, question)
        loop, failures = asyncio.get_running_loop(), []

        def work() -> dict[str, Any]:
            asking = asyncio.run_coroutine_threadsafe(_unstreamed(model, question), loop)
            if error := asking.exception():  # the meter decides what comes of it
                failures.append(error)
                return {"answer": None}
            return {"answer": _ANSWER.dump_json(asking.result()).decode()}

        while not failures:
            running = Detached(lambda: self._tasks.once("ask", f"turn {question.turn}", work))
            if answer := (await asyncio.wrap_future(running))["answer"]:
                return _ANSWER.validate_json(answer)
        raise failures[0]


def _step(world: Environment, action: Action, host: Host, watcher: ToolSpend) -> Outcome:
    token = HOST.set(host)
    try:
        with watcher.watching():
            outcome = world.step(action)
    finally:
        HOST.reset(token)
    for messages in host.conversations:
        watcher.complete(messages)
    return outcome


async def _unstreamed(model: Model, question: Question) -> Answer:
    """A plan is not for the user's eyes, so it stays out of the stream of messages."""
    token = var_child_runnable_config.set(merge_configs(ensure_config(), {"tags": [TAG_NOSTREAM]}))
    try:
        return await model.answer(question)
    finally:
        var_child_runnable_config.reset(token)
