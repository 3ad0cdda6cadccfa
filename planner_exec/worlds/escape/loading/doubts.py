"""What loads, but may not have been read as it was meant."""

import re
from collections.abc import Iterator

from planner_exec.files.spelling import folded
from planner_exec.files.tree import Bare, CutOff, Entries, Node, excerpt
from planner_exec.worlds.escape.spellings import KEYS
from planner_exec.worlds.messages import Message, say

_JAPANESE_LIST = re.compile("[^。！？、，]*+[、，][^。！？]*+")


def doubts_in(node: Node, key: str = "", *, is_listed: bool = False) -> Iterator[str]:
    match node.value:
        case Entries(pairs):
            for name, child in pairs:
                yield from doubts_in(child, folded(str(name.value)))
        case list(children):
            for child in children:
                yield from doubts_in(child, key, is_listed=True)
        case CutOff(text):
            yield _doubt(node, say("cut off", text=excerpt(text)))
        case Bare(text):
            key = KEYS.get(key, key)
            is_a_list = is_listed and key != "tiers" and _JAPANESE_LIST.fullmatch(text)
            if is_a_list or (key in ("answer", "choices") and re.search("[,、，]", text)):
                yield _doubt(node, say("unparted", text=excerpt(text)))


def _doubt(node: Node, cause: Message) -> Message:
    return say("doubt", file=node.file, line=node.line, cause=cause, printed=str(node.fault(cause)))
