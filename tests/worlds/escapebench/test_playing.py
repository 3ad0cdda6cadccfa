import pytest

from planner_exec.worlds import open_world
from support import act, calling, play, prompts, requests

UP, DOWN = ("move", "Up the ladder"), ("move", "Down the ladder")
GATHER = [
    *[("click", name) for name in ("bell", "pole", "lantern")],
    UP,
    *[("click", name) for name in ("hook", "gaff", "loose rung")],
    DOWN,
]
CRAFT = [("craft", "hook", "pole"), ("craft", "gaff", "pole")]
OPEN = [("apply", "peg", "hatch"), ("apply", "gaff", "hatch")]
TO_THE_LOCK = [*GATHER, *CRAFT, *OPEN, ("move", "Through the hatch")]
UNLOCK = ("input", "0451", "padlock")


def do(world, *actions):
    """The last outcome. All before it must work."""
    *earlier, last = [world.step(act(*action)) for action in actions]
    assert all(outcome.ok for outcome in earlier)
    return last


@pytest.fixture
def world(boathouse):
    return open_world(boathouse())


def test_the_solution_wins_with_full_progress_and_reset_undoes_it(world):
    start = world.view()
    assert (start.place, start.score) == ("boathouse", 0)
    outcome = do(world, *TO_THE_LOCK, UNLOCK)
    assert (outcome.won, outcome.done, world.view().score) == (True, True, 1)
    world.reset()
    assert world.view() == start


def test_nothing_hidden_is_shown(world):
    seen = repr([world.view(), do(world, UP), world.view(), do(world, ("click", "hook"))])
    assert "Nets hang" in seen
    for secret in ("0451", "jetty", "Through the hatch", "iron hook", "stout peg", "sound gaff"):
        assert secret not in seen


def test_a_scene_is_described_in_an_outcome_once_and_in_the_notes_always(world):
    first, again = do(world, UP), do(world, DOWN, UP)
    line = "gaff (Under the nets; can be taken): A gaff with no shaft."
    assert line in first.text
    assert line not in again.text
    assert line in world.view().notes
    assert again.revealed == ("gaff", "Down the ladder")


def test_tools_add_up_and_the_last_reports_every_change(world):
    first = do(world, *GATHER, *CRAFT, OPEN[1])
    assert (first.lost, first.revealed) == (("gaff",), ())
    last = do(world, OPEN[0])
    assert (last.lost, last.revealed, last.removed) == (
        ("peg",),
        ("Through the hatch",),
        ("hatch",),
    )
    assert "lantern: The draught clears the glass, on which 0451" in last.text


def test_an_item_becomes_a_tool(world):
    outcome = do(world, ("click", "bell"), UP, ("click", "LOOSE RUNG"))
    assert (outcome.gained, outcome.removed) == (("peg",), ("loose rung",))


@pytest.mark.parametrize("pair", [("hook", "pole"), ("pole", "hook")])
def test_crafting_works_in_either_order(world, pair):
    outcome = do(world, *GATHER, ("craft", *pair))
    assert outcome.lost == ("hook",)
    assert "pole: A pole with a hook on it." in outcome.text


def test_a_click_can_be_repeated_but_counts_once(world):
    do(world, ("click", "bell"))
    score = world.view().score
    assert do(world, ("click", "bell")).ok
    assert world.view().score == score > 0


@pytest.mark.parametrize(
    ("before", "action", "reply"),
    [
        ([], ("move", "loft"), "no such exit"),
        ([], ("move", "Through the hatch"), "no such exit"),
        ([], ("click", "hatch"), "It will not lift. It needs a tool."),
        ([], ("click", "GAME END!"), "no such item"),
        ([], ("apply", "GAME END!", "hatch"), "do not hold"),
        ([], UNLOCK, "no such item"),
        ([], ("input", 451, "hatch"), "text arguments"),
        ([], ("click",), "click(target)"),
        ([], ("route", "jetty"), "move(exit)"),
        ([UP], ("click", "loose rung"), "only be looked at"),
        (GATHER, ("apply", "gaff", "hatch"), "It will not lift."),
        (GATHER, ("craft", "gaff", "pole"), "do not fit"),
        (GATHER, ("craft", "pole", "pole"), "do not fit"),
        (TO_THE_LOCK, ("input", "451", "padlock"), "It needs a code."),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(world, before, action, reply):
    game = world.world
    assert all(game.step(act(*earlier)).ok for earlier in before)
    view, outcome = game.view(), do(game, action)
    assert (outcome.ok, outcome.won, game.view()) == (False, False, view)
    assert reply in outcome.text


def test_an_answer_keeps_its_case_commas_and_spaces(boathouse):
    world = open_world(boathouse("input, 0451", "input, Ebb,  flow"))
    assert not do(world, *TO_THE_LOCK, ("input", "ebb,  flow", "padlock")).ok
    assert not do(world, ("input", "Ebb, flow", "padlock")).ok
    assert do(world, ("input", " Ebb,  flow ", "padlock")).won


def test_reading_the_winning_words_does_not_win(boathouse):
    world = open_world(boathouse("Nets hang from the rafters.", "GAME END!"))
    outcome = do(world, UP)
    assert "GAME END!" in outcome.text
    assert not outcome.won


def test_the_planner_is_shown_the_scene_and_remembers_a_clue(boathouse):
    plan = "\n".join(f"{tool}({', '.join(args)})" for tool, *args in TO_THE_LOCK)
    run = play(boathouse(), plan, "input(0451, padlock)")
    assert run.won
    assert "Two empty sockets" in prompts(run)[0]
    assert "0451" not in prompts(run)[0]
    assert "0451" in prompts(run)[1]


def test_a_baseline_is_told_the_clue_and_wins(world):
    names = {tool.name: [p.name for p in tool.parameters] for tool in world.view().tools}
    calls = [(t, dict(zip(names[t], args, strict=True))) for t, *args in [*TO_THE_LOCK, UNLOCK]]
    run = play(world, calling(*calls[:-1]), calling(calls[-1]), strategy="full-history")
    assert run.won
    assert any("0451 is scratched" in message.text for message in requests(run)[-1].messages)
