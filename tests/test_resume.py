import errno
import json
import multiprocessing
import random
import signal
import threading
import time
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest
from langchain_openai import ChatOpenAI

from planner_exec import (
    Action,
    Agent,
    Budget,
    Environment,
    InputError,
    Outcome,
    Price,
    Run,
    Task,
    Tool,
    View,
    load_stage,
    playtest,
)
from planner_exec.cli import main
from planner_exec.trace import writing
from planner_exec.trace.events import FORMAT, Fault, Reply, Request
from support import LAB_PLANS, actions, calling, prompts, scripted


def story(run):
    """All that happened, but for requests that were never answered."""
    return [e for e in run.events[1:] if not isinstance(e, Request | Fault)]


def cut(run, size):
    run.trace.write_bytes(run.trace.read_bytes()[:size])


def cut_after(run, kind, count):
    lines = run.trace.read_bytes().splitlines(keepends=True)
    ends = [n for n, line in enumerate(lines, 1) if json.loads(line)["type"] == kind]
    run.trace.write_bytes(b"".join(lines[: ends[count - 1]]))


def paid(server, **options):
    return Agent("openai:gpt-5-mini", base_url=server.url, cache=False, **options)


@pytest.mark.parametrize(
    ("stage", "options"),
    [
        ("lab-ja", {}),
        ("lab", {"strategy": "full-history"}),
        ("lab", {"memory": "model"}),
        ("lab", {"objective": "cost"}),
        ("lab", {"strategy": "rewoo"}),
        ("mountain-inn", {}),
        ("signal-box", {"specialist": "model", "budget": Budget(turns=12)}),
    ],
)
def test_a_trace_cut_anywhere_is_resumed_to_the_same_end(stage, options):
    agent = Agent(**options)
    whole = agent.run(stage)
    data = whole.trace.read_bytes()
    ends = [at + 1 for at, byte in enumerate(data) if byte == ord("\n")]
    rng = random.Random(0)
    sizes = [0, 9, ends[3] - 1, ends[-2], *rng.sample(ends, 4), *rng.sample(range(len(data)), 6)]
    for size in sizes:
        whole.trace.write_bytes(data[:size])
        resumed = agent.run(stage, resume=True)
        assert resumed.trace == whole.trace
        assert story(resumed) == story(Run.load(whole.trace)) == story(whole), size
        assert resumed.unconfirmed.tokens == 0  # the offline player bills nothing


@pytest.mark.parametrize("strategy", ["planner", "full-history"])
def test_killed_at_20_random_moments_a_run_ends_as_if_never_killed(server, strategy):
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(
        ["planner_exec.agent.agent", "langchain_openai", "genai_prices"]
    )
    command = ["run", "museum", "--model", "openai:gpt-4o-mini", "--base-url", server.url]
    command += ["--strategy", strategy, "--max-turns", "90", "--no-cache"]

    def start(*more):
        process = processes.Process(target=main, args=([*command, *more],))
        process.start()
        return process

    start("--out", "calm").join()
    needed, rng = len(server.requests), random.Random(1)
    for _ in range(20):
        asked = len(server.requests) + rng.randint(0, 2)
        process = start("--out", "stormy", "--resume")
        while len(server.requests) < asked and process.is_alive():
            time.sleep(0.001)
        time.sleep(rng.uniform(0, 0.015))
        process.kill()
        process.join()
        assert process.exitcode == -signal.SIGKILL
    start("--out", "stormy", "--resume").join()

    [calm], [stormy] = ([*map(Run.load, Path(out).iterdir())] for out in ("calm", "stormy"))
    assert story(stormy) == story(calm)
    again = len(server.requests) - 2 * needed
    assert again <= sum(isinstance(event, Fault) for event in stormy.events) <= 20
    billed = sum(bill["total_tokens"] for bill in server.bills[needed:])
    assert billed <= stormy.usage.tokens + stormy.unconfirmed.tokens


def test_no_recorded_reply_is_paid_for_again(server):
    run = paid(server).run("lab")
    cut_after(run, "request", 4)
    resumed = paid(server).run("lab", resume=True)
    assert len(server.requests) == 2 * run.turns - 3
    assert (resumed.usage, resumed.unconfirmed.output_tokens) == (run.usage, 8192)


def test_a_finished_run_is_returned_untouched(server):
    run = paid(server).run("lab")
    before = run.trace.read_bytes()
    assert paid(server).run("lab", resume=True).summary() == run.summary()
    assert (len(server.requests), run.trace.read_bytes()) == (run.turns, before)


@pytest.mark.parametrize("limit", [{"turns": 2}, {"actions": 5}, {"cost": 0.001}])
def test_a_run_that_reached_a_limit_goes_on_once_it_is_raised(server, limit):
    stopped = paid(server, budget=Budget(**limit)).run("lab")
    again = paid(server, budget=Budget(**limit)).run("lab", resume=True)
    assert again.stop_reason == stopped.stop_reason == f"max_{next(iter(limit))}"
    assert len(server.requests) == stopped.turns > 0
    resumed = paid(server).run("lab", resume=True)
    assert (resumed.won, resumed.turns) == (True, len(server.requests))
    assert story(Run.load(resumed.trace)) == story(paid(server).run("lab"))


def test_what_was_spent_before_counts_against_the_budget(server):
    server.faults = [None, None, (401, {"message": "expired"})]
    budget = Budget(tokens=6000)
    assert paid(server, budget=budget).run("lighthouse").stop_reason == "model_error"
    assert paid(server, budget=budget).run("lighthouse", resume=True).stop_reason == "max_tokens"
    assert len(server.bills) > 2
    assert sum(bill["total_tokens"] for bill in server.bills) <= 6000


@pytest.mark.parametrize(
    "other", [{"strategy": "window"}, {"memory_tokens": 500}, {"model": scripted(*LAB_PLANS)}]
)
def test_another_run_is_not_taken_for_this_one(other, caplog):
    first = Agent(budget=Budget(turns=1)).run("lab")
    assert Agent(**other).run("lab", resume=True).trace != first.trace
    assert "starts afresh" in caplog.text


def test_an_edited_stage_starts_afresh():
    lab = load_stage("lab")
    first = Agent(budget=Budget(turns=1)).run(lab)
    edited = lab.model_copy(update={"room_state": "Get out."})
    assert Agent().run(edited, resume=True).trace != first.trace


def test_a_tool_is_not_called_again_and_its_long_result_is_still_there():
    calls = []

    def post(text: str) -> str:
        calls.append(text[:5])
        return text * 600

    def measure(text: str) -> int:
        calls.append("measure")
        return len(text)

    task = Task("Post it.", [post, measure])
    plans = ["post(hello)\npost(#E1)", "read_result(@result1, 2)\nmeasure(@result1)\nanswer(#E2)"]
    cut_after(Agent(scripted(*plans)).run(task), "step", 2)
    calls.clear()
    resumed = Agent(scripted(plans[1])).run(task, resume=True)
    assert (calls, resumed.answer) == (["measure"], "3000")
    assert resumed.steps[2].outcome.ok


def test_of_parallel_calls_only_the_unrecorded_are_made():
    calls = []

    def ping(host: str) -> dict:
        calls.append(host)
        return {(1, 2): host}  # JSON cannot hold it

    task = Task("Ping.", [ping], parallel=True)
    replies = [
        calling(*(("ping", {"host": h}) for h in "abcd")),
        calling(("answer", {"text": "!"})),
    ]
    cut_after(Agent(scripted(*replies), strategy="full-history").run(task), "step", 2)
    calls.clear()
    assert Agent(scripted(replies[1]), strategy="full-history").run(task, resume=True).won
    assert sorted(calls) == ["c", "d"]


class Tally(Environment):
    """Its state outlives the process, as a database's would."""

    def reset(self, seed=0):
        Path("tally").touch()

    def view(self):
        count = len(Path("tally").read_text())
        return View("Count to three.", (Tool("add"), *[Tool("finish")] * (count > 1)), score=count)

    def step(self, action):
        Path("tally").write_text(Path("tally").read_text() + "x")
        return Outcome(True, f"{self.view().score}", won=action == Action("finish"))


def test_a_world_that_cannot_be_stepped_again_is_seen_as_it_was():
    Agent(scripted("add()\nadd()"), budget=Budget(turns=1)).run(Tally())
    resumed = Agent(scripted("finish()")).run(Tally(), resume=True)
    assert (resumed.won, resumed.score) == (True, 3)
    assert actions(resumed) == [["add"], ["add"], ["finish"]]


def test_a_world_that_has_lost_its_state_is_warned_of(caplog):
    Agent(scripted("add()"), budget=Budget(turns=1)).run(Tally())
    Agent(scripted("add()"), budget=Budget(turns=2)).run(Tally(), resume=True)
    assert not caplog.text
    Path("tally").unlink()
    Agent(scripted("add()"), budget=Budget(turns=3)).run(Tally(), resume=True)
    assert "is not as the trace left it" in caplog.text


def test_a_world_that_only_claims_to_be_deterministic_is_found_out():
    world = Tally()
    world.deterministic = True
    first = Agent(scripted("add()"), budget=Budget(turns=1)).run(world)
    before = first.trace.read_bytes()
    with pytest.raises(InputError, match="cannot be resumed: step 1 gave '1', and now gives '2'"):
        Agent(scripted("add()")).run(world, resume=True)
    assert first.trace.read_bytes() == before


def test_a_full_disk_stops_the_spending_and_loses_nothing(server, monkeypatch):
    class Small(writing.FileIO):
        def write(self, data):
            if self.tell() >= 15_000:
                raise OSError(errno.ENOSPC, "No space left on device")
            return super().write(data[: 15_000 - self.tell()])

    with monkeypatch.context() as patch:
        patch.setattr(writing, "FileIO", Small)
        with pytest.raises(InputError, match=r"No space left on device.*resume"):
            paid(server).run("lab")
    [torn] = map(Run.load, Path("runs").iterdir())
    assert 0 < torn.turns <= len(server.requests) <= torn.turns + 1
    assert story(paid(server).run("lab", resume=True)) == story(paid(server).run("lab"))


def test_a_run_that_is_still_going_cannot_be_resumed_as_well():
    with Agent().episode("lab"), pytest.raises(InputError, match="still going"):
        Agent().run("lab", resume=True)


def test_a_newer_trace_is_refused_and_left_alone():
    run = Agent(budget=Budget(turns=1)).run("lab")
    newer = run.trace.read_text().replace(f'"format": {FORMAT}', '"format": 99')
    run.trace.write_text(newer)
    with pytest.raises(InputError, match=r"format 99.*upgrade"):
        Agent().run("lab", resume=True)
    assert run.trace.read_text() == newer


def test_ctrl_c_during_a_tool_records_it_and_starts_no_other(ctrl_c):
    calls, go_on = [], threading.Event()

    def post(text: str) -> str:
        calls.append(text)
        if text == "a":
            ctrl_c()
            go_on.wait(1)
        return "sent"

    agent, task = Agent(scripted("post(a)\npost(b)\nanswer(done)")), Task("Post.", [post])
    with pytest.raises(KeyboardInterrupt):
        agent.run(task)
    [stopped] = map(Run.load, Path("runs").iterdir())
    assert (stopped.stop_reason, actions(stopped)) == ("interrupted", [["post", "a"]])
    assert (agent.run(task, resume=True).won, calls) == (True, ["a", "b"])


def test_ctrl_c_on_the_command_line_says_how_to_go_on(cli, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("planner_exec.cli.terminal.Terminal.step", interrupt)
        result = cli("run", "lab")
    assert (result.status, "--resume" in result.err) == (130, True)
    assert cli("run", "lab", "--resume").status == 0
    assert len([*Path("runs").iterdir()]) == 1


def test_a_playtest_pays_neither_players_nor_critic_again(server):
    options = {"model": "openai:gpt-5-mini", "base_url": server.url, "cache": False}
    first = playtest("lab", personas=["novice", "hasty"], **options)
    assert first.results.critique
    cut_after(first.runs[1], "reply", first.runs[1].turns - 1)
    asked = len(server.requests)
    again = playtest("lab", personas=["novice", "hasty"], resume=True, **options)
    assert len(server.requests) == asked + 1
    assert [*map(story, again.runs)] == [*map(story, first.runs)]
    assert again.findings == first.findings


def test_a_reply_that_was_cached_but_not_recorded_is_not_paid_for_again(server):
    agent = Agent("openai:gpt-5-mini", base_url=server.url)
    run = agent.run("lab")
    cut_after(run, "request", 2)
    resumed = agent.run("lab", resume=True)
    assert len(server.requests) == run.turns
    fresh = [replace(e, reused=False) if isinstance(e, Reply) else e for e in story(resumed)]
    assert fresh == story(run)


def test_a_resumed_playtest_remembers_what_its_critic_spent(server):
    options = {"model": "openai:gpt-5-mini", "base_url": server.url, "cache": False}
    options |= {"personas": ["novice", "hasty"], "max_output_tokens": 500}
    server.faults = [None, (401, {"message": "expired"})]
    assert playtest("lab", **options).results.critique
    cap = 3000 + sum(bill["total_tokens"] for bill in server.bills)
    result = playtest("lab", resume=True, budget=Budget(tokens=cap), **options)
    assert result.runs[0].stop_reason == "max_tokens"
    assert sum(bill["total_tokens"] for bill in server.bills) <= cap


def test_a_task_with_other_tools_or_a_model_with_other_settings_is_another_run(server):
    def staging() -> int:
        return 3

    def production() -> int:
        return 9000

    for tool in (staging, production):
        agent = Agent(scripted(f"{tool.__name__}()\nanswer(#E1)"))
        assert agent.run(Task("How many?", [tool]), resume=True).answer == str(tool())
    access = {"model": "gpt-5-mini", "base_url": server.url, "api_key": "unused"}
    agents = (Agent(ChatOpenAI(reasoning_effort=e, **access)) for e in ("low", "high", "low"))
    low, high, again = (agent.run("lab", resume=True).trace for agent in agents)
    assert low == again != high


def test_ctrl_c_records_every_parallel_call_that_ends_in_time(ctrl_c):
    calls = []

    def post(text: str) -> str:
        calls.append(text)
        if text == "a":
            ctrl_c()
            time.sleep(0.5)
        return "sent"

    agent = Agent(scripted("post(a)\npost(b)\npost(c)\nanswer(done)"))
    with pytest.raises(KeyboardInterrupt):
        agent.run(Task("Post.", [post], parallel=True))
    assert agent.run(Task("Post.", [post], parallel=True), resume=True).won
    assert sorted(calls) == ["a", "b", "c"]


@pytest.mark.parametrize("stage", ["signal-box", "mountain-inn"])
def test_a_specialist_hands_back_where_it_did_whatever_its_share_is_now(stage):
    first = Agent(budget=Budget(actions=30, turns=40)).run(stage)
    assert not first.hand_offs[0].solved
    resumed = Agent().run(stage, resume=True)
    assert (resumed.won, resumed.steps[:30]) == (True, first.steps)


def test_a_specialist_with_a_small_share_still_gets_a_turn(server):
    options = {"specialist": "model", "max_output_tokens": 300, "budget": Budget(tokens=9000)}
    run = paid(server, **options).run("mountain-inn")
    assert (run.stop_reason, "dialogue" in run.usage_by_role) == ("max_tokens", True)


def test_more_patience_lets_a_stalled_run_go_on():
    Agent(scripted("examine(moon)"), budget=Budget(idle_turns=2)).run("lab")
    assert Agent(scripted("examine(moon)")).run("lab", resume=True).turns == 8


class Unprintable:
    def __repr__(self):
        raise RuntimeError


@pytest.mark.parametrize("value", [date(2026, 1, 2), {(1, 2): 3}, Unprintable(), {1}, float("nan")])
@pytest.mark.parametrize("argument", ["#E1", '"on #E1"'])
def test_any_value_is_recorded_and_resumed_past(value, argument):
    calls = []

    def fetch():
        calls.append("fetch")
        return value

    def send(thing):
        calls.append("send")

    task, agent = (
        Task("Go.", [fetch, send]),
        Agent(scripted(f"fetch()\nsend({argument})\nanswer(ok)")),
    )
    cut_after(agent.run(task), "step", 2)
    assert (agent.run(task, resume=True).won, calls) == (True, ["fetch", "send"])


def test_a_trace_that_is_only_opened_keeps_its_end():
    run = Agent().run("lab")
    with Agent().episode("lab", resume=True):
        pass
    assert Run.load(run.trace).won


def test_a_kill_after_a_hand_back_is_like_a_stop_there():
    first = Agent(specialist="model", budget=Budget(turns=1)).run("balance-scale:")
    cut_after(first, "handoff", 1)
    resumed = Agent(specialist="model", budget=Budget(turns=3)).run("balance-scale:", resume=True)
    assert (resumed.turns, len(Run.load(first.trace).hand_offs)) == (3, 1)


@pytest.mark.parametrize(
    ("reworded", "asked_again"),
    [
        ("post(z)\npost(a)\npost(b)\npost(c)", 1),  # today's code would take another step first
        ("post(a)", 1),  # or fewer steps
        ("(((", 1),  # or cannot read the reply at all
        ("post(a)\npost(b)\npost(c)\nanswer(ok)", 0),
    ],
)
def test_recorded_steps_count_however_the_recorded_reply_is_read_now(reworded, asked_again):
    calls = []

    def post(text: str) -> str:
        calls.append(text)
        return f"posted {text}"

    task, plan = Task("Post.", [post]), "post(a)\npost(b)\npost(c)\nanswer(ok)"
    run = Agent(scripted(plan)).run(task)
    cut_after(run, "step", 2)
    run.trace.write_text(run.trace.read_text().replace(json.dumps(plan), json.dumps(reworded)))
    calls.clear()
    resumed = Agent(scripted("post(c)\nanswer(ok)")).run(task, resume=True)
    assert (resumed.won, calls, resumed.turns) == (True, ["c"], 1 + asked_again)
    if asked_again:
        assert "posted b" in prompts(resumed)[-1]


def test_a_baseline_is_told_the_recorded_steps_that_its_calls_no_longer_come_to():
    calls = []

    def post(text: str) -> str:
        calls.append(text)
        return f"posted {text}"

    task, answer = Task("Post.", [post]), calling(("answer", {"text": "ok"}))
    first = calling(("post", {"text": "a"}), ("post", {"text": "b"}))
    run = Agent(scripted(first, answer), strategy="full-history").run(task)
    cut_after(run, "step", 2)
    run.trace.write_text(run.trace.read_text().replace('\\"a\\"', '\\"z\\"'))
    resumed = Agent(scripted(answer), strategy="full-history").run(task, resume=True)
    assert (resumed.won, calls) == (True, ["a", "b"])
    assert "post(a): posted a\npost(b): posted b" in prompts(resumed)[-1]


def test_a_journal_that_was_distilled_is_resumed_to_the_same_end(server):
    options = {"budget": Budget(turns=70), "prices": {"gpt-5-mini": Price(2, 10, 1)}}
    whole = paid(server, **options).run("museum")
    asked = [event.role for event in whole.events if isinstance(event, Request)]
    for turn in (asked.index("memory") + n for n in (0, 1, 2)):
        cut_after(whole, "reply", turn)
        assert story(paid(server, **options).run("museum", resume=True)) == story(whole)
