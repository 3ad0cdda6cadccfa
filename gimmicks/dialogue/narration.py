"""All that a player reads, around the words of the dialogue itself."""

from collections.abc import Iterable

from planner_exec.gimmicks._panel import Phrase, panel
from planner_exec.gimmicks.dialogue.acts import (
    ANY,
    BOOK,
    GO_ON,
    NO_MATCH,
    THANK,
    Act,
    Intent,
    Move,
)
from planner_exec.gimmicks.dialogue.conversation import Rules, Turn
from planner_exec.gimmicks.dialogue.tracker import Notes
from planner_exec.gimmicks.dialogue.understanding import sentence
from planner_exec.gimmicks.dialogue.voice import Voice

_TASK = Phrase("Find out what they want, and serve it.", "相手の望みを聞き出して応える。")
_SOMEONE, _YOU = Phrase("Guest", "客"), Phrase("You", "あなた")
_SAYS = Phrase("{}: {}", "{}「{}」")
_RULES = Phrase(
    "Learn every wish, answer every question, and serve (book). Once that is accepted, thank "
    "them, which ends the talk. Answers and bookings are looked up in your catalogue by what you "
    "have heard, so hear the wishes first. Asking their own question back draws them all out.",
    "希望をすべて聞き、質問にすべて答えて、品を出す（book）。受け入れられたら礼を言うと会話が終わる。"
    "答えと品は聞いた内容で目録から引かれるので、先に希望を聞くこと。質問を聞き返すと希望が一度に分かる。",
)
_NOISY = Phrase(
    "After their opening you may mishear. Ask again to put a wish right.",
    "第一声の後は聞き違えることがある。聞き直せば直せる。",
)
_TOPICS = Phrase("Topics: {}.", "項目: {}。")
_CHECKLIST = Phrase("Usual wishes: {}.", "よくある希望: {}。")
_UNLISTED = Phrase(
    "Not in the catalogue, so any value can be met: {}.", "目録になく何でも応じられる: {}。"
)
_EXAMPLES = Phrase(
    'Say one thing at a time. To ask: "{}" To answer: "{}" To hear more: "{}" To serve: "{}" '
    'To end: "{}"',
    "一度に一つずつ話す。尋ねる「{}」答える「{}」促す「{}」品を出す「{}」終える「{}」",
)
_WISHES = Phrase("Wishes heard: {}.", "聞いた希望: {}。")
_ANSWERS = Phrase("Answers given: {}.", "伝えた答え: {}。")
_QUESTIONS = Phrase("Open questions: {}.", "未回答の質問: {}。")
_MARKS = {ANY: Phrase("(any)", "(何でも)"), NO_MATCH: Phrase("(none found)", "(該当なし)")}
_BOOKING = {
    "none": Phrase("", ""),
    "accepted": Phrase("What you served was accepted.", "出した品は受け入れられた。"),
    "refused": Phrase("What you served was refused.", "出した品は断られた。"),
}
_FITS = Phrase("(Entries that fit: {}. Moves left: {}.)", "（該当{}件。残り{}手）")
_NO_FIT = Phrase(
    "(No entry fits; in doubt: {}. Moves left: {}.)", "（該当なし。要確認: {}。残り{}手）"
)
_FAILED = Phrase("The talk has failed: {}.", "会話は失敗した。{}。")
_FAILURES = {
    "unserved": Phrase("nothing that you served was accepted", "受け入れられた品がない"),
    "pending": Phrase("they had more to say or ask", "相手にはまだ希望か質問があった"),
    "no_match": Phrase("you told them that nothing could be found", "該当なしと伝えたままだ"),
    "misheard": Phrase("a wish was misunderstood", "希望を取り違えている"),
    "untrue": Phrase("no one entry bears out all that you said", "話の全部に合う品が目録にない"),
    "left": Phrase("you walked away", "話を打ち切った"),
    "timeout": Phrase("they ran out of patience", "相手が待ちきれなくなった"),
}
_NOT_UNDERSTOOD = {
    "unclear": Phrase("That was not understood.", "聞き取ってもらえなかった。"),
    "several": Phrase("That names several things.", "話題が複数ある。"),
    "negated": Phrase("Say what is so, without a negative.", "否定を使わずに話すこと。"),
    "ending": Phrase(
        "Thanks or a goodbye would end the talk, so say it alone or leave it out.",
        "礼や別れの挨拶は会話を終える。それだけを言うか、省くこと。",
    ),
}
_NO_SUCH_ENTRY = Phrase(
    'No entry that fits your notes has {}. To look it up, say "{}"',
    "メモに合う品に{}はない。目録から答えるには「{}」と言う。",
)


class Narrator:
    def __init__(self, rules: Rules, voice: Voice, speech: bool) -> None:
        self._voice, self._language, self._speech = voice, voice.language, speech
        domain = self._domain = rules.domain
        self._name = voice.either(domain.character) or _SOMEONE(self._language)
        self.briefing = panel(
            voice.either(domain.task) or _TASK(self._language),
            _RULES(self._language),
            _NOISY(self._language) if rules.noise.slot or rules.noise.intent else "",
            self._all_topics(),
            self._listing(_CHECKLIST, self._topics(domain.checklist)),
            self._listing(_UNLISTED, self._topics(domain.knowledge.unlisted)),
            self._examples() if speech else "",
        )

    def situation(self, notes: Notes, last_reply: Act) -> str:
        return panel(
            self._listing(_WISHES, (self._noted(*note) for note in notes["wishes"].items())),
            self._listing(_ANSWERS, (self._noted(*note) for note in notes["answers"].items())),
            self._listing(_QUESTIONS, self._topics(notes["questions"])),
            _BOOKING[notes["booking"]](self._language),
            self._says(self._name, self._voice.character(last_reply)),
            self._lookup(notes),
        )

    def exchange(self, turn: Turn, notes: Notes, ending: str | None) -> str:
        said = self._says(_YOU(self._language), self._voice.player(turn.said))
        if turn.reply:
            reply = self._says(self._name, self._voice.character(turn.reply))
            return panel(said, reply, self._lookup(notes))
        if ending in _FAILURES:
            return panel(said, _FAILED(self._language, _FAILURES[ending](self._language)))
        return self._says(self._name, self._voice.line("farewell"))

    def not_understood(self, reason: str) -> str:
        return panel(_NOT_UNDERSTOOD[reason](self._language), self._examples(), self._all_topics())

    def no_such_entry(self, move: Move) -> str:
        instead = sentence(Move(Intent.INFORM, move.slot), self._voice.topics, self._language)
        return _NO_SUCH_ENTRY(self._language, self._voice.noted(move.slot, move.value), instead)

    def _lookup(self, notes: Notes) -> str:
        if notes["fits"]:
            return _FITS(self._language, notes["fits"], notes["moves_left"])
        doubts = self._voice.comma.join(self._topics(notes["doubts"]))
        return _NO_FIT(self._language, doubts, notes["moves_left"])

    def _examples(self) -> str:
        wished = self._domain.checklist[0]
        other = [slot for slot in self._domain.slots if slot not in self._domain.checklist]
        told = Move(Intent.INFORM, other[0] if other else wished)
        moves = (Move(Intent.REQUEST, wished), told, GO_ON, BOOK, THANK)
        said = (sentence(move, self._voice.topics, self._language) for move in moves)
        return _EXAMPLES(self._language, *said)

    def _all_topics(self) -> str:
        """Tools take a slot's own name, which need not be the word for it."""
        topics = self._voice.topics.items()
        shown = (word if self._speech or word == s else f"{s} ({word})" for s, word in topics)
        return self._listing(_TOPICS, shown)

    def _topics(self, slots: Iterable[str]) -> list[str]:
        return [self._voice.topics[slot] for slot in slots]

    def _noted(self, slot: str, value: str) -> str:
        return self._voice.noted(slot, _MARKS[value](self._language) if value in _MARKS else value)

    def _listing(self, label: Phrase, items: Iterable[str]) -> str:
        listed = self._voice.comma.join(items)
        return listed and label(self._language, listed)

    def _says(self, speaker: str, words: str) -> str:
        return words and _SAYS(self._language, speaker, words)
