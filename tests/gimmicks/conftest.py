import pytest

from planner_exec import Brief
from planner_exec.worlds.escape.machine import Machine
from tests.support import act


class Table:
    """A gimmick to work by hand, by its algorithm, or by one and then the other."""

    def __init__(self, gimmick, seed=0, language="en"):
        self.machine = Machine(gimmick, language, seed)
        self.moves = []
        self.won = False

    @property
    def task(self):
        return self.machine.view.task

    def do(self, tool, *args):
        outcome = self.machine.step(act(tool, *args))
        self.moves.append([tool, *args])
        self.won = outcome.won
        return outcome

    def hand_over(self, *facts):
        """Why the algorithm gave up, or None if it won."""
        [algorithm] = self.machine.gimmick.specialists.values()
        brief = Brief(self.machine.view, facts)
        moves, outcome = algorithm(brief), None
        while not self.won:
            assert len(self.moves) < 500
            try:
                outcome = self.do(*moves.send(outcome).as_list())
            except StopIteration as gave_up:
                assert gave_up.value
                return gave_up.value
            brief.view = self.machine.view
        return None


@pytest.fixture
def table():
    return Table


@pytest.fixture(params=["en", "ja"])
def language(request):
    return request.param
