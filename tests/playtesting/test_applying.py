import codecs
import json
from pathlib import Path

import pytest
import yaml

from planner_exec import InputError, load_stage
from planner_exec.playtesting.critic import apply_edits
from planner_exec.worlds.escape.loading import bundled_stages
from support import DATA
from support.critic import criticised, edits, reword

DOOR, KEY = ["examine", "door"], ["use_item", "key", "door"]
BOX = ["examine", "box"]
HINT = reword(BOX, "", "Try a lock.", hints_at=KEY)
KEEP = {"kind": "keep_item", "at": KEY}
ANSWER = {"kind": "add_reaction", "at": ["use_item", "key", "box"], "new": "No, thanks."}

CELLAR = """\
# My first game
objects:
  - name: box   # by the stairs
    reactions:
      - item to retrieve: key

  # The way out
  - name: door
    message: MESSAGE
    reactions: [{required item: key, item to retrieve: goal}]
"""


def applied(path, *entries):
    original = load_stage(path)
    revised = criticised(original, edits(*entries)).revised
    apply_edits(path, original, revised)
    assert load_stage(path).to_json() == revised.to_json()
    return path.read_bytes()


@pytest.fixture
def edit(tmp_path):
    def edited(text, *entries, name="cellar.yaml"):
        (tmp_path / name).write_bytes(text.encode())
        return applied(tmp_path / name, *entries).decode()

    return edited


@pytest.mark.parametrize(
    ("written", "new", "expected"),
    [
        ("An oak door.  # heavy", "iron", "An iron door.  # heavy"),
        ("An oak door.", "odd: #1", '"An odd: #1 door."'),
        ("oak", "no", '"no"'),
        ("'It''s oak.'", "Tom's", "'It''s Tom''s.'"),
        ('"An \\"oak\\" d\\u00f6or."', "a\\b\nc", '"An \\"a\\\\b\\nc\\" d\\u00f6or."'),
        ("An oak\n      door,\n      shut.", "iron", "An iron\n      door,\n      shut."),
        ('"An oak\n      door."', "iron", '"An iron\n      door."'),
        ("&unused !!str An oak door.", "iron", "&unused !!str An iron door."),
        (
            ">-  # long\n      An oak\n      door.\n",
            "a: b",
            ">-  # long\n      An a: b\n      door.\n",
        ),
        (">\n      An oak\n\n      door.", "a\nb", ">\n      An a\n\n      b\n\n      door."),
        ("|\n      An oak\n        door.", "a\nb", "|\n      An a\n      b\n        door."),
        (">-\n      oak", "iron " * 20, f">-\n      {'iron ' * 14}iron\n      {'iron ' * 4}iron"),
    ],
)
def test_a_text_keeps_its_style(edit, written, new, expected):
    after = edit(CELLAR.replace("MESSAGE", written), reword(DOOR, "oak", new))
    assert after == CELLAR.replace("MESSAGE", expected)


def test_what_is_added_is_laid_out_like_its_neighbours(edit):
    assert edit(CELLAR, HINT, KEEP, ANSWER) == (
        """\
# My first game
objects:
  - name: box   # by the stairs
    reactions:
      - item to retrieve: key
      - required item: key
        message: No, thanks.
        keep item: true
    message: Try a lock.

  # The way out
  - name: door
    message: MESSAGE
    reactions: [{required item: key, item to retrieve: goal, keep item: true}]
notes:
  hints:
    - step: [use_item, key, door]
      source: [examine, box]
      quote: Try a lock.
"""
    )


def test_one_entry_in_place_of_a_list_becomes_a_list(edit):
    lone = CELLAR.replace("- item to retrieve: key", "item to retrieve: key  # gold\n      id: a")
    assert "      - item to retrieve: key  # gold\n        id: a\n      - " in edit(lone, ANSWER)
    waiting = CELLAR.replace("goal}", "goal, requires: a}").replace(
        ": key\n", ": key\n        id: a\n"
    )
    waiting += "  - {name: mat, reactions: {message: Dust.}}\n"
    after = edit(waiting, {"kind": "require", "at": KEY, "after": ["examine", "mat"]})
    assert after == waiting.replace(": a}", ": [a, step 1]}").replace("t.}", "t., id: step 1}")


OAK = "{step: [use_item, key, door], source: [examine, door], quote: oak}"
SHUT = OAK.replace("oak", "Shut")


@pytest.mark.parametrize(
    ("hints", "left"),
    [
        (f"\n    - {OAK}\n    # stays\n    - {SHUT}", f"\n    # stays\n    - {SHUT}"),
        (f"\n    - {OAK}", ""),
        (f" [{OAK}, {SHUT}]", f" [{SHUT}]"),
        (f" [\n    {SHUT},  # stays\n    {OAK}\n  ]", f" [\n    {SHUT}  # stays\n  ]"),
    ],
)
def test_a_note_goes_with_the_words_that_it_quoted(edit, hints, left):
    text = CELLAR.replace("MESSAGE", "Shut oak") + "notes:\n  hints:"
    assert (
        edit(f"{text}{hints}\n", reword(DOOR, "oak", "")) == f"{text.replace(' oak', '')}{left}\n"
    )


def test_json_keeps_its_tabs_comments_and_keys(edit):
    text = """\
{
\t"objects": [
\t\t{"name": "box", "message": null, "reactions": [
\t\t\t{"Item_To_Retrieve": "key", "Keep_Item": false}, // first
\t\t]},
\t\t{
\t\t\t"name": "door", /* caf\\u00e9 */
\t\t\t"reactions": [{"required item": "key", "item to retrieve": "goal"}] // last
\t\t}
\t]
}"""
    expected = """\
{
\t"objects": [
\t\t{"name": "box", "message": "Try a lock.", "reactions": [
\t\t\t{"Item_To_Retrieve": "key", "Keep_Item": false}, // first
\t\t\t{"required item": "key", "message": "No, thanks.", "Keep_Item": true},
\t\t]},
\t\t{
\t\t\t"name": "door", /* caf\\u00e9 */
\t\t\t"reactions": [{"required item": "key", "item to retrieve": "goal"}], // last
\t\t\t"message": "Ferm\\u00e9e."
\t\t}
\t],
\t"notes": {
\t\t"hints": [
\t\t\t{
\t\t\t\t"step": ["use_item", "key", "door"],
\t\t\t\t"source": ["examine", "box"],
\t\t\t\t"quote": "Try a lock."
\t\t\t}
\t\t]
\t}
}"""
    assert edit(text, HINT, ANSWER, reword(DOOR, "", "Fermée."), name="cellar.json") == expected


STOREHOUSE = """\
導入: 蔵から脱出せよ。  # 髙橋さんの案
もの:
  - 名前: 机
    文章: 古い机だ。引き出しが少し開いている。
    反応: [{手に入る: 鍵}]
  - 名前: 扉
    反応:
      - 使うアイテム: 鍵
        手に入る: goal
"""


@pytest.mark.parametrize(
    ("codec", "mark", "ending"),
    [
        ("utf_8", b"", "\n"),
        ("utf_8", codecs.BOM_UTF8, "\r\n"),
        ("cp932", b"", "\r\n"),
        ("utf_16_le", codecs.BOM_UTF16_LE, "\r\n"),
        ("utf_16_be", codecs.BOM_UTF16_BE, "\r"),
    ],
)
def test_japanese_keys_encoding_and_line_ends_are_kept(tmp_path, codec, mark, ending):
    def saved(text):
        data = mark + text.replace("\n", ending).encode(codec)
        return data.replace(b"\xee\xe0", b"\xfb\xfc")  # Windows saves 髙 by its other code.

    (path := tmp_path / "蔵.yaml").write_bytes(saved(STOREHOUSE))
    keep = {"kind": "keep_item", "at": ["use_item", "鍵", "扉"]}
    after = applied(path, reword(["examine", "机"], "古い", "黒い、"), keep)
    assert after == saved(STOREHOUSE.replace("古い", "黒い、") + "        アイテムを残す: true\n")


def test_what_the_encoding_lacks_is_escaped(tmp_path):
    (path := tmp_path / "蔵.yaml").write_bytes(STOREHOUSE.encode("cp932"))
    after = applied(path, reword("premise", "。", "🔑〜"))
    assert after.decode("cp932").startswith('導入: "蔵から脱出せよ\\U0001f511\\u301c"  #')


def test_a_fence_a_link_and_permissions_stay(tmp_path):
    (real := tmp_path / "real.yaml").write_text(f"```yaml\n{CELLAR}```\n")
    real.chmod(0o640)
    (link := tmp_path / "link.yaml").symlink_to(real)
    applied(link, reword(DOOR, "MESSAGE", "Oak."))
    assert real.read_text() == f"```yaml\n{CELLAR.replace('MESSAGE', 'Oak.')}```\n"
    assert (real.stat().st_mode & 0o777, len([*tmp_path.iterdir()])) == (0o640, 2)


def test_combinations_are_edited_in_their_own_file(tmp_path):
    barge = load_stage(DATA / "playtests" / "barge" / "stage.json").to_json()
    for key in ("object_definitions", "item_combinations"):
        (tmp_path / f"{key}.json").write_text(json.dumps(barge[key]))
    at = ["combine_item", "rope", "grappling hook"]
    objects = applied(tmp_path / "object_definitions.json", reword(at, "test the knot", "pull"))
    assert objects.decode() == json.dumps(barge["object_definitions"])


@pytest.mark.parametrize(
    ("suffix", "style"),
    [
        ("json", {}),
        ("json", {"indent": 4}),
        ("yaml", {}),
        ("yaml", {"default_flow_style": True, "width": 40}),
        ("yaml", {"default_style": '"', "width": 40}),
        ("yaml", {"default_style": ">", "indent": 4}),
    ],
)
def test_files_that_programs_wrote(edit, suffix, style):
    attic = load_stage(DATA / "playtests" / "attic" / "stage.json").to_json()
    form, domino = ["examine", "dress form"], ["use_item", "domino", "dress form"]
    after = edit(
        (json.dumps if suffix == "json" else yaml.safe_dump)(attic, **style),
        reword(form, "", 'A slot: "pips".', hints_at=domino),
        reword(["examine", "wardrobe"], "Its door has a small brass keyhole.", ""),
        {"kind": "keep_item", "at": domino},
        {"kind": "add_reaction", "at": ["use_item", "domino", "globe"], "new": "No."},
        name=f"attic.{suffix}",
    )
    assert "pips" in json.dumps(yaml.safe_load(after)["notes"])


BARE = yaml.safe_load(CELLAR)["objects"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.py", f"object_definitions = {BARE}", "Python source"),
        ("a.json", json.dumps(BARE), "no place for 'notes'"),
        (
            "a.yaml",
            CELLAR.replace("MESSAGE", "&m Oak.") + "  - {name: hatch, message: *m}\n",
            "line 9: this is shared through a YAML anchor",
        ),
        (
            "a.yaml",
            CELLAR.replace("- name: door", "- &d\n    name: door") + "  - {<<: *d, name: hatch}\n",
            "shared through a YAML anchor",
        ),
    ],
)
def test_what_cannot_be_done_safely_changes_nothing(tmp_path, name, text, cause):
    (path := tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=cause):
        applied(path, HINT, reword(DOOR, "", "Shut."))
    assert (path.read_text(), [*tmp_path.iterdir()]) == (text, [path])


def test_an_anchor_elsewhere_does_no_harm(edit):
    text = CELLAR.replace("MESSAGE", "&m Oak.") + "  - name: hatch\n    message: *m\n"
    assert edit(text, HINT).count("    message: *m\nnotes:\n") == 1


def test_a_file_that_has_changed_or_gone_is_refused(tmp_path):
    (path := tmp_path / "cellar.yaml").write_text(CELLAR)
    original = load_stage(path)
    revised = criticised(original, edits(HINT)).revised
    path.write_text(newer := CELLAR.replace("MESSAGE", "Oak."))
    with pytest.raises(InputError, match="changed since"):
        apply_edits(path, original, revised)
    assert path.read_text() == newer
    with pytest.raises(InputError, match="No such file"):
        apply_edits(tmp_path / "gone.yaml", original, revised)


@pytest.mark.parametrize("path", [Path("lab"), bundled_stages()["lab"]])
def test_a_bundled_stage_is_refused(path):
    with pytest.raises(InputError, match="bundled stage"):
        apply_edits(path, load_stage("lab"), load_stage("lab"))


def test_a_revision_that_no_file_loads_to_is_refused(tmp_path):
    (path := tmp_path / "cellar.yaml").write_text(CELLAR)
    original = load_stage(path)
    with pytest.raises(InputError, match="cannot be made safely"):
        apply_edits(path, original, original.model_copy(update={"room_state": " untrimmed "}))
    assert path.read_text() == CELLAR
