import io
import json
import os
import sys
from pathlib import Path

import anyio
import pytest
from mcp import Client, StdioServerParameters, stdio_client

from planner_exec import Agent
from planner_exec.worlds import open_world
from support import actions, calling, play, prompts
from support.ink import story

GARDEN = """
    -> hall
    == hall
    The list says:
    1. milk
    2. eggs
    3. tea
    4. jam
    + [Wait] -> hall
    + [Pace] -> hall
    + [Go out] -> gate
    == gate
    + [Open: 2. gate] -> garden
    == garden
    A garden, with {RANDOM(1, 1000)} roses.
    + [Go back] -> hall
    + [Rest] You rest. -> END
"""


@pytest.mark.parametrize("strategy", ["planner", "full-history", "swarm", "window", "summary"])
def test_the_offline_player_takes_only_open_choices_and_gets_to_the_end(strategy):
    runs = [Agent("offline", strategy=strategy).run(story(GARDEN), seed=n) for n in range(3)]
    assert all(run.won and all(step.outcome.ok for step in run.steps) for run in runs)
    assert len({str(actions(run)) for run in runs}) > 1


def test_a_planner_with_no_journal_remembers_each_page_and_no_old_choices():
    pages = ["Ada: the code is 71.", "Rain.", "Wind.", "Snow.", "Hail.", "Fog."]
    source = "".join(f"* [Listen {n}] {page}\n* [Wait {n}]\n-\n" for n, page in enumerate(pages))
    name = story(f"One.\nTwo.\nThree.\nFour.\nFive.\n{source}* [Go] -> END")
    last = prompts(play(name, "choose(1)", objective="tokens"))[-1]
    assert "Listen 0: Ada: the code is 71." in last and "Wait 0" not in last
    assert all(text in last for text in ("One.", "Five.", *pages))


def test_a_run_replays_with_its_own_seed_and_not_with_another(cli):
    name = story(GARDEN)
    assert cli("run", name, "--seed", 5).status == 0
    [trace] = Path("runs").glob("*.jsonl")
    assert "Every outcome is as recorded." in cli("replay", name, trace).out
    assert "First difference" in cli("replay", name, trace, "--seed", 6).out


def test_bench_with_several_workers(cli):
    result = cli("bench", story(GARDEN), "--runs", 2, "--workers", 2, "--json")
    assert [run["won"] for run in result.json["runs"]] == [True] * 4


def test_numbers_chosen_before_their_choices_were_seen_are_not_taken():
    name = story(GARDEN)
    planned = play(name, "choose(3)\nchoose(3)", "choose(1)\nchoose(1)", "choose(2)")
    replies = (calling(*[("choose", {"number": n})] * 2) for n in (3, 1, 2))
    called = play(name, *replies, strategy="full-history")
    assert actions(planned) == actions(called) == [["choose", n] for n in (3, 1, 2)]


def test_a_number_that_failed_may_be_taken_at_a_later_choice():
    run = play(story(GARDEN), *(f"choose({n})" for n in (3, 2, 1, 2)))
    assert run.won and [step.outcome.ok for step in run.steps] == [True, False, True, True]


def test_a_person_types_a_number_or_a_choices_text(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("9\ndance\ngo out\n１\nchoose 2\n"))
    result = cli("play", story(GARDEN))
    assert result.status == 0
    assert "from 1 to 3" in result.out and "Not understood" in result.out


def test_a_storys_text_cannot_work_the_terminal(cli, monkeypatch):
    name = story("\x1bc Hello.\n* [Go\x1bc] # ending: \x1bc\n-> END\n* {false} \x1bc\n-> END")
    monkeypatch.setattr("sys.stdin", io.StringIO("1\n"))
    for command in ("check", "play", "run"):
        result = cli(command, name)
        assert result.status == 0 and "\x1b" not in result.out + result.err


def test_a_path_from_check_replays_to_its_error(cli):
    name = story("* [Roll]\n{RANDOM(1, 6) == 6: -> six}\n-> END\n== six\nSix, and then")
    checked = cli("check", name, "--json")
    problem = checked.json["problems"][0]
    assert (checked.status, problem["kind"], problem["line"]) == (1, "loose-end", 5)
    Path("path.json").write_text(json.dumps(problem["path"]))
    replayed = cli("replay", name, "path.json", "--seed", problem["seed"])
    assert "story.ink, line 5: ran out of content" in replayed.out
    assert cli("replay", name, "path.json").status == 0


def test_an_mcp_client_plays_a_served_story():
    Path("garden.json").write_text(open_world(story(GARDEN)).definition()["ink"])
    arguments = ["-m", "planner_exec", "serve", "ink:garden.json"]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))

    async def playing():
        async with Client(stdio_client(server, sys.__stderr__), read_timeout_seconds=60) as player:
            replies = [await player.call_tool("look", {})]
            replies += [await player.call_tool("choose", {"number": n}) for n in (1, 3, 1, 2)]
            return [reply.content[0].text for reply in replies]

    opening, hall, _, garden, end = anyio.run(playing)
    assert opening.endswith("3. Go out")
    assert hall.count("The list says") == 1
    assert garden.count("2. Rest") == 1
    assert end == "You rest.\nThe game is over: you won."
