"""A small stage, and runs of it written out turn by turn."""

from pathlib import Path

from planner_exec import Action
from planner_exec.agent.results.run import Run
from planner_exec.core.messages import Message
from planner_exec.core.usage import Usage
from planner_exec.playtesting.analysis import analyse
from planner_exec.playtesting.analysis.findings import findings as find
from planner_exec.playtesting.analysis.stage_puzzles import StagePuzzles
from planner_exec.playtesting.results import Critique, Judgement
from planner_exec.trace.events import Assist, End, Request, Start, Step
from planner_exec.worlds.escape.checking import check
from planner_exec.worlds.escape.engine import EscapeGame
from support import act, reaction, stage, thing

CLUE = "The hinge squeals. It is bone dry."
LOOK = [act("examine", name) for name in ("shelf", "poster", "gate", "stove", "clock", "pump")]
POSTER = 2  # the step of LOOK that reads the poster
OIL_GATE = act("use_item", "oil", "gate")
WRONG = [act("use_item", "oil", name) for name in ("stove", "clock", "pump")]
HINT = {"step": OIL_GATE.as_list(), "source": ["examine", "poster"], "quote": CLUE}
OTHER_HINT = {"step": ["examine", "shelf"], "source": ["examine", "clock"]}


def yard(*hints, poster=CLUE, more=(), **fields):
    return stage(
        thing("shelf", reaction("", "oil", message="A can.")),
        thing("poster", message=poster),
        thing("gate", reaction("oil", "goal"), message="Shut."),
        *(thing(name, message=f"A {name}.") for name in ("stove", "clock", "pump")),
        *more,
        notes={"hints": hints},
        **fields,
    )


def because(action, clue=POSTER):
    return action, "the text says so", clue


def guess(action):
    return action, "guess", None


def run_of(world, *turns, model="model", prompt=None, end="gave_up"):
    """A turn is a list of actions, or an event. The prompt holds all that was read, by default."""
    game = EscapeGame(world)
    events, steps = [Start(world.name, "planner", model, 0, game.view())], []
    for number, turn in enumerate(turns, 1):
        if not isinstance(turn, list):
            events.append(Assist(len(steps), turn) if isinstance(turn, Action) else turn)
            continue
        if model not in ("human", "blind"):
            text = " ".join(step.outcome.text for step in steps) if prompt is None else prompt
            events.append(Request(number, "planner", model, (Message("user", text),), (), Usage()))
        for move in turn:
            action, *attribution = move if isinstance(move, tuple) else (move,)
            steps.append(Step(len(steps) + 1, number, action, game.step(action), "", *attribution))
            events.append(steps[-1])
    return Run([*events, End("won" if game.state.won else end)], Path())


def analysed(world, *runs, blind=(), hints=()):
    critique = Critique("critic", Usage(), tuple(Judgement(hint, "") for hint in hints))
    return analyse(StagePuzzles(check(world)), runs, blind, critique)


def findings(analysis):
    return find(analysis, StagePuzzles(analysis.verdict))
