"""What is checked and corrected in a command before the game's parser sees it."""

import re
from collections.abc import Iterable

from planner_exec.core.text import one_line

MAX_LENGTH = 120

_POINTS = "north|south|east|west|(north|south)(east|west)|up|down|[nsewud]|[ns][ew]"
_MOVE = re.compile(f"(?:(?:go|walk|run) )?({_POINTS})")
# Only as many letters as the oldest parsers read.
_OUTSIDE_THE_STORY = re.compile(
    r"(save|undo|quit|q)\b|restor|restar|script|transc|tw-|print_|restri|(en|dis)able print"
)
_SYNONYMS = {
    "examine": ("check", "inspect", "study", "observe", "view", "investigate"),
    "take": ("grab", "get", "collect", "fetch", "acquire", "obtain", "retrieve"),
    "drop": ("discard", "release"),
    "go": ("walk", "head", "travel", "proceed"),
    "put": ("place", "store"),
    "push": ("press", "shove"),
    "close": ("shut",),
    "attack": ("fight", "strike"),
    "eat": ("consume",),
    "light": ("ignite",),
}
_USUAL_VERB = {word: verb for verb, words in _SYNONYMS.items() for word in words}


class Dictionary:
    """A game's words. The Z-machine keeps only the first six or nine letters of each."""

    def __init__(self, words: Iterable[str] = (), verbs: Iterable[str] = ()) -> None:
        self._words, self._verbs = frozenset(words), frozenset(verbs)
        self._letters = max(map(len, self._words), default=0)

    def corrected(self, command: str) -> str:
        """The command with a verb that the game knows in place of one that it does not."""
        verb, space, rest = command.partition(" ")
        usual = _USUAL_VERB.get(verb.lower())
        if usual and self._stem(verb) not in self._words and self._stem(usual) in self._words:
            return usual + space + rest
        return command

    def refusal(self, text: str) -> str:
        """Why the text must not be sent, if it must not."""
        command = one_line(text).lower()
        if not command or len(command) > MAX_LENGTH:
            return f"A command has 1 to {MAX_LENGTH} characters."
        # The interpreter reads a backslash as an escape of its own.
        if not (command.isascii() and command.isprintable()) or "\\" in command:
            return "A command is plain ASCII, with no backslash."
        if "\n" in text.strip() or self._is_chained(command):
            return "Send one command per action."
        if _OUTSIDE_THE_STORY.match(command.lstrip('.,"! ')):
            return "Saving, restarting, quitting and debugging are not part of play."
        return ""

    def _is_chained(self, command: str) -> bool:
        unquoted = re.sub('"[^"]*"', "", command).rstrip(". ")
        if re.search(r"[.;]|\bthen\b|[!?] *\w", unquoted):
            return True
        # "take lamp and sword" and "robot, go east" are each one command.
        clauses = [part.split() for part in re.split(r",|\band\b", unquoted)]
        return sum(self._starts_a_command(words[0]) for words in clauses if words) > 1

    def _starts_a_command(self, word: str) -> bool:
        return self._stem(word) in self._verbs or word in _USUAL_VERB or bool(direction(word))

    def _stem(self, word: str) -> str:
        return word.lower()[: self._letters]


def direction(command: str) -> str | None:
    """The way that a move goes, however it is spelled: "ne" for "go northeast"."""
    move = _MOVE.fullmatch(command.lower().rstrip(". "))
    return re.sub("orth|outh|ast|est|p|own", "", move[1]) if move else None
