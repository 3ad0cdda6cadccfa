from itertools import combinations
from xml.etree import ElementTree

import pytest

from planner_exec import load_stage
from planner_exec.worlds.escape.checking.chart import mermaid, svg
from planner_exec.worlds.escape.checking.dependencies import dependency_graph
from support import reaction, stage, thing

HOSTILE = '"]<script>\x01 & 鍵'


def drawn(world, tag):
    return ElementTree.fromstring(svg(dependency_graph(world))).findall(f"{{*}}{tag}")


@pytest.mark.parametrize("name", ["lab-ja", "night-train"])
def test_every_move_has_a_box_of_its_own(name):
    world = load_stage(name)
    boxes = [[float(r.get(key)) for key in ("x", "y", "width")] for r in drawn(world, "rect")]
    assert len(boxes) == len(dependency_graph(world))
    for (x, y, width), (other_x, other_y, _) in combinations(sorted(boxes), 2):
        assert x >= 0
        assert y != other_y or x + width < other_x


def test_a_cycle_is_drawn_in_red():
    world = stage(thing("a", reaction("egg", "hen")), thing("b", reaction("hen", "egg")))
    assert [path.get("stroke") for path in drawn(world, "path")] == ["#c33", "#c33"]


def test_a_stage_with_no_moves_is_an_empty_chart():
    assert drawn(stage(thing("a")), "rect") == []


def test_mermaid_leaves_out_edges_that_a_longer_path_implies():
    world = stage(
        thing("a", reaction("", "key")),
        thing("b", reaction("key", show="c", keep=True)),
        thing("c", reaction("key", "goal"), hidden=True),
    )
    assert mermaid(dependency_graph(world)).splitlines()[1:] == [
        '    m0["a<br>= key"]',
        '    m1["key → b"]',
        '    m2(["key → c<br>= goal"])',
        "    m0 --> m1",
        "    m1 --> m2",
    ]


def test_names_stay_text():
    world = stage(thing(HOSTILE, reaction("", "goal")))
    assert drawn(world, "text")[0].text == '"]<script>\\x01 & 鍵'
    assert "#34;#93;#60;script#62;" in mermaid(dependency_graph(world))


def test_text_is_not_written_under_the_name_of_a_picture(cli, tmp_path):
    for picture in (tmp_path / "chart.png", tmp_path / "chart.JPG"):
        result = cli("check", "lab", "--chart", str(picture))
        assert (result.status, picture.exists()) == (2, False)
        assert "use .svg" in result.err
