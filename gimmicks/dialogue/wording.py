"""A domain's words in two languages, and the templates that it may leave out."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    ValidationInfo,
    field_validator,
    model_validator,
)

Language = Literal["en", "ja"]
LANGUAGES: tuple[Language, ...] = ("en", "ja")
_FIELD = re.compile(r"\{([^{}]*)\}")
_KANA_OR_KANJI = re.compile("[ぁ-ヺ\u3400-\u9fff]")


def one_line(text: str) -> str:
    return " ".join(text.split())


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("it is empty")
    return one_line(text)


Line = Annotated[str, AfterValidator(_not_blank)]


class Part(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", coerce_numbers_to_str=True, defer_build=True
    )


class Words(Part):
    """In each language, what is spoken and then its synonyms. Bare text goes by its script."""

    en: tuple[Line, ...] = ()
    ja: tuple[Line, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _by_language(cls, given: Any) -> Any:
        if isinstance(given, dict):
            return {language: _listed(words) for language, words in given.items()}
        found: dict[str, list[Any]] = {}
        for word in _listed(given) if given else ():
            found.setdefault("ja" if _KANA_OR_KANJI.search(str(word)) else "en", []).append(word)
        return found

    def spoken(self, language: Language) -> str:
        """Empty if there is none in that language."""
        return next(iter(self.ja if language == "ja" else self.en), "")

    def every(self) -> Iterator[str]:
        yield from (*self.en, *self.ja)


NO_WORDS = Words()


def _listed(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [given]


def fill(template: str, **values: str) -> str:
    """Plain substitution in one pass: unlike `str.format`, it can reach no attribute or item."""
    return _FIELD.sub(lambda field: values[field[1]], template)


# The fields that a template may have. It must have `value` or `values` if it may.
_FIELDS = {
    "wish": ("slot", "value"),
    "indifferent": ("slot",),
    "question": ("slot",),
    "unanswered": ("slot",),
    "answer": ("slot", "value"),
    "no_answer": ("slot",),
    "offer": ("slot", "values"),
    "booking": ("values",),
}


class SlotTemplates(Part):
    """What is said about one slot."""

    wish: Words = NO_WORDS
    indifferent: Words = NO_WORDS
    question: Words = NO_WORDS
    unanswered: Words = NO_WORDS
    answer: Words = NO_WORDS
    no_answer: Words = NO_WORDS
    offer: Words = NO_WORDS

    @field_validator("*")
    @classmethod
    def _has_its_fields(cls, words: Words, info: ValidationInfo) -> Words:
        if max(len(words.en), len(words.ja)) > 1:
            raise ValueError("give one template for each language")
        allowed = _FIELDS.get(info.field_name or "", ())
        hint = " and ".join(f"{{{name}}}" for name in allowed) or "no field"
        for template in words.every():
            used = _FIELD.findall(template)
            if strange := [name for name in used if name not in allowed]:
                raise ValueError(f"unknown field {{{strange[0]}}}; this template takes {hint}")
            if re.search("[{}]", _FIELD.sub("", template)):
                raise ValueError("a brace is not part of a field")
            if missing := [name for name in allowed if name != "slot" and name not in used]:
                raise ValueError(f"it lacks {{{missing[0]}}}")
        return words


class Templates(SlotTemplates):
    """What is said about any slot, and all the rest."""

    booking: Words = NO_WORDS
    no_booking: Words = NO_WORDS
    ready: Words = NO_WORDS
    mumble: Words = NO_WORDS
    thanks: Words = NO_WORDS
    deny: Words = NO_WORDS
    greeting: Words = NO_WORDS
    welcome: Words = NO_WORDS
    closing: Words = NO_WORDS
    confirm_question: Words = NO_WORDS
    confirm_answer: Words = NO_WORDS
    multiple_choice: Words = NO_WORDS
    not_sure: Words = NO_WORDS
    farewell: Words = NO_WORDS


DEFAULT_TEMPLATES = {
    # The character's.
    "wish": ("For the {slot}, I want {value}.", "{slot}は{value}がいいです。"),
    "indifferent": ("Any {slot} will do.", "{slot}は何でもかまいません。"),
    "question": ("What about the {slot}?", "{slot}はどうなりますか？"),
    "unanswered": ("You found no {slot}.", "{slot}は見つからなかったのですよね。"),
    "ready": ("Can you arrange it?", "手配してもらえますか？"),
    "mumble": ("Mm...", "ええと……"),
    "thanks": ("Thank you.", "ありがとう。"),
    "deny": ("No, that is not what I want.", "いえ、それは違います。"),
    "greeting": ("Hello.", "こんにちは。"),
    "welcome": ("You are welcome.", "どういたしまして。"),
    "closing": ("Goodbye.", "さようなら。"),
    "confirm_question": ("Is that right?", "それで合っていますか？"),
    "confirm_answer": ("Yes.", "はい。"),
    "multiple_choice": ("One or the other.", "どちらかですね。"),
    "not_sure": ("I am not sure.", "よく分かりません。"),
    "farewell": ("That is just what I wanted.", "おかげで助かりました。"),
    # The player's, where the knowledge base supplies the words.
    "answer": ("The {slot} is {value}.", "{slot}は{value}です。"),
    "no_answer": ("I can find no {slot} for that.", "該当する{slot}が見つかりません。"),
    "offer": ("For the {slot}, there is {values}.", "{slot}は{values}があります。"),
    "booking": ("Here you are: {values}.", "こちらをどうぞ。{values}です。"),
    "no_booking": ("I have nothing like that.", "ご希望に合うものがありません。"),
}
