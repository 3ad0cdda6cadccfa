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
    now: str
    exits: str
    no_exit: str
    blocked: str
    no_way: str
    lacks_items: str
    too_many: str
    takes_answer: str
    takes_sequence: str
    no_lock: str
    wrong: str
    opened: str
    topics: str
    no_topic: str
    no_hint: str
    more_hints: str
    moves_left: str
    out_of_moves: str
    time_is_up: str
    ending: str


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
        now="It is {}.",
        exits="Exits: {}",
        no_exit="No exit leads from here to {}.",
        blocked="That way is shut.",
        no_way="You know no open way to {}.",
        lacks_items="That is not enough by itself.",
        too_many="You cannot carry any more of those.",
        takes_answer="(It takes an answer.)",
        takes_sequence="(It takes a sequence of: {}.)",
        no_lock="It takes no answer.",
        wrong="That is not it.",
        opened="That is it.",
        topics="(Talk about: {}.)",
        no_topic="There is no answer to that.",
        no_hint="There is no hint just now.",
        more_hints="(Ask again for more.)",
        moves_left="Moves left: {}",
        out_of_moves="out of moves",
        time_is_up="Time is up.",
        ending="[Ending: {}]",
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
        now="今は「{}」。",
        exits="出口: {}",
        no_exit="ここから「{}」へは行けない。",
        blocked="その道は閉ざされている。",
        no_way="「{}」へ通じる道がわからない。",
        lacks_items="これだけでは足りない。",
        too_many="これ以上は持てない。",
        takes_answer="（答えを入力できる。）",
        takes_sequence="（次の中から順に入力できる: {}）",
        no_lock="入力するところがない。",
        wrong="違うようだ。",
        opened="正解のようだ。",
        topics="（話題: {}）",
        no_topic="その話には答えてくれない。",
        no_hint="今はヒントがない。",
        more_hints="（もう一度聞くと、続きがある。）",
        moves_left="残り手数: {}",
        out_of_moves="時間切れ",
        time_is_up="時間切れだ。",
        ending="［エンディング: {}］",
    ),
}
