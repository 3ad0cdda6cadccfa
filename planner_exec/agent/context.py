"""The context variables, and the text that a player reads them as."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from typing import Self

from planner_exec.core.environment import Action, GimmickView, View
from planner_exec.core.notation import description, headline, listed, quoted, written
from planner_exec.trace.events import Fact


@dataclass(frozen=True)
class ContextVariables:
    task: str
    place: str | None
    score: float | None
    inventory: tuple[str, ...]
    visible: tuple[str, ...]
    new: tuple[str, ...]
    """The visible objects that have not been looked at."""
    gimmicks: tuple[GimmickView, ...] = ()
    here: tuple[str, ...] = ()
    """The world's own notes on this place."""
    facts: tuple[Fact, ...] = ()
    failed: tuple[str, ...] = ()
    feedback: tuple[str, ...] = ()
    """What went wrong with the last plan."""
    assist: Action | None = None
    archived: int = 0
    """How many open facts did not fit."""
    to_distil: frozenset[int] = frozenset()
    """The steps whose facts the planner is invited to shorten."""

    @classmethod
    def of(cls, view: View, looked_at: Container[str] = ()) -> Self:
        new = tuple(name for name in view.visible if name not in looked_at)
        return cls(
            view.task,
            view.place,
            view.score,
            view.inventory,
            view.visible,
            new,
            view.gimmicks,
            view.notes,
        )

    def render(self, *, delegating: bool = False, citing: bool = False) -> str:
        """Facts stand under the name they are about, so that no name is paid for twice."""
        filed: dict[str, list[str]] = {}
        for fact in self.facts:
            filed.setdefault(fact.about, []).append(
                fact_text(fact, cite=citing or fact.step in self.to_distil)
            )

        def entries(names: Iterable[str]) -> list[str]:
            lines, bare = [], []
            for name in names:
                if name in filed:
                    lines.append(f"{quoted(name)}: {' '.join(filed.pop(name))}")
                else:
                    bare.append(name)
            return [*lines, listed(bare)] if bare else lines

        holding = entries(self.inventory)
        visible = entries(name for name in self.visible if name not in self.new)
        # An action says different things in different places, so its texts are not run together.
        notes = [
            f"{about}: {text}"
            for about, texts in filed.items()
            for text in (texts if about.endswith(")") else [" ".join(texts)])
        ]
        if self.archived:
            notes.append(f"({self.archived} more to recall)")
        sections = {
            "Task": [self.task],
            "Notes": notes,
            "Place": [self.place] if self.place else [],
            "Here": list(self.here),
            "Score": [f"{self.score:g}"] if self.score is not None else [],
            "Visible": visible,
            "Newly visible": [listed(self.new)] if self.new else [],
            "Gimmicks": [headline(g) if delegating else description(g) for g in self.gimmicks],
            "Holding": holding,
            "Failed": list(self.failed),
            "Last plan": list(self.feedback),
            "The designer suggests": [written(self.assist)] if self.assist else [],
        }
        return "\n".join(
            "\n".join([f"# {title}", *lines]) for title, lines in sections.items() if lines
        )


def fact_text(fact: Fact, *, cite: bool) -> str:
    return (
        f"{f'[s{fact.step}] ' if cite else ''}{'(inferred) ' if fact.inferred else ''}{fact.text}"
    )
