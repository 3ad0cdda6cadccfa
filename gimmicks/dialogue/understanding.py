"""A player's sentence into a move, by cue words in English and Japanese at once."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property

from planner_exec.gimmicks.dialogue.acts import BOOK, GO_ON, LEAVE, THANK, Intent, Move, key
from planner_exec.gimmicks.dialogue.domain import Domain
from planner_exec.gimmicks.dialogue.wording import LANGUAGES, Language

_MOST_CHARACTERS = 300
_ABOUT_A_SLOT = {
    Intent.REQUEST: ("What {} would you like?", "{}は何がいいですか？"),
    Intent.INFORM: ("Let me tell you the {}.", "{}をお伝えします。"),
    Intent.MULTIPLE_CHOICE: ("Here are the options for the {}.", "{}の候補から選んでください。"),
}
_ON_THEIR_OWN = {
    GO_ON: ("Anything else?", "ほかにありますか？"),
    BOOK: ("Here you are.", "こちらをどうぞ。"),
    THANK: ("Thank you.", "ありがとうございました。"),
    LEAVE: ("Goodbye.", "さようなら。"),
}


def _cue(english: str, japanese: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z0-9])(?:{english})(?![a-z0-9])|{japanese}")


_QUESTION = _cue(
    "what|which|where|when|who|how|(?:tell|give) me|(?:do|would) you",
    r"\?|何|どの|どこ|どれ|いつ|いくつ|いくら|どんな|いかが|教えて|か[。.]?$",
)
_TELLING = _cue("(?:tell|give) you|let you know|inform|answer", "伝え|答え|知らせ|案内|教えま|説明")
_OFFERING = _cue("options?|choices?|choose|pick|offer", "候補|選択肢|選ん|選び|どちら")
_STATING = _cue("is|are|will be|costs?|takes?|comes?", "です|になります|でございます|だ[よ。]?$")
_NEGATION = _cue(r"no|not|never|cannot|\w+n't", "ない|ません")
_THANKS = _cue("thank you|thanks|cheers", "ありがと(?:う)?(?:ございま(?:す|した))?")
_GOODBYE = _cue("good-?bye|bye|farewell|i give up", "さようなら|さよなら|失礼します|諦めます")
_COURTESY = _cue(
    "very much|so much|a lot|and|then|ok(?:ay)?|great|good night|for (?:coming|waiting)|enjoy",
    r"どうも|本当に|では|それでは|[\W_]",
)
# The first that matches is meant.
_CUES = {
    GO_ON: _cue(
        "(?:any|some)thing else|what else|go on|continue|tell me more|any (?:other|more)"
        "|is that all|what (?:would|do) you (?:like|want)|(?:can|may) i help",
        "ほかに|他に|ほかの|他の|続けて|続き|それから|以上で|ご注文は|ご希望は|ご用件",
    ),
    BOOK: _cue(
        "here (?:you (?:are|go)|it is)|here(?: is|'s| are) your|there you go|book(?:ed|ing)?"
        "|reserved?|serve|arranged?|coming (?:right )?up",
        "どうぞ|予約|手配|お待たせ|お待ちどお|用意",
    ),
    Move(Intent.NOT_SURE): _cue("not sure|do(?:n't| not) know", "[分わ]か(?:りません|らない)"),
    Move(Intent.CONFIRM_QUESTION): _cue(
        "is that (?:right|correct)|pardon|say (?:that|it) again|repeat",
        "もう一度|合ってい?ますか|よろしいですか",
    ),
    Move(Intent.WELCOME): _cue("you(?: are|'re) welcome|my pleasure", "どういたしまして"),
    Move(Intent.GREETING): _cue(
        "hello|hi|good (?:morning|afternoon|evening)", "こんにちは|こんばんは|おはよう|いらっしゃい"
    ),
}
_YES = _cue("yes|ok(?:ay)?|sure|all right|i see|certainly", "はい|ええ|承知|かしこまり|了解")
_NO = _cue("no", "いいえ|違います")


class NotUnderstood(ValueError):
    """`reason` is `unclear`, `several`, `negated` or `ending`."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


def sentence(move: Move, topics: Mapping[str, str], language: Language) -> str:
    """The plain way to say a move, which is always understood."""
    forms = _ON_THEIR_OWN.get(move) or _ABOUT_A_SLOT[move.intent]
    return forms[LANGUAGES.index(language)].format(topics.get(move.slot))


class Parser:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._slots = {_plain(name): slot for slot in domain.slots for name in domain.names(slot)}
        self._names = _any_of(self._slots, ending="(?:e?s)?")

    def parse(self, text: str) -> Move:
        """Raises `NotUnderstood` rather than guess at a move that could lose the dialogue."""
        if len(text) > _MOST_CHARACTERS:
            raise NotUnderstood("unclear")
        text = _plain(text)
        if move := self._set_phrases.get(text):
            return move
        move = self._read(text)
        if move.intent == Intent.INFORM and _NEGATION.search(self._values.sub(" ", text)):
            raise NotUnderstood("negated")
        return move

    def _read(self, text: str) -> Move:
        named = [self._slots[found[1]] for found in self._names.finditer(text)]
        rest = self._names.sub(" ", text)
        is_question = bool(_QUESTION.search(text))
        if named:
            if _OFFERING.search(rest):
                return Move(Intent.MULTIPLE_CHOICE, _only(named))
            if _TELLING.search(rest):
                return self._inform(_only(named), text)
            if is_question:
                return Move(Intent.REQUEST, self._asked_for(text) or _only(named))
        if move := next((move for move, cue in _CUES.items() if cue.search(rest)), None):
            return move
        if named:
            move = self._inform(_only(named), text)
            return move if move.value or _STATING.search(rest) else Move(Intent.REQUEST, move.slot)
        for move, cue in ((THANK, _THANKS), (LEAVE, _GOODBYE)):
            if cue.search(text):
                if _COURTESY.sub("", _GOODBYE.sub("", _THANKS.sub("", text))):
                    raise NotUnderstood("ending")
                return move
        if owners := [slot for slot, _ in self._mentioned(text)]:
            slot = _only(owners)
            return Move(Intent.REQUEST, slot) if is_question else self._inform(slot, text)
        for move, cue in ((Move(Intent.DENY), _NO), (GO_ON, _YES)):
            if cue.match(text):
                return move
        raise NotUnderstood("unclear")

    def _asked_for(self, text: str) -> str | None:
        """In "what time is the movie?" it is the time."""
        starts = [word.end() for word in re.finditer(r"\b(?:what|which) ", text)]
        asked = {self._slots[name[1]] for at in starts if (name := self._names.match(text, at))}
        return asked.pop() if len(asked) == 1 and not re.search(r"\b(?:and|or)\b", text) else None

    def _inform(self, slot: str, text: str) -> Move:
        values = [value for owner, value in self._mentioned(text) if owner == slot]
        return Move(Intent.INFORM, slot, _only(values) if values else "")

    def _mentioned(self, text: str) -> list[tuple[str, str]]:
        return [pair for found in self._values.finditer(text) for pair in self._meanings[found[1]]]

    @cached_property
    def _meanings(self) -> dict[str, list[tuple[str, str]]]:
        """The slots and values that each word can stand for."""
        found: dict[str, list[tuple[str, str]]] = {}
        for slot, values in self._domain.vocabulary.items():
            for value in values:
                for word in (value, *self._domain.words(slot, value).every()):
                    found.setdefault(_plain(word), []).append((slot, value))
        return found

    @cached_property
    def _values(self) -> re.Pattern[str]:
        return _any_of(self._meanings)

    @cached_property
    def _set_phrases(self) -> dict[str, Move]:
        """They are looked up whole, since a slot may be named by one of their own words."""
        phrases = {form: move for move, forms in _ON_THEIR_OWN.items() for form in forms}
        for intent, forms in _ABOUT_A_SLOT.items():
            for name, slot in self._slots.items():
                phrases |= {form.format(name): Move(intent, slot) for form in forms}
        return {_plain(phrase): move for phrase, move in phrases.items()}


def _plain(text: str) -> str:
    return key(text).replace("’", "'")


def _any_of(words: Iterable[str], ending: str = "") -> re.Pattern[str]:
    """Whole words where they are Latin, and the longest first."""
    choices = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    edge = r"(?:(?<![a-z0-9])|(?![a-z0-9]))"
    return re.compile(f"{edge}({choices}){ending}{edge}")


def _only(found: list[str]) -> str:
    if len(set(found)) > 1:
        raise NotUnderstood("several")
    return found[0]
