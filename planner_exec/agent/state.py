"""The planner graph's state. It is plain data, so any checkpointer stores it as it is."""

from typing import Literal, NotRequired, TypedDict

from planner_exec.core.scene.references import Yield
from planner_exec.core.scene.state import ExactState


class ShownFact(TypedDict):
    about: str
    text: str
    step: int
    inferred: bool
    earlier: bool
    """Its source has said something else since."""


class StepOutcome(TypedDict):
    step: int | None
    """Its number in the run. None for a remark on the plan, such as why a step was skipped."""
    call: str
    looked_at: str | None
    ok: bool
    text: str
    """Its result, for a reader who is shown the whole state too."""
    entry: str
    """Its line in the journal, for a reader who has the plan and all that came before."""
    appeared: list[str]


class ContextVariables(TypedDict):
    """What the planner knew when memory last distilled."""

    task: str
    facts: list[ShownFact]
    archived: int
    """How many more facts can be recalled."""
    failed: list[str]
    outcomes: list[StepOutcome]
    """Of the last plan, which the planner has yet to read."""
    state: ExactState
    program_variables: list[str]
    """Each by name, type, size and a short sample."""
    remarks: list[str]
    request: NotRequired[str]
    """In a conversation, the user's latest message, in place of a task."""


class Entry(TypedDict):
    role: Literal["assistant", "user"]
    text: str


class Draft(TypedDict):
    """The model's reply, and `plan` as it was before anyone could edit it."""

    reply: str
    cut_off: bool
    plan: str


class Cursor(TypedDict):
    """How far a plan had come when it paused for a specialist."""

    names: list[str]
    """Those in view when it was first read."""
    finished: dict[str, Yield | None]
    option: int
    """Which fallback of the next step is being tried."""


class State(TypedDict, total=False):
    instructions: str
    variables: ContextVariables
    journal: list[Entry]
    """Each plan and its outcomes since then. It is only appended to, so a provider can cache it."""
    context: str
    """The variables and the journal as the planner reads them. Editing it changes nothing."""
    plan: str
    draft: Draft
    outcomes: list[StepOutcome]
    hand_off: str | None
    """The gimmick at which the plan has paused."""
    cursor: Cursor | None
    stop_reason: str | None
    episode: str
    """Which episode's world this state goes with."""


def remark(text: str) -> StepOutcome:
    return {
        "step": None,
        "call": "",
        "looked_at": None,
        "ok": True,
        "text": text,
        "entry": text,
        "appeared": [],
    }
