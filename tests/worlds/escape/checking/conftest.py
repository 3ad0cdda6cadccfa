import pytest

from planner_exec import Action, Environment, Gimmick, Outcome, Tool, View


class Lever(Environment):
    def reset(self, seed=0):
        pass

    def view(self):
        return View("Pull it.", (Tool("pull"), Tool("push")))

    def step(self, action):
        return Outcome(True, "Clunk.", done=True, won=action.tool == "pull")


class LeverGimmick(Gimmick):
    kind = "lever"
    fragile: bool = False
    flaw: str = ""

    def mechanism(self, language):
        if self.flaw == "crash":
            raise RuntimeError("no spring")
        return Lever()

    def solution(self, seed):
        if self.flaw == "rusted":
            raise ValueError("it has rusted solid")
        return [Action("push" if self.flaw == "wrong" and seed == 1 else "pull")]

    @property
    def failure_is_permanent(self):
        return self.fragile


@pytest.fixture
def lever():
    """A gimmick for `Stage.using`."""
    return LeverGimmick
