"""How long the analysis of 100 runs takes, and how large their report is.

The player is the offline heuristic. Its runs are analysed once as they are, and once under another
name, as a model's would be: only then are prompts searched for clues and mistakes compared.
"""

import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from planner_exec import Agent, load_stage
from planner_exec.agent.results.run import Run
from planner_exec.playtesting.analysis import analyse
from planner_exec.playtesting.analysis.findings import findings
from planner_exec.playtesting.analysis.stage_puzzles import StagePuzzles
from planner_exec.playtesting.players.blind import play_blind
from planner_exec.playtesting.report import html_report
from planner_exec.playtesting.results import Results
from planner_exec.worlds.escape.checking import Verdict, check

RUNS = 100
BLIND_RUNS = 10


def as_a_reader(run: Run) -> Run:
    start, *rest = run.events
    return Run([replace(start, model="reader"), *rest], run.trace)


def measure(verdict: Verdict, runs: list[Run], blind: list[Run]) -> str:
    started, cpu_started = time.perf_counter(), time.process_time()
    puzzles = StagePuzzles(verdict)
    analysis = analyse(puzzles, runs, blind)
    results = Results(analysis, findings(analysis, puzzles))
    seconds, cpu = time.perf_counter() - started, time.process_time() - cpu_started
    return f"{seconds:.2f} | {cpu:.2f} | {len(html_report(results).encode()) / 1e6:.2f}"


if __name__ == "__main__":
    verdict = check(load_stage("museum"))
    with TemporaryDirectory() as folder:
        runs = [Agent(out=folder).run(verdict.stage, seed=seed) for seed in range(RUNS)]
        blind = [play_blind(verdict.stage, seed, Path(folder)) for seed in range(BLIND_RUNS)]
    print(f"museum, shortest solution {verdict.shortest}")
    for name, group in (("offline", runs), ("blind", blind)):
        print(f"{len(group)} {name} runs, {sum(run.actions for run in group):,} actions")
    print("\n| Analysed as | Seconds | CPU seconds | Report MB |\n|---|---|---|---|")
    print(f"| offline | {measure(verdict, runs, blind)} |", flush=True)
    print(f"| a model | {measure(verdict, [*map(as_a_reader, runs)], blind)} |")
