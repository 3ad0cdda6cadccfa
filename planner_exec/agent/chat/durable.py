"""Calls as LangGraph tasks. A checkpointer saves each result, so that a node that is run again,
after a tool's interrupt or a crash, makes no call twice."""

import asyncio
from collections import defaultdict, deque
from collections.abc import Callable
from contextvars import Context
from typing import Any

from langgraph.errors import GraphBubbleUp
from langgraph.func import task

from planner_exec.core.host import Suspended
from planner_exec.core.threads import Detached


class Tasks:
    """For one run of one node, whose context it is given."""

    def __init__(self, context: Context, loop: asyncio.AbstractEventLoop | None) -> None:
        self._context, self._loop = context, loop
        self._earlier: dict[str, deque[dict[str, Any]]] = defaultdict(deque)

    def once(self, name: str, key: str, work: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        """The result of the work, or of the same work in an earlier try. It blocks."""

        def keyed() -> dict[str, Any]:
            try:
                return {**work(), "key": key}
            except Suspended as suspended:
                raise suspended.signal from None

        async def in_a_thread() -> dict[str, Any]:
            return await asyncio.wrap_future(Detached(keyed))

        function: Any = in_a_thread if self._loop else keyed
        # Saved results come in their old order, which calls made side by side need not keep.
        while not self._earlier[key]:
            result = self._awaited(task(name=name)(function))
            self._earlier[result["key"]].append(result)
        return self._earlier[key].popleft()

    def _awaited(self, start: Callable[[], Any]) -> dict[str, Any]:
        async def on_the_loop() -> Any:
            return await start()

        context = self._context.copy()
        try:
            if self._loop is None:
                return dict(context.run(start).result())
            running = context.run(asyncio.run_coroutine_threadsafe, on_the_loop(), self._loop)
            return dict(running.result())
        except GraphBubbleUp as signal:
            raise Suspended(signal) from None
