"""The time that a message takes as a conversation grows, with a model that answers at once.

python benchmarks/conversation_time.py
"""

import time
from statistics import median
from typing import Any

from figures import print_table
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.checkpoint.memory import InMemorySaver

from planner_exec import Price, create_agent

THREADS = 5
_AROUND = 10  # messages on each side, since the journal grows and is distilled in cycles


class Instant(BaseChatModel):
    model_name: str = "instant"

    @property
    def _llm_type(self) -> str:
        return self.model_name

    def _generate(self, messages: Any, *args: Any, **kwargs: Any) -> ChatResult:
        last = messages[-1].text
        number = last.rpartition(" ")[2].rstrip("?")
        plan = f"found = order({number})\nanswer(f'Order {number} is ' + found['status'])"
        text = "keep s1" if "Write no plan" in last else plan
        return ChatResult(generations=[ChatGeneration(message=AIMessage(text))])


class Unserialised:
    """Keeps values as they are, which leaves the checkpointer's own work out."""

    def dumps_typed(self, value: Any) -> tuple[str, Any]:
        return "object", value

    def loads_typed(self, data: tuple[str, Any]) -> Any:
        return data[1]


def order(number: int) -> dict[str, Any]:
    """Look up an order."""
    return {"number": number, "status": "on its way"}


def milliseconds(**options: Any) -> tuple[float, float]:
    """Of the 20th message and of the 200th. They are timed in turn, so noise falls on both."""
    saver = InMemorySaver(serde=Unserialised())
    graph = create_agent(Instant(), [order], checkpointer=saver, **options)

    def send(thread: str, number: int) -> float:
        config: Any = {"configurable": {"thread_id": thread}}
        start = time.perf_counter()
        graph.invoke(
            {"messages": [("user", f"Where is order {number}?")]}, config, durability="exit"
        )
        return 1000 * (time.perf_counter() - start)

    times: dict[int, list[float]] = {20: [], 200: []}
    for thread in range(THREADS):
        for nth in times:
            for number in range(1, nth - _AROUND):
                send(f"{thread} {nth}", number)
        for offset in range(-_AROUND, _AROUND + 1):
            for nth, taken in times.items():
                taken.append(send(f"{thread} {nth}", nth + offset))
    return median(times[20]), median(times[200])


if __name__ == "__main__":
    objectives = {"tokens": {}, "cost": {"prices": {"instant": Price(2, 10, 0.1, 2.5)}}}
    results = ((name, *milliseconds(**options)) for name, options in objectives.items())
    rows = ([name, f"{a:.1f}", f"{b:.1f}", f"{b / a:.2f}x"] for name, a, b in results)
    print_table(("Objective", "20th message, ms", "200th", "Ratio"), rows)
