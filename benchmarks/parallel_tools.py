"""Eight independent tools of one second each, declared safe in parallel and not."""

import tempfile
import time

from langchain_core.language_models.fake_chat_models import FakeListChatModel

from planner_exec import Agent, Task

PLAN = "\n".join([*(f"nap({n})" for n in range(8)), "answer(rested)"])


def nap(n: int) -> int:
    time.sleep(1)
    return n


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as out:
        agent = Agent(FakeListChatModel(responses=[PLAN]), out=out)
        agent.run(Task("Warm up.", [nap], parallel=True))  # loads the vocabulary
        for parallel in (True, False):
            start = time.perf_counter()
            run = agent.run(Task("Rest.", [nap], parallel=parallel))
            print(
                f"parallel={parallel}: {run.actions} actions in {time.perf_counter() - start:.2f} s"
            )
