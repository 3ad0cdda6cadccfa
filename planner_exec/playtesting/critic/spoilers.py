"""Whether new words hand the player a puzzle's answer."""

import re

from planner_exec.core.environment import Action
from planner_exec.core.text import name_key
from planner_exec.worlds.escape.script import COMBINE, DO, HINT, Script
from planner_exec.worlds.escape.stage import Lock

_VERBS = (
    "use|put|place|pour|insert|apply|combine|attach|tie|give|fit|press|rub|drop|set|try|enter|type"
)
_IMPERATIVE = r"(?:^|[,:;\"“]|\b(?:you|must|should|to|just|then|and|now|please))\s*(?:{})\b"
_DIRECTIVE = re.compile(
    _IMPERATIVE.format(_VERBS) + r"|\b(?:opens|unlocks|(?:answer|code|word|password) is)\b"
    r"|使[えうっお]|使用|組み合わせ|入れ[ろよるて]|かけ[ろよるて]|置[けくい]|注[げぐい]|差し込"
    r"|ください|なさい|ましょう|せよ|しろ|入力|(?:答え|合言葉|番号)は"
)


def states_answer(sentence: str, script: Script, at: Action | None = None) -> bool:
    """Whether it names both halves of a step, as an instruction. Its own object goes unsaid."""
    if at and at.tool == HINT:  # the player asked for it
        return False
    text = name_key(sentence)
    here = name_key(at.args[-1]) if at and at.tool != COMBINE else None
    is_directive = bool(_DIRECTIVE.search(text))

    def is_meant(thing: str) -> bool:
        return name_key(thing) == here or _mentions(text, thing)

    pairs = [(recipe.item1, recipe.item2) for recipe in script.stage.item_combinations]
    for response in script.all_responses:
        effects, words = response.effects, [*map(name_key, response.words)]
        if isinstance(effects, Lock):
            spaced = (r"\W*".join(map(re.escape, answer.split())) for answer in words)
            if is_directive and re.search(rf"(?<![a-z\d])(?:{'|'.join(spaced)})(?![a-z\d])", text):
                return True
        elif effects.id or not effects.is_only_text:
            pairs += ((item, response.thing) for item in response.items)
            is_ordered = response.tool == DO and _is_ordered(text, words[0], is_directive)
            if is_ordered and is_meant(response.thing):
                return True
    return is_directive and any(_mentions(text, item) and is_meant(on) for item, on in pairs)


def _is_ordered(text: str, verb: str, is_directive: bool) -> bool:
    if verb.isascii():
        return bool(re.search(_IMPERATIVE.format(re.escape(verb)), text))
    return is_directive and (verb[:-1] or verb) in text  # without the ending that it inflects


def _mentions(text: str, name: str) -> bool:
    """The last word will do: "the locker" is the deck locker, and 鍵 is 銀の鍵."""
    noun = re.split("[ の](?=.)", name_key(name))[-1]
    return bool(re.search(rf"(?<![a-z]){re.escape(noun)}s?(?![a-z])", text))
