"""A route as a picture."""

import warnings
from collections import Counter
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.ft2font import FT2Font
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import MaxNLocator

from planner_exec import Action, InputError, Run
from planner_exec.gimmicks.store import Store
from planner_exec.gimmicks.store.layout import DIRECTIONS, Cell, Layout
from planner_exec.gimmicks.store.pixels import COLOURS
from planner_exec.gimmicks.store.replaying import Replay, replay, replay_run

_HEX = {name: "#{:02x}{:02x}{:02x}".format(*colour) for name, colour in COLOURS.items()}
_MISTAKE = "#d5004b"
_FONT = "DejaVu Sans"
_SIDE = 3.6  # inches
_LANE = 0.1  # A route keeps to the right, so that a way back does not hide the way there.


def draw_route(
    source: Run | Store,
    actions: Iterable[Action | str | int] | None = None,
    *,
    seed: int = 0,
    name: str | None = None,
    out: str | PathLike[str] | None = None,
) -> Figure:
    """The last episode that a run played in a store, or the given actions in a store.

    Args:
        actions: Actions, tools' names or Gymnasium's numbers. Left out, the shortest route.
        seed: Which of the store's layouts. A run knows its own.
        name: The object to draw, if the run's stage has several stores.
        out: A file to save, in the format of its suffix.
    """
    if isinstance(source, Store):
        played = replay(source, seed, source.solution(seed) if actions is None else actions)
    elif not isinstance(source, Run):
        raise InputError(f"draw_route takes a Run or a Store, not {type(source).__name__}")
    elif actions is not None:
        raise InputError("a run has its own actions; to draw others, pass a Store")
    else:
        played = replay_run(source, name)

    names = played.store.names
    fonts = _fonts_for("".join(names.values()))
    if out and Path(out).suffix.lower() == ".svg":
        # Text stays text, so the viewer's fonts draw what matplotlib's cannot.
        with rc_context({"svg.fonttype": "none", "svg.hashsalt": "0"}), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            _figure(played, names, fonts).savefig(out, metadata={"Date": None})
        return _figure(played, names if fonts else {}, fonts)
    if not fonts:
        advice = "install one that has, or pass out='route.svg'"
        warnings.warn(
            f"product names are left out: no font has their glyphs; {advice}", stacklevel=2
        )
    figure = _figure(played, names if fonts else {}, fonts)
    if out:
        figure.savefig(out, dpi=150)
    return figure


def _fonts_for(text: str) -> list[str]:
    """Installed families that between them can write the text, or none."""
    missing = set(map(ord, text))
    families: list[str] = []
    for font in sorted(fontManager.ttflist, key=lambda font: (font.name != _FONT, font.name)):
        # matplotlib's last resort has a box for every character.
        if font.name.startswith("Last Resort") or not Path(font.fname).is_file():
            continue
        glyphs = FT2Font(font.fname).get_charmap().keys()
        if not families or missing & glyphs:
            missing -= glyphs
            families.append(font.name)
        if not missing:
            return families
    return []


def _figure(played: Replay, names: dict[str, str], fonts: list[str]) -> Figure:
    trip, layout = played.trip, played.trip.first
    cell = max(_SIDE / max(layout.height, layout.width, 7), 0.2)
    figure = Figure()
    axes = figure.add_subplot()
    _draw_floor(axes, layout, trip.picked, points=72 * cell)
    _draw_moves(axes, played, points=72 * cell)
    verdict = "Finished in" if trip.now.finished else "Not finished after"
    steps = f"{len(played.moves)} step{'s' * (len(played.moves) != 1)}"
    axes.set_title(f"{verdict} {steps}, reward {trip.score:g}", loc="left", fontsize=11)

    handles = _key(played, names)
    legend = figure.legend(
        handles=handles,
        loc="outside right center",
        frameon=False,
        prop={"family": [*fonts, "sans-serif"], "size": 9},
    )
    for text in legend.get_texts():
        text.set_parse_math(False)
    key = legend.get_window_extent().transformed(figure.dpi_scale_trans.inverted())
    figure.set_size_inches(
        max(layout.width * cell, _SIDE) + key.width + 0.7,
        max(layout.height * cell, key.height) + 0.7,
    )
    figure.set_layout_engine("constrained")
    return figure


def _draw_floor(axes: Axes, layout: Layout, picked: list[str], points: float) -> None:
    def tile(cell: Cell, kind: str, text: str = "", scale: float = 0.42) -> None:
        corner = cell[1] - 0.46, cell[0] - 0.46
        axes.add_patch(Rectangle(corner, 0.92, 0.92, facecolor=_HEX[kind], zorder=2))
        if text:
            axes.text(cell[1], cell[0], text, ha="center", va="center", fontsize=scale * points)

    for shelf in sorted(layout.shelves - set(layout.products.values())):
        tile(shelf, "shelf")
    for letter, shelf in layout.products.items():
        tile(shelf, "picked" if letter in picked else "product", letter)
    tile(layout.exit, "exit")
    axes.set(xlim=(-0.5, layout.width - 0.5), ylim=(layout.height - 0.5, -0.5), aspect="equal")
    axes.set_facecolor(_HEX["floor"])
    axes.vlines([n + 0.5 for n in range(layout.width)], -0.5, layout.height, "white", zorder=1)
    axes.hlines([n + 0.5 for n in range(layout.height)], -0.5, layout.width, "white", zorder=1)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(10, integer=True))
    axes.tick_params(length=0, labelsize=8, labelcolor="0.4")
    axes.spines[:].set_visible(False)


def _draw_moves(axes: Axes, played: Replay, points: float) -> None:
    layout, colour = played.trip.first, _HEX["player"]
    walked = Counter((m.at, m.move) for m in played.moves if m.result.event == "step")
    for ((row, column), move), times in walked.items():
        down, right = DIRECTIONS[move]
        lane = _LANE * any(
            at == (row + down, column + right) and DIRECTIONS[back] == (-down, -right)
            for at, back in walked
        )
        x, y = column - lane * down, row + lane * right
        width = min(1 + 0.4 * times, 3)
        arrow = {"arrowstyle": "-|>", "color": colour, "lw": width, "mutation_scale": points / 3}
        axes.annotate("", (x + right, y + down), (x, y), arrowprops=arrow)
    for made in played.moves:
        if made.result.product:
            (row, column), shelf = made.at, layout.products[made.result.product]
            towards = [
                start + 0.7 * (end - start) for start, end in zip(made.at, shelf, strict=True)
            ]
            axes.plot([column, towards[1]], [row, towards[0]], ":", color="0.15", lw=1.4)
    for row, column in played.mistakes:
        axes.plot(column + 0.28, row - 0.28, "x", color=_MISTAKE, ms=points / 6, mew=1.5)
    axes.plot(*layout.player[::-1], "o", color=colour, mfc="white", ms=points / 3, zorder=4)
    axes.plot(*played.trip.now.player[::-1], "o", color=colour, ms=points / 4, zorder=4)


def _key(played: Replay, names: dict[str, str]) -> list[Line2D | Patch]:
    picks = {m.result.product: n for n, m in enumerate(played.moves, 1) if m.result.product}
    key: list[Line2D | Patch] = [
        Line2D([], [], ls="", marker="o", color=_HEX["player"], mfc="white", label="start")
    ]
    for letter in [*picks, *played.trip.now.products]:
        product = f"{letter} {names.get(letter, '')}".strip()
        kind, when = (
            ("picked", f"step {picks[letter]}") if letter in picks else ("product", "not picked")
        )
        key.append(Patch(color=_HEX[kind], label=f"{product}: {when}"))
    key += [Patch(color=_HEX[kind], label=kind) for kind in ("exit", "shelf")]
    if played.mistakes:
        key.append(Line2D([], [], ls="", marker="x", color=_MISTAKE, label="wasted move"))
    return key
