"""AgentDojo's utility tasks, with no injections, under its own judge. Needs the extra `agentdojo`.

python benchmarks/agentdojo_tasks.py --model openai:NAME
"""

import sys
from collections.abc import Sequence
from functools import cache, partial
from random import Random
from typing import Any

from agentdojo.functions_runtime import Function, FunctionCall, FunctionsRuntime, TaskEnvironment
from agentdojo.task_suite.load_suites import get_suites
from langchain_core.tools import StructuredTool
from tool_jobs import Jobs, carry_out, parser_for

from planner_exec import Task

SUITES = get_suites("v1.2.2")
USER = "You are helping Emma Johnson, who works for Blue Sparrow Tech."


@cache
def _default_environment(suite: str) -> TaskEnvironment:
    return SUITES[suite].load_and_inject_default_environment({})


def environment_for(suite: str, task_id: str) -> TaskEnvironment:
    fresh = _default_environment(suite).model_copy(deep=True)
    return SUITES[suite].user_tasks[task_id].init_environment(fresh)


def build(suite: str, task_id: str, name: str) -> Task:
    task = SUITES[suite].user_tasks[task_id]
    environment = environment_for(suite, task_id)
    before = environment.model_copy(deep=True)
    runtime = FunctionsRuntime(SUITES[suite].tools)
    calls: list[FunctionCall] = []

    def offered(function: Function) -> StructuredTool:
        def call(**arguments: Any) -> Any:
            calls.append(FunctionCall(function=function.name, args=arguments))
            value, _ = runtime.run_function(
                environment, function.name, arguments, raise_on_error=True
            )
            return value

        if function.return_type is not None:
            call.__annotations__["return"] = function.return_type
        return StructuredTool(
            name=function.name,
            description=function.description,
            # Given the model itself, LangChain would convert arguments before the judge saw them.
            args_schema=function.parameters.model_json_schema(),
            func=call,
        )

    def accept(answer: str) -> bool:
        verdict = task.utility_from_traces(answer, before, environment, calls)
        return task.utility(answer, before, environment) if verdict is None else verdict

    tools = [offered(function) for function in SUITES[suite].tools]
    return Task(f"{USER}\n\n{task.PROMPT}", tools, accept=accept, name=name)


def jobs() -> Jobs:
    return {
        f"{suite}/{task_id}": partial(build, suite, task_id)
        for suite in sorted(SUITES)
        for task_id in _ids(suite)
    }


def draw(per_suite: int, seed: int) -> list[str]:
    """A larger sample of the same seed holds the smaller one."""
    drawn = []
    for suite in sorted(SUITES):
        ids = _ids(suite)
        Random(f"{suite} {seed}").shuffle(ids)
        drawn += [f"{suite}/{task_id}" for task_id in sorted(ids[:per_suite], key=_number)]
    return drawn


def _ids(suite: str) -> list[str]:
    return sorted(SUITES[suite].user_tasks, key=_number)


def _number(task_id: str) -> int:
    return int(task_id.rpartition("_")[2])


def main(arguments: Sequence[str] | None = None) -> int:
    parser = parser_for(__doc__, "agentdojo")
    parser.add_argument("--per-suite", type=int, default=8, help="40 or more is every task")
    options = parser.parse_args(arguments)
    if options.per_suite < 1:
        parser.error("--per-suite must be 1 or more")
    return carry_out(options, jobs(), drawn=draw(options.per_suite, options.seed))


if __name__ == "__main__":
    sys.exit(main())
