"""One small format 2 game, in both languages, with each part that a player meets."""

from planner_exec import Stage

_WORDS = {
    "hall": "広間",
    "study": "書斎",
    "attic": "屋根裏",
    "switch": "スイッチ",
    "wall": "壁",
    "dial": "ダイヤル",
    "keeper": "番人",
    "clock": "時計",
    "safe": "金庫",
    "note": "メモ",
    "key": "鍵",
    "door": "扉",
    "press": "押す",
    "turn": "回す",
    "leap from": "飛び降りる",
    "ledge": "窓",
    "yes, please": "はい",
    "owl": "フクロウ",
    "dawn": "夜明け",
    "fall": "転落",
}


def manor(language="en", *, ledge=False):
    def w(word):
        return _WORDS[word] if language == "ja" else word

    def thing(name, room, **fields):
        return {"name": w(name), "room": w(room), **fields}

    dark = {"when": f"{w('switch')} is off", "message": f"It glows: {w('owl')}."}
    offer = {"name": w("yes, please"), "item to retrieve": w("note")}
    leap = thing("ledge", "hall", reactions=[{"verb": w("leap from"), "ending": w("fall")}])
    return Stage.model_validate(
        {
            "name": f"manor-{language}",
            "language": language,
            "rooms": [
                {"name": w("hall"), "message": "A cold hall.", "exits": [{"to": w("study")}]},
                {
                    "name": w("study"),
                    "message": "Books everywhere.",
                    "exits": [{"to": w("attic"), "when": f"{w('dial')} is south"}],
                },
                {"name": w("attic"), "message": "Low beams."},
            ],
            "object_definitions": [
                thing("switch", "hall", states={"on": "", "off": ""}, verb=w("press")),
                thing("wall", "hall", message="Bare.", descriptions=[dark]),
                thing(
                    "keeper",
                    "hall",
                    topics=[{"name": w("clock"), "message": "Want it?", "choices": [offer]}],
                ),
                thing("door", "hall", reactions=[{"required item": w("key"), "ending": w("dawn")}]),
                thing(
                    "dial",
                    "study",
                    states=dict.fromkeys(["north", "east", "south", "west"], ""),
                    verb=w("turn"),
                ),
                thing("safe", "study", lock={"answer": w("owl"), "id": "opened"}),
                thing(
                    "clock",
                    "attic",
                    lock={"answer": "0314", "requires": "opened", "item to retrieve": w("key")},
                ),
                *[leap] * ledge,
            ],
            "items": [
                {"name": w("note"), "message": "It says 0314."},
                {"name": w("key"), "message": "Small and bright."},
            ],
            "endings": [{"name": w("dawn"), "kind": "true"}]
            + [{"name": w("fall"), "kind": "bad"}] * ledge,
            "hints": [{"tiers": ["Try the dark.", "Put out the light."]}],
        }
    )
