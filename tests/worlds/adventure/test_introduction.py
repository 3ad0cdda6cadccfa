import pytest

from planner_exec.worlds.adventure.engines import introduction

LOOK = "Quay\nYou are on the Quay at dawn."
SENTENCE = 'The pilot said, "Wait for the 6.30 tide."'


@pytest.mark.parametrize("told", ["", " ".join([SENTENCE] * 40), "Ahoy.\nTIDES\nA Sea Story"])
def test_all_that_comes_before_the_first_room_is_kept(told):
    assert introduction(f"{told}\n{LOOK}".strip(), LOOK) == told


def test_an_opening_that_goes_on_after_the_first_room_is_kept_whole():
    opening = f"Ahoy.\n{LOOK}\n{SENTENCE}"
    assert introduction(opening, LOOK) == opening


@pytest.mark.parametrize("padding", range(0, len(SENTENCE), 3))
def test_a_very_long_opening_ends_at_a_sentence(padding):
    opening = " ".join(["O" * padding + "h!", *[SENTENCE] * 200])
    told = introduction(f"{opening}\n{LOOK}", LOOK)
    assert opening.startswith(told)
    assert told.endswith(SENTENCE)
    assert 3900 < len(told) <= 4000


def test_a_very_long_opening_with_no_sentence_ends_at_a_word():
    assert set(introduction("onward " * 1000, "").split()) == {"onward"}


@pytest.mark.parametrize("look", ["", LOOK])
@pytest.mark.parametrize("ending", ["", "\nPress a key to"])
def test_an_opening_that_reaches_no_room_is_kept_to_its_last_sentence(look, ending):
    assert introduction(SENTENCE + ending, look) == SENTENCE
