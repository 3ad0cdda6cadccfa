from pathlib import Path

import pytest

HERE = Path(__file__).parent


def _variant(name):
    def write(old="", new=""):
        text = (HERE / name).read_text()
        assert old in text
        Path(name).write_text(text.replace(old, new, 1))
        return name

    return write


@pytest.fixture
def boathouse():
    """The game's name for a command, after one replacement in its text."""
    return lambda *change: f"escapebench:{_variant('boathouse.yaml')(*change)}"


@pytest.fixture
def key_log():
    return _variant("key_log.txt")
