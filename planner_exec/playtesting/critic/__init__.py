"""A model reads the analysis and the stage and proposes edits, none of which is taken on trust."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from planner_exec.core.messages import Message
from planner_exec.core.usage import Usage
from planner_exec.playtesting.critic.applying import apply_edits
from planner_exec.playtesting.critic.prompt import MAX_EDITS, opening, retry, wanting_a_clue
from planner_exec.playtesting.critic.review import Review
from planner_exec.playtesting.results import Analysis, Critique, Finding
from planner_exec.trace.events import Reply
from planner_exec.worlds.escape.checking import Verdict

__all__ = ["MAX_EDITS", "Ask", "apply_edits", "criticise"]

Ask = Callable[[Sequence[Message]], Awaitable[Reply | None]]
"""One metered turn. None if a limit or a fault ended it."""


async def criticise(
    analysis: Analysis, findings: Sequence[Finding], ask: Ask, model_name: str
) -> Critique:
    """Of a stage, in at most two turns: what cannot be used is sent back once, with the reasons."""
    verdict = analysis.verdict
    assert isinstance(verdict, Verdict)
    messages, usage = opening(verdict.stage, analysis, findings), Usage()
    review = Review(verdict, [puzzle.action for puzzle in wanting_a_clue(analysis)])
    for _ in range(2):
        reply = await ask(tuple(messages))
        if reply is None:
            review.remark("unanswered")
            break
        usage += reply.usage
        faults = await asyncio.to_thread(review.take, reply)
        if not faults:
            break
        messages += [Message("assistant", reply.message.text or "(empty)"), retry(faults)]
    else:
        for step in review.unjudged:
            review.remark("unjudged", step)
    diff = review.revision.diff()
    return Critique(
        model=model_name,
        usage=usage,
        judgements=tuple(review.judgements.values()),
        edits=tuple(dict.fromkeys(review.revision.edits)),
        revised=review.revision.stage if diff else None,
        diff=diff,
        problems=tuple(dict.fromkeys(review.problems)),
        clueless=tuple(review.clueless),
    )
