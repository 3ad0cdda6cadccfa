import pytest

from planner_exec.gimmicks.number_lock import NumberLock


@pytest.mark.parametrize(
    "facts",
    [
        ["A note says: 'The code is 0472.'"],
        ["The combination for the safe is 0-4-7-2"],
        ["暗証番号は〇四七二だ。"],
        ["隅に「暗証番号は0472」とある。"],
        ["暗証番号は「0472」と書いてある。"],
        ['It reads "The code is 0472" in red.'],
        ["It reads “The code is 0472” in red."],
        [
            "The first digit is zero and the 2nd digit is 4.",
            "Digit 3: 7",
            "The last digit of the code is a two.",
        ],
        ["１桁目は０、二桁目は四。", "3桁目は七", "最後の桁は2です。"],
    ],
)
def test_what_is_stated_outright_opens_it_at_once(table, language, facts):
    lock = table(NumberLock(code="0472", attempts=1), language=language)
    assert lock.hand_over(*facts) is None
    assert lock.moves == [["enter_code", "0472"]]


@pytest.mark.parametrize(
    "fact",
    [
        "The last digit is not 2.",
        "The last digit is 2 more than the first.",
        'The last digit is "2" more than the first.',
        "The last digit is 2's square.",
        "「4桁目は2」というのは嘘だ。",
        "4桁目は「2」より大きい。",
        "The last digit is 2 or 3.",
        "Twice the last digit is 4.",
        "The last digit of my phone number is 5.",
        "The last digit is 2. The fourth digit is 3.",
        "The code is 2740, backwards.",
        "The code is 47200.",
        "Built in 1887.",
        "4桁目は2ではない。",
        "電話番号は1234。",
    ],
)
def test_what_needs_reading_is_not_guessed_at(table, fact):
    lock = table(NumberLock(code="0472"))
    known = "The first digit is 0, the second digit is 4, the third digit is 7."
    assert lock.hand_over(known, fact) == "no clue plainly states digit 4 of the code"
    assert lock.moves == []


def test_a_stated_code_that_fails_is_not_tried_again(table):
    lock = table(NumberLock(code="0472"))
    assert lock.hand_over("The code is 1111.") == lock.hand_over("The code is 1111.") is not None
    assert len(lock.moves) == 1


def test_a_last_attempt_is_not_spent_on_one_of_two_codes(table):
    lock = table(NumberLock(code="0472", attempts=1))
    assert lock.hand_over("The code is 1111.", "The code is 0472.")
    assert lock.moves == []


def test_feedback_counts_a_repeated_digit_once(table):
    lock = table(NumberLock(code="0472", feedback=True))
    assert lock.do("enter_code", "4400").text == "4400 is wrong: 1 right, 1 misplaced."


def test_feedback_is_enough_even_after_a_false_clue(table, language):
    for seed in range(5):
        lock = table(NumberLock(), seed, language)
        assert lock.hand_over("The first digit is 5.") is None


def test_limited_attempts_are_spent_only_when_they_are_sure_to_suffice(table):
    lock = table(NumberLock(code="0472", feedback=True, attempts=4))
    assert "4 attempts are too few" in lock.hand_over()
    assert lock.moves == []
    assert table(NumberLock(code="0472", feedback=True, attempts=12)).hand_over() is None


def test_the_last_wrong_attempt_ruins_it_and_a_malformed_or_repeated_one_is_free(table):
    lock = table(NumberLock(code="0472", attempts=2))
    assert not any(lock.do("enter_code", code).done for code in ("472", "abcd", "1111", "1111"))
    assert lock.do("enter_code", "2222").done
    assert lock.machine.ruined


def test_a_sweep_gets_nowhere_but_the_right_code_still_opens_it(table):
    lock, tried = table(NumberLock(code="99")), 0
    while len(lock.moves) < 2000:
        if "shakes needed" in lock.task:
            lock.do("shake_lock")
        else:
            lock.do("enter_code", f"{tried:02}")
            tried += 1
    assert tried == 16
    assert not lock.do("enter_code", "99").won
    lock.moves.clear()
    assert lock.hand_over("The code is 99.") is None


def test_the_view_does_not_depend_on_the_code(table):
    assert table(NumberLock(code="0472")).task == table(NumberLock(code="9999")).task


@pytest.mark.parametrize(
    ("config", "why"), [({"feedback": False}, "only be guessed"), ({"attempts": 3}, "too few")]
)
def test_a_drawn_code_that_takes_luck_is_reported(config, why):
    with pytest.raises(ValueError, match=why):
        NumberLock(**config).solution(0)


def test_a_code_may_be_full_width_and_a_bad_one_is_refused_in_words():
    assert NumberLock(code="０４７２").code == "0472"
    with pytest.raises(ValueError, match="a code is 2 to 8 digits, not '04a2'"):
        NumberLock(code="04a2")
