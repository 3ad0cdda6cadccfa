import json

import pytest

from planner_exec import Agent, load_stage
from planner_exec.playtesting.players.blind import play_blind
from planner_exec.trace.events import Fault, Unparsed
from planner_exec.worlds.escape.stage import Hint
from support import DATA, act, reaction, stage, thing
from support.dial import vault
from support.yard import (
    CLUE,
    HINT,
    LOOK,
    OIL_GATE,
    OTHER_HINT,
    POSTER,
    WRONG,
    analysed,
    because,
    guess,
    run_of,
    yard,
)


def encounter(world, *turns, **options):
    [puzzle] = analysed(world, run_of(world, *turns, **options)).puzzles
    return puzzle.encounters[0]


def test_gpt_4o_never_read_the_manual_and_found_the_fuel_by_trial():
    lab = load_stage("lab")
    actions = [act(*a) for a in json.loads((DATA / "lab.gpt-4o.actions.json").read_text())]
    analysis = analysed(lab, run_of(lab, actions, model="human"))
    met = {puzzle.action: puzzle.encounters[0] for puzzle in analysis.puzzles}
    manual, fuel = (
        act("use_item", "manual", "lab bench"),
        act("combine_item", "pure water", "fuel gel"),
    )
    assert [(text.source, text.is_clue) for text in analysis.unread] == [(manual, True)]
    assert analysis.skipped_clues == {manual: (0,)}
    assert [action for action in met if met[action].how == "guessed"] == [fuel]
    assert (met[fuel].delay, met[fuel].wasted, met[fuel].stall) == (10, 2, "never seen")
    assert (met[manual].how, met[manual].stall) == ("unsolved", "not acted on")
    assert analysis.agent_faults == {"stale names": 2}


@pytest.mark.parametrize(
    ("turns", "how", "stall"),
    [
        ([[because(OIL_GATE)]], "reasoned", None),
        ([[WRONG[0], because(OIL_GATE)]], "reasoned", None),
        ([[guess(OIL_GATE)]], "guessed", "not acted on"),
        ([[(OIL_GATE, "Not a guess: it is dry", POSTER)]], "reasoned", None),
        ([WRONG[:2], [OIL_GATE]], "guessed", "not acted on"),
        ([WRONG, [because(OIL_GATE)]], "guessed", "not acted on"),
        ([WRONG[:1], OIL_GATE, [because(OIL_GATE)]], "assisted", "not acted on"),
        ([WRONG], "unsolved", "not acted on"),
        ([WRONG[:1]], "unsolved", None),
    ],
)
def test_how_a_puzzle_was_solved(turns, how, stall):
    met = encounter(yard(HINT), LOOK, *turns)
    assert (met.how, met.stall) == (how, stall)


def test_a_puzzle_that_never_became_possible_has_no_difficulty():
    world = yard(HINT)
    [puzzle] = analysed(world, run_of(world, LOOK[1:])).puzzles
    assert (puzzle.encounters[0].how, puzzle.difficulty) == ("not reached", None)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"prompt": "poster: [s2] The hinge squeals.\n[s2] It is  bone dry."}, "not acted on"),
        ({"prompt": "poster: The hinge squeals."}, "forgotten"),
        ({"model": "human"}, "not acted on"),
        ({"model": "offline"}, "unknown"),
    ],
)
def test_a_hint_is_blamed_only_while_it_is_in_the_prompt(options, cause):
    assert encounter(yard(HINT), LOOK, WRONG, [OIL_GATE], **options).stall == cause


def test_a_hint_read_in_the_same_plan_was_not_seen_in_time():
    assert encounter(yard(HINT), [*LOOK, *WRONG, OIL_GATE]).stall == "never seen"


def test_a_player_who_finds_the_clue_late_and_follows_it_has_reasoned():
    met = encounter(yard(HINT), LOOK[:1], WRONG, LOOK[1:2], [because(OIL_GATE, 5)])
    assert (met.how, met.stall, met.wasted, met.delay) == ("reasoned", "never seen", 3, 5)


def test_without_notes_the_clue_is_the_text_that_solvers_cite():
    world = yard()
    solver, lost = run_of(world, LOOK, [because(OIL_GATE)]), run_of(world, LOOK[:1], WRONG)
    [puzzle] = analysed(world, solver, lost).puzzles
    assert [(hint.source, hint.quote) for hint in puzzle.cited] == [(("examine", "poster"), CLUE)]
    assert [met.stall for met in puzzle.encounters] == [None, "never seen"]


def test_with_no_clue_known_the_critic_may_propose_one():
    assert encounter(yard(), LOOK, WRONG).stall == "no hint"
    assert encounter(yard(OTHER_HINT), LOOK, WRONG).stall == "no hint"
    [puzzle] = analysed(yard(), run_of(yard(), LOOK, WRONG), hints=[Hint(**HINT)]).puzzles
    assert puzzle.encounters[0].stall == "not acted on"


def test_the_agents_faults_are_never_evidence():
    world = yard(HINT)
    stale = [
        act("use_item", "oil", "hinge"),
        act("use_item", "grease", "gate"),
        act("examine", "oil"),
    ]
    turns = LOOK, stale, Unparsed(2, "?"), Fault(3, "down", False)
    analysis = analysed(world, *[run_of(world, *turns, end="max_turns")] * 2)
    assert {(e.wasted, e.stall) for e in analysis.puzzles[0].encounters} == {(0, None)}
    assert analysis.shared_mistakes == ()
    assert analysis.agent_faults == {
        "parse failures": 2,
        "stale names": 6,
        "budget stops": 2,
        "service errors": 2,
    }
    assert encounter(world, *turns, OIL_GATE, [OIL_GATE]).stall == "unknown"


def test_an_attempt_is_wasted_once_and_only_on_open_puzzles_that_it_touches():
    world = yard(HINT, more=[thing("bin", reaction("", "rag"))])
    before_the_oil = [act("examine", "bin"), act("use_item", "rag", "gate")]
    after = [act("use_item", "rag", "stove"), WRONG[0], act("use_item", "OIL", "Stove")]
    assert encounter(world, before_the_oil, LOOK, after).wasted == 1


def test_the_right_attempt_too_early_is_no_mistake():
    world = stage(
        thing("shelf", reaction("", "oil")),
        thing("lever", reaction("", id="pulled")),
        thing("gate", reaction("oil", "goal", requires="pulled")),
    )
    run = run_of(world, [LOOK[0], OIL_GATE, act("examine", "lever"), OIL_GATE])
    analysis = analysed(world, run, run)
    assert analysis.shared_mistakes == ()
    assert analysis.puzzles[0].encounters[0].delay == 1


def test_a_shared_mistake_names_the_text_that_the_players_agree_on():
    world = yard(HINT)
    runs = (run_of(world, LOOK, [because(WRONG[0]), because(WRONG[1], n)]) for n in (3, 4))
    stove, clock = analysed(world, *runs).shared_mistakes
    assert (stove.runs, stove.relied_on, stove.clue_text) == ((0, 1), LOOK[1], CLUE)
    assert stove.aimed_at == (OIL_GATE,)
    assert (clock.action, clock.relied_on) == (WRONG[1], None)


def test_a_gimmick_is_one_puzzle(tmp_path):
    world = vault()
    turns = [act("turn", "safe", position) for position in (1, 2, 7)]
    run = run_of(world, turns, [act("use_item", "key", "door")])
    safe, door = analysed(world, run, blind=[play_blind(world, 0, tmp_path)]).puzzles
    assert (safe.action, safe.encounters[0].delay) == (act("solve", "safe"), 3)
    assert safe.blind_wasted is None
    assert door.encounters[0].delay == 1


def test_difficulty_is_measured_against_the_blind_player():
    world = yard(HINT, more=[thing("bin")])
    blind = run_of(world, LOOK, [*WRONG, act("use_item", "oil", "bin"), OIL_GATE], model="blind")
    run = run_of(world, LOOK, [WRONG[0], because(OIL_GATE)])
    [puzzle] = analysed(world, run, blind=[blind]).puzzles
    assert (puzzle.blind_wasted, puzzle.difficulty) == (4, 0.25)


@pytest.mark.parametrize("name", ["lab-ja", "assay-office"])
def test_a_real_trace_is_followed_to_its_end(name, tmp_path):
    world = load_stage(name)
    run = Agent(out=tmp_path).run(world)
    analysis = analysed(world, run)
    solved = {p.action for p in analysis.puzzles if p.encounters[0].delay is not None}
    assert run.won
    assert not analysis.judges_hints
    assert solved >= {a for a in analysis.verdict.solution if a.tool == "use_item"}
    # What an algorithm solves says nothing of a player.
    assert "solve" not in [action.tool for action in solved]
