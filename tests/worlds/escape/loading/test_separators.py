from pathlib import Path

import pytest

from planner_exec import InputError, load_stage


@pytest.mark.parametrize(("name", "entry"), [("flat.json", "1,"), ("flat.yaml", "- 1\n")])
def test_a_huge_flat_file_is_refused_before_it_is_parsed(name, entry):
    Path(name).write_text(entry * 1_000_001)
    with pytest.raises(InputError, match="1,000,000 lines or commas"):
        load_stage(name)
