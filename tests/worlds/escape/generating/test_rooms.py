import json
from hashlib import sha256

import pytest

from planner_exec import InputError, check, generate_stage, load_stage
from planner_exec.worlds import open_world
from support import act

in_both_languages = pytest.mark.parametrize("language", ["en", "ja"])


@in_both_languages
@pytest.mark.parametrize("length", [1, 2, 4, 5, 13, 30])
def test_the_checker_proves_it_sound(length, language):
    verdict = check(generate_stage(length, length, language, format_version=2))
    assert verdict.exhaustive
    assert not verdict.problems
    assert {e.kind: e.shortest for e in verdict.endings} == {"normal": length, "true": length + 1}


@in_both_languages
def test_the_route_uses_every_tool_and_each_step_has_its_hint(language):
    stage = generate_stage(60, 1, language, format_version=2)
    world = open_world(stage)
    for step in stage.notes.route:
        assert step[-1] in world.step(act("hint")).text
        outcome = world.step(act(*step))
        assert outcome.ok, step
    assert outcome.won
    assert {step[0] for step in stage.notes.route} >= {"do", "enter", "talk", "go", "use_item"}


def test_the_file_loads_as_it_was_made(cli):
    result = cli("generate", "--format-version", "2", "--out", "rooms.json", "--json")
    assert result.json["areas"] == 3
    assert load_stage("rooms.json").to_json() == generate_stage(30, format_version=2).to_json()


@pytest.mark.parametrize(
    ("language", "digest"), [("en", "20f3d34ad7c34fef"), ("ja", "ddc40c8c68b5f42c")]
)
def test_unasked_a_seed_gives_what_it_gave_before_format_2(language, digest):
    content = json.dumps(generate_stage(60, 7, language).to_json())
    assert sha256(content.encode()).hexdigest()[:16] == digest


def test_an_unknown_format_is_refused():
    with pytest.raises(InputError, match="must be 1 or 2, not 3"):
        generate_stage(5, format_version=3)
