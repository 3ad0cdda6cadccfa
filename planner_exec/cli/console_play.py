"""A person at a world: their actions, their journal and their trace."""

import re
from base64 import b64decode
from collections.abc import Iterable
from contextlib import suppress

from planner_exec.agent.plans.model import Unreadable
from planner_exec.cli.surroundings import Surroundings
from planner_exec.cli.terminal import Terminal
from planner_exec.cli.typed_commands import forms_of, read_command
from planner_exec.cli.typed_sentences import without_full_stop
from planner_exec.core.environment import Action, GimmickView, Image, View
from planner_exec.core.notation import listed, signature, written
from planner_exec.core.scene.transition import Transition
from planner_exec.core.text import is_japanese, name_key
from planner_exec.trace.session import Session

COMMANDS = {
    **{name: name for name in ("look", "inventory", "journal", "help", "quit")},
    **{"i": "inventory", "持ち物": "inventory"},
    **{"見る": "look", "記録": "journal", "ヘルプ": "help", "終了": "quit", "exit": "quit"},
}
_PICTURE = re.compile("data:image/(png|jpeg|gif|webp);base64,(.+)")
_ENGLISH = {
    "visible": "You see: {}",
    "inventory": "You hold: {}",
    "gained": "You get: {}",
    "lost": "Used up: {}",
    "revealed": "Now in view: {}",
    "nothing held": "You hold nothing.",
    "nothing seen": "Nothing stands out.",
    "nothing read": "Nothing in the journal.",
    "unreadable": "Not understood ({}). Try help.",
    "won": "You win, in {} actions.",
    "over": "The game is lost, after {} actions.",
    "done": "Done.",
    "room": "== {} ==",
    "picture": "Open the picture: {}",
    "examples": "Type as in: {}",
    "help": "Also: look / inventory / journal [WORDS] / help / quit. Tab completes names.",
    "actions": "Actions: {}",
}
_JAPANESE = {
    "visible": "見えるもの: {}",
    "inventory": "持ち物: {}",
    "gained": "手に入れた: {}",
    "lost": "使い切った: {}",
    "revealed": "新しく見えた: {}",
    "nothing held": "何も持っていない。",
    "nothing seen": "特に変わったところはない。",
    "nothing read": "記録はない。",
    "unreadable": "読み取れない ({})。「ヘルプ」で書き方がわかる。",
    "won": "{} 手でクリア。",
    "over": "{} 手でゲームオーバー。",
    "done": "やってみた。",
    "room": "【{}】",
    "picture": "絵のファイル: {}",
    "examples": "入力の例: {}",
    "help": "ほかに: 見る / 持ち物 / 記録 [言葉] / ヘルプ / 終了。Tab で名前を補完できる。",
    "actions": "操作: {}",
}


class ConsolePlay:
    def __init__(self, session: Session, terminal: Terminal) -> None:
        self._session = session
        self._terminal = terminal
        self._words = _JAPANESE if is_japanese(session.view.task) else _ENGLISH
        self._journal: dict[str, str] = {}
        self._pictures: dict[str, int] = {}
        self.around = Surroundings.of(session.world)

    def play(self, lines: Iterable[str]) -> None:
        self._terminal.say(self._session.view.task)
        self._help()
        self._look()
        for line in filter(without_full_stop, lines):
            word, *rest = without_full_stop(line).split(maxsplit=1)
            match COMMANDS.get(name_key(word)), rest:
                case "quit", []:
                    break
                case "help", _:
                    self._help()
                case "look", []:
                    self._look(in_full=True)
                case "inventory", []:
                    held = self._session.view.inventory
                    self._say("inventory" if held else "nothing held", listed(held))
                case "journal", _:
                    self._read_journal("".join(rest))
                case _:
                    try:
                        self._act(read_command(line, self._session.view, self.around))
                    except Unreadable as reason:
                        self._say("unreadable", reason)
            if self._session.end:
                break
        self._session.stop("interrupted", "the player left")
        self._session.record_end()

    def _act(self, action: Action) -> None:
        step = None
        for step in self._session.perform(action):
            self.around.observe(step)
            self._show(step)
        if step is None:  # a walk to where the player is
            self._look()

    def _show(self, step: Transition) -> None:
        action, outcome = step.action, step.outcome
        known = {gimmick.name: gimmick.lacks for gimmick in step.before.gimmicks}
        has_arrived = bool(step.moved and self.around.visited and not outcome.done)
        if has_arrived:  # the room is described under its name
            lines = outcome.text.removesuffix("\n".join(step.after.recap)).strip()
        else:
            blank = {"examine": "nothing seen", "do": "done", "talk": "done"}.get(action.tool)
            lines = outcome.text or self._words.get(blank or "", "")
        if lines:
            self._terminal.say(lines)
        for image in outcome.images:
            self._offer(image)
        if outcome.ok and outcome.text:
            self._journal.setdefault(outcome.text, written(action))
        if outcome.won or outcome.done:
            self._say("won" if outcome.won else "over", step.number)
        if self._session.end:
            return
        self._list(outcome, "gained", "lost")
        if has_arrived:
            self._look()
            return
        self._list(outcome, "revealed")
        for note in step.after.notes if step.after.tool("use_item") else ():
            if note not in (*step.before.notes, *step.after.recap):
                self._terminal.say(note)
        for gimmick in self._view().gimmicks:
            if gimmick.name not in known or (known[gimmick.name] and not gimmick.lacks):
                self._describe(gimmick)

    def _offer(self, image: Image) -> None:
        """A terminal cannot show it, so it goes beside the trace. Failing that, its words do."""
        trace, picture = self._session.trace.path, _PICTURE.fullmatch(image.url)
        if trace and picture:
            number = self._pictures.setdefault(image.url, len(self._pictures) + 1)
            file = trace.with_name(f"{trace.stem}-{number}.{picture[1]}")
            with suppress(OSError, ValueError):
                file.write_bytes(b64decode(picture[2]))
                self._say("picture", file)

    def _look(self, *, in_full: bool = False) -> None:
        view = self._session.view
        room = view.recap if self.around.visited else ()
        if self.around.visited:
            self._terminal.say("\n".join([self._words["room"].format(view.place), *room]))
        self._list(view, "visible", "inventory")
        for line in view.notes:
            if line not in room:
                self._terminal.say(line)
        for gimmick in self._view().gimmicks:
            self._describe(gimmick, in_full=in_full)

    def _describe(self, gimmick: GimmickView, *, in_full: bool = False) -> None:
        if gimmick.lacks and not in_full:
            self._terminal.say(f"{gimmick.name}: {gimmick.lacks}")
            return
        tools = (f"  {signature(tool)} {tool.description}" for tool in gimmick.view.tools)
        lines = (f"{gimmick.name}: {gimmick.view.task}", gimmick.lacks, *tools)
        self._terminal.say("\n".join(filter(None, lines)))
        self._list(gimmick.view, "visible", "inventory")

    def _view(self) -> View:
        return self._session.view.with_gimmick_tools()

    def _help(self) -> None:
        view = self._session.view
        if forms := [form for tool in view.tools for form in forms_of(tool, view)]:
            self._say("examples", " / ".join(forms))
        self._say("help", "")
        if view.tools:
            self._say("actions", ", ".join(map(signature, view.tools)))

    def _read_journal(self, words: str) -> None:
        entries = [f"{action}: {text}" for text, action in self._journal.items()]
        found = [entry for entry in entries if name_key(words) in name_key(entry)]
        self._terminal.say("\n".join(found) or self._words["nothing read"])

    def _list(self, source: object, *fields: str) -> None:
        for field in fields:
            if names := getattr(source, field):
                self._say(field, listed(names))

    def _say(self, phrase: str, value: object) -> None:
        self._terminal.say(self._words[phrase].format(value))
