"""Actions in a game's own words."""

from collections.abc import Iterable

from planner_exec.core.environment import Action

# By tool and number of arguments: in English, and in Japanese.
_FORMS = {
    ("examine", 1): ("examine {0}", "{0}を調べる"),
    ("use_item", 2): ("use {0} on {1}", "{0}を{1}に使う"),
    ("combine_item", 2): ("combine {0} with {1}", "{0}と{1}を組み合わせる"),
    ("do", 2): ("{0} {1}", "{1}を{0}"),
    ("enter", 2): ("enter {0} at {1}", "{1}に{0}と入力する"),
    ("talk", 2): ("talk to {1} about {0}", "{1}に{0}の話をする"),
    ("go", 1): ("go to {0}", "{0}へ行く"),
    ("solve", 1): ("solve {0}", "{0}を解く"),
    ("fail", 1): ("fail at {0}", "{0}に失敗する"),
    ("go_to", 1): ("go to {0}", "{0}へ行く"),
    ("set", 2): ("try {1} with {0}", "{0}の状態で{1}を試す"),
    ("opening", 1): ("the opening text", "冒頭の文章"),
    ("reach", 1): ("reach the ending {0}", "エンディング{0}を迎える"),
    ("arrive", 1): ("find the way to {0}", "{0}にたどり着く"),
    ("gain", 1): ("get {0}", "{0}を手に入れる"),
    ("get_past", 1): ("get further than {0}", "{0}の先へ進む"),
    ("decide", 1): ("choose among {0}", "{0}から選ぶ"),
    ("choose", 1): ("{0}", "{0}"),
    ("command", 1): ("{0}", "{0}"),
    ("move", 1): ("take the exit {0}", "出口{0}を通る"),
    ("click", 1): ("click {0}", "{0}をクリックする"),
    ("use", 2): ("use {0} on {1}", "{0}を{1}に使う"),
    ("apply", 2): ("use {0} on {1}", "{0}を{1}に使う"),
    ("input", 2): ("enter {0} at {1}", "{1}に{0}と入力する"),
    ("craft", 2): ("combine {0} with {1}", "{0}と{1}を組み合わせる"),
    ("hint", 0): ("ask for a hint", "ヒントを聞く"),
}


def in_words(action: Action, language: str) -> str:
    """Without quotation marks."""
    names, is_japanese = [*map(str, action.args)], language == "ja"
    if forms := _FORMS.get((action.tool, len(names))):
        return forms[is_japanese].format(*names)
    verb = action.tool.replace("_", " ")
    return f"{verb}: {('、' if is_japanese else ', ').join(names)}" if names else verb


def quoted(action: Action, language: str) -> str:
    """For the middle of a sentence."""
    return ("「{}」" if language == "ja" else "“{}”").format(in_words(action, language))


def path_in_words(path: Iterable[Action], language: str) -> str:
    return " → ".join(in_words(action, language) for action in path)
