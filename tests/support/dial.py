"""A small gimmick that can be told to misbehave."""

from typing import ClassVar

from planner_exec import Action, Environment, Gimmick, Outcome, Parameter, Tool, View
from support import reaction, stage, thing


class Knob(Environment):
    def __init__(self, dial):
        self.dial = dial

    def reset(self, seed=0):
        self.tries = 0

    def view(self):
        turn = Tool("turn", "Set it.", (Parameter("position", "integer"),))
        return View("Find the click.\nIt has nine positions.", (turn,))

    def step(self, action):
        [position] = action.args
        if position == 13:
            raise RuntimeError("unlucky")
        while position == 14:
            pass
        self.tries += 1
        won = position == self.dial.secret
        done = won or self.tries == self.dial.tries
        return Outcome(True, "Click." if won else "Silence.", done=done, won=won)


def sweep(brief):
    for position in range(1, 10):
        yield Action("turn", (position,))


def read(brief):
    for fact in brief.facts:
        if fact[-1].isdigit():
            yield Action("turn", (int(fact[-1]),))
    return "No number was read."


def crash(brief):
    yield Action("turn", (1 // 0,))


def hang(brief):
    while True:
        pass
    yield


def dither(brief):
    while True:
        yield Action("turn", (1,))


def cheat(brief):
    yield Action("solve")


class Dial(Gimmick):
    kind = "dial"
    specialists: ClassVar = {f.__name__: f for f in (sweep, read, crash, hang, dither, cheat)}
    secret: int = 7
    tries: int = 0

    def mechanism(self, language):
        return Knob(self)

    def solution(self, seed):
        return [Action("turn", (self.secret,))]

    @property
    def failure_is_permanent(self):
        return self.tries == 2


def vault(needs=(), hidden=False, **config):
    gimmick = {"type": "dial", "config": config, "needs": needs, "item to retrieve": "key"}
    return stage(
        thing("memo", message="Try 7"),
        thing("drawer", reaction("", "handle", show="safe")),
        thing("safe", gimmick=gimmick | {"message": "It opens."}, hidden=hidden),
        thing("door", reaction("key", "goal")),
    ).using(Dial)
