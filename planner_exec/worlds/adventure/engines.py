"""The two engines, as the program that `EngineProcess` runs. Only a `Scene` leaves it.

It imports nothing of planner_exec, so that it runs by its path however that was installed.
"""

import json
import math
import os
import re
import signal
import sys
import warnings
from typing import Any, NamedTuple

_INTRODUCTION_CHARACTERS = 4000
"""Every prompt holds the task. This is room for the opening of each story that Jericho supports."""
_SENTENCES = re.compile(r""".*[.!?]["')\]]*(?=\s|\Z)""", re.DOTALL)
_PROMPT_AND_STATUS = re.compile(r"(^|\n)>[^\n]*\s*\Z")
_BANNER = re.compile(
    r"^(?:[ \t_|\\/$>-]+|(?:Copyright|Release \d|Revision \d).*|.*registered trademark.*)$",
    re.MULTILINE,
)
_LAST_QUESTION = re.compile(r"Would you like to RESTART.*", re.DOTALL | re.IGNORECASE)
_VICTORY = re.compile(r"\*\*\* You have won|scored (\d+) out of a possible \1\b")


class Scene(NamedTuple):
    text: str
    place: str | None
    score: float | None
    inventory: list[str]
    valid: list[str]
    understood: bool
    done: bool
    won: bool


Start = tuple[str, list[str], list[str], Scene]
"""The task, the game's words, those of them that are verbs, and the first scene."""


def prose(reply: str) -> str:
    """A reply without banner, prompt, status line or padding."""
    text = _BANNER.sub("", _LAST_QUESTION.sub("", _PROMPT_AND_STATUS.sub("", reply)))
    return "\n".join(" ".join(line.split()) for line in text.splitlines() if line.strip())


def heading(description: str) -> str | None:
    """The room's name that opens a description, without "in the boat"."""
    line = prose(description).partition("\n")[0].strip("-= ")
    is_title = re.fullmatch(r"[A-Z].{0,60}[^.!?:\"]", line)
    return re.split(r", [io]n | \(", line)[0] if is_title else None


def introduction(opening: str, look: str) -> str:
    """A story's opening, less a room at its end that `look` describes. No sentence is cut."""
    title = look.partition("\n")[0]
    # The title must end a line, since the room's description may name the room again.
    told, found, rest = f"{opening}\n".rpartition(f"{title}\n")
    if not (title and found) or any(line not in look for line in rest.splitlines()):
        # An opening that waits for a key may itself break off.
        told = _whole_sentences(opening, len(opening))
    told = told.strip()
    is_short = len(told) <= _INTRODUCTION_CHARACTERS
    return told if is_short else _whole_sentences(told, _INTRODUCTION_CHARACTERS)


def _whole_sentences(text: str, limit: int) -> str:
    """As many as fit, or failing that whole words."""
    words = text if len(text) <= limit else re.sub(r"\s+\S*\Z", "", text[: limit + 1])[:limit]
    sentences = _SENTENCES.match(words)
    return sentences[0] if sentences else words


def _dictionary(frotz: Any) -> tuple[list[str], list[str]]:
    entries = frotz.get_dictionary()
    return [entry.word for entry in entries], [entry.word for entry in entries if entry.is_verb]


class TextWorld:
    def start(self, story: str, seed: int) -> Start:
        import jericho
        import textworld

        words, verbs = _dictionary(jericho.FrotzEnv(story))
        # Neither the walkthrough, the policy nor the facts are asked for.
        wanted = ["admissible_commands", "command_templates", "description", "entities"]
        wanted += ["inventory", "lost", "moves", "objective", "score", "won"]
        self._game = textworld.start(story, textworld.EnvInfos(**dict.fromkeys(wanted, True)))
        self._game.seed(seed % 2**31 or 1)
        state = self._state = self._game.reset()
        self._place: str | None = None
        forms = "; ".join(dict.fromkeys(re.sub(r"{.*?}", "X", t) for t in state.command_templates))
        task = f"{state.objective}\nCommands: {forms}".strip()
        return task, words, verbs, self._scene(state.description, understood=True)

    def step(self, command: str) -> Scene:
        # TextWorld counts a move only when it succeeds, but misses some that are worded freely.
        signs = ("moves", "score", "description", "inventory")
        before = [self._state[sign] for sign in signs]
        self._state, _, _ = self._game.step(command)
        return self._scene(self._state.feedback, before != [self._state[sign] for sign in signs])

    def _scene(self, reply: str, understood: bool) -> Scene:
        state = self._state
        done = bool(state.won or state.lost)
        self._place = heading(state.description or "") or self._place
        names = "|".join(map(re.escape, sorted(state.entities, key=len, reverse=True)))
        inventory = re.findall(rf"\b(?:{names})(?!\w)", state.inventory or "")
        valid = [] if done else sorted(state.admissible_commands, key=_promise)
        return Scene(
            prose(reply), self._place, state.score, inventory, valid, understood, done, state.won
        )


def _promise(command: str) -> int:
    """Only the first few valid commands are shown, so those that lead onward go first."""
    verb = command.partition(" ")[0]
    if verb in ("go", "open", "unlock", "prepare"):
        return 0
    return 2 if verb in ("examine", "look", "inventory", "drop", "put", "insert", "close") else 1


class Jericho:
    def start(self, story: str, seed: int) -> Start:
        import jericho

        # Jericho would download a spaCy model to find nouns. The object tree names most of them.
        jericho.util.extract_objs = lambda text: set()
        self._recognized = jericho.util.recognized
        game = self._game = jericho.FrotzEnv(story)
        if game.act_gen:
            # Valid actions are found by trying them, and pairs of objects multiply the tries.
            game.act_gen.templates = [t for t in game.act_gen.templates if t.count("OBJ") < 2]
        game.seed(seed % 2**31 or game.bindings.get("seed", 1))
        reply, _ = game.reset()
        self._rooms: dict[int, str] = {}
        self._place: str | None = None
        scene = self._scene(reply)
        look = prose(self._peek("look")) if scene.place else ""
        task = "Win this text adventure, with as high a score as you can."
        task = f"{task}\n{introduction(scene.text, look)}".strip()
        return task, *_dictionary(game), scene._replace(text=look)

    def step(self, command: str) -> Scene:
        return self._scene(self._game.step(command)[0])

    def _scene(self, reply: str) -> Scene:
        game, text = self._game, prose(reply)
        if game._emulator_halted():
            sys.exit("the story crashed its interpreter")
        understood = self._recognized(text)
        if not game.is_fully_supported:
            done = bool(_LAST_QUESTION.search(reply))
            self._place = heading(self._peek("look")) or self._place
            won = done and bool(_VICTORY.search(text))
            return Scene(text, self._place, None, [], [], understood, done, won)
        won, score = game.victory(), game.get_score()
        done = won or game.game_over()
        self._place = self._room() or self._place
        inventory = [item.name.strip() for item in game.get_inventory()]
        valid = [] if done else game.get_valid_actions(use_parallel=False)
        return Scene(text, self._place, score, inventory, valid, understood, done, won)

    def _room(self) -> str | None:
        """Rooms that share a title are numbered as they are found, or no map could hold them."""
        room = self._game.get_player_location()
        if room is None:
            return heading(self._peek("look"))
        while room.parent and (outer := self._game.get_object(room.parent)) and outer.name.strip():
            room = outer
        if room.num not in self._rooms:
            title = name = heading(self._peek("look")) or room.name.strip()
            count = 1
            while name in self._rooms.values():
                count += 1
                name = f"{title} {count}"
            self._rooms[room.num] = name
        return self._rooms[room.num]

    def _peek(self, command: str) -> str:
        """The reply to a command, at the cost of no turn."""
        saved = self._game.get_state()
        reply: str = self._game.step(command)[0]
        self._game.set_state(saved)
        return reply


def serve(engine: TextWorld | Jericho, time_limit: float) -> None:
    warnings.simplefilter("ignore")
    # The interpreter prints to standard output, so replies need a channel of their own.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    # Ends a hung engine even if its parent was killed first. Windows has no alarm.
    alarm = getattr(signal, "alarm", lambda seconds: 0)
    for line in sys.stdin:
        method, *args = json.loads(line)
        alarm(math.ceil(2 * time_limit))
        print(json.dumps(getattr(engine, method)(*args)), file=replies, flush=True)
        alarm(0)


if __name__ == "__main__":
    serve(TextWorld() if sys.argv[1] == "textworld" else Jericho(), float(sys.argv[2]))
