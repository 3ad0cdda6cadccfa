from dataclasses import replace

import pytest

from planner_exec.agent.plans.calls import CallReader
from planner_exec.agent.plans.model import Unreadable
from planner_exec.worlds import open_world
from support.manor import manor

VIEW = open_world(manor(ledge=True)).view()


def read(line, view=VIEW):
    return [[(c.tool.name, *c.args) for c in options] for options in CallReader(view).read(line)]


@pytest.mark.parametrize(
    ("line", "call"),
    [
        ("do(press, switch)", ("do", "press", "switch")),
        ("press(Switch)", ("do", "press", "switch")),
        ("leap_from(ledge)", ("do", "leap from", "ledge")),
        ("enter(0314, door)", ("enter", "0314", "door")),
        ("enter(red, blue, red, door)", ("enter", "red, blue, red", "door")),
        ('talk("yes, please", keeper)', ("talk", "yes, please", "keeper")),
        ("talk(yes, please, keeper)", ("talk", "yes, please", "keeper")),
        ("go(study)", ("go", "study")),
        ("hint()", ("hint",)),
    ],
)
def test_what_a_model_writes(line, call):
    assert read(line) == [[call]]


def test_a_verb_takes_fallbacks():
    assert read("press(wall|switch)") == [[("do", "press", "wall"), ("do", "press", "switch")]]


@pytest.mark.parametrize("line", ["enter(door, red, blue)", "kick(door)", "use(a, b, door)"])
def test_what_is_in_doubt_is_not_run(line):
    with pytest.raises(Unreadable):
        read(line)


def test_a_verb_never_takes_the_name_of_a_tool():
    do = VIEW.tool("do")
    verb, target = do.parameters
    clashing = replace(do, parameters=(replace(verb, choices=("go",)), target))
    view = replace(VIEW, tools=(clashing, VIEW.tool("go")))
    assert read("go(study)", view) == [[("go", "study")]]
