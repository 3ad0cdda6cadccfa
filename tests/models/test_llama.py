"""The protocol against llama.cpp's real server. The model is far too small to win."""

import json
import os
import re
import socket
import subprocess
import time
import urllib.request
from contextlib import ExitStack, suppress

import pytest

from planner_exec import Agent, Budget, Parameter, Tool, View
from planner_exec.agent.plans.reading import parse_plan
from planner_exec.agent.plans.schema import plan_schema
from planner_exec.trace.events import Reply, Unparsed
from support import requests

pytestmark = pytest.mark.llama

_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Llama:
    def __init__(self, port, log):
        self.root, self.log = f"http://127.0.0.1:{port}", log

    def fetch(self, path, body=None):
        data = body and json.dumps(body).encode()
        request = urllib.request.Request(
            self.root + path, data, {"Content-Type": "application/json"}
        )
        with _DIRECT.open(request, timeout=120) as response:
            return response.read().decode()

    def wait_for(self, condition):
        for _ in range(600):
            with suppress(OSError):
                if condition():
                    return
            time.sleep(0.1)
        pytest.fail(f"llama-server did not get there:\n{self.log.read_text()[-2000:]}")

    def play(self, stage, **options):
        options = {"plan_format": "json", "cache": False, "timeout": 300, **options}
        return Agent("openai:smol", base_url=f"{self.root}/v1", **options).run(stage)

    def counts(self, replies):
        """Input, cached and output tokens, from sources that no reply's `usage` passes through."""

        def contexts():
            return re.findall(r"stop processing: n_tokens = (\d+)", self.log.read_text())

        self.wait_for(lambda: len(contexts()) >= replies)
        assert len(contexts()) == replies
        metrics = dict(re.findall(r"^llamacpp:(\w+) (\S+)", self.fetch("/metrics"), re.MULTILINE))
        evaluated, output = (
            int(metrics[f"{n}_total"]) for n in ("prompt_tokens", "tokens_predicted")
        )
        # A finished context holds the prompt, and the reply but for its last token.
        prompts = sum(map(int, contexts())) - (output - replies)
        return prompts, prompts - evaluated, output


@pytest.fixture
def start(tmp_path):
    """Each test has its own server, whose counters start at zero."""
    program, model = os.environ.get("LLAMA_SERVER", ""), os.environ.get("LLAMA_MODEL", "")
    if not (os.access(program, os.X_OK) and os.access(model, os.R_OK)):
        pytest.fail(
            "run .ci/llama, or set LLAMA_SERVER and LLAMA_MODEL to the files", pytrace=False
        )

    def start_server(context=2048):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        llama = Llama(port, tmp_path / "llama.log")
        options = f"--host 127.0.0.1 --port {port} -c {context} -np 1 -t 1 --temp 0 --alias smol"
        command = [program, "-m", model, *options.split(), "--jinja", "--metrics", "--offline"]
        log = stack.enter_context(llama.log.open("w"))
        process = stack.enter_context(subprocess.Popen(command, stdout=log, stderr=log))
        stack.callback(process.kill)
        llama.wait_for(lambda: process.poll() is not None or llama.fetch("/health"))
        assert process.poll() is None, llama.log.read_text()
        return llama

    with ExitStack() as stack:
        yield start_server


def replies(run):
    return [event for event in run.events if isinstance(event, Reply)]


def assert_accounted_for(run, llama):
    usage = run.usage
    assert (usage.input_tokens, usage.cached_tokens, usage.output_tokens) == llama.counts(run.turns)
    assert (usage.counted_by, run.unconfirmed.tokens) == ("provider", 0)
    for request, reply in zip(requests(run), replies(run), strict=True):
        assert reply.usage.input_tokens <= request.reserved.input_tokens
        assert reply.usage.output_tokens <= request.reserved.output_tokens


@pytest.mark.parametrize(("stage", "turns"), [("lab", 2), ("lab-ja", 1)])
def test_plans_under_a_schema_are_carried_out_and_counted_as_the_server_counts(start, stage, turns):
    llama = start()
    run = llama.play(stage, budget=Budget(turns=turns))
    assert (run.stop_reason, run.turns) == ("max_turns", turns)
    # No schema can forbid a reference to a later step, and the model's choices vary with the CPU.
    sent_back = {event.turn: event.problem for event in run.events if isinstance(event, Unparsed)}
    assert all("is not an earlier step" in problem for problem in sent_back.values())
    for reply in (reply for reply in replies(run) if reply.turn not in sent_back):
        first = json.loads(reply.message.text)["first"]
        done = [step.action for step in run.steps if step.turn == reply.turn]
        names = [name if isinstance(name, str) else name[0] for name in first["args"].values()]
        if first["tool"] != "examine_new":
            assert done[0].as_list() == [first["tool"], *names]
    assert len(sent_back) == turns == 1 or run.steps[0].outcome.ok
    assert (run.usage.cached_tokens > 0) == (turns > 1)
    assert_accounted_for(run, llama)


def test_the_output_cap_holds_and_a_cut_off_plan_goes_back(start):
    llama = start()
    run = llama.play("lab", max_output_tokens=8, budget=Budget(turns=2))
    assert [(reply.usage.output_tokens, reply.cut_off) for reply in replies(run)] == [(8, True)] * 2
    assert "cut off" in requests(run)[1].messages[-1].text
    assert_accounted_for(run, llama)


def test_a_token_budget_holds(start):
    llama = start()
    run = llama.play("lab", plan_format="text", max_output_tokens=32, budget=Budget(tokens=1200))
    assert run.stop_reason == "max_tokens"
    prompts, _, output = llama.counts(run.turns)
    assert 0 < prompts + output <= 1200
    assert_accounted_for(run, llama)


def test_a_prompt_that_overflows_the_context_ends_the_run_with_that_reason(start):
    run = start(context=256).play("lab-ja")
    assert (run.stop_reason, len(requests(run))) == ("context_overflow", 1), run.stop_detail
    assert run.usage.tokens == run.unconfirmed.tokens == 0


def test_every_form_of_the_schema_becomes_a_grammar_and_punctuation_survives_it(start):
    llama = start()

    def reply(schema, cap):
        body = {
            "messages": [{"role": "user", "content": "Plan."}],
            "response_format": {"type": "json_schema", "json_schema": {"schema": schema}},
            "max_tokens": cap,
        }
        [choice] = json.loads(llama.fetch("/v1/chat/completions", body))["choices"]
        return choice["message"]["content"]

    name = '6" nail, [bent] \\ 釘'
    take = Tool("take", "", (Parameter("thing", among="visible"),))
    kinds = ("string", "integer", "number", "boolean", "array", "object")
    typed = Tool("typed", "", tuple(Parameter(kind, kind, required=False) for kind in kinds))
    view = View("", (take, typed, Tool("wait")), visible=(name,))
    assert "first" in reply(plan_schema(view, view.tools, reasons=True, to_note=[3]), 16)
    [step] = parse_plan(reply(plan_schema(view, [take], most_steps=1), 200), view).steps
    assert step.options[0].args == (name,)
