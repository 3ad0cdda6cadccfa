"""A lock whose code follows from clues, or from its own feedback."""

import re
import unicodedata
from collections.abc import Sequence
from random import Random
from string import digits
from typing import ClassVar, Self

from pydantic import Field, field_validator, model_validator

from planner_exec import Action, Environment, Gimmick, Outcome, Parameter, Tool, View
from planner_exec.gimmicks import _codes
from planner_exec.gimmicks._panel import Phrase, panel
from planner_exec.gimmicks._playing import played_out

_CODE = "^[0-9]{2,8}$"
# How many wrong codes the lock takes before it starts to seize.
_PATIENCE = 5
_PATIENCE_WITH_FEEDBACK = 12


class NumberLock(Gimmick):
    """Enter a code that follows from clues, or from right/misplaced feedback."""

    kind: ClassVar[str] = "number-lock"
    specialists: ClassVar = {"deduction": _codes.deduce_code}

    code: str | None = Field(
        default=None, pattern=_CODE, description="Left out, the seed draws it."
    )
    length: int | None = Field(
        default=None,
        ge=2,
        le=_codes.MOST_UNKNOWN_DIGITS,
        description="Of a drawn code; 4 if left out.",
    )
    attempts: int | None = Field(default=None, ge=1, description="Then it is locked for good.")
    feedback: bool | None = Field(default=None, description="Left out, only a drawn code has it.")

    @field_validator("code", mode="before")
    @classmethod
    def _in_plain_digits(cls, written: object) -> object:
        written = str(written) if type(written) is int else written
        if not isinstance(written, str):
            return written
        code = unicodedata.normalize("NFKC", written)
        if not re.fullmatch(_CODE, code):
            raise ValueError(f"a code is 2 to 8 digits, not {written!r}")
        return code

    @model_validator(mode="after")
    def _has_one_length(self) -> Self:
        if self.code and self.length not in (None, len(self.code)):
            raise ValueError(f"the code has {len(self.code)} digits, but length is {self.length}")
        return self

    @property
    def failure_is_permanent(self) -> bool:
        return self.attempts is not None

    def mechanism(self, language: str) -> Environment:
        return _Lock(self, language)

    def solution(self, seed: int) -> Sequence[Action]:
        if self.code:
            return [Action("enter_code", (self.code,))]
        if self.feedback is False:
            raise ValueError("a drawn code without feedback can only be guessed")
        return played_out(self, seed)


_OPEN = Phrase("Enter the {}-digit code.", "{}桁の番号を入力する。")
_FEEDBACK_RULE = Phrase(
    "A wrong code is told how many digits are right, and how many are in the code but misplaced.",
    "外れると、位置まで一致した数字と、位置だけ違う数字の個数が分かる。",
)
_LIMIT_RULE = Phrase(
    "When no attempt is left, it is locked for good.", "入力回数が尽きると二度と開かない。"
)
_SEIZING_RULE = Phrase(
    "After {} wrong codes, each further one seizes the lock, for twice as many shakes each time.",
    "{}回を超えて外すたびに錠は固着し、揺すって戻す回数は毎回倍になる。",
)
_ENTER = Phrase("Try a code, given as a string of digits.", "番号を数字の文字列で入力する。")
_SHAKE = Phrase("Shake the lock when it has seized.", "固着した錠を揺する。")
_MALFORMED = Phrase(
    "The code is {} digits, with any leading zeros.", "番号は先頭の0も含めて{}桁の数字だ。"
)
_OPENS = Phrase("The lock opens.", "錠が開いた。")
_WRONG = Phrase("{} is wrong.", "{}は違う。")
_REPEATED = Phrase("{} has been tried already.", "{}はもう試した。")
_MARKS = Phrase("{} is wrong: {} right, {} misplaced.", "{}は違う。一致{}、位置違い{}。")
_ATTEMPTS = Phrase(" Attempts left: {}.", "残り{}回。")
_SEIZED = Phrase(
    " The lock is seized. Shakes needed: {}.", "錠は固着している。あと{}回揺する必要がある。"
)
_FREE = Phrase("The lock moves freely.", "錠は滑らかに動く。")


class _Lock(Environment):
    name = NumberLock.kind
    deterministic = True

    def __init__(self, config: NumberLock, language: str) -> None:
        self._config, self._language = config, language
        self._feedback = config.code is None if config.feedback is None else config.feedback
        self._patience = _PATIENCE_WITH_FEEDBACK if self._feedback else _PATIENCE
        self.reset()

    def reset(self, seed: int = 0) -> None:
        drawn = "".join(Random(seed).choices(digits, k=self._config.length or 4))
        self._code = self._config.code or drawn
        self._wrong: list[str] = []
        self._shakes = 0

    def view(self) -> View:
        language, attempts = self._language, self._config.attempts
        can_seize = attempts is None or attempts > self._patience + 1
        enter = Tool("enter_code", _ENTER(language), (Parameter("code"),))
        return View(
            panel(
                _OPEN(language, len(self._code)),
                _FEEDBACK_RULE(language) if self._feedback else "",
                _LIMIT_RULE(language) if attempts else "",
                _SEIZING_RULE(language, self._patience) if can_seize else "",
                _codes.DIGITS(language, len(self._code)),
                (_codes.MARKED if self._feedback else _codes.WRONG)(language, *self._wrong),
                _codes.ATTEMPTS_LEFT(language, attempts - len(self._wrong)) if attempts else "",
                _codes.SHAKES(language, self._shakes) if self._shakes else "",
            ),
            (enter, Tool("shake_lock", _SHAKE(language))) if can_seize else (enter,),
        )

    def step(self, action: Action) -> Outcome:
        if action.tool == "shake_lock":
            self._shakes = max(self._shakes - 1, 0)
            return Outcome(True, self._seizure().strip() or _FREE(self._language))
        if self._shakes:
            return Outcome(False, self._seizure().strip())
        guess = re.sub(r"[\s-]", "", unicodedata.normalize("NFKC", action.args[0]))
        if len(guess) != len(self._code) or not set(guess) <= set(digits):
            return Outcome(False, _MALFORMED(self._language, len(self._code)))
        if guess == self._code:
            return Outcome(True, _OPENS(self._language), done=True, won=True)
        if any(record.startswith(guess) for record in self._wrong):
            return Outcome(False, _REPEATED(self._language, guess), permanent=True)
        return self._refuse(guess)

    def _refuse(self, guess: str) -> Outcome:
        right, misplaced = _codes.marks(guess, self._code)
        self._wrong.append(f"{guess} ({right}/{misplaced})" if self._feedback else guess)
        text = (_MARKS if self._feedback else _WRONG)(self._language, guess, right, misplaced)
        if attempts := self._config.attempts:
            text += _ATTEMPTS(self._language, attempts - len(self._wrong))
        if len(self._wrong) == attempts:
            return Outcome(False, text, done=True)
        # Doubling puts a sweep beyond any budget, yet never shuts out a player who knows the code.
        if (excess := len(self._wrong) - self._patience) > 0:
            self._shakes = 2 ** (excess - 1)
        # Feedback is the lock working as meant, so a plan that asked for it goes on.
        return Outcome(self._feedback, text + self._seizure())

    def _seizure(self) -> str:
        return _SEIZED(self._language, self._shakes) if self._shakes else ""
