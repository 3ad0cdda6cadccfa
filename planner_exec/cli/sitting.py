"""A person at a world: their actions, their journal and their trace."""

from collections.abc import Iterable

from planner_exec.agent.plan.model import Unreadable
from planner_exec.cli.terminal import Terminal
from planner_exec.cli.typed_commands import read_command
from planner_exec.environment import Action, Contraption, Environment, View
from planner_exec.notation import listed, signature, written
from planner_exec.text import is_japanese, name_key
from planner_exec.trace.events import End, Step
from planner_exec.trace.writing import Trace

COMMANDS = {
    **{name: name for name in ("look", "journal", "help", "quit")},
    **{"見る": "look", "記録": "journal", "ヘルプ": "help", "終了": "quit", "exit": "quit"},
}
_ENGLISH = {
    "visible": "You see: {}",
    "inventory": "You hold: {}",
    "gained": "You get: {}",
    "lost": "Used up: {}",
    "revealed": "Now in view: {}",
    "nothing read": "Nothing in the journal.",
    "unreadable": "Not understood ({}). Try help.",
    "won": "You win, in {} actions.",
    "examples": "Type as in: examine OBJECT / use ITEM on OBJECT / combine ITEM with ITEM",
    "help": "Also: look / journal [WORDS] / help / quit. Tab completes names.",
    "actions": "Actions: {}",
}
_JAPANESE = {
    "visible": "見えるもの: {}",
    "inventory": "持ち物: {}",
    "gained": "手に入れた: {}",
    "lost": "使い切った: {}",
    "revealed": "新しく見えた: {}",
    "nothing read": "記録はない。",
    "unreadable": "読み取れない ({})。「ヘルプ」で書き方がわかる。",
    "won": "{} 手でクリア。",
    "examples": "入力の例: ○○を調べる / ○○を△△に使う / ○○と△△を組み合わせる",
    "help": "ほかに: 見る / 記録 [言葉] / ヘルプ / 終了。Tab で名前を補完できる。",
    "actions": "操作: {}",
}


class Sitting:
    def __init__(self, world: Environment, trace: Trace, terminal: Terminal) -> None:
        self._world = world
        self._trace = trace
        self._terminal = terminal
        self._words = _JAPANESE if is_japanese(world.view().task) else _ENGLISH
        self._journal: dict[str, str] = {}
        self._actions = 0

    def play(self, lines: Iterable[str]) -> End:
        self._terminal.say(self._world.view().task)
        self._help()
        self._look()
        for line in filter(str.strip, lines):
            word, *rest = line.split(maxsplit=1)
            match COMMANDS.get(name_key(word)), rest:
                case "quit", []:
                    break
                case "help", _:
                    self._help()
                case "look", []:
                    self._look()
                case "journal", _:
                    self._read_journal("".join(rest))
                case _:
                    try:
                        if end := self._act(read_command(line, self._world.view())):
                            return end
                    except Unreadable as reason:
                        self._say("unreadable", reason)
        return End("interrupted", "the player left")

    def _act(self, action: Action) -> End | None:
        known = [gimmick.name for gimmick in self._view().gimmicks]
        outcome = self._world.step(action)
        self._actions += 1
        self._trace.add(Step(self._actions, 0, action, outcome))
        self._terminal.say(outcome.text)
        if outcome.ok:
            self._journal.setdefault(outcome.text, written(action))
        if outcome.won:
            self._say("won", self._actions)
        if outcome.won or outcome.done:
            return End("won" if outcome.won else "lost")
        self._list(outcome, "gained", "lost", "revealed")
        self._describe(gimmick for gimmick in self._view().gimmicks if gimmick.name not in known)
        return None

    def _look(self) -> None:
        self._list(self._world.view(), "visible", "inventory")
        for line in self._view().notes:
            self._terminal.say(line)
        self._describe(self._view().gimmicks)

    def _describe(self, gimmicks: Iterable[Contraption]) -> None:
        for gimmick in gimmicks:
            tools = (f"  {signature(tool)} {tool.description}" for tool in gimmick.view.tools)
            lines = (f"{gimmick.name}: {gimmick.view.task}", gimmick.lacks, *tools)
            self._terminal.say("\n".join(filter(None, lines)))
            self._list(gimmick.view, "visible", "inventory")

    def _view(self) -> View:
        return self._world.view().with_gimmick_tools()

    def _help(self) -> None:
        view = self._world.view()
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
