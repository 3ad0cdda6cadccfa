import pytest

from planner_exec.gimmicks import _coins
from planner_exec.gimmicks.balance_scale import BalanceScale


def coins(**config):
    return BalanceScale(mode="coins", **config)


def test_every_load_is_balanced_from_the_tilt_alone(table, language):
    lengths = []
    for load in range(1, 41):
        scale = table(BalanceScale(load=load), language=language)
        assert scale.hand_over() is None
        lengths.append(len(scale.moves))
    assert sum(lengths) / len(lengths) < 7.1
    assert max(lengths) <= 16


def test_equal_weights_are_counted(table):
    scale = table(BalanceScale(weights=(2, 2, 5), load=9))
    assert [scale.do("put_weight", 2, "left").ok for _ in range(3)] == [True, True, False]
    assert not scale.do("take_weight", 2, "right").ok
    assert scale.hand_over() is None


def test_the_view_does_not_depend_on_the_load(table):
    assert len({table(BalanceScale(load=load)).task for load in (1, 17, 40)}) == 1


def test_a_load_that_cannot_be_balanced_is_reported(table):
    impossible = BalanceScale(weights=(2, 4), load=3)
    with pytest.raises(ValueError, match="cannot balance a load of 3"):
        impossible.solution(0)
    assert table(impossible).hand_over() == "these weights cannot balance the load"


def test_a_setting_of_the_other_mode_is_refused():
    with pytest.raises(ValueError, match="weighings needs the mode 'coins'"):
        BalanceScale(weighings=2)


@pytest.mark.parametrize("odd", ["unknown", "heavier", "lighter"])
def test_the_odd_coin_is_found_within_the_information_bound(odd):
    most = {"unknown": [1, 4, 13, 40, 121]}.get(odd, [3, 9, 27, 81])
    directions = {"unknown": [1, -1], "heavier": [1], "lighter": [-1]}[odd]

    def worst_case(count, possible):
        if len({coin for coin, _ in possible}) <= 1:
            return 0
        weighing = _coins._next_weighing(count, possible)
        assert len({*weighing.left, *weighing.right}) == 2 * len(weighing.left)
        parts = ([s for s in possible if weighing.tilt(s) == tilt] for tilt in "<=>")
        return 1 + max(worst_case(count, part) for part in parts)

    for count in range(3, most[-1] + 1):
        bound = 1 + sum(count > limit for limit in most)
        assert worst_case(count, _coins.suspects(count, directions, [])) == bound


def test_twelve_coins_take_three_weighings_wherever_the_odd_one_is(table, language):
    plays = set()
    for seed in range(150):
        scale = table(coins(), seed, language)
        assert scale.hand_over() is None
        assert len(scale.moves) <= 4
        plays.add(scale.moves[-1][1])
    assert plays == set(range(1, 13))


def test_too_few_weighings_are_reported():
    assert coins(coins=13).solution(0)
    with pytest.raises(ValueError, match="14 coins need 4 weighings, and the scale allows 3"):
        coins(coins=14).solution(0)


def test_no_guess_wins_without_proof(table):
    outcomes = [table(coins()).do("name_coin", coin) for coin in range(1, 13)]
    assert {(outcome.won, outcome.text) for outcome in outcomes} == {(False, outcomes[0].text)}


@pytest.mark.parametrize(
    "pans", [("1", "1"), ("1 2", "3"), ("", ""), ("1", "13"), ("1-4", "5-8"), ("1 1", "2 3")]
)
def test_a_bad_weighing_costs_none(table, pans):
    scale = table(coins())
    assert not scale.do("weigh", *pans).ok
    assert "Weighings left: 3" in scale.task


def test_the_algorithm_recovers_from_wasted_weighings(table):
    scale = table(coins())
    assert [scale.do("weigh", "1", "2").ok for _ in range(4)] == [True, True, True, False]
    assert scale.hand_over() is None
