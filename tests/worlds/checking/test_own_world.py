from enum import Enum

import pytest

from planner_exec import Environment, InputError, Outcome, Tool, View, check
from support import act


class Bank(Enum):
    NEAR, FAR = "near", "far"


class River(Environment):
    """The far bank is left by the key, and rowing there cannot be undone."""

    name, deterministic = "river", True

    def reset(self, seed=0):
        self.bank, self.has_key = Bank.NEAR, False

    def view(self):
        return View("Get home.", tuple(Tool(a.tool) for a in self.valid_actions()))

    def valid_actions(self):
        return map(act, ("take", "row", "swim") if self.bank is Bank.NEAR else ("unlock",))

    def step(self, action):
        match action.tool:
            case "take":
                self.has_key = True
            case "row":
                self.bank = Bank.FAR
            case "swim":
                return Outcome(True, "You sink.", done=True, ending="drowned")
            case "unlock":
                return Outcome(self.has_key, "", done=self.has_key, won=self.has_key)
        return Outcome(True, "Done.")

    def save_state(self):
        return self.bank, self.has_key

    def load_state(self, state):
        self.bank, self.has_key = state


def river(**members):
    return type("Changed", (River,), members)()


def test_it_finds_the_shortest_win_the_endings_and_the_trap():
    verdict = check(River())
    assert verdict.exhaustive and verdict.shortest == 3
    assert verdict.solution == [act("take"), act("row"), act("unlock")]
    assert [(e.name, e.kind) for e in verdict.endings] == [("drowned", "bad"), ("won", "good")]
    assert [softlock.path for softlock in verdict.softlocks] == [[act("row")]]


def test_an_exception_is_a_problem_with_its_line_and_path():
    def step(self, action):
        return {}["oar"] if self.has_key and action.tool == "row" else River.step(self, action)

    problem = check(river(step=step)).problems[0]
    assert (problem.kind, problem.path) == ("run-time-error", [act("take"), act("row")])
    assert (problem.file, problem.line) == (__file__, step.__code__.co_firstlineno + 1)
    assert "KeyError('oar')" in problem.message


@pytest.mark.parametrize(
    ("members", "said"),
    [
        ({"load_state": Environment.load_state}, r"it has no load_state\(\)"),
        ({"save_state": lambda self: [self.bank]}, "must be hashable"),
        ({"valid_actions": lambda _: None, "view": lambda _: View("", ())}, "gave None"),
    ],
)
def test_a_world_that_cannot_be_checked_is_told_why(members, said):
    with pytest.raises(InputError, match=said):
        check(river(**members))
