from pathlib import Path

import pytest

from planner_exec import InputError
from planner_exec.files.limits import MAX_VALUES
from planner_exec.files.plain import read_plain


@pytest.mark.parametrize(
    ("name", "text", "data"),
    [
        ("a.json", "[1.50, 1e3, true, null, NaN]", ["1.50", "1e3", True, None, "nan"]),
        ("a.json", '["か\u3099", " ａ "]', ["か\u3099", " ａ "]),
        ("a.yaml", "[no, 007, 1.50, true, null, ~]", ["no", "007", "1.50", "true", "null", "~"]),
        ("a.yaml", "{a:, b:}", {"a": "", "b": ""}),
        ("a.yaml", "<<: !size large", {"<<": "large"}),
        ("a.yaml", "a: |\n  b:\u3000c", {"a": "b:\u3000c"}),
        ("a.txt", "{a: b}", {"a": "b"}),
    ],
)
def test_values_stay_as_written(name, text, data):
    Path(name).write_text(text, "utf-8")
    assert read_plain(Path(name)) == data


def test_only_its_size_limits_a_table():
    Path("a.json").write_text("[" + "1," * MAX_VALUES + "1]")
    assert len(read_plain(Path("a.json"))) > MAX_VALUES


@pytest.mark.parametrize(("name", "cause"), [(".", "not a file"), ("a.json", "No such file")])
def test_what_cannot_be_opened_is_named(name, cause):
    with pytest.raises(InputError, match=f"{name}: {cause}"):
        read_plain(Path(name))
