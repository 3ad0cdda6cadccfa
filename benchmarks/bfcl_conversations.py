"""BFCL's multi-turn sets through `create_agent`, under BFCL's own checker.

pip install --no-deps bfcl-eval==2026.3.23 mpmath
python benchmarks/bfcl_conversations.py --model openai:NAME
"""

import asyncio
import json
import sys
from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from random import Random
from typing import Any
from uuid import uuid4

from bfcl_arguments import json_schema
from bfcl_eval.constants.executable_backend_config import MULTI_TURN_FUNC_DOC_FILE_MAPPING
from bfcl_eval.eval_checker.multi_turn_eval.multi_turn_checker import multi_turn_checker
from bfcl_eval.eval_checker.multi_turn_eval.multi_turn_utils import execute_multi_turn_func_call
from figures import PRICED_AS, print_table
from langgraph.checkpoint.memory import InMemorySaver
from tool_jobs import parser_for

from planner_exec import Budget, Run, create_agent
from planner_exec.agent.results.repricing import priced, recorded_turns
from planner_exec.models.prices import required_pricing
from planner_exec.worlds.tools.functions import Function, Result, tool_of

DATA = Path(str(files("bfcl_eval") / "data"))
SETS = {"base": 20, "long_context": 10}
"""With how many conversations are drawn from each."""


def rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def conversations() -> dict[str, dict[str, Any]]:
    found = {}
    for name in SETS:
        file = f"BFCL_v4_multi_turn_{name}.json"
        for case, truth in zip(
            rows(DATA / file), rows(DATA / "possible_answer" / file), strict=True
        ):
            found[f"{name}/{case['id'].rpartition('_')[2]}"] = case | truth
    return found


def draw(seed: int) -> list[str]:
    """The two sets share their scripts, so no number is drawn for both."""
    numbers = iter(Random(seed).sample(range(200), sum(SETS.values())))
    return [f"{name}/{next(numbers)}" for name, size in SETS.items() for _ in range(size)]


def tools_for(case: dict[str, Any], calls: list[str]) -> Iterator[Function]:
    """They add each call to `calls`, as the text that BFCL evaluates."""
    backend = f"run_{uuid4().hex}"  # BFCL keeps its back ends by name

    def offered(declared: dict[str, Any]) -> Function:
        def call(**arguments: Any) -> Result:
            plain = json.loads(json.dumps(arguments))
            calls.append(f"{declared['name']}({', '.join(f'{k}={v!r}' for k, v in plain.items())})")
            setting = case["initial_config"], case["involved_classes"], backend, case["id"]
            [text], _ = execute_multi_turn_func_call(calls[-1:], *setting, "long" in case["id"])
            if text.startswith("Error during execution"):
                raise RuntimeError(text)
            with suppress(ValueError):
                return Result(json.loads(text), text)
            return Result(None if text == "None" else text, text)

        schema, returns = json_schema(declared["parameters"]), declared.get("response") or {}
        returns = _types_only(json_schema(returns)) if returns.get("properties") else None
        return Function(tool_of(declared["name"], declared["description"], schema, returns), call)

    for name in case["involved_classes"]:
        for declared in rows(DATA / "multi_turn_func_doc" / MULTI_TURN_FUNC_DOC_FILE_MAPPING[name]):
            if declared["name"] not in case.get("excluded_function", ()):
                yield offered(declared)


def _types_only(schema: Any) -> Any:
    """As much as a function's return annotation would say."""
    if not isinstance(schema, dict):
        return schema
    kept = {k: v for k, v in schema.items() if k != "description" or isinstance(v, dict)}
    return {key: _types_only(value) for key, value in kept.items()}


async def play(options: Namespace, strategy: str, name: str, case: dict[str, Any]) -> None:
    label = f"{strategy}-{name.replace('/', '-')}"
    relay = Path(options.model.removeprefix("relay:"), label)
    is_relay, calls, turns = options.model.startswith("relay:"), [], []
    graph = create_agent(
        f"relay:{relay}" if is_relay else options.model,
        tools_for(case, calls),
        strategy=strategy,
        objective=options.objective,
        player=options.player,
        budget=Budget(turns=options.max_turns),
        checkpointer=InMemorySaver(),
        out=(out := options.out / label),
    )
    for old in out.glob("*.json*"):
        old.unlink()
    for messages in case["question"]:
        await graph.ainvoke({"messages": messages}, {"configurable": {"thread_id": name}})
        turns.append([[*calls]] if calls else [])
        calls.clear()
    verdict = multi_turn_checker(turns, case["ground_truth"], case, "", f"run_{uuid4().hex}")
    result = {"strategy": strategy, "name": name, "fault": verdict.get("error_type")}
    (out / "result.json").write_text(json.dumps(result))
    if is_relay:
        (relay / "DONE").touch()


def report(out: Path) -> None:
    """A conversation starts from a cold cache, which stays warm between its messages."""
    each, groups = [], defaultdict(list)
    for path in sorted(out.glob("*/result.json")):
        result = json.loads(path.read_text())
        traces = sorted(path.parent.glob("*.jsonl"), key=lambda trace: trace.stat().st_mtime_ns)
        runs = [*map(Run.load, traces)]
        turns = [*recorded_turns(event for run in runs for event in run.events)]
        usage = priced(turns, required_pricing(PRICED_AS, {}), cache=True)
        figures = [int(not result["fault"]), len(turns), usage.tokens, usage.cost]
        player = f"{result['strategy']}, played by {runs[0].model}"
        groups[result["name"].partition("/")[0], player].append(figures)
        each.append([result["name"], player, result["fault"] or "yes", *_cells(*figures[1:])])
    totals = []
    for key, group in sorted(groups.items()):
        passed, *sums = map(sum, zip(*group, strict=True))
        totals.append([*key, f"{passed} of {len(group)}", *_cells(*sums)])
    print(f"Dollars are at the rates of {PRICED_AS}.\n")
    print_table(("Set", "Strategy", "Passed", "Turns", "Tokens", "Dollars"), totals)
    print_table(("Conversation", "Strategy", "Passed", "Turns", "Tokens", "Dollars"), sorted(each))


def _cells(turns: int, tokens: int, dollars: float) -> list[str]:
    return [f"{turns:,}", f"{tokens:,}", f"{dollars:.4f}"]


def main(arguments: Sequence[str] | None = None) -> int:
    parser = parser_for(__doc__, "bfcl")
    parser.set_defaults(seed=16, max_turns=20)
    options, cases = parser.parse_args(arguments), conversations()
    chosen = options.tasks or draw(options.seed)
    if options.list:
        print(*chosen, sep="\n")
        return 0
    if unknown := [name for name in chosen if name not in cases]:
        parser.error(f"no conversation is called {unknown[0]}")
    if not (options.report or options.model):
        parser.error("give --model to play, or else --list or --report")

    async def play_all() -> None:
        jobs = [(strategy, name) for strategy in options.strategies for name in chosen]
        # Whoever answers a relay takes the conversations in any order.
        seats = asyncio.Semaphore(len(jobs) if options.model.startswith("relay:") else 4)

        async def seated(strategy: str, name: str) -> None:
            async with seats:
                await play(options, strategy, name, cases[name])

        await asyncio.gather(*(seated(*job) for job in jobs))

    if not options.report:
        asyncio.run(play_all())
    report(options.out)
    return 0


if __name__ == "__main__":
    sys.exit(main())
