from importlib import import_module

import pytest

from planner_exec import Agent, Comparison
from support import ROOT


@pytest.fixture
def specialists(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return import_module("specialists")


def test_the_manual_has_the_rows_of_the_recorded_episodes(specialists):
    manual = (ROOT / "docs" / "reference" / "specialists.md").read_text("utf-8")
    rows = list(specialists.recorded_rows())
    assert len(rows) == 9
    for row in rows:
        assert f"| {' | '.join(map(str, row))} |" in manual


def test_a_walk_counts_as_its_moves(specialists):
    for run in Comparison.load(specialists.RECORDED / "store").runs:
        shortest = Agent().run("store:", seed=run.seed).actions
        assert run.actions < shortest <= specialists.steps(run)


def test_a_policy_for_another_domain_is_left_out(specialists, tmp_path):
    domain = "slots: [town]\nknowledge_base: [{town: Oakby}]\ngoals: [{wants: {town: Oakby}}]"
    (tmp_path / "post.yaml").write_text(domain)
    rows = specialists.rows("dialogue:post.yaml", [0])
    assert [row[1] for row in rows] == ["slot-filling", "rule"]
