import sys
from pathlib import Path

import pytest

from planner_exec import InputError, check
from planner_exec.worlds import open_world
from support.ink import story

PART = "== cellar\nIt is dark.\n* [Feel about] And then\n* [Leave] -> END\n"


def with_a_part(text=PART):
    Path("tale/parts").mkdir(parents=True)
    Path("tale/parts/cellar.ink").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    return story("INCLUDE parts\\cellar.ink\n-> cellar", "tale/main.ink")


def test_an_include_is_read_beside_the_main_file_and_keeps_its_own_lines():
    [problem] = check(with_a_part()).problems
    assert (problem.kind, problem.file, problem.line) == ("loose-end", "parts\\cellar.ink", 3)


def test_a_compile_error_in_an_include_names_that_file():
    with pytest.raises(InputError, match=r"cellar\.ink, line 2: Divert target not found.*attic"):
        open_world(with_a_part("== cellar\n-> attic\n"))


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("Hello.\n\n-> nowhere", r"story\.ink, line 3: Divert target not found"),
        ("INCLUDE gone.ink\nHello.", r"INCLUDE gone\.ink: no such story file"),
        ("INCLUDE story.ink\nHello.", "Recursive INCLUDE"),
        ("".join(f"{{x{n}}}\n" for n in range(8)), "line 5: Unresolved variable: x4; and 3 more$"),
        ("VAR かぎ = 1\n{かぎ}\n-> どこか", r"^story\.ink, line 3: Divert target not found[^;]*$"),
    ],
)
def test_source_that_does_not_compile(source, said):
    with pytest.raises(InputError, match=said):
        open_world(story(source))


def test_names_may_hold_kana_but_a_choice_may_still_begin_with_them_in_brackets():
    named = open_world(story("VAR カギ = 2\n-> へや\n== へや\n* [{カギ}本ある] -> END"))
    assert named.view().choices == ("2本ある",)
    assert open_world(story("* (ためいき) 帰る\n-> END")).view().choices == ("(ためいき) 帰る",)


@pytest.mark.parametrize("name", ["tale.ink.json", "tale.txt"])
def test_compiled_json_with_a_bom_needs_no_compiler_and_gives_knots_for_lines(name, monkeypatch):
    Path(name).write_text(open_world(with_a_part()).definition()["ink"], encoding="utf-8-sig")
    monkeypatch.delattr("planner_exec.worlds.ink.loading.compile_ink")
    [problem] = check(f"ink:{name}").problems
    assert problem.message.startswith(f"{name}, knot cellar: ran out of content")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{"inkVersion": 21,\n"root": [', "line 2: not JSON"),
        ('{"name": "lab"}', "not a compiled ink story"),
        ("[]", "not a compiled ink story"),
        ('{"inkVersion": 99, "root": ["done", null], "listDefs": {}}', "newer"),
    ],
)
def test_json_that_is_no_story(text, said):
    with pytest.raises(InputError, match=said):
        open_world(story(text, "story.json"))


@pytest.mark.parametrize(("name", "said"), [("ink:", "name the story"), ("ink:a.ink", "no such")])
def test_no_file(name, said, cli):
    result = cli("check", name)
    assert result.status == 2 and said in result.err


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    for module in ("loading", "inkjs"):
        monkeypatch.delitem(sys.modules, f"planner_exec.worlds.ink.{module}")
    monkeypatch.setitem(sys.modules, "quickjs", None)
    with pytest.raises(InputError, match=r"\[ink\]"):
        open_world("ink:story.ink")
