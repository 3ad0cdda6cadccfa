"""What `check` found, as a report says it."""

import pickle
import re
from string import Formatter

import pytest

from planner_exec import Action, Environment, Gimmick, Outcome, Stage, Tool, View, check
from planner_exec.core.text import is_japanese
from planner_exec.playtesting.analysis.finding_texts import Writer
from planner_exec.playtesting.analysis.milestones import Milestones
from planner_exec.playtesting.analysis.proved import proved
from planner_exec.playtesting.analysis.stage_puzzles import StagePuzzles
from planner_exec.worlds import open_world
from planner_exec.worlds.escape.loading import load_stage
from planner_exec.worlds.messages import phrases
from support import reaction, stage, thing


class Stuck(Environment):
    def reset(self, seed=0):
        pass

    def view(self):
        return View("引く。", (Tool("pull"),))

    def step(self, action):
        return Outcome(False, "動かない。")


class Lever(Gimmick):
    kind = "レバー"
    flaw: int = 0

    def mechanism(self, language):
        if self.flaw == 1:
            raise RuntimeError("no spring")
        return Stuck()

    def solution(self, seed):
        if self.flaw == 2:
            raise ValueError("錆びている")
        return ["pull" if self.flaw == 3 else Action("pull")]


def lever(name, kind="レバー", flaw=0):
    config = {"type": kind, "config": {"flaw": flaw}, "item to retrieve": "goal"}
    return thing(name, gimmick=config)


def hint(step, source=("examine", "扉"), quote=""):
    return {"step": step, "source": source, "quote": quote}


DESK, DOOR = thing("机", reaction("", "鍵")), thing("扉", reaction("鍵", "goal"))
SHUT = DOOR | {"hidden": True}
BOXES = [thing(f"箱{n}", reaction(f"鍵{n or ''}", f"鍵{n + 1}")) for n in range(4)]
ROUTE = [["examine", "机"], *(["use_item", f"鍵{n or ''}", f"箱{n}"] for n in range(4))]
HINTS = [hint(["蹴る", "扉"]), hint(["examine", "窓"]), hint(["examine", "机"], quote="光る")]
NEVER = {"when": ["灯", "not 灯"]}

# In both formats: the kind that a stage must give, its objects, and its other fields.
FAULTS = [
    ("softlock", [DESK, DOOR, thing("井戸", reaction("鍵"))], {}),
    ("unsolvable", [DESK], {}),
    ("unsolvable", [DOOR], {}),
    ("unsolvable", [DESK, SHUT], {}),
    ("unsolvable", [DESK, thing("門", reaction("鍵", show="扉")), SHUT], {}),
    (
        "unsolvable",
        [thing("箱", reaction("鍵", "札")), thing("棚", reaction("札", "鍵")), DOOR],
        {},
    ),
    ("unreachable", [DESK, DOOR, *(thing(f"壺{n}", hidden=True) for n in range(60))], {}),
    (
        "dangling",
        [thing("机", reaction(show="古い金車", requires="点灯"), area="蔵"), thing("古い金庫")],
        {},
    ),
    ("duplicate", [DESK, DOOR, DOOR, thing("壺1", reaction(), reaction()), thing("壺１")], {}),
    ("duplicate", [DESK, DOOR], {"recipes": ["甲乙丙", "乙甲丁"]}),
    ("gimmick", [lever(f"台{n}", flaw=n) for n in range(4)], {}),
    ("gimmick", [lever("台", "レバ"), lever("柱", flaw="多い")], {}),
    ("notes", [DESK, DOOR], {"notes": {"red herrings": ["猫"], "route": ROUTE, "hints": HINTS}}),
    ("notes", [DESK, DOOR], {"notes": {"route": ROUTE[:1]}}),
    (
        "shortcut",
        [DESK, *BOXES, thing("扉", reaction("鍵4", "goal")), thing("窓", reaction("鍵", "goal"))],
        {"notes": {"route": [*ROUTE, ["use_item", "鍵4", "扉"]]}},
    ),
]
FORMAT_2_FAULTS = [
    ("ending", [DESK, DOOR], {"endings": [{"name": "夢", "kind": "good"}]}),
    ("unsolvable", [DESK, DOOR], {"move_limit": {"moves": 1}}),
    (
        "never-holds",
        [DESK, DOOR, thing("絵", descriptions=[NEVER]), thing("影", visible_when=NEVER["when"])],
        {"flags": ["灯"], "hints": [{"tiers": ["見よ"]} | NEVER]},
    ),
]
CASES = [(1, *case) for case in FAULTS] + [(2, *case) for case in FAULTS + FORMAT_2_FAULTS]

# What a designer typed, and the errors of plugins.
QUOTED = re.compile(
    r"「(goal|not 灯|灯 かつ not 灯|RuntimeError: no spring|at config\.flaw.*?)」|--max-states"
)


def findings(verdict):
    puzzles = StagePuzzles(verdict)
    return [*proved(puzzles, Writer(puzzles.name, puzzles.language))]


def said(verdict, kind):
    found = findings(verdict)
    assert kind in {finding.kind for finding in found}
    return "\n".join(line for finding in found for line in (finding.message, *finding.evidence))


def checked(version, things, fields, language):
    return check(stage(*things, **fields, format_version=version, language=language).using(Lever))


def english_in(text):
    return re.findall("[A-Za-z]+", QUOTED.sub("", text))


@pytest.mark.parametrize(("version", "kind", "things", "fields"), CASES)
def test_a_japanese_stage_has_findings_with_no_english(version, kind, things, fields):
    assert english_in(said(checked(version, things, fields, "ja"), kind)) == []


@pytest.mark.parametrize(("version", "kind", "things", "fields"), CASES)
def test_an_english_stage_has_findings_with_no_calls(version, kind, things, fields):
    assert not re.search(r"\w\(", said(checked(version, things, fields, "en"), kind))


@pytest.mark.parametrize("version", [1, 2])
def test_a_search_that_was_cut_short_says_so_in_japanese(version):
    switches = [thing(f"灯{n}", states={"暗": "", "明": ""}, verb="押す") for n in range(20)]
    door = thing(
        "扉", reaction("", "goal", verb="開ける", when=[f"灯{n} is 明" for n in range(20)])
    )
    game = "lab-ja" if version == 1 else stage(*switches, door, language="ja")
    assert english_in(said(check(game, max_states=1), "cut-short")) == []


def test_doubts_about_a_file_are_in_japanese(tmp_path):
    path = tmp_path / "蔵.yaml"
    text = (
        "もの:\n- 名前: 扉\n  文章: 部屋 #3の扉だ。\n  錠:\n    答え: 月、星\n    手に入る: goal\n"
    )
    path.write_text(text, encoding="utf-8")
    text = said(check(pickle.loads(pickle.dumps(load_stage(path)))), "file")
    assert "の3行目" in text and "「月、星」は1項目" in text
    assert english_in(text.replace(str(path), "")) == []


STORY = """
EXTERNAL 鐘()
VAR 数 = 0
分かれ道に立っている。{鐘()}
* [右へ進む] -> cliff
* [数える] -> counting
* [左へ進む]
  {数 > 0: -> dream}
  家に着いた。 # ending: 帰宅
  -> END
=== dream ===
夢を見た。
長い夢だった。 # ending: 夢
-> END
=== cliff ===
* [崖を下りる] 行き止まりだ。
=== counting ===
羊が一匹。
-> counting
"""


@pytest.mark.parametrize(
    ("limit", "kinds"),
    [
        (None, {"external", "loose-end", "run-time-error", "ending", "unseen-text"}),
        (1, {"cut-short", "ending", "unseen-text"}),
    ],
)
def test_a_japanese_story_has_findings_with_no_english(tmp_path, limit, kinds):
    (path := tmp_path / "道.ink").write_text(STORY, encoding="utf-8")
    puzzles = Milestones(open_world(f"ink:{path}"), check(f"ink:{path}", max_states=limit))
    found = [*proved(puzzles, Writer(puzzles.name, puzzles.language))]
    assert kinds <= {finding.kind for finding in found}
    text = " ".join(line for finding in found for line in (finding.message, *finding.evidence))
    assert "道.ink の12行目" in text
    assert english_in(text.replace("道.ink", "")) == []


def test_a_finding_words_the_actions_that_check_writes_as_calls():
    _, things, fields = FAULTS[4]
    for language, words in {
        "en": "“use 鍵 on 門” takes away the item '鍵' that “use 鍵 on 扉” needs",
        "ja": "「鍵を扉に使う」に必要なアイテム「鍵」が「鍵を門に使う」で失われる",
    }.items():
        verdict = checked(1, things, fields, language)
        assert words in findings(verdict)[0].evidence[0]
        assert findings(verdict)[0].about == verdict.problems[0].message
        assert "use_item(鍵, 門) takes away the item '鍵'" in verdict.problems[0].message


def test_both_languages_have_the_same_phrases():
    def fields(phrase):
        return {field for _, field, _, _ in Formatter().parse(phrase) if field}

    for key, (english, japanese, *_) in phrases().items():
        if key != "key":  # a stage's key, which is given in both
            assert fields(english) == fields(japanese), key
        wording = QUOTED.sub("", re.sub("{.*?}", "", japanese))
        assert not english_in(wording), key
        assert not is_japanese(english), key


def test_one_action_is_not_plural():
    things = [{"name": "door", "reactions": [{"verb": "open", "ending": "out"}]}]
    game = {"object_definitions": things, "endings": [{"name": "out", "kind": "good"}]}
    assert repr(check(Stage.model_validate(game))).endswith("'out' (good): in 1 action")
