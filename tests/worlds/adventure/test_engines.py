import json
import shutil
import subprocess
import sysconfig
from contextlib import closing
from copy import deepcopy
from pathlib import Path

import pytest

from planner_exec import Agent
from planner_exec.agent.strategies import STRATEGIES
from planner_exec.core.errors import WorldFailed
from planner_exec.core.notation import SUMMARISE
from planner_exec.worlds import open_world
from planner_exec.worlds.adventure.game import Adventure
from support import act, calling, play, prompts, requests, scripted

pytestmark = pytest.mark.engines

COOKING = "tw-cooking --recipe 2 --take 2 --go 6 --open --cook --cut --split test --seed 1"


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    path = tmp_path_factory.mktemp("game") / "cooking.z8"
    tw_make = Path(sysconfig.get_path("scripts"), "tw-make")
    subprocess.run([tw_make, *COOKING.split(), "--output", path], check=True, timeout=300)
    return path


@pytest.fixture(scope="module")
def walkthrough(story):
    return json.loads(story.with_suffix(".json").read_text())["metadata"]["walkthrough"]


def plan(commands):
    return "\n".join(f"command({command})" for command in commands)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_cooking_game_is_won_through_each_strategy(story, walkthrough, strategy):
    left = iter(walkthrough)

    def next_call(messages):
        if SUMMARISE in messages[-1].text:
            return "Cooking."
        return calling(("command", {"text": next(left)}))

    reply = plan(walkthrough) if strategy in ("planner", "rewoo") else next_call
    run = play(f"textworld:{story}", reply, strategy=strategy)
    assert run.won
    assert [step.outcome.ok for step in run.steps] == [True] * len(walkthrough)


def test_a_player_is_shown_no_banner_status_line_or_solution(story, walkthrough):
    run = play(f"textworld:{story}", *(plan([command]) for command in walkthrough))
    shown = "\n".join(message.text for request in requests(run) for message in request.messages)
    assert "$$" not in shown
    assert "=-0/" not in shown
    assert not [c for c in walkthrough if c.startswith("cook") and c in prompts(run)[0]]


def test_the_view_follows_the_game_and_a_world_can_be_copied_and_reused(story, walkthrough):
    with closing(deepcopy(open_world(f"textworld:{story}"))) as world:
        world.reset()
        start = world.view()
        outcomes = [world.step(act("command", command)) for command in walkthrough[:-1]]
        assert outcomes[-1].gained == ("meal",)
        assert "meal" in world.view().inventory
        assert (start.score, world.view().score, world.view().place) == (0, 7, "Kitchen")
        world.close()
        world.reset()
        assert world.view() == start
        assert [world.step(act("command", command)) for command in walkthrough[:-1]] == outcomes


@pytest.mark.parametrize("kind", ["textworld", "jericho"])
def test_commands_are_corrected_refused_or_blocked(story, kind):
    with closing(open_world(f"{kind}:{story}")) as world:
        world.reset()
        assert world.step(act("command", "inspect me")).text.startswith('(Read as "examine me".)')
        assert not world.step(act("command", "frobnicate")).ok
        assert world.step(act("command", "look and wait")).text == "Send one command per action."
        assert not world.step(act("command", 3)).ok
        blocked = world.step(act("command", "go up"))
        assert (blocked.ok, blocked.interrupts) == (False, True)


def test_an_engine_that_dies_in_play_leaves_the_trace_so_far(story, tmp_path):
    world = open_world(f"textworld:{story}")

    def kill_the_engine(messages):
        world.world._process._process.kill()
        return plan(["look"])

    agent = Agent(scripted(plan(["inventory"]), kill_the_engine), out=tmp_path / "run")
    with pytest.raises(WorldFailed, match="died"):
        agent.run(world)
    (trace,) = (tmp_path / "run").rglob("*.jsonl")
    assert "You are carrying" in trace.read_text()


def test_jericho_plays_a_story_that_it_does_not_know(story, walkthrough):
    assert play(f"jericho:{story}", plan(walkthrough)).won


def test_corrupt_game_data_is_one_line(story, tmp_path, cli):
    shutil.copy(story, tmp_path)
    (tmp_path / "cooking.json").write_text("{")
    result = cli("run", "textworld:cooking.z8")
    assert result.status == 2
    assert "JSONDecodeError" in result.err
    assert "Traceback" not in result.err


@pytest.mark.parametrize(
    ("code", "time_limit", "message"),
    [(b"\x8c\xff\xff", 3, "gave no answer"), (b"\x00" * 3, 30, "died")],
    ids=["jump to itself", "illegal opcode"],
)
def test_a_story_that_hangs_or_crashes_is_stopped(story, tmp_path, code, time_limit, message):
    data = bytearray(story.read_bytes())
    first_instruction = int.from_bytes(data[6:8])
    data[first_instruction : first_instruction + len(code)] = code
    (tmp_path / "broken.z8").write_bytes(data)
    with pytest.raises(WorldFailed, match=message):
        Adventure("jericho", tmp_path / "broken.z8", time_limit).reset()
