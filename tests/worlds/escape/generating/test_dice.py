from planner_exec.worlds.escape.generating.dice import Dice


def test_a_seed_rolls_the_same_on_every_python_version():
    assert Dice(7).shuffled(range(10)) == [9, 3, 6, 5, 7, 0, 4, 1, 8, 2]


def test_every_option_is_dealt_before_any_comes_again():
    dice, options = Dice(0), tuple("abcdef")
    for _ in range(3):
        assert {dice.deal(options) for _ in options} == set(options)
