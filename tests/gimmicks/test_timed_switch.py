from itertools import product

import pytest

from planner_exec.gimmicks.timed_switch import TimedSwitch


def switches(sequence, **config):
    return TimedSwitch(sequence=tuple(sequence), **config)


def test_every_order_is_learned_with_no_press_to_spare(table, language):
    for order in product("ABCD", repeat=3):
        assert table(switches(order, limit=3), language=language).hand_over() is None


def test_the_timer_puts_out_the_lamps_and_keeps_the_order(table):
    board = table(switches("BAD", limit=3))
    assert [board.do("press", switch).ok for switch in "BCA"] == [True, True, False]
    assert "Lamps lit: 0" in board.task
    assert board.hand_over() is None
    assert [switch for _, switch in board.moves[3:]] == list("BACBAD")


def test_without_lamps_the_sequence_must_be_unbroken(table):
    board = table(switches("BAD", limit=7, feedback=False))
    assert [board.do("press", switch).won for switch in "BACDBAD"] == [False] * 6 + [True]


def test_without_lamps_the_algorithm_does_not_guess(table):
    board = table(switches("BAD", feedback=False))
    assert "must be read from clues" in board.hand_over()
    assert board.moves == []


def test_restarting_gives_back_the_presses(table):
    board = table(switches("BAD", feedback=False))
    fresh = board.task
    board.do("press", "A")
    assert board.task != fresh
    board.do("restart_timer")
    assert board.task == fresh


def test_the_view_does_not_depend_on_the_order(table):
    assert table(switches("BAD")).task == table(switches("CAB")).task


@pytest.mark.parametrize("limit", [1, 2])
def test_a_limit_shorter_than_the_sequence_is_reported(table, limit):
    with pytest.raises(ValueError, match=f"takes 3 presses, but the limit is {limit}"):
        switches("BAD", limit=limit).solution(0)
    assert "too short" in table(switches("BAD", limit=limit)).hand_over()


def test_a_shuffled_order_without_lamps_is_reported():
    with pytest.raises(ValueError, match="only be guessed"):
        TimedSwitch(feedback=False).solution(0)


@pytest.mark.parametrize(
    ("config", "why"),
    [
        ({"sequence": ["E"]}, "not one of the switches"),
        ({"switches": ["a", "A"]}, "same name"),
        ({"switches": ["a, b", "c"]}, "pattern"),
    ],
)
def test_bad_switches_are_refused(config, why):
    with pytest.raises(ValueError, match=why):
        TimedSwitch(**config)
