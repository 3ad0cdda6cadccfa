import os
import sys

import pytest

from planner_exec.core.errors import WorldFailed
from planner_exec.worlds.adventure.process import EngineProcess

SAYS_ITS_PID = "import os, sys, time; input(); print(os.getpid(), flush=True); input(); "


def started(then, time_limit=30):
    process = EngineProcess([sys.executable, "-c", SAYS_ITS_PID + then], "the engine", time_limit)
    return process, process.call("start")


def assert_gone(pid):
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


@pytest.mark.parametrize(
    ("then", "time_limit", "message"),
    [
        ("time.sleep(600)", 2, "the engine gave no answer in 2 s"),
        ("sys.exit('Illegal opcode')", 30, "the engine died (Illegal opcode)"),
        ("os._exit(7)", 30, "the engine died (exit status 7)"),
    ],
)
def test_a_hang_or_a_death_is_one_line_and_leaves_no_process(then, time_limit, message):
    process, pid = started(then, time_limit)
    with pytest.raises(WorldFailed) as failure:
        process.call("step")
    assert str(failure.value) == message
    assert_gone(pid)


def test_closing_leaves_no_process_and_can_be_repeated():
    process, pid = started("pass")
    process.close()
    process.close()
    assert_gone(pid)
