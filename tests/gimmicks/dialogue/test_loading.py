import json

import pytest
import yaml

from planner_exec import InputError
from planner_exec.gimmicks.dialogue import Dialogue
from planner_exec.gimmicks.dialogue.loading import load


def error_of(source):
    with pytest.raises(InputError) as error:
        load(source if isinstance(source, dict) else str(source))
    assert "\n" not in str(error.value)
    return str(error.value)


@pytest.mark.parametrize(("name", "dump"), [("a.json", json.dumps), ("a.yaml", yaml.safe_dump)])
def test_a_file_is_the_same_domain_as_inline(tmp_path, post, name, dump):
    (tmp_path / name).write_text("\ufeff" + dump(post), encoding="utf-8")
    assert load(str(tmp_path / name)).domain.model_dump() == load(post).domain.model_dump()


def test_a_minimal_domain_speaks_both_languages(tmp_path, episode, language):
    path = tmp_path / "least.yaml"
    path.write_text(
        "slots: [色, code]\n"
        "knowledge_base: [{色: no, code: 007}]\n"
        "goals: [{wants: {色: no}, asks: [code]}]",
        encoding="utf-8",
    )
    _, end, view = episode(Dialogue(domain=path, speech=True), "slot-filling", 0, language)
    assert end.won
    assert (view.data["wishes"], view.data["answers"]) == ({"色": "no"}, {"code": "007"})


@pytest.mark.parametrize("encoding", ["utf-16", "cp932", "euc-jp"])
def test_a_domain_comes_in_the_encodings_of_a_stage(tmp_path, encoding):
    path = tmp_path / "a.yaml"
    path.write_text(
        "slots: [色]\nknowledge_base: [{色: 赤い}]\ngoals: [{wants: {色: 赤い}}]", encoding
    )
    assert load(str(path)).domain.knowledge_base == [{"色": "赤い"}]


def test_a_domain_is_read_once_until_it_changes(tmp_path, post):
    path = tmp_path / "post.json"
    path.write_text(json.dumps(post))
    assert load(str(path)) is load(str(path))
    assert load(post) is load(json.loads(path.read_text()))
    path.write_text(json.dumps({**post, "goals": post["goals"][:1]}))
    assert len(load(str(path)).domain.goals) == 1


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", b'{\n"slots": [,,]}', ", line 2: not valid JSON"),
        ("a.yaml", b"slots:\n\t- a", ", line 2: not valid YAML"),
        ("a.yaml", b"a: b\nslots: [\x81\xff]", ": not text in a known encoding"),
        ("a.yaml", b"a: b\x00", ": not text in a known encoding"),
        ("a.yaml", b"a: \x01", ": not valid YAML"),
        ("a.yaml", b"a: &x [b]\nc: *x", ", line 2: this file cannot use aliases"),
        ("a.yaml", b"slots: [a]\nslots: [b]", "the key 'slots' is there twice"),
        ("a.yaml", b"? [a]\n: b", ", line 1: a key must be text"),
        ("a.json", b'{"a": 1, "a": 2}', ": the key 'a' is there twice"),
        ("a.json", b"[" * 100_000, ": nested deeper than the limit"),
        ("a.yaml", b"- " * 2000, ": nested deeper than the limit"),
        ("a.yaml", b"", ": it is empty"),
        ("a.json", b"[1]", ": it must be a mapping"),
    ],
    ids=range(13),
)
def test_an_unreadable_file_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    error = error_of(tmp_path / name)
    assert error.startswith(str(tmp_path / name))
    assert message in error


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"goals": []}, "goals: it is empty"),
        ({"goals": "many"}, "goals: it must be a list"),
        ({"goal": []}, "goal: unknown key"),
        ({"goals": [{"asks": ["fee"]}]}, "goals[0].wants: it is missing"),
        ({"goals": [{"wants": {"kind": " "}}]}, "goals[0].wants.kind: it is empty"),
        ({"goals": [{"wants": {"kind": ["a"]}}]}, "goals[0].wants.kind: it must be text"),
        ({"goals": [{"wants": {"kind": "<any>"}}]}, "goals[0].wants.kind: a name in angle"),
        ({"goals": [{"wants": {"size": "a"}}]}, "goals[0].wants: unknown slot 'size'"),
        ({"goals": [{"wants": {"fee": "3"}, "asks": ["fee"]}]}, "goals[0]: 'fee' is both"),
        ({"goals": [{"wants": {"fee": "3"}, "asks": ["count"]}]}, "asks: 'count' is not listed"),
        ({"knowledge_base": [{}]}, "knowledge_base[0]: it is empty"),
        ({"knowledge_base": [{"size": "a"}]}, "knowledge_base[0]: unknown slot 'size'"),
        ({"rule_slots": ["fee", "fee"]}, "rule_slots: 'fee' is there twice"),
        ({"slots": []}, "slots: it is empty"),
        ({"task": {"fr": "Servez."}}, "task.fr: unknown key"),
        ({"templates": {"wish": "I want it."}}, "templates.wish: it lacks {value}"),
        ({"templates": {"wish": "{value} {"}}, "templates.wish: a brace is not part of a field"),
        ({"templates": {"deny": "{value}"}}, "templates.deny: unknown field {value}"),
        ({"templates": {"deny": ["No.", "Nay."]}}, "templates.deny: give one template for each"),
        ({"templates": {"question": "Well?"}}, "'Well?' would mean both request(kind) and"),
    ],
)
def test_a_wrong_part_is_named(post, change, message):
    error = error_of({**post, **change})
    assert error.startswith("the inline domain: ")
    assert message in error


def test_two_slots_cannot_share_a_name(post):
    post["slots"]["fee"] = {"name": ["charge", "Shelf"]}
    assert "slots.fee: 'Shelf' also names the slot 'shelf'" in error_of(post)


@pytest.mark.parametrize("field", ["value.__class__", "value[0]", "value!r", "value:>9", "0", ""])
def test_a_template_has_plain_fields_only(post, field):
    post["templates"] = {"wish": f"{{value}} {{{field}}}"}
    assert f"templates.wish: unknown field {{{field}}}" in error_of(post)


def test_braces_in_a_value_stay_text(talk, post):
    post["goals"] = [{"wants": {"kind": "{slot} {0.x}"}}]
    assert "I want {slot} {0.x}." in talk(domain=post).view().task


@pytest.mark.parametrize("source", ["night-gest", "", "no/such.yaml", "a\0b", "~nobody-at-all/x"])
def test_a_missing_domain_lists_the_bundled_ones(source):
    assert "no such file, directory or bundled domain (night-guest)" in error_of(source)


def test_the_goal_must_exist(post):
    with pytest.raises(ValueError, match="goal is 4, but the domain's go from 0 to 3"):
        Dialogue(domain=post, goal=4)


def test_a_directory_in_tc_bots_layout(cinema, episode):
    domain = load(str(cinema)).domain
    assert domain.checklist == ("moviename", "starttime", "city", "theater", "numberofpeople")
    assert domain.vocabulary["numberofpeople"] == ["2", "five"]
    gimmick = Dialogue.from_argument(f"{cinema},speech=true")
    assert [episode(gimmick, "rule", seed)[1].won for seed in (0, 1)] == [True, False]
    assert [episode(gimmick, "slot-filling", seed)[1].won for seed in (0, 1)] == [True, True]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("user_goals.json", None, "cinema: not TC-Bot's data: it lacks user_goals.json"),
        ("user_goals.json", "[]", "user_goals.json: it is empty"),
        ("user_goals.json", '[{"request_slots": {}}]', "json: [0].inform_slots: it is missing"),
        ("movie_kb.1k.json", "[]", "movie_kb.1k.json: it must be a mapping"),
        ("movie_kb.1k.json", '{"7": {"zip": "1"}}', "json: 7: the slot 'zip' is not in slots.json"),
        ("slot_values.json", '{"city": "a"}', "slot_values.json: city: it must be a list"),
        ("slots.json", "[", "slots.json, line 1: not valid JSON"),
    ],
)
def test_a_fault_in_that_layout_names_its_file(cinema, name, content, message):
    (cinema / name).unlink()
    if content:
        (cinema / name).write_text(content)
    assert message in error_of(cinema)
