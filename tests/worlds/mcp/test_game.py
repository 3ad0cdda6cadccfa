import pickle
import re
import shlex
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from planner_exec import Agent, Budget, Environment, Outcome, Tool, View, playtest
from planner_exec.core.errors import CannotResume, InputError, WorldFailed
from planner_exec.worlds import open_world
from planner_exec.worlds.mcp.game import _verb
from planner_exec.worlds.tools.functions import tool_of
from support import ROOT, act, play, scripted

CELLAR = "mcp:" + shlex.join([sys.executable, str(Path(__file__).with_name("cellar_server.py"))])
EXAMPLE = ROOT / "examples" / "godot"
FERRY = "mcp:" + shlex.join(
    map(
        str,
        [
            sys.executable,
            EXAMPLE / "server.py",
            "godot3-server",
            "--path",
            EXAMPLE,
            "--script",
            "ferry.gd",
        ],
    )
)


def test_a_games_replies_become_views_and_outcomes():
    with closing(open_world(CELLAR)) as world:
        world.reset(7)
        first = world.view()
        assert (first.task, first.place, first.inventory) == ("Get out.", "cellar", ("coin 7",))
        assert [tool.name for tool in first.tools] == ["take", "go", "say"]
        take = first.tool("take")
        assert take.parameters[0].among == "visible" and "among" not in str(take.schema)
        for refused in (act("answer", "out"), act("start_game", 1), act("take", "well"), act("go")):
            assert not world.step(refused).ok and world.view() == first
        assert world.step(act("go", "in")) == Outcome(False, "Which way is that?", understood=False)

        taken = Outcome(True, "Taken.", gained=("鍵",), lost=("coin 7",), removed=("鍵",))
        assert world.step(act("take", "鍵")) == taken
        assert world.view() == replace(first, inventory=("鍵",), visible=("well",), score=1)
        lost = Outcome(True, "You fall.", done=True, ending="drowned")
        assert world.step(act("go", "well")) == lost
        assert world.step(act("say", '{"text": "Yes.", "won": true}')).done

        for reply, cause in [
            ("Hello.", "it is not a JSON object"),
            ("{}", "text: Field required"),
            ('{"text": "", "inventory": "key"}', "inventory: Input should be a valid array"),
        ]:
            with pytest.raises(WorldFailed, match=f"reply to say cannot be read: {cause}"):
                world.step(act("say", reply))
        with pytest.raises(CannotResume, match=r"now answers go\(up\) differently"):
            world.restore(act("go", "up"), Outcome(True, "You fly."))
    assert pickle.loads(pickle.dumps(world)).view() == world.view()


def test_a_misspelt_list_of_names_is_refused():
    tool = tool_of("take", "", {"properties": {"thing": {"among": "visble"}}}, None)
    with pytest.raises(InputError, match=r"take: .* did you mean 'visible'"):
        _verb(tool)


def test_a_resumed_run_finds_the_game_as_it_left_it():
    assert not play(CELLAR, "take(鍵)", budget=Budget(turns=1)).won
    run = Agent(scripted("go(out)")).run(CELLAR, resume=True)
    assert run.won and run.actions == 2


class Corridor(Environment):
    """Like a game behind a server, it does not say that it is deterministic."""

    def reset(self, seed=0):
        pass

    def view(self):
        return View("Get out.", (Tool("knock"),), place="corridor")

    def step(self, action):
        return Outcome(True, "Nobody comes.")


def test_a_player_who_repeats_itself_in_a_game_is_stopped():
    assert play(Corridor(), "knock()", budget=Budget(turns=20)).stop_reason == "no_progress"


def test_a_playtest_has_the_games_milestones():
    model = scripted("take(鍵)", "go(up)", "go(out)")
    analysis = playtest(CELLAR, model=model, personas=["expert"], critic=False).results.analysis
    assert [run.won for run in analysis.runs] == [True]
    assert [puzzle.action.as_list() for puzzle in analysis.puzzles] == [
        ["gain", "鍵"],
        ["arrive", "hall"],
        ["reach", "freed"],
    ]


def read_the_tide(messages):
    [hour] = re.findall(r"High tide is at (\d+)", messages[-1].text)
    return f"enter_code({hour}, locker)\ngo(jetty)\nuse(matches, lamp)"


@pytest.mark.godot
def test_the_example_is_playtested_in_godot():
    model = scripted("go(hut)\nexamine(tide table)", read_the_tide, "examine(鍵)", "go(rowboat)")
    results = playtest(FERRY, model=model, personas=["expert"], runs=2, critic=False).results
    won, lost = results.analysis.runs
    assert (won.won, won.score, lost.steps[-1].outcome.ending) == (True, 2, "sunk")
    assert [puzzle.action.as_list() for puzzle in results.analysis.puzzles] == [
        ["arrive", "hut"],
        ["gain", "matches"],
        ["reach", "aboard"],
    ]
