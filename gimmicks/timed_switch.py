"""Switches to press in order before a timer, which counts presses, runs out."""

from collections.abc import Sequence
from random import Random
from typing import Annotated, ClassVar, Self

from pydantic import Field, StringConstraints, model_validator

from planner_exec import Action, Environment, Gimmick, Outcome, Parameter, Tool, View
from planner_exec.gimmicks import _presses
from planner_exec.gimmicks._panel import Phrase, panel

_Switch = Annotated[
    str, StringConstraints(strip_whitespace=True, pattern=r"^[^,()\p{C}\p{Zl}\p{Zp}]+$")
]
_SPARE_PRESSES = 2


class TimedSwitch(Gimmick):
    """Press switches in the right order within a number of presses, or start again."""

    kind: ClassVar[str] = "timed-switch"
    specialists: ClassVar = {"probing": _presses.probe_switches}

    switches: tuple[_Switch, ...] = Field(default=("A", "B", "C", "D"), min_length=2, max_length=12)
    sequence: tuple[_Switch, ...] = Field(
        default=(), max_length=24, description="Left out, the seed shuffles the switches."
    )
    limit: int | None = Field(
        default=None, ge=1, description="Presses until it resets. Left out, two are spare."
    )
    feedback: bool = Field(default=True, description="Whether each right press lights a lamp.")

    @model_validator(mode="after")
    def _names_its_switches(self) -> Self:
        if len({switch.casefold() for switch in self.switches}) < len(self.switches):
            raise ValueError("two switches have the same name")
        if strays := [switch for switch in self.sequence if switch not in self.switches]:
            raise ValueError(f"the sequence has {strays[0]!r}, which is not one of the switches")
        return self

    def mechanism(self, language: str) -> Environment:
        return _Switchboard(self, language)

    def solution(self, seed: int) -> Sequence[Action]:
        order = _order(self, seed)
        if self.limit and self.limit < len(order):
            raise ValueError(
                f"the sequence takes {len(order)} presses, but the limit is {self.limit}"
            )
        if not (self.sequence or self.feedback):
            raise ValueError("a shuffled order without feedback can only be guessed")
        return [Action("press", (switch,)) for switch in order]


def _order(config: TimedSwitch, seed: int) -> list[str]:
    return list(config.sequence) or Random(seed).sample(config.switches, len(config.switches))


_TASK = Phrase(
    "Press the switches in the right order.\nThe sequence is {} presses long."
    " After {} presses it resets, but the order stays the same.",
    "スイッチを正しい順に押す。\n手順は{}手。{}回押すとリセットされるが、正しい順番は変わらない。",
)
_LAMP_RULE = Phrase(
    "The right switch lights the next lamp. A wrong one only wastes a press.",
    "正しいスイッチなら次のランプが点く。外れても1回分を失うだけだ。",
)
_BLIND_RULE = Phrase(
    "Nothing shows which press was right, and the sequence must be unbroken.",
    "正誤は表示されない。手順は途切れずに続けて押すこと。",
)
_PRESS = Phrase("Press a switch.", "スイッチを押す。")
_RESTART = Phrase(
    "Reset it now, to have all the presses again.", "すぐにリセットして、回数を元に戻す。"
)
_LIT = Phrase("Lamp {} lights.", "{}個目のランプが点いた。")
_DARK = Phrase("No lamp lights.", "ランプは点かない。")
_CLICK = Phrase("It clicks.", "カチリと鳴った。")
_TICKS = Phrase(" Presses left: {}.", "残り{}回。")
_TIME_UP = Phrase(" Time is up, and it resets.", "時間切れでリセットされた。")
_RESTARTED = Phrase("It resets.", "リセットされた。")
_DONE = Phrase("The sequence is complete.", "手順がすべて揃った。")


class _Switchboard(Environment):
    name = TimedSwitch.kind
    deterministic = True

    def __init__(self, config: TimedSwitch, language: str) -> None:
        self._config, self._language = config, language
        self.reset()

    def reset(self, seed: int = 0) -> None:
        self._order = _order(self._config, seed)
        self._limit = self._config.limit or len(self._order) + _SPARE_PRESSES
        self._most_lit = 0
        self._duds: list[str] = []
        self._rewind()

    def view(self) -> View:
        language = self._language
        tools = [
            Tool("press", _PRESS(language), (Parameter("switch", choices=self._config.switches),))
        ]
        if self._config.feedback:
            state = panel(
                _LAMP_RULE(language),
                _presses.LAMPS_LIT(language, self._lit),
                _presses.LONGEST_RUN(language, *self._order[: self._most_lit]),
                _presses.DUDS(language, *self._duds),
            )
        else:
            state = panel(_BLIND_RULE(language), _presses.PRESSED(language, *self._pressed))
            tools.append(Tool("restart_timer", _RESTART(language)))
        return View(
            panel(
                _TASK(language, len(self._order), self._limit),
                state,
                _presses.PRESSES_LEFT(language, self._limit - len(self._pressed)),
            ),
            tuple(tools),
        )

    def step(self, action: Action) -> Outcome:
        language = self._language
        if action.tool == "restart_timer":
            self._rewind()
            return Outcome(True, _RESTARTED(language))
        [switch] = action.args
        self._pressed.append(switch)
        text = self._light(switch) if self._config.feedback else _CLICK(language)
        if self._lit == len(self._order) or self._pressed[-len(self._order) :] == self._order:
            return Outcome(True, _DONE(language), done=True, won=True)
        if left := self._limit - len(self._pressed):
            return Outcome(True, text + _TICKS(language, left))
        # Not `done`: that would bring the next seed, and with it an order not yet learned.
        self._rewind()
        return Outcome(False, text + _TIME_UP(language))

    def _light(self, switch: str) -> str:
        if switch != self._order[self._lit]:
            if self._lit == self._most_lit and switch not in self._duds:
                self._duds.append(switch)
            return _DARK(self._language)
        self._lit += 1
        if self._lit > self._most_lit:
            self._most_lit, self._duds = self._lit, []
        return _LIT(self._language, self._lit)

    def _rewind(self) -> None:
        self._pressed: list[str] = []
        self._lit = 0
