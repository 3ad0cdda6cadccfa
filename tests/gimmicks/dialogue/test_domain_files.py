from pathlib import Path

import pytest

from planner_exec import Agent, InputError, load_stage

STAGE = """
object_definitions:
  - name: courier
    gimmick: {type: dialogue, config: {domain: post.yaml}, item to retrieve: goal}
"""
DOMAIN = "slots: [town]\nknowledge_base: [{town: Oakby}]\ngoals: [{wants: {town: Oakby}}]"


@pytest.fixture
def domain():
    Path("game").mkdir()
    Path("game/stage.yaml").write_text(STAGE)
    Path("game/post.yaml").write_text(DOMAIN)
    return Path("game/post.yaml")


@pytest.mark.parametrize("source", ["game/stage.yaml", "dialogue:game/post.yaml"])
def test_an_edited_domain_makes_another_edition(domain, source):
    first = Agent().run(source)
    assert first.won
    domain.write_text(DOMAIN.replace("Oakby", "Elmstead"))
    assert Agent().run(source, resume=True).trace != first.trace


def test_a_fault_in_a_domain_beside_the_stage_names_its_file(domain):
    domain.write_text("slots: [town")
    with pytest.raises(InputError, match=r"'courier'.*post\.yaml, line 1"):
        load_stage("game/stage.yaml")
