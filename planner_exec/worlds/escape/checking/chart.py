"""The puzzle dependency chart, as Mermaid and as SVG."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from itertools import pairwise
from statistics import fmean
from xml.etree.ElementTree import Element, SubElement, tostring

import networkx as nx

from planner_exec.core.environment import Action
from planner_exec.core.text import one_line, printable
from planner_exec.worlds.escape.rules import SOLVE

_FILLS = {"examine": "#eef1f4", "use_item": "#dcebfb", "combine_item": "#fdf0d5"}
_WIN_FILL = "#d3f0d8"
_NO_FILL = "#fff"
_LETTER, _LINE, _PADDING, _GAP, _ROW = 7, 16, 10, 18, 84

# A move is at (row, move). A long edge passes a waypoint, (row, its first move, 0), in each row.
_Spot = tuple[int, ...]


def mermaid(graph: "nx.DiGraph[int]", fills: Mapping[Action, str] | None = None) -> str:
    lines = ["flowchart TD"]
    for move in graph:
        label = "<br>".join(map(_as_mermaid_text, _label(graph, move)))
        lines.append(
            f'    m{move}(["{label}"])' if graph.nodes[move]["wins"] else f'    m{move}["{label}"]'
        )
    lines += [f"    m{first} --> m{then}" for first, then in _direct_edges(graph)]
    if fills is not None:
        lines += [f"    style m{m} fill:{_fill(graph, m, fills)},color:#000" for m in graph]
    return "\n".join(lines) + "\n"


def svg(graph: "nx.DiGraph[int]", fills: Mapping[Action, str] | None = None) -> str:
    """Moves are coloured by their tool, or by `fills`, which leaves the others white."""
    routes = _routes(graph)
    labels = {move: _label(graph, move) for move in graph}
    widths = {move: max(map(_text_width, lines)) + 2 * _PADDING for move, lines in labels.items()}
    centres = _layout(graph, routes, widths)
    half_height = _LINE + _PADDING / 2
    width = max((x + widths.get(s[1], 0) / 2 for s, (x, _) in centres.items()), default=0) + _GAP
    height = max((y for _, y in centres.values()), default=0) + half_height + _GAP
    size = {"width": f"{width:.0f}", "height": f"{height:.0f}"}
    root = Element("svg", size, xmlns="http://www.w3.org/2000/svg")
    root.set("viewBox", f"0 0 {size['width']} {size['height']}")
    root.set("style", "font: 12px sans-serif; text-anchor: middle; background: #fff")
    arrow = SubElement(root, "marker", id="arrow", viewBox="0 0 8 8", refX="8", refY="4")
    arrow.attrib |= {"markerWidth": "7", "markerHeight": "7", "orient": "auto"}
    SubElement(arrow, "path", d="M0 0L8 4L0 8z", fill="#667")

    for route in routes:
        points = [centres[spot] for spot in route]
        # Within one row, an edge is part of a cycle.
        in_cycle = points[0][1] == points[-1][1]
        edge = SubElement(root, "path", d=_curve(points, half_height), fill="none")
        edge.attrib |= {"stroke": "#c33" if in_cycle else "#667", "marker-end": "url(#arrow)"}
    for (_, move, *is_waypoint), (x, y) in centres.items():
        if is_waypoint:
            continue
        box = SubElement(root, "rect", x=f"{x - widths[move] / 2:.0f}", y=f"{y - half_height:.0f}")
        box.attrib |= {"width": f"{widths[move]}", "height": f"{2 * half_height:.0f}", "rx": "6"}
        box.attrib |= {"fill": _fill(graph, move, fills), "stroke": "#667"}
        top = y + 4 - _LINE * (len(labels[move]) - 1) / 2
        for number, line in enumerate(labels[move]):
            SubElement(root, "text", x=f"{x:.0f}", y=f"{top + number * _LINE:.0f}").text = line
    return tostring(root, encoding="unicode") + "\n"


def _fill(graph: "nx.DiGraph[int]", move: int, fills: Mapping[Action, str] | None) -> str:
    facts = graph.nodes[move]
    if fills is not None:
        return fills.get(facts["action"], _NO_FILL)
    return _WIN_FILL if facts["wins"] else _FILLS.get(facts["action"].tool, "#eee4f7")


def _label(graph: "nx.DiGraph[int]", move: int) -> list[str]:
    """A node may bring its own `label`, of one line or two."""
    facts = graph.nodes[move]
    action = facts["action"]
    lines = [(" + " if action.tool == "combine_item" else " → ").join(map(str, action.args))]
    if action.tool in (SOLVE, "go", "end"):
        lines[0] = f"{action.tool} {lines[0]}"
    if facts["gives"]:
        lines.append(f"= {', '.join(facts['gives'])}")
    return [printable(one_line(line)) for line in facts.get("label", lines)]


def _as_mermaid_text(text: str) -> str:
    return re.sub(r"[^\w →+=,.'-]", lambda match: f"#{ord(match[0])};", text)


def _text_width(text: str) -> int:
    return sum(12 if unicodedata.east_asian_width(c) in "WFA" else _LETTER for c in text)


def _direct_edges(graph: "nx.DiGraph[int]") -> list[tuple[int, int]]:
    """Without the edges that a longer path implies, except inside cycles, which are the news."""
    groups = nx.condensation(graph)
    group_of = groups.graph.get("mapping", {})
    direct = nx.transitive_reduction(groups)
    return [
        (first, then)
        for first, then in graph.edges
        if group_of[first] == group_of[then] or direct.has_edge(group_of[first], group_of[then])
    ]


def _rows(graph: "nx.DiGraph[int]") -> dict[int, int]:
    groups = nx.condensation(graph)
    row = {
        g: depth for depth, layer in enumerate(nx.topological_generations(groups)) for g in layer
    }
    # A move sits just above its first use, which keeps edges short.
    for group in reversed(list(nx.topological_sort(groups))):
        row[group] = min((row[later] - 1 for later in groups[group]), default=row[group])
    return {move: row[groups.graph["mapping"][move]] for move in graph}


def _routes(graph: "nx.DiGraph[int]") -> list[list[_Spot]]:
    """Each edge as the spots that it passes."""
    row = _rows(graph)
    return [
        [
            (row[first], first),
            *((between, first, 0) for between in range(row[first] + 1, row[then])),
            (row[then], then),
        ]
        for first, then in _direct_edges(graph)
    ]


def _layout(
    graph: "nx.DiGraph[int]", routes: list[list[_Spot]], widths: dict[int, int]
) -> dict[_Spot, tuple[float, float]]:
    """Centres, by sweeping each row towards the mean of its neighbours."""
    links: nx.Graph[_Spot] = nx.Graph()
    links.add_nodes_from((row, move) for move, row in _rows(graph).items())
    links.add_edges_from(link for route in routes for link in pairwise(route))
    rows: list[list[_Spot]] = [[] for _ in range(max((s[0] for s in links), default=-1) + 1)]
    for spot in links:
        rows[spot[0]].append(spot)

    def width(spot: _Spot) -> int:
        return widths[spot[1]] if len(spot) == 2 else 0

    x = dict.fromkeys(links, 0.0)
    for side in (1, -1, 1, -1, 1):
        for row in rows[::-side]:
            wanted = {
                spot: fmean([x[n] for n in links[spot] if n[0] == spot[0] + side] or [x[spot]])
                for spot in row
            }
            row.sort(key=wanted.__getitem__)
            x.update(_spread([(spot, wanted[spot], width(spot)) for spot in row]))
    left = min((x[spot] - width(spot) / 2 for spot in links), default=0) - _GAP
    return {spot: (x[spot] - left, _ROW * (spot[0] + 0.7)) for spot in links}


def _spread(row: list[tuple[_Spot, float, int]]) -> Iterator[tuple[_Spot, float]]:
    """Push overlapping boxes apart, keeping the row where it wanted to be on average."""
    placed, edge = [], -float("inf")
    for _, wanted, width in row:
        placed.append(max(wanted, edge + _GAP + width / 2))
        edge = placed[-1] + width / 2
    drift = fmean(at - wanted for at, (_, wanted, _) in zip(placed, row, strict=True))
    return ((spot, at - drift) for at, (spot, _, _) in zip(placed, row, strict=True))


def _curve(points: list[tuple[float, float]], half_height: float) -> str:
    (x, y), (end_x, end_y) = points[0], points[-1]
    if y == end_y:
        side = 1 if x < end_x else -1
        y += side * half_height
        bow = y + side * _ROW / 3
        return f"M{x:.0f} {y:.0f}C{x:.0f} {bow:.0f} {end_x:.0f} {bow:.0f} {end_x:.0f} {y:.0f}"
    path = f"M{x:.0f} {y + half_height:.0f}"
    for (x, y), (next_x, next_y) in pairwise(points):
        middle = (y + next_y) / 2
        path += f"V{y + half_height:.0f}C{x:.0f} {middle:.0f} {next_x:.0f} {middle:.0f} "
        path += f"{next_x:.0f} {next_y - half_height:.0f}"
    return path
