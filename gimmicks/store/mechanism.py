"""The store as a player meets it: a map, the six moves, and a way to make many in one call."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, repeat

from planner_exec import Action, Environment, Outcome, Parameter, Tool, View
from planner_exec.gimmicks._panel import Gauge, Phrase, panel
from planner_exec.gimmicks.store.layout import Cell, Layout, Move
from planner_exec.gimmicks.store.rules import Result, Trip

WALK = "walk"

_GOAL = Phrase("Pick every product, then go to the exit.", "商品をすべて取り、出口へ行く。")
_KEY = Phrase(
    "@ you, > exit, . floor, # shelf, letter: a shelf with a product. Shelves block the way. "
    "Places are (row,column), from (0,0) at the top left. Every move takes a step.",
    "@は自分、>は出口、.は床、#は棚、英字は商品のある棚。棚は通れない。"
    "位置は(行,列)で、左上が(0,0)。どの動作も1歩と数える。",
)
_WANTED = Gauge("To pick", "残りの商品")
_STATE = Phrase("You: {}. Exit: {}. Steps left: {}.", "現在地{}、出口{}、残り{}歩。")
_PICK = Phrase(
    "Take one product within Manhattan distance {}.", "マンハッタン距離{}以内の商品を1つ取る。"
)
_WALK = Phrase(
    "Many moves by their initials, as in D3 R2 P. Stops at a collision or a wrong pick.",
    "動作の頭文字を D3 R2 P のように並べて続けて行う。衝突するか取り損ねると止まる。",
)
_MALFORMED = Phrase(
    "Write moves as the capitals U, D, L, R, P or W, each with an optional count: D3 R2 P.",
    "動作は大文字の U、D、L、R、P、W で書く。回数も付けられる: D3 R2 P。",
)
_MISHAPS = {
    "collision": Phrase("Blocked going {}. ", "{}には進めない。"),
    "wrong_pick": Phrase("No product in reach. ", "届く所に商品はない。"),
}
_PICKED = Phrase("Picked {}. ", "{}を取った。")
_AT = Phrase("At {}, {} steps left.", "現在地{}、残り{}歩。")
_NOT_YET = Phrase(" Still to pick: {}.", "まだ{}を取っていない。")
_WON = Phrase("You leave with every product.", "商品をすべて持って店を出た。")
OUT_OF_STEPS = Phrase("No steps are left.", "歩数が尽きた。")

_BY_TOOL = {move.tool: move for move in Move}
_BY_INITIAL = {move.name[0]: move for move in Move}
_RUN = re.compile(f"([{''.join(_BY_INITIAL)}])([1-9][0-9]{{0,3}})?")


class Shop(Environment):
    name = "store"
    deterministic = True

    def __init__(
        self, trips: Callable[[int], Trip], names: Mapping[str, str], language: str
    ) -> None:
        self._trips, self._names, self._language = trips, names, language

    def reset(self, seed: int = 0) -> None:
        self._trip = self._trips(seed)

    def view(self) -> View:
        language, trip, now = self._language, self._trip, self._trip.now
        rows = now.rows()
        wanted = (f"{self._label(letter)} {_place(at)}" for letter, at in now.products.items())
        state = _STATE(language, _place(now.player), _place(now.exit), trip.steps_left)
        return View(
            panel(_GOAL(language), _KEY(language), *rows, _WANTED(language, *wanted), state),
            (
                *(Tool(m.tool, _PICK(language, now.reach) if m is Move.PICK else "") for m in Move),
                Tool(WALK, _WALK(language), (Parameter("moves"),)),
            ),
            score=trip.score,
            data={
                "map": rows,
                "exit": list(now.exit),
                "reach": now.reach,
                "steps_left": trip.steps_left,
            },
        )

    def step(self, action: Action) -> Outcome:
        language, trip, news = self._language, self._trip, ""
        if trip.over:
            return Outcome(False, (_WON if trip.now.finished else OUT_OF_STEPS)(language))
        if (moves := moves_of(action)) is None:
            return Outcome(False, _MALFORMED(language))
        for move, result in make_all(trip, moves):
            if result.product:
                news += _PICKED(language, self._label(result.product))
            elif mishap := _MISHAPS.get(result.event):
                news += mishap(language, move.tool)
        # Even a collision is `ok`, since it spent a step and a refusal must change nothing.
        if trip.over:
            won = trip.now.finished
            ending = _WON if won else OUT_OF_STEPS
            return Outcome(True, news + ending(language), done=True, won=won)
        news += _AT(language, _place(trip.now.player), trip.steps_left)
        if trip.now.player == trip.now.exit:
            news += _NOT_YET(language, ", ".join(trip.now.products))
        return Outcome(True, news)

    def _label(self, letter: str) -> str:
        return f"{letter} {self._names[letter]}" if self._names else letter


def moves_of(action: Action) -> Iterable[Move] | None:
    """What a call asks for, or None if it is no call of the store's."""
    if action.tool != WALK:
        return [_BY_TOOL[action.tool]] if action.tool in _BY_TOOL else None
    # Only capitals count, or the word "up" would be taken for a step and a pick.
    text = unicodedata.normalize("NFKC", str(action.args[0]) if action.args else "")
    runs = _RUN.findall(text)
    if not runs or not re.fullmatch(r"[\s,、]*", _RUN.sub("", text)):
        return None
    return chain.from_iterable(repeat(_BY_INITIAL[move], int(count or 1)) for move, count in runs)


def make_all(trip: Trip, moves: Iterable[Move]) -> Iterator[tuple[Move, Result]]:
    """One call's moves, up to the first that shows that the player has misread the map."""
    for move in moves:
        result = trip.make(move)
        yield move, result
        if trip.over or result.event in _MISHAPS:
            return


def layout_in(view: View) -> Layout:
    row, column = view.data["exit"]
    return Layout.read(view.data["map"], view.data["reach"], (row, column))


def language_of(view: View) -> str:
    return _WANTED.language(view)


def _place(cell: Cell) -> str:
    return f"({cell[0]},{cell[1]})"
