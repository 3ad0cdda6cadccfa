from pathlib import Path

import pytest

from planner_exec import InputError, load_stage


@pytest.fixture
def load():
    def write_and_load(name, content):
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load_stage(name)

    return write_and_load


@pytest.fixture
def refusal(load):
    def message(name, content):
        with pytest.raises(InputError) as caught:
            load(name, content)
        return str(caught.value)

    return message
