"""Acts into sentences by a domain's templates, and the character's sentences back into acts."""

from collections.abc import Iterator

from planner_exec.gimmicks.dialogue.acts import ANY, BOOKING, NO_MATCH, Act, Intent, key
from planner_exec.gimmicks.dialogue.domain import Domain
from planner_exec.gimmicks.dialogue.wording import (
    DEFAULT_TEMPLATES,
    LANGUAGES,
    Language,
    Words,
    fill,
)

_WORDLESS = (Intent.REQUEST, Intent.INFORM)


class Voice:
    def __init__(self, domain: Domain, language: Language) -> None:
        """Raises ValueError if a clause of the character's could mean two things."""
        self._domain, self.language = domain, language
        self._gap, self.comma = ("", "、") if language == "ja" else (" ", ", ")
        self._values = {
            (slot, key(value)): domain.words(slot, value).spoken(language) or value
            for slot, values in domain.vocabulary.items()
            for value in values
        }
        self.topics = {
            name: slot.name.spoken(language) or name.replace("_", " ")
            for name, slot in domain.slots.items()
        }
        self._meanings = self._every_meaning()

    def either(self, words: Words) -> str:
        """In the other language, if not in this one."""
        return words.spoken(self.language) or next(words.every(), "")

    def value(self, slot: str, value: str) -> str:
        return self._values.get((slot, key(value)), value)

    def line(self, name: str, slot: str = "", **values: str) -> str:
        """By the slot's own template, else the domain's, else the default."""
        owners = [self._domain.slots[slot].templates] if slot else []
        given = (getattr(o, name).spoken(self.language) for o in (*owners, self._domain.templates))
        default = DEFAULT_TEMPLATES[name][LANGUAGES.index(self.language)]
        return fill(next(filter(None, given), default), slot=self.topics.get(slot, ""), **values)

    def character(self, act: Act) -> str:
        clauses = [] if act.intent in _WORDLESS else [self.line(act.intent)]
        clauses += [self._statement(slot, value) for slot, value in act.informs.items()]
        clauses += [self._question(slot) for slot in act.requests]
        return self._gap.join(clauses) or self.line("mumble")

    def player(self, act: Act) -> str:
        """What the tracker looked up for the player. Empty for an act that needs no lookup."""
        if BOOKING in act.informs:
            if act.informs[BOOKING] == NO_MATCH:
                return self.line("no_booking")
            booked = (self.noted(s, value) for s, value in act.informs.items() if s != BOOKING)
            return self.line("booking", values=self.comma.join(booked))
        if act.intent == Intent.MULTIPLE_CHOICE:
            [slot] = act.requests
            options = " / ".join(self.value(slot, option) for option in act.options)
            return self.line("offer" if options else "no_answer", slot, values=options)
        for slot, value in act.informs.items():
            name = "no_answer" if value == NO_MATCH else "answer"
            return self.line(name, slot, value=self.value(slot, value))
        return ""

    def noted(self, slot: str, value: str) -> str:
        return f"{self.topics[slot]}={self.value(slot, value)}"

    def hear(self, utterance: str) -> Act:
        """Reads the character's words alone: each time, the longest clause that they begin with."""
        intent: Intent | None = None
        informs: dict[str, str] = {}
        requests: list[str] = []
        while utterance:
            beginnings = (utterance[:end] for end in range(len(utterance), 0, -1))
            clause = next((start for start in beginnings if start in self._meanings), None)
            if clause is None:
                break
            meaning = self._meanings[clause]
            intent = intent if meaning.intent in _WORDLESS else meaning.intent
            informs.update(meaning.informs)
            requests += meaning.requests
            utterance = utterance[len(clause) :].lstrip()
        plain = Intent.REQUEST if requests else Intent.INFORM
        return Act(intent or plain, informs, tuple(requests))

    def _every_meaning(self) -> dict[str, Act]:
        found: dict[str, Act] = {}
        for meaning in self._clauses():
            clause = self.character(meaning)
            if (other := found.setdefault(clause, meaning)) != meaning:
                both = f"{_described(other)} and {_described(meaning)}"
                raise ValueError(f"templates: {clause!r} would mean both {both}")
        return found

    def _clauses(self) -> Iterator[Act]:
        yield from (Act(intent) for intent in Intent if intent != Intent.REQUEST)
        yield Act(Intent.REQUEST, requests=(BOOKING,))
        for slot, values in self._domain.vocabulary.items():
            yield Act(Intent.REQUEST, requests=(slot,))
            yield from (Act(Intent.INFORM, {slot: value}) for value in (ANY, NO_MATCH, *values))

    def _statement(self, slot: str, value: str) -> str:
        name = {ANY: "indifferent", NO_MATCH: "unanswered"}.get(value, "wish")
        return self.line(name, slot, value=self.value(slot, value))

    def _question(self, slot: str) -> str:
        return self.line("ready") if slot == BOOKING else self.line("question", slot)


def _described(act: Act) -> str:
    parts = [*(f"{slot}={value}" for slot, value in act.informs.items()), *act.requests]
    return f"{act.intent}({', '.join(parts)})"
