"""Moves as tool calls, and back."""

from collections.abc import Mapping

from planner_exec import Action, Parameter, Tool
from planner_exec.gimmicks._panel import Phrase
from planner_exec.gimmicks.dialogue.acts import BOOK, GO_ON, LEAVE, THANK, Intent, Move
from planner_exec.gimmicks.dialogue.understanding import sentence
from planner_exec.gimmicks.dialogue.wording import Language

SAY, NOTES, _REMARK = "say", "notes", "remark"
_ABOUT_A_SLOT = {
    "request": Intent.REQUEST,
    "inform": Intent.INFORM,
    "offer": Intent.MULTIPLE_CHOICE,
}
_ON_THEIR_OWN = {"go_on": GO_ON, "book": BOOK, "thank": THANK, "leave": LEAVE}
_REMARKS = (Intent.GREETING, Intent.WELCOME, Intent.DENY, Intent.NOT_SURE, Intent.CONFIRM_QUESTION)
_DESCRIPTIONS = {
    "request": Phrase("Ask their wish on a topic.", "項目について希望を尋ねる。"),
    "inform": Phrase("Answer on a topic, from the catalogue.", "項目について目録から答える。"),
    "offer": Phrase("Let them choose among a topic's values.", "項目の候補から選んでもらう。"),
    "go_on": Phrase("Invite one more wish or question.", "ほかの希望や質問を促す。"),
    "book": Phrase("Serve what fits your notes.", "メモに合うものを出す。"),
    "thank": Phrase("End the talk and be judged.", "会話を終えて判定を受ける。"),
    "leave": Phrase("Give up.", "諦める。"),
    _REMARK: Phrase("Make small talk.", "相づちを打つ。"),
    SAY: Phrase("Say one thing, in plain words.", "普通の言葉で一つのことを話す。"),
    NOTES: Phrase(
        "See your notes and their last words, for free.",
        "手数を使わずメモと相手の最後の言葉を見る。",
    ),
}


def tools(topics: Mapping[str, str], language: Language, speech: bool) -> tuple[Tool, ...]:
    topic = Parameter("topic", choices=tuple(topics))
    kind = Parameter("kind", choices=tuple(remark.value for remark in _REMARKS))
    acts: dict[str, tuple[Parameter, ...]] = {
        **dict.fromkeys(_ABOUT_A_SLOT, (topic,)),
        **dict.fromkeys(_ON_THEIR_OWN, ()),
        _REMARK: (kind,),
    }
    offered = {**({SAY: (Parameter("sentence"),)} if speech else acts), NOTES: ()}
    return tuple(
        Tool(name, _DESCRIPTIONS[name](language), takes) for name, takes in offered.items()
    )


def action_for(move: Move, topics: Mapping[str, str], language: Language, speech: bool) -> Action:
    if speech:
        return Action(SAY, (sentence(move, topics, language),))
    if alone := [name for name, meant in _ON_THEIR_OWN.items() if meant == move]:
        return Action(alone[0])
    [name] = (name for name, intent in _ABOUT_A_SLOT.items() if intent == move.intent)
    return Action(name, (move.slot,))


def move_of(action: Action) -> Move:
    """For a call of any tool but `say` and `notes`."""
    if action.tool == _REMARK:
        return Move(Intent(action.args[0]))
    return _ON_THEIR_OWN.get(action.tool) or Move(_ABOUT_A_SLOT[action.tool], action.args[0])
