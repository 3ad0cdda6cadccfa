"""The answer to one message: an episode, played a node at a time under the caller's checkpointer.

No checkpoint can hold an episode. Where one is gone, as in another process, it is played again from
its start up to where it was, with every reply and result taken from its trace.
"""

import weakref
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from itertools import takewhile
from secrets import randbits
from typing import Any

from langchain_core.messages import BaseMessage
from langgraph.graph import END, START
from langgraph.runtime import Runtime

from planner_exec.agent.approval import Decision
from planner_exec.agent.chat import history, messages
from planner_exec.agent.chat.blueprint import Blueprint
from planner_exec.agent.chat.dispatching import HostedDispatcher
from planner_exec.agent.chat.reviewing import NeedsApproval
from planner_exec.agent.chat.state import Progress, State, usage_of, with_usage
from planner_exec.agent.job import Job
from planner_exec.core.environment import ANSWER, Action, Environment
from planner_exec.core.errors import InputError
from planner_exec.core.host import Host
from planner_exec.core.messages import Message
from planner_exec.core.notation import abridged
from planner_exec.core.text import as_text
from planner_exec.core.usage import Usage
from planner_exec.models.faults import ModelFailed
from planner_exec.trace.encoding import action_key
from planner_exec.trace.events import Event, Reply, Spend, Step
from planner_exec.trace.reading import decode_part
from planner_exec.trace.writing import MemoryTrace

APPROVAL = "approval"
_ACTING = ("executor", "tools")
_THREAD_FORMAT = 1
_GO_ON = "(No new message. Go on from what was said.)"


def beginning(state: State, first_node: str) -> Progress:
    return {
        "messages": len(state["messages"]),
        "began": datetime.now(UTC).isoformat(),
        "seed": randbits(31),
        "unfinished": _unfinished(state),
        "usage_before": state.get("usage") or {},
        "nodes": 0,
        "next": first_node,
        "trace": b"",
        "decisions": {},
        "pending": None,
        "steps_shown": 0,
    }


def _unfinished(state: State) -> str:
    """A new message may come in place of a decision, a tool's answer or another try."""
    progress = state.get("planner_exec_progress")
    if not progress:
        return ""
    events = decode_part(progress["trace"]).events
    steps = [event for event in events if isinstance(event, Step)]
    inside = takewhile(lambda step: step.specialist, reversed(steps))
    done = [abridged(step.action) for step in inside if step.outcome.ok][::-1]
    notes = [f"A specialist was left midway, after: {'; '.join(done)}"] if done else []
    if progress["next"] in _ACTING:
        last = [event.message for event in events if isinstance(event, Reply)][-1:]
        calls = [f"{call.name}({call.arguments})" for message in last for call in message.calls]
        plan = "\n".join(calls) or state.get("plan", "")
        notes.append(f"This was left midway. Any of it may have taken effect, so check:\n{plan}")
    return "\n".join([progress["unfinished"] * (not steps), *notes]).strip()


class Answering:
    def __init__(self, blueprint: Blueprint, state: State, progress: Progress) -> None:
        self._blueprint, self.progress = blueprint, progress
        said = state["messages"][: progress["messages"]]
        saved, seen, self._digest = _remembered(state.get("planner_exec_thread"), said, blueprint)
        *unseen, request = _conversation(said[seen:])
        if progress["unfinished"]:
            request = replace(request, text=f"{request.text}\n\n[{progress['unfinished']}]")
        system = [m.text for m in said if m.type in ("system", "chat") and _is_system(m)]
        setup, self._world = blueprint.setup_with(system), blueprint.world.asked(request.text)
        setup = replace(setup, reviewer=self._decision if blueprint.rules else None)

        self._job = job = Job(setup, self._world, progress["seed"])
        start, keeps_prompts = job.start(self._world.view()), setup.out is not None
        self._trace = MemoryTrace(start, progress["trace"], keeps_prompts=keeps_prompts)
        models, own_model = blueprint.models()
        account = blueprint.account(usage_of(progress["usage_before"]))
        self._episode = episode = job.assembled(self._trace, models, account, own_model=own_model)
        episode.workspace.clock = datetime.fromisoformat(progress["began"])
        self._dispatcher = HostedDispatcher(**vars(episode.session.dispatcher))
        episode.session.dispatcher, episode.meter.send = self._dispatcher, self._dispatcher.send
        self.close = weakref.finalize(self, episode.workspace.close)

        self._state: dict[str, Any] = {}
        if blueprint.plans:
            self._state |= history.planner_restored(episode, saved, unseen)
        else:
            history.loop_restored(episode, saved, unseen)
        self._events_told = 0

    async def catch_up(self, host: Host) -> None:
        self._dispatcher.enter(host, self._blueprint.channels, is_acting=False)
        node = await self._blueprint.after(START, self._state)
        for _ in range(self.progress["nodes"]):
            node = await self._run(node)
        if node != END and node != self.progress["next"] and self.progress["next"] != APPROVAL:
            raise InputError("the agent has changed since this message was begun; send it again")
        self._events_told = len(self._trace.events)

    async def advance(self, node: str, host: Host) -> dict[str, Any]:
        """Run one of the strategy's nodes. Gives the update to the caller's state."""
        self._dispatcher.enter(host, self._blueprint.channels, is_acting=node in _ACTING)
        if node == "executor":
            self._state["plan"] = host.state["plan"]  # the user may have edited it
        try:
            change = {"next": await self._run(node), "nodes": self.progress["nodes"] + 1}
        except NeedsApproval as need:
            pending: dict[str, Any] = {"key": need.key, "request": need.request, "node": node}
            pending["specialist"] = None if need.world is self._world else need.world.name
            change = {"next": APPROVAL, "pending": pending}
        if (end := self._episode.end) and end.reason == "model_error":
            raise ModelFailed(end.detail)
        shown = ("plan", "outcomes", "context")
        update = {k: v for k, v in self._state.items() if k in shown and v != host.state.get(k)}
        steps = self._calls_made()
        if new := steps[self.progress["steps_shown"] :]:
            update["messages"] = [*messages.for_steps(new, self._world, self.progress["seed"])]
        progress: Any = {**change, "trace": self._trace.data, "steps_shown": len(steps)}
        self.progress = self.progress | progress
        self._tell(host, node)
        update["usage"] = with_usage(self.progress["usage_before"], self._usages())
        return update | {"planner_exec_progress": self.progress}

    def finish(self, state: State) -> dict[str, Any]:
        episode, session, blueprint = self._episode, self._episode.session, self._blueprint
        assert session.end
        update: dict[str, Any] = {"stop_reason": session.end.reason}
        text = f"I stopped before finishing: {session.end.detail or session.end.reason}."
        value = None
        if session.end.reason == "won":
            last = next(e for e in reversed(self._trace.events) if isinstance(e, Step))
            text = last.outcome.text  # of a tool that returns directly
            if last.action.tool == ANSWER.name:
                value = self._world.answer_format.checked(last.action.args[0])
                text = as_text(value)
        if self._world.answer_format.schema is not None:
            update["structured_response"] = value
        usage = sum((usage for _, usage in self._usages()), Usage())
        answer = messages.for_answer(text, usage, self._trace.start.model, blueprint.name)
        said = [*state["messages"], answer]
        thread = {
            "format": [_THREAD_FORMAT, blueprint.plans],
            "seen": len(said),
            "digest": messages.digest(said[self.progress["messages"] :], self._digest),
        }
        if blueprint.plans:
            thread |= history.planner_saved(episode, self._state, text)  # type: ignore[arg-type]
        else:
            thread |= history.loop_saved(episode, text)
        if self._job.setup.out:
            session.record_end()
            self._trace.save_as(self._job.new_path())
        return update | {"messages": [answer], "planner_exec_thread": thread}

    async def _run(self, node: str) -> str:
        runtime = Runtime(context=self._episode)
        self._state |= await self._blueprint.nodes[node](self._state, runtime=runtime)
        return await self._blueprint.after(node, self._state)

    def _decision(self, world: Environment, action: Action, number: int) -> Decision | None:
        key, host = f"{number} {action_key(action)}", self._dispatcher.host
        if (decision := self.progress["decisions"].get(key)) is not None:
            return dict(decision)
        call = messages.plain_call(world, action)
        if request := self._blueprint.rules.request(call, host.state, host.runtime):
            raise NeedsApproval(key, request, world)
        return None

    def _calls_made(self) -> list[Step]:
        steps = (event for event in self._trace.events if isinstance(event, Step))
        return [s for s in steps if not s.specialist and s.action.tool != ANSWER.name]

    def _usages(self) -> list[tuple[str, Usage]]:
        return [(e.role, e.usage) for e in self._trace.events if isinstance(e, Reply | Spend)]

    def _tell(self, host: Host, node: str) -> None:
        """For `stream_mode="custom"`."""
        events, self._events_told = self._trace.events[self._events_told :], len(self._trace.events)
        for event in events:
            if news := _as_news(event):
                host.runtime.stream_writer(news)
        if node == "planner":
            host.runtime.stream_writer({"type": "plan", "plan": self._state["plan"]})


def _as_news(event: Event) -> dict[str, Any] | None:
    match event:
        case Reply() | Spend():
            usage = event.usage
            return {"type": "spend", "role": event.role, **vars(usage), "tokens": usage.tokens}
        case Step(action=action, outcome=outcome) if action.tool != ANSWER.name:
            call = {"name": action.tool, "args": [*action.args], "by": event.specialist or None}
            return {"type": "call", **call, "ok": outcome.ok, "result": outcome.text}
    return None


def _remembered(
    thread: Mapping[str, Any] | None, said: list[Any], blueprint: Blueprint
) -> tuple[Mapping[str, Any] | None, int, int]:
    """What was kept, how many messages it covers, and the digest of them all.

    Once a message has been edited or removed, it is void.
    """
    if thread and thread["format"] == [_THREAD_FORMAT, blueprint.plans]:
        seen = thread["seen"]
        if seen <= len(said) and messages.digest(said[:seen]) == thread["digest"]:
            return thread, seen, messages.digest(said[seen:], thread["digest"])
    return None, 0, messages.digest(said)


def _is_system(message: BaseMessage) -> bool:
    return messages.role_of(message) == "system"


def _conversation(said: list[Any]) -> list[Message]:
    """Ending with the user's request. Several messages of the user's in a row are one."""
    ours = [messages.as_ours(m, is_latest=m is said[-1]) for m in said if not _is_system(m)]
    asked = [*takewhile(lambda message: message.role == "user", reversed(ours))][::-1]
    request = "\n\n".join(message.text for message in asked) if asked else _GO_ON
    return [*ours[: len(ours) - len(asked)], Message("user", request)]
