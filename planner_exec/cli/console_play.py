"""A person at a world: their actions, their journal and their trace."""

from collections.abc import Iterable

from planner_exec.agent.plans.model import Unreadable
from planner_exec.cli.terminal import Terminal
from planner_exec.cli.typed_commands import read_command, without_full_stop
from planner_exec.core.environment import Action, GimmickView, View
from planner_exec.core.notation import listed, signature, written
from planner_exec.core.scene.transition import Transition
from planner_exec.core.text import is_japanese, name_key
from planner_exec.trace.session import Session

COMMANDS = {
    **{name: name for name in ("look", "inventory", "journal", "help", "quit")},
    "持ち物": "inventory",
    **{"見る": "look", "記録": "journal", "ヘルプ": "help", "終了": "quit", "exit": "quit"},
}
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
    "examples": "Type as in: examine OBJECT / use ITEM on OBJECT / combine ITEM with ITEM",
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
    "examples": "入力の例: ○○を調べる / ○○を△△に使う / ○○と△△を組み合わせる",
    "help": "ほかに: 見る / 持ち物 / 記録 [言葉] / ヘルプ / 終了。Tab で名前を補完できる。",
    "actions": "操作: {}",
}


class ConsolePlay:
    def __init__(self, session: Session, terminal: Terminal) -> None:
        self._session = session
        self._terminal = terminal
        self._words = _JAPANESE if is_japanese(session.view.task) else _ENGLISH
        self._journal: dict[str, str] = {}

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
                        self._act(read_command(line, self._session.view))
                    except Unreadable as reason:
                        self._say("unreadable", reason)
            if self._session.end:
                break
        self._session.stop("interrupted", "the player left")
        self._session.record_end()

    def _act(self, action: Action) -> None:
        for step in self._session.perform(action):
            self._show(step)

    def _show(self, step: Transition) -> None:
        action, outcome = step.action, step.outcome
        known = {gimmick.name: gimmick.lacks for gimmick in step.before.gimmicks}
        is_blank_look = action.tool == "examine" and not outcome.text
        self._terminal.say(self._words["nothing seen"] if is_blank_look else outcome.text)
        if outcome.ok and outcome.text:
            self._journal.setdefault(outcome.text, written(action))
        if outcome.won:
            self._say("won", step.number)
        if self._session.end:
            return
        self._list(outcome, "gained", "lost", "revealed")
        for gimmick in self._view().gimmicks:
            if gimmick.name not in known or (known[gimmick.name] and not gimmick.lacks):
                self._describe(gimmick)

    def _look(self, *, in_full: bool = False) -> None:
        self._list(self._session.view, "visible", "inventory")
        for line in self._view().notes:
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
        if view.tool("use_item"):
            self._say("examples", "")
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
