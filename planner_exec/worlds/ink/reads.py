"""How much of each variable and count can affect where a story goes, and from where."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

from planner_exec.worlds.ink.program import HAS_CONDITION, ONCE_ONLY, Part, Program

Name = tuple[str, str]
"""A kind ("variable", "visits", "turns since", "turn" or "chance") and a name or path."""
CHANCE, TURN = ("chance", ""), ("turn", "")

_COMPARISONS = ("==", "!=", "<", ">", "<=", ">=", "MIN")
_OF_TWO = ("+", "-", "*", "/", "%", "MAX", "POW", "?", "!?", "L^", *_COMPARISONS)
_NO_EFFECT = ("ev", "/ev", "str", "nop", "\n", "<>", "#", "/#")
_OF_A_SHUFFLE = ("visit", "seq", "du", "==", "pop", *_NO_EFFECT)


@dataclass
class Use:
    bit: int
    limit: float = 0
    """From here up, values differ only in their remainder after `period`."""
    period: int = 1
    can_fall: bool = False

    @property
    def matters(self) -> bool:
        """False for what is only ever printed."""
        return self.limit > 0 or self.period > 1

    def reduced(self, value: Any) -> Any:
        if type(value) is not int or self.can_fall or value < self.limit:
            return value
        return self.limit + (value - self.limit) % self.period


class _Term(NamedTuple):
    """A value on the stack: one of `names` plus `number`, a plain number, or anything else."""

    names: tuple[Name, ...] = ()
    number: float | None = None


class Reads:
    def __init__(self, program: Program) -> None:
        self._program = program
        self.uses: dict[Name, Use] = {}
        self.marks: dict[Part, int] = defaultdict(int)
        """The bits of the uses that each instruction reads."""
        self.always = 0
        """Those of variables passed by reference, which may be read under any name."""
        self.wording: list[Part] = []
        """Shuffles that choose nothing but words."""
        for part in program.parts:
            self._stack: list[_Term] = []
            for self._part in part.content:
                self._follow(self._part)
            self._read(*self._stack)

    def _follow(self, part: Part) -> None:
        """Whatever is not understood here is taken to read the whole of every value."""
        json, stack, program = part.json, self._stack, self._program
        assert part.parent
        if part.text or json in _NO_EFFECT:
            return
        if isinstance(json, int | float):
            stack.append(_Term(number=json))
        elif name := part.get("VAR?"):
            stack.append(_Term((("variable", name),)))
        elif counted := part.parent if json == "visit" else program.target(part, "CNT?"):
            stack.append(_Term((("visits", counted.path),)))
        elif json in ("readc", "turns"):
            self._read(self._pop())
            named = program.target(part.parent.content[(part.index or 0) - 1], "^->")
            kind = "visits" if json == "readc" else "turns since"
            targets = [named] if named else program.stored_targets
            stack.append(_Term(tuple({(kind, target.path): 0 for target in targets})))
        elif json == "turn":
            stack.append(_Term((TURN,)))
        elif json in ("/str", "choiceCnt") or part.get("^->") or part.get("list") is not None:
            stack.append(_Term())
        elif json in ("!", "&&", "||"):
            self._read(*(self._pop() for _ in range(1 if json == "!" else 2)), limit=1)
            stack.append(_Term())
        elif json in _OF_TWO:
            right, left = self._pop(), self._pop()
            stack.append(self._operate(json, left, right))
        elif json == "out":
            self._read(self._pop(), limit=0 if self._is_prose(part) else math.inf)
        elif json == "seq" and self._is_wording(part.parent):
            self._read(self._pop(), self._pop(), limit=0)
            self.wording.append(part.parent)
        elif name := part.get("VAR=") or part.get("temp="):
            term = self._pop()
            if term.names == (("variable", name),) and part.get("re"):
                self._use(term.names[0]).can_fall |= (term.number or 0) < 0
            else:
                self._read(term)
        else:
            self._follow_the_rest(part)

    def _follow_the_rest(self, part: Part) -> None:
        flags = part.get("flg") or 0
        branch = part.content[0] if part.content else part  # `{x: ...}` tests inside a container
        if branch.get("c") or flags & HAS_CONDITION:
            self._read(self._pop(), limit=1)
        if flags & ONCE_ONLY and (choice := self._program.target(part, "*")):
            self._read(_Term((("visits", choice.path),)), limit=1)
        if part.json in ("seq", "rnd", "lrnd"):
            self._read(_Term((CHANCE,)))
        if part.get("var") and (name := part.get("->") or part.get("->t->") or part.get("f()")):
            self._read(_Term((("variable", name),) * (name != "$r")))
        if name := part.get("^var"):
            self._read(_Term((("variable", name),)))
            self.always |= self._use(("variable", name)).bit
        self._read(*self._stack)
        self._stack.clear()

    def _operate(self, operator: str, left: _Term, right: _Term) -> _Term:
        if operator in _COMPARISONS and right.names:
            left, right = right, left
        number = None if right.names or left.number is not None else right.number
        if number is None or not left.names:
            self._read(left, right)
        elif operator in ("+", "-"):
            return _Term(left.names, number if operator == "+" else -number)
        elif operator in _COMPARISONS:
            self._read(left, limit=max(math.floor(number) + 1, 1))
        elif operator == "%" and type(number) is int and number > 0:
            self._read(left, limit=1, period=number)
        else:
            self._read(left)
        return _Term()

    def _read(self, *terms: _Term, limit: float = math.inf, period: int = 1) -> None:
        for term in terms:
            for use in map(self._use, term.names):
                use.limit = max(use.limit, math.inf if term.number and limit else limit)
                use.period = math.lcm(use.period, period)
                self.marks[self._part] |= use.bit

    def _use(self, name: Name) -> Use:
        return self.uses.setdefault(name, Use(1 << len(self.uses)))

    def _pop(self) -> _Term:
        return self._stack.pop() if self._stack else _Term()

    def _is_prose(self, part: Part) -> bool:
        """What a function prints may end up in a string, which may be compared."""
        return not (part.in_string or part.in_tag or part.source.knot in self._program.functions)

    def _is_wording(self, shuffle: Part) -> bool:
        inside = set(shuffle.within())
        return all(
            self._is_prose(part)
            and (
                part.is_container
                or part.text
                or part.json in _OF_A_SHUFFLE
                or type(part.json) is int
                or self._program.target(part, "->") in inside
            )
            for part in inside
        )
