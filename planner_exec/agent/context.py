"""The context variables and the journal, as the text that the planner reads."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from planner_exec.agent.state import ContextVariables, Entry, ShownFact, State, StepOutcome
from planner_exec.core.environment import Outcome, View
from planner_exec.core.messages import Message
from planner_exec.core.notation import EARLIER, FAILED, changes
from planner_exec.core.scene.news import NOTHING_TO_DO, labelled
from planner_exec.core.scene.state import (
    ExactState,
    exact_state,
    names_with_room,
    rendered,
    state_sections,
)

USER, AGENT = "User", "You"
"""Who speaks in a conversation."""


def bare_variables(view: View, state: ExactState | None = None) -> ContextVariables:
    """With nothing remembered."""
    return {
        "task": view.task,
        "facts": [],
        "archived": 0,
        "failed": [],
        "outcomes": [],
        "state": state or exact_state(view),
        "program_variables": [],
        "remarks": [],
    }


def variables_text(variables: ContextVariables, *, citing: bool = False) -> str:
    """A text on something that is here stands beside its name in the state."""
    here, beside = names_with_room(variables["state"]), defaultdict(list)

    def is_placed(name: str | None, text: str) -> bool:
        if fits := name in here and "\n" not in text:
            beside[name or ""].append(text)
        return fits

    facts = ((fact["about"], _fact_text(fact, citing)) for fact in variables["facts"])
    notes = [f"{about}: {text}" for about, text in facts if not is_placed(about, text)]
    if variables["archived"]:
        notes.append(f"({variables['archived']} more to recall)")
    last_plan = []
    for outcome in variables["outcomes"]:
        step, text = outcome["step"] if citing else None, outcome["text"]
        if not (text and is_placed(outcome["looked_at"], _cited(step, text))):
            line = labelled(outcome["call"], text)
            last_plan.append(_numbered(step, line if outcome["ok"] else FAILED + line))
    sections = {
        "Task": [] if "request" in variables else [variables["task"]],
        "Notes": notes,
        "Failed": variables["failed"],
        "Variables": variables["program_variables"],
        "Last plan": last_plan,
        **state_sections(variables["state"], {name: " ".join(t) for name, t in beside.items()}),
        USER: [variables["request"]] if "request" in variables else [],
    }
    return "\n".join([rendered(sections), *variables["remarks"]])


def journal_text(
    outcomes: Sequence[StepOutcome], recalled: Iterable[ShownFact], news: Iterable[str]
) -> str:
    looked_at, lines = {outcome["looked_at"] for outcome in outcomes}, []
    for outcome in (outcome for outcome in outcomes if outcome["entry"]):
        unread = tuple(name for name in outcome["appeared"] if name not in looked_at)
        text, heading, sections = outcome["entry"].partition("\n# Gimmicks")
        text = f"{text} {changes(Outcome(True, '', revealed=unread))}" if unread else text
        lines.append(_numbered(outcome["step"], text + heading + sections))
    notes = [f"{fact['about']}: {_fact_text(fact, True)}" for fact in recalled]
    parts = (*lines, *news, rendered({"Notes": notes}))
    return "\n".join(filter(None, parts)) or NOTHING_TO_DO


def conversation(
    instructions: str, variables: ContextVariables, journal: Iterable[Entry], *, citing: bool
) -> tuple[Message, ...]:
    return (
        Message("system", instructions),
        Message("user", variables_text(variables, citing=citing)),
        *(Message(entry["role"], entry["text"]) for entry in journal),
    )


def with_context(variables: ContextVariables, journal: list[Entry], *, citing: bool) -> State:
    texts = (variables_text(variables, citing=citing), *(entry["text"] for entry in journal))
    return {"variables": variables, "journal": journal, "context": "\n".join(texts)}


def with_remark(state: State, text: str, *, citing: bool) -> State:
    """The update that puts a text at the very end of what the planner reads next."""
    variables, journal = state["variables"], state["journal"]
    if journal:
        journal = [*journal[:-1], {"role": "user", "text": f"{journal[-1]['text']}\n{text}"}]
    else:
        variables = {**variables, "remarks": [*variables["remarks"], text]}
    return with_context(variables, journal, citing=citing)


def _fact_text(fact: ShownFact, citing: bool) -> str:
    marks = EARLIER * fact["earlier"] + "(inferred) " * fact["inferred"]
    return _cited(fact["step"] if citing or fact["inferred"] else None, marks + fact["text"])


def _cited(step: int | None, text: str) -> str:
    return text if step is None else f"[s{step}] {text}"


def _numbered(step: int | None, text: str) -> str:
    return text if step is None else f"s{step} {text}"
