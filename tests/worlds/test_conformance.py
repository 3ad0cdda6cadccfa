import itertools
import random
from typing import ClassVar

import pytest

from planner_exec import (
    Action,
    Environment,
    Gimmick,
    InputError,
    Outcome,
    Parameter,
    Tool,
    View,
    check_gimmick,
    load_stage,
)
from planner_exec.core import guard
from planner_exec.worlds.escape.loading import bundled_stages
from planner_exec.worlds.escape.machine import configure

TICKS = itertools.count()


class Bells(Environment):
    """Ring three bells in the order of the seed. It has the one flaw that it is asked for."""

    def __init__(self, flaw, language):
        self.flaw, self.rung = flaw, 0
        if flaw == "english only" and language != "en":
            raise KeyError(language)

    def reset(self, seed=0):
        self.order = random.Random(seed).sample(range(3), 3)
        if self.flaw != "no reset":
            self.rung = 0

    def view(self):
        task = "" if self.flaw == "no task" else f"{self.rung} of 3 have rung."
        return View(task, (Tool("ring", parameters=(Parameter("bell", "integer"),)),))

    def step(self, action):
        [bell] = action.args
        while self.flaw == "hangs":
            pass
        if bell not in range(3):
            if self.flaw == "raises":
                raise IndexError(bell)
            if self.flaw == "forgets":
                self.rung = 0
            if self.flaw == "shuffles unseen":
                self.order.reverse()
            return None if self.flaw == "no outcome" else Outcome(False, "No such bell.")
        self.rung = self.rung + 1 if bell == self.order[self.rung % 3] else 0
        text = f"Ding {next(TICKS)}." if self.flaw == "unseeded" else "Ding."
        return Outcome(True, text, won=self.rung == 3)


def every_order(brief):
    for order in itertools.permutations(range(3)):
        for bell in order:
            yield Action("ring", (bell,))
    return "no order works"


class Belfry(Gimmick):
    kind = "belfry"
    specialists: ClassVar = {"every-order": every_order}
    flaw: str = ""

    def mechanism(self, language):
        return Bells(self.flaw, language)

    def solution(self, seed):
        if self.flaw == "impossible":
            raise ValueError("a bell is cracked")
        order = random.Random(0 if self.flaw == "one seed" else seed).sample(range(3), 3)
        return [Action("ring", (bell,)) for bell in order]


def failures(gimmick):
    with pytest.raises(AssertionError, match="belfry breaks the gimmick contract") as error:
        check_gimmick(gimmick)
    return str(error.value)


def test_a_sound_gimmick_passes():
    assert check_gimmick(Belfry()) is None


@pytest.mark.parametrize(
    ("flaw", "report"),
    [
        ("no task", "view .* needs a task"),
        ("english only", r"\(ja, seed 0\).* raised KeyError"),
        ("impossible", "reachable success .* a bell is cracked"),
        ("one seed", "reachable success .* does not win with seed 1"),
        ("unseeded", "determinism .* different outcomes"),
        ("no reset", "determinism .* reset does not bring back"),
        ("raises", r"bad arguments .* on ring\(-1000000000\).* raised IndexError"),
        ("no outcome", "bad arguments .* gave NoneType for Outcome"),
        ("forgets", "bad arguments .* refused, yet it changed something"),
        ("shuffles unseen", "bad arguments .* refused, yet it changed something"),
    ],
)
def test_each_flaw_of_a_mechanism_is_named(flaw, report):
    with pytest.raises(AssertionError, match=report):
        check_gimmick(Belfry(flaw=flaw))


def test_a_step_that_never_ends_is_named(monkeypatch):
    monkeypatch.setattr(guard, "SECONDS", 0.2)
    assert "did not finish" in failures(Belfry(flaw="hangs"))


def test_every_faulty_algorithm_is_listed():
    def crashes(brief):
        yield Action("ring", ({}["bell"],))

    def endless(brief):
        while True:
            yield Action("ring", (0,))

    def babbles(brief):
        yield "ring"

    class Faulty(Belfry):
        specialists: ClassVar = {"crashes": crashes, "endless": endless, "babbles": babbles}

    assert failures(Faulty()).splitlines()[1:] == [
        "- specialist crashes (en, seed 0): it raised KeyError: 'bell'",
        "- specialist endless (en, seed 0): it neither won nor gave up in 2,000 moves",
        "- specialist babbles (en, seed 0): it yielded 'ring', which is not an Action",
    ]


def test_a_class_is_refused():
    with pytest.raises(InputError, match="an instance"):
        check_gimmick(Belfry)


@pytest.mark.parametrize("kind", ["balance-scale", "number-lock", "timed-switch"])
def test_the_built_ins_conform_as_the_bundled_stages_configure_them(kind):
    things = [thing for name in bundled_stages() for thing in load_stage(name).object_definitions]
    gimmicks = [configure(t, ()) for t in things if t.gimmick and t.gimmick.type == kind]
    assert gimmicks
    for gimmick in gimmicks:
        check_gimmick(gimmick)
