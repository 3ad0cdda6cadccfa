"""Whether time grows with the number of tools and of steps, and no faster."""

import time
from collections.abc import Callable
from tempfile import TemporaryDirectory

from figures import print_table
from langchain_core.language_models import FakeListChatModel

from planner_exec import Agent, Budget, Task


def increment(number: int) -> int:
    return number + 1


def with_tools(count: int) -> tuple[Task, str]:
    def tool(number: int) -> Callable[[int], int]:
        def call(value: int) -> int:
            return value

        call.__name__ = f"tool{number}"
        return call

    plan = "\n".join(f"tool{number}({number})" for number in range(count))
    return Task("Call each.", map(tool, range(count))), f"{plan}\nanswer(done)"


def with_a_chain(length: int) -> tuple[Task, str]:
    plan = "\n".join(["increment(0)", *(f"increment(#E{n})" for n in range(1, length))])
    return Task("Count.", [increment], parallel=True), f"{plan}\nanswer(#E{length})"


def seconds(build: Callable[[int], tuple[Task, str]], size: int) -> float:
    start = time.perf_counter()
    task, plan = build(size)
    with TemporaryDirectory() as out:
        model = FakeListChatModel(responses=[plan])
        run = Agent(model, budget=Budget(actions=size + 1), out=out).run(task)
    assert run.won, run
    return time.perf_counter() - start


if __name__ == "__main__":
    seconds(with_tools, 10)  # imports
    cases = (("tools, each called", with_tools, 100), ("steps in a chain", with_a_chain, 200))
    timed = (
        (what, size, seconds(build, size), seconds(build, 10 * size)) for what, build, size in cases
    )
    print_table(
        ("Case", "Seconds", "For ten times as many", "Ratio"),
        ([f"{n} {what}", f"{a:.2f}", f"{b:.2f}", f"{b / a:.1f}x"] for what, n, a, b in timed),
    )
