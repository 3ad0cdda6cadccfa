"""Edits to a copy of a stage, each kept only if `check` finds that it does no harm."""

import json
from collections import Counter
from collections.abc import Iterator
from difflib import unified_diff

from pydantic import ValidationError

from planner_exec.core.environment import Action
from planner_exec.core.text import sentences
from planner_exec.playtesting.critic.changes import Change, make
from planner_exec.playtesting.critic.keys import IN_JAPANESE, respelt
from planner_exec.playtesting.critic.phrases import Refusal, say
from planner_exec.playtesting.critic.places import Places, action_key
from planner_exec.playtesting.critic.spoilers import states_answer
from planner_exec.playtesting.results import Edit
from planner_exec.playtesting.wording import in_words
from planner_exec.worlds.escape.checking import Verdict, check
from planner_exec.worlds.escape.script import COMBINE, StageFault
from planner_exec.worlds.escape.stage import Hint, Stage


class Revision:
    """A stage and the changes made to it so far."""

    def __init__(self, verdict: Verdict) -> None:
        self.original, self._verdict = verdict.stage, verdict
        self.edits: list[Edit] = []
        self._language = verdict.stage.spoken_language

    @property
    def stage(self) -> Stage:
        return self._verdict.stage

    def attempt(self, change: Change, why: str) -> None:
        """Raises `Refusal`, and lists the edit either way."""
        places, language = Places(self.stage), self._language

        def listed(old: str, new: str, is_blunt: bool = False, rejected: str = "") -> Edit:
            place = in_words(at, language)
            return Edit(place, old, new, why, is_blunt, rejected, at, change.hints_at)

        at = change.at
        try:
            at = places.spelt(at)
            # The order of a combination's items says which one is kept.
            change = change if at.tool == COMBINE else change._replace(at=at)
            change = change._replace(after=change.after and places.spelt(change.after))
            change = change._replace(hints_at=change.hints_at and places.spelt(change.hints_at))
            if change.hints_at:
                places.texts(change.hints_at)  # which refuses what the stage lacks
            old, new = self._make(change, places)
        except Refusal as refusal:
            proposed = change.in_words(language)
            self.edits.append(listed(change.old, proposed, rejected=refusal.said_in(language)))
            raise
        written = sentences(new if change.kind == "reword" else change.new)
        fresh = {*map(str.strip, written)} - {*map(str.strip, sentences(old))}
        self.edits.append(listed(old, new, any(states_answer(s, places.script, at) for s in fresh)))

    def diff(self) -> str:
        keys = IN_JAPANESE if self._language == "ja" else {}
        before, after = (
            json.dumps(
                respelt(stage.to_json(), lambda key: keys.get(key, key)),
                indent=2,
                ensure_ascii=False,
            ).split("\n")
            for stage in (self.original, self.stage)
        )
        was, now = (say(self._language, label) for label in ("original", "revised"))
        return "".join(f"{line}\n" for line in unified_diff(before, after, was, now, lineterm=""))

    def _make(self, change: Change, places: Places) -> tuple[str, str]:
        texts = make(change, places)
        try:
            edited = Stage.model_validate(places.document)
            after = Places(edited.using(*self.stage.plugins).doubting(self.stage.doubts))
        except (ValidationError, StageFault) as error:
            detail = error.cause if isinstance(error, StageFault) else error.errors()[0]["msg"]
            raise Refusal("invalid", detail=detail) from error
        if edited.to_json() == self.stage.to_json():
            raise Refusal("no change")
        notes = edited.notes.model_copy(update={"hints": (*_hints(change, places, after),)})
        verdict = check(after.stage.model_copy(update={"notes": notes}))
        if harm := next(_harms(self._verdict, verdict, change), None):
            raise harm
        self._verdict = verdict
        return texts


def _hints(change: Change, before: Places, after: Places) -> list[Hint]:
    """Quotations follow a rewording, and a new hint is noted so that a playtest can judge it."""
    hints = []
    for hint in before.stage.notes.hints:
        if change.kind != "reword" or after.bears_out(hint) or not before.bears_out(hint):
            hints.append(hint)
            continue
        reworded = hint.quote.replace(change.old, change.new).strip() if change.old else ""
        quotes = filter(None, (reworded, change.new))
        requoted = (hint.model_copy(update={"quote": quote}) for quote in quotes)
        hints += [*filter(after.bears_out, requoted)][:1]
    if change.hints_at and change.at.args and change.new:
        step, source = after.noted(change.hints_at), after.noted(change.at)
        added = Hint(step=step, source=source, quote=change.new)
        is_noted = any(_link(hint) == _link(added) and added.quote in hint.quote for hint in hints)
        # The notes have no word for the opening, or for reaching an ending.
        hints += [added] * (not is_noted and after.bears_out(added))
    return hints


def _link(hint: Hint) -> list[tuple[str, ...]]:
    return [action_key(Action(noted[0], noted[1:])) for noted in (hint.step, hint.source)]


def _harms(before: Verdict, after: Verdict, change: Change) -> Iterator[Refusal]:
    if not after.solvable:
        yield Refusal("unsolvable")
    # A rewording cannot alter what is possible, so it needs no proof that the original lacks.
    if not after.exhaustive and change.kind != "reword":
        yield Refusal("cut-short")
    fatal = {softlock.path[-1] for softlock in before.softlocks}
    for softlock in after.softlocks:
        if softlock.path[-1] not in fatal:
            yield Refusal("softlock", softlock.path[-1])
    # A warning's wording shifts as its cause is partly mended, so warnings are only counted.
    grown = Counter(p.kind for p in after.problems) - Counter(p.kind for p in before.problems)
    known = {problem.message for problem in before.problems}
    for problem in after.problems:
        counts = problem.severity == "error" or problem.kind in grown
        if counts and problem.kind != "softlock" and problem.message not in known:
            yield Refusal(problem.kind, detail=problem.message)
