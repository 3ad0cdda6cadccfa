import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from planner_exec import Action, InputError
from planner_exec.files.decoding import decode
from planner_exec.files.limits import MAX_BYTES
from planner_exec.worlds.escape.loading import bundled_stages
from planner_exec.worlds.replay import read_recording

UNICODE = ["utf-8", "utf-8-sig"] + [
    f"utf-{bits}{order}" for bits in (16, 32) for order in ("", "-le", "-be")
]
JAPANESE = ["cp932", "euc-jp"]


def snippets(name):
    return [f'[{{"name": "{name}"}}]', f"- name: {name}\n"]


def assert_survives(text, encoding):
    for ending in ("\n", "\r\n"):
        assert decode(text.replace("\n", ending).encode(encoding), "f") == text


@pytest.mark.parametrize("name", bundled_stages())
def test_a_bundled_stage_in_every_encoding(name):
    text = bundled_stages()[name].read_text("utf-8")
    for encoding in UNICODE + (JAPANESE if name.endswith("-ja") else ["cp1252"]):
        assert_survives(text, encoding)


@pytest.mark.parametrize("encoding", UNICODE + JAPANESE)
def test_short_japanese(encoding):
    for name in ("ざる", "お灯明", "ニッパー", "古い装置"):
        for text in snippets(name):
            assert_survives(text, encoding)


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
def test_short_latin(encoding):
    for name in ("café", "cafés", "Tür", "La clé est cachée derrière le tableau."):
        for text in snippets(name):
            assert_survives(text, encoding)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("- name: 孫の絵日記", "cp932"),
        ("- name: 鍵\n" + "- name: the door to the garden shed\n" * 99, "cp932"),
        ("- name: it’s £5\n" + "- name: the door to the garden shed\n" * 99, "cp1252"),
    ],
    ids=["short japanese", "one japanese word", "one latin word"],
)
def test_a_word_or_two_is_enough(text, encoding):
    assert_survives(text, encoding)


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
@example('[{"name": "€5"}]')
@example("20°C")
@example("# coding: cp932\nname = 'é'")
def test_valid_utf_8_is_nothing_else(text):
    assert_survives(text, "utf-8")
    assert_survives(text, "utf-8-sig")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "cp932"])
def test_the_largest_file(encoding):
    text = bundled_stages()["lab-ja"].read_text("utf-8")
    text *= MAX_BYTES // len(text.encode(encoding))
    is_same = decode(text.encode(encoding), "f") == text  # A diff of this size would not end.
    assert is_same


@pytest.mark.parametrize(
    "data",
    [b"\x81\xff", bytes(64), "[1]".encode("utf-16")[:-1], b"- name: the old door\n" * 99 + b"\0"],
    ids=["no encoding", "zeros", "cut short", "stray zero"],
)
def test_what_is_not_text_is_refused(data):
    with pytest.raises(InputError, match="f: not text in a known encoding; save the file as UTF-8"):
        decode(data, "f")


@pytest.mark.parametrize("encoding", UNICODE + JAPANESE)
def test_a_list_of_actions(encoding):
    path = Path("actions.json")
    path.write_text(json.dumps([["examine", "古い装置"]], ensure_ascii=False), encoding)
    assert read_recording(path).actions == [Action("examine", ("古い装置",))]


def test_help_imports_no_decoder():
    command = [sys.executable, "-X", "importtime", "-m", "planner_exec", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "charset_normalizer" not in imports
