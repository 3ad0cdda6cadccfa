"""Which puzzles of a stage an edit can affect, by their rules or by their clues."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from planner_exec.core.environment import Action
from planner_exec.core.text import name_key, sentences
from planner_exec.playtesting.analysis.playthrough import OPENING
from planner_exec.playtesting.analysis.stage_puzzles import StagePuzzles, things_in
from planner_exec.playtesting.editions.renaming import renamed_text, renames, strings
from planner_exec.playtesting.editions.replaying import renamed_action
from planner_exec.worlds.escape.checking import Verdict
from planner_exec.worlds.escape.script import COMBINE, EXAMINE, GO, HINT, TALK
from planner_exec.worlds.escape.stage import Stage

_TEXTS = {"message", "not_yet_message"}
_PARTS_APART = {"reactions", "descriptions", "picture", "states", "lock", "gimmick", "topics"}
_FOR_THE_WHOLE_STAGE = {"areas", "flags", "counters", "move_limit"}


@dataclass
class _Part:
    """All that one action can say and do."""

    texts: list[str] = field(default_factory=list)
    rewards: list[str] = field(default_factory=list)
    """Read only once the action has worked."""
    rules: list[Any] = field(default_factory=list)


class Difference:
    def __init__(self, earlier: Mapping[str, Any], new: StagePuzzles) -> None:
        """`earlier` is a stage as JSON."""
        stage = Stage.model_validate(earlier).using(*new.stage.plugins)
        old = StagePuzzles(Verdict(stage, None, None, [], [], False, []))  # it need not be checked
        self.old, self._new = old, new
        before, self._after = _parts(old), _parts(new)
        names = (
            {name for action in parts for name in action.args} for parts in (before, self._after)
        )
        self.renames = renames(old.stage.to_json(), next(names), new.stage.to_json(), next(names))
        self._before = {
            renamed_action(action, self.renames): part for action, part in before.items()
        }

    def affected(
        self, relying: Mapping[Action, Collection[Action]], troubled: Collection[Action]
    ) -> list[Action]:
        """`relying` gives, for an action's text, the puzzles at which players leant on it.
        `troubled` are those that have findings, for which any new sentence may be meant."""
        new, readers = self._new, defaultdict(set, {s: {*ps} for s, ps in relying.items()})
        if self._has_changed(_whole(self.old), _whole(new)):
            return new.actions
        for puzzle, hints in new.hints.items():
            for hint in hints:
                readers[new.noted(hint.source)].add(puzzle)
        touched = {*self.renames.values()}  # a name is a clue too
        found = {*new.actions} - {renamed_action(a, self.renames) for a in self.old.actions}
        for source in dict.fromkeys([*self._after, *self._before]):
            before, after = self._before.get(source, _Part()), self._after.get(source, _Part())
            if self._has_changed(before.rules, after.rules):
                found |= {source, *readers[source]}
                touched |= {
                    *things_in(source),
                    *(text for _, text in strings([before.rules, after.rules])),
                }
            if self._has_changed(before.texts, after.texts):
                touched.update(things_in(source) if source.tool != HINT else ())
            found |= self._reached_by_words(source, before, after, readers[source], troubled)
        return [p for p in new.actions if p in found or not touched.isdisjoint(things_in(p))]

    def _reached_by_words(
        self,
        source: Action,
        before: _Part,
        after: _Part,
        readers: set[Action],
        troubled: Collection[Action],
    ) -> set[Action]:
        old = _sentences(
            renamed_text(text, self.renames) for text in (*before.texts, *before.rewards)
        )
        new = _sentences([*after.texts, *after.rewards])
        if not (changed := " ".join(old ^ new)):
            return set()
        named = {p for p in self._new.actions if all(name_key(n) in changed for n in things_in(p))}
        is_a_rewording = readers and len(new) <= len(old)
        if is_a_rewording:
            return (self._served_by(source, old - new) or readers) | named
        return {*readers, *named, *troubled, *([] if readers else self._next_after(source))}

    def _served_by(self, source: Action, reworded: set[str]) -> set[Action]:
        """The puzzles that the notes quote these sentences for. None if any sentence is left over,
        since that one may serve every puzzle at which the text is read."""
        served: dict[str, set[Action]] = {sentence: set() for sentence in reworded}
        for puzzle, hints in self.old.hints.items():
            quoted = _sentences(
                renamed_text(hint.quote, self.renames)
                for hint in hints
                if renamed_action(self.old.noted(hint.source), self.renames) == source
            )
            for sentence in reworded:
                if any(piece in sentence for piece in quoted):
                    served[sentence].add(renamed_action(puzzle, self.renames))
        return set().union(*served.values()) if all(served.values()) else set()

    def _next_after(self, source: Action) -> list[Action]:
        """The first puzzle on the way that can be tried after reading it."""
        puzzles, state, is_read = self._new, self._new.rules.start, False
        for step in puzzles.route or puzzles.verdict.solution:
            action = puzzles.canonical(step)
            is_read = is_read or (
                source not in puzzles.actions and puzzles.is_at_hand(source, state)
            )
            if is_read and action in puzzles.actions:
                return [action]
            state, is_read = puzzles.rules.apply(state, step)[0], is_read or action == source
        return []

    def _has_changed(self, before: object, after: object) -> bool:
        old, new = (json.dumps(part, ensure_ascii=False) for part in (before, after))
        return old != new and renamed_text(old, self.renames) != new


def _sentences(texts: Iterator[str] | list[str]) -> set[str]:
    return {name_key(sentence) for text in texts for sentence in sentences(text)} - {""}


def _whole(puzzles: StagePuzzles) -> object:
    endings = [ending.model_dump(exclude={"message"}) for ending in puzzles.stage.endings]
    return puzzles.language, puzzles.stage.model_dump(include=_FOR_THE_WHOLE_STAGE), endings


def _parts(puzzles: StagePuzzles) -> dict[Action, _Part]:
    script, stage = puzzles.script, puzzles.stage
    parts: dict[Action, _Part] = defaultdict(_Part)
    parts[OPENING].texts.append(stage.room_state)
    parts[Action(HINT)].texts += (tier for hint in stage.hints for tier in hint.tiers)
    for name, thing in script.things.items():
        part = parts[Action(EXAMINE, (name,))]
        part.rules.append(thing.model_dump(exclude=_TEXTS | _PARTS_APART, exclude_defaults=True))
        part.rules += [*thing.states, *(description.when for description in thing.descriptions)]
        for look in script.looks[name]:
            picture = [look.picture.alt, str(hash(look.picture.data))] if look.picture else []
            part.texts += [look.message, *picture]
    for action, responses in puzzles.responses.items():
        for effects in (response.effects for response in responses):
            parts[action].texts.append(effects.not_yet_message)
            parts[action].rewards.append(effects.message)
            apart = _TEXTS | {"wrong"} | ({"choices"} if action.tool == TALK else set())
            parts[action].rules.append(effects.model_dump(exclude=apart, exclude_defaults=True))
    for recipe in stage.item_combinations:
        part = parts[Action(COMBINE, (recipe.item1, recipe.item2))]
        part.rewards.append(recipe.message)
        part.rules.append(recipe.model_dump(exclude=_TEXTS))
    for room, ways in script.ways.items():
        parts[Action(GO, (room,))].rewards += (look.message for look in script.room_looks[room])
        for to, way in ways.items():
            part = parts[Action(GO, (to,))]
            part.texts.append(way.exit.not_yet_message)
            part.rewards.append(way.exit.message)
            part.rules.append([room, way.exit.when])
    return dict(parts)
