"""Learning the order of switches from their lamps. Nothing here knows the order."""

from planner_exec import Action, Brief, Moves
from planner_exec.gimmicks._panel import Gauge, Phrase

LAMPS_LIT = Gauge("Lamps lit", "点灯中のランプ")
LONGEST_RUN = Gauge("Longest run that lit lamps", "ランプが点いた最長の手順")
DUDS = Gauge("Lit nothing after that run", "その次に押して外れたもの")
PRESSED = Gauge("Pressed since the reset", "リセット後に押したもの")
PRESSES_LEFT = Gauge("Presses before it resets", "リセットまでに押せる回数")

_NO_LAMPS = Phrase(
    "the switches give no sign, so their order must be read from clues",
    "スイッチに反応がないので、順番は手がかりから読み取るしかない",
)
_NO_TIME = Phrase("the timer is too short for the sequence", "制限回数が手順より短い")


def probe_switches(brief: Brief) -> Moves:
    """Repeats what is known to work, and spends the time that is left on the next switch."""
    language = PRESSES_LEFT.language(brief.view)
    if not LAMPS_LIT.is_in(brief.view):
        return _NO_LAMPS(language)
    switches = brief.view.tools[0].parameters[0].choices
    while True:
        run, duds = LONGEST_RUN.read(brief.view), DUDS.read(brief.view)
        [lit] = LAMPS_LIT.numbers(brief.view)
        # Most sequences use each switch once, so the unused ones are the best bets.
        untried = sorted((switch for switch in switches if switch not in duds), key=run.count)
        yield Action("press", (run[lit] if lit < len(run) else untried[0],))
        if lit < len(run) and LAMPS_LIT.numbers(brief.view) == [0] and lit + 1 >= _limit(brief):
            return _NO_TIME(language)


def _limit(brief: Brief) -> int:
    """Read just after a reset, when the whole of the time is left."""
    return PRESSES_LEFT.numbers(brief.view)[0]
