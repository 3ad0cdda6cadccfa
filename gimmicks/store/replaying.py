"""Playing recorded actions again, to learn where each move was made."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from planner_exec import Action, InputError, Run
from planner_exec.gimmicks.store import Store
from planner_exec.gimmicks.store.layout import Cell, Move
from planner_exec.gimmicks.store.mechanism import make_all, moves_of
from planner_exec.gimmicks.store.rules import Result, Trip


class Made(NamedTuple):
    at: Cell
    move: Move
    result: Result


@dataclass
class Replay:
    store: Store
    trip: Trip
    moves: list[Made] = field(default_factory=list)

    @property
    def mistakes(self) -> list[Cell]:
        """Where the player waited, collided or picked nothing."""
        return sorted({m.at for m in self.moves if m.result.event not in ("step", "pick")})

    def add(self, moves: Iterable[Move]) -> None:
        at = self.trip.now.player
        for move, result in make_all(self.trip, moves):
            self.moves.append(Made(at, move, result))
            at = self.trip.now.player


def replay(store: Store, seed: int, actions: Iterable[Action | str | int]) -> Replay:
    played = Replay(store, store.trip(seed))
    for number, action in enumerate(actions, 1):
        if (moves := _moves(action)) is None:
            raise InputError(f"action {number}, {action!r}, is not a move in a store")
        if played.trip.over:
            raise InputError(f"action {number} comes after the end of the episode")
        played.add(moves)
    return played


def replay_run(run: Run, name: str | None) -> Replay:
    """Its last episode in that object's store."""
    stores = _stores_of(run)
    if not stores:
        raise InputError(f"{run.stage} has no store")
    if name is None and len(stores) == 1:
        [name] = stores
    if name is None or name not in stores:
        raise InputError(f"give as name one of the stores of {run.stage}: {', '.join(stores)}")
    store, seed = Store.model_validate(stores[name]), run.seed
    played = Replay(store, store.trip(seed))
    for step in run.steps:
        target, *args = step.action.args or ("",)
        # A stage numbers the tools of gimmicks whose names clash.
        moves = moves_of(Action(re.sub(r"^g\d+_", "", step.action.tool), tuple(args)))
        if moves is None or not step.outcome.ok or _key(str(target)) != _key(name):
            continue
        if played.trip.over:
            seed += 1
            played = Replay(store, store.trip(seed))
        played.add(moves)
    return played


def _moves(action: Action | str | int) -> Iterable[Move] | None:
    if isinstance(action, Action | str):
        return moves_of(Action(action) if isinstance(action, str) else action)
    return [Move(action)] if action in list(Move) else None


def _stores_of(run: Run) -> dict[str, dict[str, Any]]:
    """Their settings, from the stage that a trace begins with."""
    stage = getattr(run.events[0], "world", None) or {}
    return {
        thing["name"]: thing["gimmick"].get("config", {})
        for thing in stage.get("object_definitions", ())
        if (thing.get("gimmick") or {}).get("type") == Store.kind
    }


def _key(name: str) -> list[str]:
    """A stage takes a name in any case, width and spacing."""
    return unicodedata.normalize("NFKC", name).casefold().split()
