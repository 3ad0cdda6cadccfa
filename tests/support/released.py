"""What a release promises, in terms of the public API alone, so that any release can run this.

`python tests/support/released.py DIR`, with a release on the path, writes its files into DIR.
"""

import dataclasses
import inspect
import json
import shutil
import sys
from contextlib import chdir
from importlib.resources import files
from pathlib import Path

import typer.main
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult

import planner_exec
from planner_exec import Agent, Budget, Task, generate_stage, load_stage, playtest
from planner_exec.cli import app


class Replies(BaseChatModel):
    replies: list
    model_name: str = "replies"

    @property
    def _llm_type(self):
        return "replies"

    def bind_tools(self, tools, **kwargs):
        return self

    def _generate(self, messages, *args, **kwargs):
        reply = self.replies.pop(0)
        message = AIMessage(reply) if isinstance(reply, str) else reply
        return ChatResult(generations=[ChatGeneration(message=message)])


def mailing(sent):
    def send(to: str, copies: int = 1) -> str:
        """Send the letter."""
        sent.append(to)
        return f"sent to {to}"

    return Task("Write to Ann, Bo, Cy and Di.", [send])


def _calls(*calls):
    return AIMessage(
        "", tool_calls=[{"id": f"c{i}", "name": n, "args": a} for i, (n, a) in enumerate(calls)]
    )


MAILING_REPLIES = {
    "planner": ["send(Ann)", "send(Bo)\nsend(Cy)\nsend(Di)", "answer(done)"],
    "full-history": [
        _calls(("send", {"to": "Ann"})),
        _calls(*(("send", {"to": name}) for name in ("Bo", "Cy", "Di"))),
        _calls(("answer", {"text": "done"})),
    ],
}

# By name: the stage, the options, and the step after which the killed copy ends.
STAGE_RUNS = {
    "planner": ("lab", {}, 12),
    "japanese": ("lab-ja", {"memory": "extractive", "memory_tokens": 500}, 12),
    "distilling": ("lab", {"memory": "model", "memory_tokens": 100}, 30),
    "full-history": ("lab", {"strategy": "full-history"}, 12),
    "gimmick": ("signal-box", {}, 9),
    "policy": ("store:", {"specialist": "policy.json"}, 3),
}
PLAYTEST = {"personas": ["hasty"], "critic": False}
BOATHOUSE = f"escapebench:{Path(__file__).parents[1] / 'worlds/escapebench/boathouse.yaml'}"


def surface():
    """Every public name with its arguments and members, and every command with its flags."""
    names = {name: _described(getattr(planner_exec, name)) for name in planner_exec.__all__}
    commands = {
        name: sorted(flag for option in command.params for flag in option.opts)
        for name, command in typer.main.get_command(app).commands.items()
    }
    return {"names": names, "commands": commands}


def _described(thing):
    if not inspect.isclass(thing):
        return {"": _arguments(thing)} if inspect.isfunction(thing) else {}
    own = [vars(kind) for kind in thing.__mro__ if kind.__module__.startswith("planner_exec")]
    members = {name for scope in own for name in scope if not name.startswith(("_", "model_"))}
    if dataclasses.is_dataclass(thing):
        members |= {field.name for field in dataclasses.fields(thing)}
    described = {name: _arguments(getattr(thing, name, None)) for name in sorted(members)}
    return described | ({} if issubclass(thing, Exception) else {"": _arguments(thing)})


def _arguments(thing):
    """Each as [name, kind, whether it is required]."""
    if not callable(thing):
        return []
    if fields := getattr(thing, "model_fields", None):  # its signature is built only on first use
        return [[name, "KEYWORD_ONLY", field.is_required()] for name, field in fields.items()]
    parameters = inspect.signature(thing).parameters.values()
    return [
        [p.name, p.kind.name, p.default is p.empty and "VAR" not in p.kind.name] for p in parameters
    ]


def _keep(run, name, killed_after):
    """The finished trace, and a copy that ends within the line after that step."""
    lines = run.trace.read_bytes().splitlines(keepends=True)
    steps = [n for n, line in enumerate(lines, 1) if json.loads(line)["type"] == "step"]
    end = steps[killed_after - 1]
    killed = Path("killed", name, run.trace.name)
    killed.parent.mkdir(parents=True)
    killed.write_bytes(b"".join(lines[:end]) + lines[end][:20])


def write_files():
    Path("surface.json").write_text(json.dumps(surface(), sort_keys=True) + "\n")
    Path("stages").mkdir()
    stages = [*map(load_stage, ("lab", "lab-ja", "signal-box")), generate_stage(8, seed=1)]
    for stage in stages:
        text = json.dumps(stage.to_json(), ensure_ascii=False)
        Path("stages", f"{stage.name}.json").write_text(text + "\n", "utf-8")
    trained = files("planner_exec.gimmicks.store") / "ppo.json"  # as `train` wrote it
    Path("policy.json").write_bytes(trained.read_bytes())
    for name, (stage, options, killed_after) in STAGE_RUNS.items():
        _keep(Agent(out=f"finished/{name}", **options).run(stage), name, killed_after)
    for strategy, replies in MAILING_REPLIES.items():
        name = f"task-{strategy}"
        agent = Agent(Replies(replies=[*replies]), strategy=strategy, out=f"finished/{name}")
        _keep(agent.run(mailing([])), name, 2)
    walk = Replies(replies=["click(pole)\nclick(lantern)\nmove(Up the ladder)"])
    agent = Agent(walk, out="finished/escapebench", budget=Budget(turns=1))
    _keep(agent.run(BOATHOUSE), "escapebench", 1)
    _keep(playtest("lab", out="finished/playtest", **PLAYTEST).runs[0], "playtest", 12)
    shutil.rmtree("finished/playtest/blind")


if __name__ == "__main__":
    with chdir(sys.argv[1]):
        write_files()
