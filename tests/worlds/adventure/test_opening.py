import pytest

from planner_exec.core.errors import InputError
from planner_exec.worlds import adventure, open_world

HEADER = bytes([8]).ljust(64, b"\0")


@pytest.mark.parametrize(
    ("kind", "content", "message"),
    [
        ("jericho", None, "no such story file"),
        ("jericho", b"", "not a Z-machine story file"),
        ("jericho", b"<html>" * 50, "not a Z-machine story file"),
        ("jericho", HEADER[:26] + b"\1\0" + HEADER[28:], "64 bytes, and its header says 2048"),
        ("textworld", HEADER, "game.json is missing"),
    ],
)
def test_a_bad_file_is_named_before_any_engine_starts(tmp_path, kind, content, message):
    if content is not None:
        (tmp_path / "game.z8").write_bytes(content)
    with pytest.raises(InputError, match=message):
        open_world(f"{kind}:game.z8")


def test_a_missing_engine_gives_the_install_command(tmp_path, monkeypatch):
    (tmp_path / "game.z8").write_bytes(HEADER)
    monkeypatch.setattr(adventure, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r'pip install -e "\.\[jericho\]"'):
        open_world("jericho:game.z8")
