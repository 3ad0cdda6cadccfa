import runpy
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"


def test_the_function_world_says_how_to_run_it(monkeypatch):
    monkeypatch.setattr("sys.argv", ["function_world.py"])
    with pytest.raises(SystemExit, match=r"usage: python examples/function_world\.py MODEL"):
        runpy.run_path(str(EXAMPLES / "function_world.py"), run_name="__main__")
