"""Handing a gimmick to a specialist: an algorithm if there is one, and else the model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

from langgraph.graph.state import CompiledStateGraph

from planner_exec.agent import prompts
from planner_exec.agent.baselines.history import HistoryPolicy
from planner_exec.agent.baselines.tool_loop import tool_loop_graph
from planner_exec.agent.episode import Attribution, Episode
from planner_exec.agent.plans.parsing import excerpt
from planner_exec.core.environment import MODEL, Action, Algorithm, Brief, GimmickView, Outcome
from planner_exec.core.guard import PluginFault, guarded
from planner_exec.core.messages import Message
from planner_exec.models.base import Prompt
from planner_exec.trace.events import Fact, HandOff, Reply

BUDGET_SHARE = 0.25


async def hand_off(name: str, episode: Episode) -> Outcome:
    """The gimmick's whole play as one outcome of one line."""
    gimmick = _in_view(name, episode)
    if gimmick is None:
        return Outcome(False, "It is not an unsolved gimmick in view.")
    if gimmick.lacks:
        return Outcome(False, gimmick.lacks)
    facts = episode.memory.briefing(f"{name} {gimmick.view.task}")
    facts += (episode.disclosed[name],) if name in episode.disclosed else ()
    appointed = episode.specialists.get(name)
    is_alone = episode.view.lone_gimmick is not None
    share = 1.0 if is_alone else BUDGET_SHARE

    reports = []
    for specialist, algorithm in filter(None, [appointed, (MODEL, None)]):
        with episode.meter.share(share):
            task = _Task.open(episode, name, specialist, facts, share)
            if algorithm:
                _run_algorithm(algorithm, task)
            else:
                await _model_loop().ainvoke({}, context=task)
        assert task.end
        solved = task.end.reason == "won"
        reports.append(excerpt(task.end.detail, 300))
        episode.trace.add(HandOff(name, gimmick.kind, specialist, solved, reports[-1]))
        if solved:
            return replace(task.last_outcome, ok=True)
        gimmick = _in_view(name, episode)
        if episode.over or gimmick is None or gimmick.lacks:
            break
    if is_alone and task.end:
        episode.stop(task.end.reason, task.end.detail)
    return Outcome(False, " / ".join(dict.fromkeys(reports)))


def _in_view(name: str, episode: Episode) -> GimmickView | None:
    return next((gimmick for gimmick in episode.view.gimmicks if gimmick.name == name), None)


@dataclass(eq=False)
class _Task(Episode):
    """An episode within an episode, which sees one mechanism and acts through the outer one."""

    outer: Episode
    gimmick: GimmickView
    specialist: str
    facts: Sequence[Fact]
    share: float

    @classmethod
    def open(
        cls, outer: Episode, name: str, specialist: str, facts: Sequence[Fact], share: float
    ) -> "_Task":
        gimmick = _in_view(name, outer)
        assert gimmick
        shared = (outer.world, outer.models, outer.meter, outer.settings, outer.trace)
        return cls(*shared, {}, outer, gimmick, specialist, facts, share)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.view = self.gimmick.view
        self.last_outcome = Outcome(False, "")
        self._first_turn = self.meter.turns
        left = self.outer.actions_left
        self.actions_left = max(min(left, 1), int(left * self.share))

    def opening(self) -> list[Message]:
        return prompts.specialist_opening(replace(self.state(), facts=(*self.facts,)))

    async def decide(self, role: str, prompt: Prompt) -> Reply | None:
        reply = await super().decide(self.gimmick.kind, prompt)
        is_meant = reply and reply.message.text.strip() and not (reply.cut_off or reply.refused)
        if reply and is_meant and not reply.message.calls:
            self.stop("gave_up", reply.message.text.strip())
        return reply

    def stop(self, reason: str, detail: str = "") -> None:
        is_penniless = reason in ("max_tokens", "max_cost") and self.meter.turns == self._first_turn
        if reason == "model_error" or is_penniless:
            self.outer.stop(reason, detail)
        elif reason.startswith("max_") and self.share < 1:
            detail = f"The {self.gimmick.kind} specialist ran out of its share of the budget."
        elif reason == "no_progress":
            detail = f"The {self.gimmick.kind} specialist was getting nowhere."
        super().stop(reason, detail)

    def _stop_if_out_of_actions(self) -> None:
        """In a resumed run the share may differ, so the trace says where it handed back."""
        if isinstance(hand_back := self.trace.past.upcoming, HandOff):
            self.stop("handed_back", hand_back.report)
        elif not self.trace.past:
            super()._stop_if_out_of_actions()

    def _perform(self, action: Action, attribution: Attribution) -> Outcome:
        outcome = self.last_outcome = self.outer.act(
            self.gimmick.outer(action), Attribution(self.specialist)
        )
        gimmick = _in_view(self.gimmick.name, self.outer)
        if gimmick is None:
            self.stop("won", outcome.text)
        elif gimmick.lacks or self.outer.over:
            self.stop("lost", outcome.text)
        else:
            self.view = gimmick.view
        return outcome


@cache
def _model_loop() -> CompiledStateGraph[Any, Episode, Any, Any]:
    return tool_loop_graph(HistoryPolicy()).compile(name="specialist", checkpointer=False)


def _run_algorithm(algorithm: Algorithm, task: _Task) -> None:
    who = f"the {task.specialist} specialist of the plugin {task.gimmick.kind}"
    brief = Brief(task.view, tuple(f"{fact.about}: {fact.text}" for fact in task.facts))
    outcome: Any = None

    def next_move(outcome: Outcome) -> Action | str:
        try:
            move = moves.send(outcome)
        except StopIteration as end:
            return str(end.value or f"The {task.specialist} specialist gave up.")
        if not isinstance(move, Action):
            raise TypeError(f"it yielded {type(move).__name__}, not an Action")
        return move

    try:
        moves = guarded(who, lambda: algorithm(brief))
        while not task.over:
            move = guarded(who, partial(next_move, outcome))
            if isinstance(move, str):
                task.stop("gave_up", move)
            elif task.view.tool(move.tool) is None:  # it could reach the world beyond the gimmick
                task.stop("error", f"The {task.gimmick.kind} specialist used no tool of its own.")
            else:
                outcome = task.act(move)
                brief.view = task.view
    except PluginFault as fault:
        task.stop("error", f"{fault}.")
