"""A scripted critic."""

import asyncio
import json

from planner_exec.core.messages import Message
from planner_exec.core.usage import Usage
from planner_exec.playtesting.critic import criticise
from planner_exec.playtesting.results import Analysis, Encounter, PuzzleRecord
from planner_exec.trace.events import Reply
from planner_exec.worlds.escape.checking import check
from support import act

NOTHING = {"edits": []}


def stalled(action, hints=(), **more):
    encounters = (Encounter(0, "guessed", 20, 17, "unknown"),)
    return PuzzleRecord(act(*action), hints, encounters, 12, 1, **more)


def criticised(stage, *replies, puzzles=(), findings=(), heard=None):
    analysis = Analysis(check(stage), puzzles=(*puzzles,), judges_hints=True)
    script = list(replies)

    async def ask(messages):
        if heard is not None:
            heard.append(messages)
        if (reply := script.pop(0)) is None:
            return None
        text = reply if isinstance(reply, str) else json.dumps(reply)
        return Reply(1, "critic", Message("assistant", text), Usage(100, output_tokens=10))

    result = asyncio.run(criticise(analysis, findings, ask, "scripted"))
    assert not script
    return result


def edits(*entries):
    return {"edits": entries}


def reword(at, old, new, **more):
    return {"kind": "reword", "at": at, "old": old, "new": new, "why": "Clearer.", **more}
