"""What the game itself says, in each stage language."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Phrases:
    space: str
    default_task: str
    no_such_object: str
    only_an_item: str
    not_held: str
    held_once: str
    no_effect: str
    not_yet: str
    missing: str
    ruined: str
    do_not_combine: str
    combined: str
    over: str
    bad_action: str


PHRASES = {
    "en": Phrases(
        space=" ",
        default_task="Escape.",
        no_such_object="There is no such object here: {}.",
        only_an_item="{} is an item you hold, not an object here.",
        not_held="You do not hold {}.",
        held_once="You hold only one {}.",
        no_effect="It has no effect.",
        not_yet="Nothing happens yet.",
        missing="It cannot be worked yet. Items missing: {}.",
        ruined="There is no second try.",
        do_not_combine="They do not combine.",
        combined="They combine.",
        over="The game is over.",
        bad_action="The actions are {}, with names as arguments.",
    ),
    "ja": Phrases(
        space="",
        default_task="脱出しよう。",
        no_such_object="「{}」はここには見当たらない。",
        only_an_item="「{}」は持ち物なので、対象にはできない。",
        not_held="「{}」は持っていない。",
        held_once="「{}」はひとつしか持っていない。",
        no_effect="何も起こらない。",
        not_yet="今はまだ、何も起こらない。",
        missing="まだ動かせない。足りないものが{}つある。",
        ruined="やり直しはできない。",
        do_not_combine="このふたつは組み合わせられない。",
        combined="うまく組み合わさった。",
        over="ゲームはもう終わっている。",
        bad_action="できる操作は {} で、引数には名前を渡す。",
    ),
}
