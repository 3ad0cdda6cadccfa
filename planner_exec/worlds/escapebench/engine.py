"""A game as an `Environment`: what a player is shown of it."""

from collections.abc import Iterator, Sequence

from planner_exec.core.environment import Action, Environment, Outcome, Parameter, Tool, View
from planner_exec.core.notation import listed, signature
from planner_exec.core.text import one_line
from planner_exec.worlds.escapebench.game import Game, ItemState, ToolState
from planner_exec.worlds.escapebench.rules import Play, Refused, Thing

TASK = "Escape. Explore the scenes, collect tools, and work out codes from what you read."
_ITEM = Parameter("item", among="visible")
TOOLS = (
    Tool("move", "Take an exit.", (Parameter("exit", among="visible"),)),
    Tool("click", "Work an item, or take a tool.", (Parameter("target", among="visible"),)),
    Tool("apply", "Use a held tool on an item.", (Parameter("tool", among="inventory"), _ITEM)),
    Tool("input", "Enter a code into an item.", (Parameter("code"), _ITEM)),
    Tool(
        "craft",
        "Combine two held tools.",
        (Parameter("tool_1", among="inventory"), Parameter("tool_2", among="inventory")),
    ),
)


class EscapeBenchGame(Environment):
    deterministic = True

    def __init__(self, game: Game, name: str) -> None:
        self.name = name
        self.game = game
        self.reset()

    def reset(self, seed: int = 0) -> None:
        self.play = Play(self.game)
        self._told = self._surroundings()  # the first view has them

    def view(self) -> View:
        play, notes = self.play, tuple(filter(None, self._surroundings().values()))
        return View(
            task=TASK,
            tools=TOOLS,
            inventory=tuple(tool.name for tool in play.bag),
            visible=(*self._targets(), *play.exits(play.scene)),
            place=play.scene.name,
            score=round(play.progress, 3),
            notes=notes,
            recap=notes,
        )

    def step(self, action: Action) -> Outcome:
        before = self.view()
        if self.play.won:
            return Outcome(False, "The game is over.", done=True)
        tool = before.tool(action.tool)
        fits = tool and len(action.args) == len(tool.parameters)
        if not (fits and all(isinstance(argument, str) for argument in action.args)):
            return Outcome(False, f"Use {', '.join(map(signature, TOOLS))}, with text arguments.")
        try:
            reply = getattr(self.play, action.tool)(*action.args)
        except Refused as refusal:
            return Outcome(False, str(refusal))
        after = self.view()
        return Outcome(
            True,
            "\n".join([reply, *self._news()]),
            gained=_without(after.inventory, before.inventory),
            lost=_without(before.inventory, after.inventory),
            revealed=_without(after.visible, before.visible),
            removed=_without(before.visible, after.visible),
            done=self.play.won,
            won=self.play.won,
        )

    def valid_actions(self) -> Iterator[Action]:
        """The moves and clicks on offer, whether or not they would achieve anything."""
        yield from (Action("move", (label,)) for label in self.play.exits(self.play.scene))
        yield from (Action("click", (name,)) for name in self._targets())

    def _targets(self) -> list[str]:
        items = [item.name for item in self.play.items_here() if item.interactable]
        return items + [tool.name for tool in self.play.tools_here()]

    def _surroundings(self) -> dict[tuple[str, str], str]:
        """A line on the scene, each thing in sight and the exits, by what it is about."""
        play, scene = self.play, self.play.scene
        things: list[Thing[ItemState] | Thing[ToolState]] = [*play.items_here(), *play.tools_here()]
        return {
            ("scene", scene.name): scene.desc,
            **{("thing", thing.name): _described(thing) for thing in things},
            ("exits", scene.name): f"Exits: {listed(play.exits(scene)) or 'none'}",
        }

    def _news(self) -> list[str]:
        """Each description goes into an outcome once, and again only when it has changed."""
        held = {("held", tool.name): f"{tool.name}: {tool.state.desc}" for tool in self.play.bag}
        lines = self._surroundings() | held
        news = [line for about, line in lines.items() if line and self._told.get(about) != line]
        self._told |= lines
        return news


def _described(thing: Thing[ItemState] | Thing[ToolState]) -> str:
    remarks = [
        one_line(thing.position),
        "can be taken" if isinstance(thing.state, ToolState) else "",
        "" if thing.interactable else "only to look at",
    ]
    aside = "; ".join(filter(None, remarks))
    return f"{thing.name}{f' ({aside})' if aside else ''}: {thing.state.desc}"


def _without(names: Sequence[str], others: Sequence[str]) -> tuple[str, ...]:
    return tuple(name for name in names if name not in others)
