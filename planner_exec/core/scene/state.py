"""The exact state as plain data, and as text."""

from collections.abc import Callable, Container, Iterable, Mapping
from typing import TypedDict

from planner_exec.core.environment import GimmickView, View
from planner_exec.core.notation import SEARCHED, description, listed, quoted

Sections = Mapping[str, list[str]]


class ExactState(TypedDict):
    place: str | None
    score: float | None
    inventory: list[str]
    visible: list[str]
    new: list[str]
    """The visible things that have not been looked at."""
    gimmicks: list[str]
    notes: list[str]


def exact_state(
    view: View,
    new: Container[str] | None = None,
    describe: Callable[[GimmickView], str] = description,
) -> ExactState:
    """Unless `new` says otherwise, nothing has been looked at."""
    return {
        "place": view.place,
        "score": view.score,
        "inventory": [*view.inventory],
        "visible": [*view.visible],
        "new": [name for name in view.visible if new is None or name in new],
        "gimmicks": [*map(describe, view.gimmicks)],
        "notes": [*view.notes],
    }


def names_with_room(state: ExactState) -> set[str]:
    """The names that `state_sections` can put a text beside."""
    return {*state["inventory"], *state["visible"]}.difference(state["new"])


def state_sections(state: ExactState, texts: Mapping[str, str] | None = None) -> Sections:
    """Texts stand beside the name that they are about, so that no name is paid for twice."""
    unplaced = dict(texts or {})

    def entries(names: Iterable[str], label: str) -> list[str]:
        lines, bare = [], []
        for name in names:
            if name in unplaced:
                lines.append(f"{quoted(name)}: {unplaced.pop(name)}")
            else:
                bare.append(name)
        return [*lines, label + listed(bare)] if bare else lines

    holding = entries(state["inventory"], "")
    looked_at = (name for name in state["visible"] if name not in state["new"])
    return {
        "Place": [state["place"]] if state["place"] else [],
        "Here": state["notes"],
        "Score": [] if state["score"] is None else [f"{state['score']:g}"],
        "Visible": entries(looked_at, SEARCHED),
        "Newly visible": [listed(state["new"])] if state["new"] else [],
        "Gimmicks": state["gimmicks"],
        "Holding": holding,
    }


def rendered(sections: Sections) -> str:
    return "\n".join(
        "\n".join([f"# {title}", *lines]) for title, lines in sections.items() if lines
    )
