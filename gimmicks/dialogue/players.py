"""Strategies and policies as specialists."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from planner_exec import Brief, Moves
from planner_exec.gimmicks._panel import Phrase
from planner_exec.gimmicks.dialogue import controls, features, strategies
from planner_exec.gimmicks.dialogue.acts import Move
from planner_exec.gimmicks.dialogue.tracker import Notes

if TYPE_CHECKING:
    from planner_exec import Policy

# In a stage a failed dialogue is followed by another, without end.
_MOST_DIALOGUES = 3
_GAVE_UP = Phrase("{} dialogues in a row failed. {}", "会話に{}回続けて失敗した。{}")


def slot_filling(brief: Brief) -> Moves:
    return play(strategies.slot_filling, brief)


def rule(brief: Brief) -> Moves:
    return play(strategies.rule, brief)


def greedy(policy: "Policy", slots: Sequence[str]) -> strategies.Strategy:
    moves = features.moves(slots)
    policy.require(features.signature(slots), features.input_count(slots), len(moves))

    def choose(notes: Notes) -> Move:
        scores = policy.scores(features.features(notes))
        return moves[scores.index(max(scores))]

    return choose


def play(strategy: strategies.Strategy, brief: Brief) -> Moves:
    topics, language = brief.view.data["topics"], brief.view.data["language"]
    speech = brief.view.tool(controls.SAY) is not None
    failures = 0
    while True:
        move = strategy(cast(Notes, brief.view.data))
        outcome = yield controls.action_for(move, topics, language, speech)
        if outcome.won:
            return None
        failures += not outcome.ok
        if failures == _MOST_DIALOGUES:
            return _GAVE_UP(language, failures, outcome.text)
