"""What the report says of the critic's work, in each stage language."""

from planner_exec.core.environment import Action
from planner_exec.playtesting.wording import quoted

# In English, and in Japanese.
_PHRASES = {
    "original": ("original", "修正前"),
    "revised": ("revised", "修正後"),
    "event": ("step {}", "手順{}"),
    "keep_item": ("The item is not used up.", "アイテムがなくならないようにする。"),
    "hide": ("It is hidden until something shows it.", "現れるまで隠しておく。"),
    "require": ("{} must come first.", "{}の後でなければできないようにする。"),
    "judgement": ("Judgement {}: {}", "判断{}：{}"),
    "edit": ("Edit {}: {}", "修正案{}：{}"),
    "unanswered": (
        "A limit or a fault left a request to the critic unanswered.",
        "上限または障害のため、批評の返答が得られなかった。",
    ),
    "cut off": ("The reply was cut off.", "返答が途中で切れている。"),
    "no answer": (
        "The reply held no JSON object of judgements or edits.",
        "返答から、判断も修正案も読み取れなかった。",
    ),
    "capped": (
        "Only the first {} of {} edits were read.",
        "修正案{1}件のうち、最初の{0}件だけを読んだ。",
    ),
    "unjudged": (
        "The critic did not say whether any text hints at {}.",
        "{}の手がかりがあるかどうか、判断が得られなかった。",
    ),
    "malformed": ("It is not in the form that was asked for.", "指定した形式になっていない。"),
    "unwanted": ("No clue was wanted for {}.", "{}の手がかりは尋ねていない。"),
    "no quote": ("It quotes nothing.", "引用がない。"),
    "misquoted": ("The quotation “{}” is not in that text.", "引用「{}」は、その文章にない。"),
    "ambiguous": (
        "The quotation “{}” is there more than once.",
        "引用「{}」に当たる箇所が複数ある。",
    ),
    "no change": ("It changes nothing.", "何も変わらない。"),
    "no thing": ("The stage has no object “{}”.", "「{}」というものはステージにない。"),
    "no item": ("The stage has no item “{}”.", "「{}」というアイテムはステージにない。"),
    "no verb": ("The stage has no verb “{}”.", "「{}」という動詞はステージにない。"),
    "no lock": ("“{}” has no lock with replies to edit.", "「{}」には、返事を足せる錠がない。"),
    "no reaction": ("The stage has no reaction to {}.", "{}への反応はステージにない。"),
    "answered": ("{} already has a reaction.", "{}には、すでに反応がある。"),
    "misplaced": ("That kind of edit cannot be made there.", "その箇所には、この修正はできない。"),
    "invalid": ("With it, the stage cannot be loaded.", "適用すると、ステージを読み込めなくなる。"),
    "unsolvable": (
        "With it, the stage is not proved solvable.",
        "適用すると、クリアできることを確かめられない。",
    ),
    "cut-short": (
        "With it, the stage is too large to be proved free of new softlocks.",
        "適用すると検査が終わらず、新しい詰みがないことを確かめられない。",
    ),
    "softlock": (
        "With it, {} can leave the stage unwinnable.",
        "適用すると、{}でクリアできなくなることがある。",
    ),
    "unreachable": (
        "With it, part of the stage is out of reach.",
        "適用すると、たどり着けない部分ができる。",
    ),
    "ending": (
        "With it, an ending is out of reach.",
        "適用すると、たどり着けないエンディングができる。",
    ),
    "shortcut": ("With it, a shortcut opens.", "適用すると、謎を飛ばせる近道ができる。"),
    "notes": (
        "With it, the notes no longer match the stage.",
        "適用すると、メモがステージの内容と合わなくなる。",
    ),
    "problem": ("With it, check finds a new problem.", "適用すると、検査で新しい問題が見つかる。"),
}


def say(language: str, phrase: str, *values: object) -> str:
    words = (quoted(value, language) if isinstance(value, Action) else value for value in values)
    return _PHRASES.get(phrase, _PHRASES["problem"])[language == "ja"].format(*words)


class Refusal(Exception):
    """Why an entry cannot be used. The `detail` is for the critic alone."""

    def __init__(self, phrase: str, *values: object, detail: str = "") -> None:
        self.phrase, self.values, self.detail = phrase, values, detail

    def said_in(self, language: str) -> str:
        return say(language, self.phrase, *self.values)
