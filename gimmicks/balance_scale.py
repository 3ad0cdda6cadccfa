"""A two-pan scale: balance a hidden load, or find the odd coin."""

import re
from collections.abc import Sequence
from random import Random
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from planner_exec import Action, Brief, Environment, Gimmick, Moves, Outcome, Parameter, Tool, View
from planner_exec.gimmicks import _coins, _weights
from planner_exec.gimmicks._panel import Phrase, panel
from planner_exec.gimmicks._playing import played_out

_SETTINGS = {"weights": {"weights", "load"}, "coins": {"coins", "odd", "weighings"}}


def follow_the_tilt(brief: Brief) -> Moves:
    return (_coins.trisect_coins if brief.view.tool("weigh") else _weights.bisect_load)(brief)


class BalanceScale(Gimmick):
    """Balance a hidden load with weights, or find the odd coin in a few weighings."""

    kind: ClassVar[str] = "balance-scale"
    specialists: ClassVar = {"tilt": follow_the_tilt}

    mode: Literal["weights", "coins"] = "weights"
    weights: tuple[Annotated[int, Field(ge=1, le=10**6)], ...] = Field(
        default=(1, 3, 9, 27), min_length=1, max_length=8
    )
    load: int | None = Field(default=None, ge=1, description="Left out, the seed draws it.")
    coins: int = Field(default=12, ge=3, le=200)
    odd: Literal["heavier", "lighter", "unknown"] = "unknown"
    weighings: int = Field(default=3, ge=1)

    @model_validator(mode="after")
    def _sets_only_what_its_mode_uses(self) -> Self:
        for mode, names in _SETTINGS.items():
            for name in sorted(names):
                if (
                    mode != self.mode
                    and getattr(self, name) != BalanceScale.model_fields[name].default
                ):
                    raise ValueError(f"{name} needs the mode {mode!r}")
        return self

    def mechanism(self, language: str) -> Environment:
        return (_CoinScale if self.mode == "coins" else _LoadScale)(self, language)

    def solution(self, seed: int) -> Sequence[Action]:
        if self.mode == "coins":
            return played_out(self, seed)
        ways = _weights.arrangements(self.weights).get(load := _load(self, seed))
        if not ways:
            raise ValueError(f"the weights {list(self.weights)} cannot balance a load of {load}")
        return min(map(_weights.Pans().moves_to, ways), key=len)


def _load(scale: BalanceScale, seed: int) -> int:
    return scale.load or Random(seed).choice(sorted(_weights.arrangements(scale.weights)))


_BALANCE = Phrase(
    "Balance the scale.\nA load of unknown weight is fixed to the left pan."
    " Weights may go on either pan.",
    "天秤を釣り合わせる。\n左の皿には重さの分からない荷が固定されている。分銅はどちらの皿にも載せられる。",
)
_PUT = Phrase("Put a spare weight on a pan.", "手元の分銅を皿に載せる。")
_TAKE = Phrase("Take a weight off a pan.", "分銅を皿から下ろす。")
_NOT_SPARE = Phrase("No weight of {} is spare.", "{}の分銅は手元にない。")
_NOT_ON_PAN = Phrase("No weight of {} is on that pan.", "その皿に{}の分銅はない。")
_TILTS = {
    ">": Phrase("The left pan is lower.", "左の皿が下がっている。"),
    "<": Phrase("The right pan is lower.", "右の皿が下がっている。"),
    "=": Phrase("The pans are level.", "皿は釣り合っている。"),
}


class _LoadScale(Environment):
    name = BalanceScale.kind
    deterministic = True

    def __init__(self, config: BalanceScale, language: str) -> None:
        self._config, self._language = config, language
        self.reset()

    def reset(self, seed: int = 0) -> None:
        self._load = _load(self._config, seed)
        self._spare = list(self._config.weights)
        self._pans: dict[str, list[int]] = {"left": [], "right": []}

    def view(self) -> View:
        language = self._language
        weight = Parameter("weight", choices=tuple(map(str, sorted(set(self._config.weights)))))
        parameters = (weight, Parameter("pan", choices=tuple(self._pans)))
        lower = {">": ["left"], "<": ["right"], "=": []}[self._tilt()]
        return View(
            panel(
                _BALANCE(language),
                _weights.SPARE(language, *sorted(self._spare)),
                _weights.ON_LEFT(language, *self._pans["left"]),
                _weights.ON_RIGHT(language, *self._pans["right"]),
                _weights.LOWER_PAN(language, *lower),
            ),
            (
                Tool("put_weight", _PUT(language), parameters),
                Tool("take_weight", _TAKE(language), parameters),
            ),
        )

    def step(self, action: Action) -> Outcome:
        weight, pan = int(action.args[0]), self._pans[action.args[1]]
        putting = action.tool == "put_weight"
        source, target = (self._spare, pan) if putting else (pan, self._spare)
        if weight not in source:
            return Outcome(False, (_NOT_SPARE if putting else _NOT_ON_PAN)(self._language, weight))
        source.remove(weight)
        target.append(weight)
        tilt = self._tilt()
        return Outcome(True, _TILTS[tilt](self._language), done=tilt == "=", won=tilt == "=")

    def _tilt(self) -> str:
        left, right = self._load + sum(self._pans["left"]), sum(self._pans["right"])
        return "=" if left == right else ">" if left > right else "<"


_FIND = Phrase(
    "Find the odd coin.\nThe coins are numbered from 1, and all but one weigh the same."
    " Name a coin only when the weighings prove it odd: otherwise all the coins are changed.",
    "偽の硬貨を見つける。\n硬貨には1から番号があり、1枚だけ重さが違う。"
    "計量で偽物だと確定してから答えること。さもないと硬貨はすべて入れ替わる。",
)
_WEIGH = Phrase(
    'Weigh as many coins on each pan, such as "1 2" against "3 4".',
    '同じ枚数ずつ皿に載せて量る。例: "1 2" と "3 4"。',
)
_NAME = Phrase("Name the odd coin.", "偽の硬貨の番号を答える。")
_BAD_PANS = Phrase(
    "Give each pan as many coins, numbered 1 to {}, and no coin twice.",
    "1から{}の硬貨を、重複なく同じ枚数ずつ載せること。",
)
_NO_SUCH_COIN = Phrase("The coins are numbered 1 to {}.", "硬貨の番号は1から{}までだ。")
_NO_WEIGHINGS = Phrase("No weighings are left. Name a coin.", "もう量れない。硬貨を答えること。")
_PROVED = Phrase("Coin {} is the odd one.", "{}番が偽物だった。")
_UNPROVED = Phrase(
    "The weighings do not prove that. The coins are changed for a fresh set.",
    "計量からはそう言い切れない。硬貨はすべて入れ替わった。",
)


class _CoinScale(Environment):
    name = BalanceScale.kind
    deterministic = True

    def __init__(self, config: BalanceScale, language: str) -> None:
        self._config, self._language = config, language
        self._directions = {"heavier": [1], "lighter": [-1], "unknown": [1, -1]}[config.odd]
        self._coins = range(1, config.coins + 1)
        self.reset()

    def reset(self, seed: int = 0) -> None:
        self._records: list[str] = []
        self._odd = Random(seed).choice(self._suspects())

    def view(self) -> View:
        language = self._language
        return View(
            panel(
                _FIND(language),
                _coins.COINS(language, self._config.coins),
                _coins.ODD_ONE(
                    language, *(_coins.DIRECTIONS[d](language) for d in self._directions)
                ),
                _coins.WEIGHED(language, *self._records),
                _coins.WEIGHINGS_LEFT(language, self._config.weighings - len(self._records)),
            ),
            (
                Tool("weigh", _WEIGH(language), (Parameter("left"), Parameter("right"))),
                Tool("name_coin", _NAME(language), (Parameter("coin", "integer"),)),
            ),
        )

    def step(self, action: Action) -> Outcome:
        return self._weigh(*action.args) if action.tool == "weigh" else self._name(*action.args)

    def _weigh(self, *pans: str) -> Outcome:
        if len(self._records) == self._config.weighings:
            return Outcome(False, _NO_WEIGHINGS(self._language))
        left, right = map(_coin_numbers, pans)
        distinct = {*left, *right}.intersection(self._coins)
        if not 0 < len(distinct) == 2 * len(left) == 2 * len(right):
            return Outcome(False, _BAD_PANS(self._language, self._config.coins))
        weighing = _coins.Weighing(left, right)
        tilt = weighing.tilt(self._odd)
        self._records.append(weighing.record(tilt))
        return Outcome(True, _TILTS[tilt](self._language))

    def _name(self, coin: int) -> Outcome:
        if coin not in self._coins:
            return Outcome(False, _NO_SUCH_COIN(self._language, self._config.coins))
        # A lucky guess must not win, or naming coins until one is right would beat weighing them.
        if {suspect for suspect, _ in self._suspects()} != {coin}:
            return Outcome(False, _UNPROVED(self._language), done=True)
        return Outcome(True, _PROVED(self._language, coin), done=True, won=True)

    def _suspects(self) -> list[_coins.Suspect]:
        return _coins.suspects(self._config.coins, self._directions, self._records)


def _coin_numbers(text: str) -> tuple[int, ...]:
    """Empty unless it is a plain list, so that a range such as 1-4 is not read as two coins."""
    words = re.findall(r"[^\s,、，\[\]]+", text)
    return tuple(map(int, words)) if all(re.fullmatch(r"\d{1,3}", w) for w in words) else ()
