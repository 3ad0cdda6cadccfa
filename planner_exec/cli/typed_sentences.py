"""Sentences about verbs, rooms, characters and locks: `press the switch`, `書斎へ行く`."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator

from planner_exec.agent.plans.model import Unreadable
from planner_exec.cli.surroundings import Surroundings
from planner_exec.core.environment import Action, View
from planner_exec.core.notation import listed
from planner_exec.core.text import find_name, is_japanese, name_key
from planner_exec.worlds.escape.script import DO, ENTER, EXAMINE, GO, HINT, TALK, USE
from planner_exec.worlds.places import GO_TO

ARTICLE = re.compile(r"^(?:the|an?)\s+", re.IGNORECASE)
_FULL_STOPS = ".。．"
_QUOTED = re.compile(r'["「『“](.+)["」』”]')
_ENTER_CODE = "enter_code"  # the number lock's tool

# In each form, NAME stands for something in view or in hand.
_TYPE, _TYPES = "(?:enter|type|input)", "(?:入力(?:する)?|入れる|打ち込む)"
_ASKS = "(?:聞く|きく|訊く|尋ねる|たずねる|話す|言う|答える)"
_ANSWERING = (
    f"{_TYPE} (?P<word>.+?) (?:in|into|on|at|to) NAME",
    f"NAME ?[にへ]、? ?(?P<word>.+?) ?[とを] ?{_TYPES}",
    f"(?P<word>.+?) ?[とを]、? ?NAME ?[にへ] ?{_TYPES}",
)
_ANSWERING_ANY = (f"{_TYPE} (?P<word>.+)", f"(?P<word>.+?) ?[とを] ?{_TYPES}")
_ASKING = (
    "(?:ask|tell|(?:talk|speak) (?:to|with)|talk) NAME (?:about|for) (?P<word>.+)",
    "say (?P<word>.+) to NAME",
    f"NAME ?[にと]、? ?(?P<word>.+?) ?(?:について|のことを|の話を|を|と) ?{_ASKS}",
    f"(?P<word>.+?) ?(?:について|のことを|を)、? ?NAME ?[にと] ?{_ASKS}",
)
_ASKING_ANY = (
    "(?:(?:ask|talk) about|say) (?P<word>.+)",
    f"(?P<word>.+?) ?(?:について|のことを|と) ?{_ASKS}",
    "(?P<word>.+)",
)
_GREETING = ("(?:(?:talk|speak)(?: to| with)?|ask) NAME", f"NAME ?[にと] ?(?:話しかける|{_ASKS})")
_GOING = (
    "(?:go|walk|move|return)(?: back)?(?: to| into)? (?P<word>.+)",
    "(?P<word>.+?) ?[へに] ?(?:行く|いく|移動(?:する)?|戻る|もどる|入る|進む|向かう)",
)
_USING = (
    "use (?P<word>.+) (?:on|in) NAME",
    "(?P<word>.+)を、? ?NAME ?に ?使う",
    "NAME ?に、? ?(?P<word>.+)を ?使う",
)
_HINTS = ("hint", "hints", "ヒント", "ヒントを見る", "ヒントをもらう")


def without_full_stop(text: str) -> str:
    return text.strip().rstrip(_FULL_STOPS)


def verbs_of(view: View) -> tuple[str, ...]:
    """The stage's own."""
    tool = view.tool(DO)
    return tool.parameters[0].choices if tool and len(tool.parameters) == 2 else ()


def names_by_key(view: View) -> dict[str, str]:
    """A name's last word stands for it too, unless another name ends in the same."""
    full = {name_key(name): name for name in view.all_names}
    last = {key: key.rpartition(" ")[2] for key in full}
    counts = Counter(last.values())
    return {word: full[key] for key, word in last.items() if counts[word] == 1} | full


def read_sentence(line: str, view: View, around: Surroundings) -> Action | None:
    """None if it is of no such form. Raises `Unreadable` if two things could be meant."""
    sentence = _Sentence(line, view, around)
    readings = (
        sentence.working,
        sentence.using,
        sentence.going,
        sentence.asking,
        sentence.answering,
    )
    return next((action for read in readings for action in read()), None)


class _Sentence:
    def __init__(self, line: str, view: View, around: Surroundings) -> None:
        self._line = " ".join(unicodedata.normalize("NFKC", without_full_stop(line)).split())
        self._view, self._around, self._names = view, around, names_by_key(view)

    def working(self) -> Iterator[Action]:
        for verb in verbs_of(self._view):
            word = re.escape(name_key(verb))
            for name, _ in self._matches(f"{word} NAME", f"NAME ?(?:を|に|へ|で|から)? ?{word}"):
                yield Action(DO, (verb, name))
        for verb in verbs_of(self._view):
            for name, _ in self._matches(f"{re.escape(name_key(verb))} NAME (?:to .+|on|off)"):
                raise Unreadable(f"type it as: {verb} {name}")
        if self._view.tool(HINT) and name_key(self._line) in _HINTS:
            yield Action(HINT)

    def using(self) -> Iterator[Action]:
        """A use that needs several items names any one of them."""
        for name, words in self._matches(*_USING) if self._view.tool(USE) else ():
            held = [_among(word, self._view.inventory) for word in re.split(" and |と", words)]
            if len(held) > 1 and all(held) and not _among(words, self._view.inventory):
                yield Action(USE, (held[0], name))

    def going(self) -> Iterator[Action]:
        view, around = self._view, self._around
        if not (view.tool(GO) and around.visited):
            return
        for _, word in self._matches("(?P<word>.+)", "enter (?P<word>.+)", *_GOING):
            if room := _among(word, around.rooms(view)):
                yield Action(GO if room in around.exits(view) else GO_TO.name, (room,))
        for _, word in self._matches(*_GOING):
            yield Action(GO, (ARTICLE.sub("", word),))

    def asking(self) -> Iterator[Action]:
        if not self._view.tool(TALK):
            return
        for name, word in self._matches(*_ASKING):
            topic = _among(word, self._around.topics.get(name, ())) or ARTICLE.sub("", word)
            yield Action(TALK, (topic, name))
        here = self._around.topics_here(self._view)
        for _, word in self._matches(*_ASKING_ANY):
            if meant := {name: topic for topic, name in here if _among(word, [topic])}:
                name = self._only(meant)
                yield Action(TALK, (meant[name], name))
        for name, _ in self._matches(*_GREETING):
            yield Action(EXAMINE, (name,))  # which lists the topics

    def answering(self) -> Iterator[Action]:
        view = self._view
        gimmicks = {g.name: g for g in view.gimmicks if g.view.tool(_ENTER_CODE)}

        def entering(word: str, name: str) -> Action:
            if name in gimmicks:
                return gimmicks[name].outer(Action(_ENTER_CODE, (word,)))
            return Action(ENTER, (word, name))

        for name, word in self._matches(*_ANSWERING):
            held = find_name(word, view.inventory)
            if held and name not in (*gimmicks, *self._around.locks) and view.tool(USE):
                yield Action(USE, (held, name))  # 硬貨を自販機に入れる
            elif name in gimmicks or view.tool(ENTER):
                yield entering(word, name)
        locks = [name for name in view.all_names if name in self._around.locks]
        locks += [name for name, gimmick in gimmicks.items() if not gimmick.lacks]
        # A number by itself may be meant for a character who is listening.
        is_heard = any(g.view.tool("say") and not g.lacks for g in view.gimmicks)
        bare = () if is_heard else (r"(?P<word>\d[\d -]*)",)
        # A wrong answer may cost a try, so `enter 12 safe` is left for the plain reader.
        if (locks or gimmicks) and not any(self._matches(".* NAME", r"\w+ NAME[ ,].*")):
            for _, word in self._matches(*_ANSWERING_ANY, *bare):
                if not re.search(r" (?:in|into|on|at) |\Sに\d", word):
                    yield entering(word, self._only(locks or gimmicks))

    def _matches(self, *forms: str) -> Iterator[tuple[str, str]]:
        """The name and the free words of each form that fits."""
        names = sorted(self._names, key=len, reverse=True)
        slot = f"(?:(?:the|an?) )??(?P<name>{'|'.join(map(re.escape, names)) or '(?!)'})"
        for form in forms:
            if match := re.fullmatch(form.replace("NAME", slot), self._line, re.IGNORECASE):
                name, word = (match.groupdict().get(part, "") for part in ("name", "word"))
                quoted = _QUOTED.fullmatch(word)
                name = find_name(name, self._view.all_names) or self._names.get(
                    name_key(name), name
                )
                yield name, quoted[1] if quoted else word

    def _only(self, candidates: Iterable[str]) -> str:
        first, *others = names = [*dict.fromkeys(candidates)]
        if others:
            ask = "どれに対してかも書く" if is_japanese(self._view.task) else "say which you mean"
            raise Unreadable(f"{ask}: {listed(names)}")
        return first


def _among(typed: str, known: Iterable[str]) -> str | None:
    def key(name: str) -> str:
        return ARTICLE.sub("", name_key(name)).rstrip(f"{_FULL_STOPS}?!")

    names = [*known]
    return find_name(typed, names) or next((n for n in names if key(n) == key(typed)), None)
