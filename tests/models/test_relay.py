import asyncio
import json
from pathlib import Path

import pytest

from planner_exec import Agent, Budget, load_stage
from planner_exec.models import relay
from support import LAB_PLANS, requests

ROUTE = load_stage("lab").notes.route
PARAMETERS = {
    "examine": ["target"],
    "use_item": ["item", "target"],
    "combine_item": ["item_1", "item_2"],
}


def call(tool, *args):
    return json.dumps({"name": tool, "arguments": dict(zip(PARAMETERS[tool], args, strict=True))})


@pytest.fixture(autouse=True)
def quick_polls(monkeypatch):
    monkeypatch.setattr(relay, "POLL_SECONDS", 0.005)


def relayed(replies, encoding="utf-8", **options):
    """Runs lab while a stand-in for a person answers each request file."""

    async def person():
        for reply in replies:
            while not (waiting := unanswered()):
                await asyncio.sleep(0.005)
            Path(str(waiting[0]).replace("request", "reply")).write_text(reply, encoding)

    async def both():
        answering = asyncio.create_task(person())
        run = await Agent("relay:post", **{"timeout": 20, **options}).arun("lab")
        answering.cancel()
        return run

    return asyncio.run(both())


def unanswered():
    asked = sorted(Path("post").glob("*.request.txt"))
    return [path for path in asked if not Path(str(path).replace("request", "reply")).exists()]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_planner_run_goes_on_when_a_reply_appears(encoding):
    run = relayed(LAB_PLANS, encoding, player="a test")
    assert (run.won, run.model, run.usage.cost) == (True, "relay (a test)", None)
    for request, path in zip(
        requests(run), sorted(Path("post").glob("*.request.txt")), strict=True
    ):
        assert all(message.text in path.read_text() for message in request.messages)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
@pytest.mark.parametrize("reply", ["examine(鍵)", "examine(孫の絵日記)", "ｶｷﾞ", "a\nb", ""])
def test_a_short_reply_is_read_as_saved(reply, encoding):
    Path("reply.txt").write_text(f"{reply}\n", encoding, newline="\r\n")
    assert relay._read(Path("reply.txt")) == reply


@pytest.mark.parametrize(("data", "text"), [(b"go(\x81)", "go(\ufffd)"), (b"go(a)\0", "go(a)\0")])
def test_a_damaged_reply_is_read_as_far_as_it_goes(data, text):
    Path("reply.txt").write_bytes(data)
    assert relay._read(Path("reply.txt")) == text


def test_tool_calls_are_read_from_wherever_they_stand():
    fenced = f"Let me look.\n```json\n[{call(*ROUTE[0])},\n {call(*ROUTE[1])}]\n```"
    broken = '{"name": "examine", "arguments": {"target": '
    rest = "\n".join(call(*action) for action in ROUTE[2:])
    run = relayed([fenced, broken, rest], strategy="full-history")
    assert (run.won, run.turns, run.actions) == (True, 3, len(ROUTE))
    assert requests(run)[1].messages[2].text == "Let me look."
    [latest] = Path("post").glob("003-*.new.txt")
    assert "must be a JSON object" in latest.read_text()
    assert "Task" not in latest.read_text()


def test_a_run_started_again_asks_for_no_reply_twice():
    stopped = relayed(LAB_PLANS[:2], timeout=1)
    assert (stopped.stop_reason, stopped.turns, stopped.unconfirmed.tokens) == ("model_error", 2, 0)
    assert relayed(LAB_PLANS[2:]).won
    assert len(list(Path("post").glob("*.request.txt"))) == 3


def test_a_long_reply_cannot_pass_the_token_budget():
    run = relayed(["examine(tank)\n" * 500], budget=Budget(tokens=400))
    assert run.stop_reason == "max_tokens"
    assert 300 < run.usage.tokens <= 400
