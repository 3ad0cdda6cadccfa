"""Conditions such as `lamp is off and not has key` or `灯りが消灯 かつ 鍵を持っていない`."""

import re
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from functools import cached_property

from planner_exec.core.text import name_key
from planner_exec.worlds.escape.variables import ROOM, Mistake, Variable, Vocabulary

_DEEPEST = 20
_LONGEST = 5000  # characters
_SOME = range(1, 10**9)
_OPERATOR = re.compile(r"(\(|\)|(?<![\w-])(?:and|or)(?![\w-])|かつ|または|&&|\|\|)")
_ALL, _ANY = ("and", "かつ", "&&"), ("or", "または", "||")
_QUOTED = re.compile(r"\"([^\"]*)\"|[「“]([^」”]*)[」”]")
_HIDDEN = "\ue000{}\ue001"  # stands for a name while the words around it are read
_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    **dict.fromkeys((">=", "≥", "≧", "at least", "以上"), int.__ge__),
    **dict.fromkeys(("<=", "≤", "≦", "at most", "以下"), int.__le__),
    **dict.fromkeys((">", "more than", "above", "より大きい", "より多い"), int.__gt__),
    **dict.fromkeys(("<", "less than", "below", "未満"), int.__lt__),
}
_COMPARED = "|".join(_COMPARISONS)


@dataclass(frozen=True)
class Is:
    variable: Variable
    values: Container[int]


@dataclass(frozen=True)
class Not:
    part: "Condition"


@dataclass(frozen=True)
class All:
    parts: tuple["Condition", ...] = ()


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Condition", ...]


Condition = Is | Not | All | AnyOf
ALWAYS = All()


def holds(condition: Condition, value_of: Callable[[Variable], int]) -> bool:
    match condition:
        case Is(variable, values):
            return value_of(variable) in values
        case Not(part):
            return not holds(part, value_of)
        case All(parts):
            return all(holds(part, value_of) for part in parts)
    return any(holds(part, value_of) for part in condition.parts)


def variables_in(condition: Condition) -> Iterator[Variable]:
    if isinstance(condition, Is):
        yield condition.variable
    else:
        for part in [condition.part] if isinstance(condition, Not) else condition.parts:
            yield from variables_in(part)


def held(item: str) -> Is:
    return Is(Variable("item", item), _SOME)


def happened(event: str) -> Is:
    return Is(Variable("event", event), _SOME)


class Parser:
    """Raises `Mistake`."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._words = vocabulary
        self._hidden: list[str] = []

    @cached_property
    def _awkward(self) -> re.Pattern[str]:
        """Names that hold an operator, as `salt and pepper` does."""
        words = self._words
        labels = (label for labels in words.labels.values() for label in labels)
        names = {*words.named, *words.items, *map(name_key, labels)}
        awkward = sorted(filter(_OPERATOR.search, names), key=len, reverse=True)
        return re.compile("|".join(map(re.escape, awkward)) or "(?!)")

    def parse(self, text: str) -> Condition:
        if len(text) > _LONGEST:
            raise Mistake(f"a condition may have {_LONGEST:,} characters; make a list of several")
        self._hidden = []
        plain = re.sub("[\ue000\ue001]", "", name_key(text))
        plain = self._awkward.sub(lambda name: self._hide(name[0]), plain)
        plain = _QUOTED.sub(lambda name: self._hide(name[1] or name[2] or ""), plain)
        tokens = [*filter(None, (part.strip(" 、,") for part in _OPERATOR.split(plain)))][::-1]
        condition = self._joined(tokens, 0)
        if tokens:
            raise Mistake(f"{self._shown(tokens[-1])!r} is out of place in {text!r}")
        return condition

    def _joined(self, tokens: list[str], depth: int) -> Condition:
        parts, joins = [self._part(tokens, depth)], set()
        while tokens and tokens[-1] in (*_ALL, *_ANY):
            joins.add(tokens.pop() in _ALL)
            parts.append(self._part(tokens, depth))
        if len(joins) > 1:
            raise Mistake("with both `and` and `or`, use brackets to say which comes first")
        return parts[0] if not joins else (All if True in joins else AnyOf)(tuple(parts))

    def _part(self, tokens: list[str], depth: int) -> Condition:
        if depth > _DEEPEST:
            raise Mistake(f"brackets may be nested {_DEEPEST} deep")
        if not tokens or tokens[-1] in (*_ALL, *_ANY, ")"):
            raise Mistake("a condition is missing beside `and`, `or`, `not` or a bracket")
        token = tokens.pop()
        if token == "not":
            return Not(self._part(tokens, depth + 1))
        if token != "(":
            return self._simple(token)
        inner = self._joined(tokens, depth + 1)
        if not tokens or tokens.pop() != ")":
            raise Mistake("a bracket is never closed")
        if tokens and tokens[-1] in ("でない", "ではない"):
            tokens.pop()
            return Not(inner)
        return inner

    def _simple(self, text: str) -> Condition:
        """Names may hold any word, so each way to read it is tried. Only one may make sense."""
        found, mistakes = [], []
        for reading in self._readings(text):
            try:
                found.append(reading())
            except Mistake as mistake:
                mistakes.append(mistake)
        if len({*found}) > 1:
            raise Mistake(f"{self._shown(text)!r} can be read in two ways; put names in quotes")
        if not found:
            raise mistakes[0]
        return found[0]

    def _readings(self, text: str, *, can_negate: bool = True) -> Iterator[Callable[[], Condition]]:
        """The likeliest to be meant comes first, for its mistake to be the one reported."""
        words, name = self._words, self._shown
        negated = re.fullmatch(r"not (.+)|(.+?) ?(?:ではない|でない|じゃない)", text)
        if negated and can_negate:
            for reading in self._readings(negated[1] or negated[2], can_negate=False):
                yield lambda reading=reading: Not(reading())  # type: ignore[misc]
        if has := re.fullmatch(
            r"(?:has|have|holding) (.+)|(.+?) ?を ?持って(?:いる|(いない))", text
        ):
            yield lambda: _negated(Is(words.item(name(has[1] or has[2])), _SOME), has[3])
        if room := re.fullmatch(r"in (.+)|(.+?) ?に(?:いる|(いない))", text):
            yield lambda: _negated(self._equal(ROOM, room[1] or room[2]), room[3])
        number = (
            rf"(.+?) ?(?:is |が|は)? ?(?:({_COMPARED}) ?(\d{{1,9}})|(\d{{1,9}}) ?({_COMPARED}))"
        )
        if count := re.fullmatch(number, text):
            yield lambda: self._compared(count[1], count[2] or count[5], int(count[3] or count[4]))
        for link in re.finditer(r" (?:is|are)( not)? | ?(?:==?|(!=|≠)|が|は) ?", text):
            yield (
                lambda link=link: _negated(  # type: ignore[misc]
                    self._equal(words.variable(name(text[: link.start()])), text[link.end() :]),
                    link[1] or link[2],
                )
            )
        yield lambda: self._on(words.variable(name(text)))

    def _equal(self, variable: Variable, word: str) -> Is:
        return Is(variable, frozenset([self._words.value(variable, self._shown(word))]))

    def _on(self, variable: Variable) -> Is:
        if variable.kind not in ("flag", "event"):
            example = self._words.labels[variable][-1]
            raise Mistake(f"say what {variable.name} must be, as in `{variable.name} is {example}`")
        return Is(variable, frozenset([1]))

    def _compared(self, name: str, comparison: str, bound: int) -> Is:
        variable = self._words.variable(self._shown(name))
        if variable.kind != "counter":
            raise Mistake(f"{variable.name} is no counter, so it cannot be compared with {bound}")
        values = range(len(self._words.labels[variable]))
        return Is(variable, frozenset(n for n in values if _COMPARISONS[comparison](n, bound)))

    def _hide(self, name: str) -> str:
        self._hidden.append(name)
        return _HIDDEN.format(len(self._hidden) - 1)

    def _shown(self, text: str) -> str:
        def hidden(match: re.Match[str]) -> str:
            return self._shown("".join(self._hidden[int(match[1]) :][:1]))

        return re.sub(_HIDDEN.format(r"(\d{1,9})"), hidden, text).strip()


def _negated(condition: Condition, word: str | None) -> Condition:
    return Not(condition) if word else condition
