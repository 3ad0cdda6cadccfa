"""A winning dialogue, found with the goal in hand. It is for `check`, and never for a player."""

from collections.abc import Iterator, Sequence
from itertools import islice, permutations

from planner_exec.gimmicks.dialogue.acts import BOOK, THANK, Intent, Move, key
from planner_exec.gimmicks.dialogue.conversation import Conversation, Rules
from planner_exec.gimmicks.dialogue.domain import Goal

_MOST_ORDERS = 120


def winning_moves(rules: Rules, seed: int) -> list[Move]:
    """Raises ValueError, saying why, if the seed's goal cannot be served."""
    goal, knowledge = rules.goal_for(seed), rules.domain.knowledge
    wanted = ", ".join(f"{slot}={value}" for slot, value in goal.wants.items())
    failure = f"goal {rules.goal_number(seed)} cannot be served"
    entries = [rules.domain.knowledge_base[number] for number in knowledge.fitting(goal.wants)]
    if not entries:
        raise ValueError(f"{failure}: no entry has {wanted}")
    if not any(all(slot in entry for slot in goal.asks) for entry in entries):
        raise ValueError(f"{failure}: no entry with {wanted} gives {' and '.join(goal.asks)}")
    endings = set()
    # Each answer narrows the entries, so one order can find them all where another does not.
    for questions in islice(permutations(goal.asks), _MOST_ORDERS):
        conversation, moves = Conversation(rules, seed), []
        for move in _moves(conversation, goal, questions):
            moves.append(move)
            conversation.play(move)
            if conversation.ending:
                break
        if conversation.ending == "won":
            return moves
        endings.add(conversation.ending)
    if "timeout" in endings:
        raise ValueError(f"{failure} within {rules.max_turns} turns with seed {seed}")
    raise ValueError(f"{failure}: the commonest answers lead only to entries that lack the others")


def _moves(conversation: Conversation, goal: Goal, questions: Sequence[str]) -> Iterator[Move]:
    def unheard() -> list[str]:
        wishes = conversation.notes()["wishes"]
        return [s for s, value in goal.wants.items() if key(wishes.get(s, "")) != key(value)]

    if questions and unheard():
        yield Move(Intent.REQUEST, questions[0])
    while slots := unheard():
        yield Move(Intent.REQUEST, slots[0])
    yield from (Move(Intent.INFORM, slot) for slot in questions)
    yield from (BOOK, THANK)
