import csv
from xml.etree import ElementTree

from planner_exec import Budget, compare, load_stage
from support import reaction, stage, thing

HOSTILE = "=SUM(A1) <script>[/bold] $x^$ 研究室"


def test_a_data_frame_has_one_row_per_run():
    frame = compare(["lab"], runs=2, seed=5, workers=3).to_pandas()
    assert list(zip(frame.strategy, frame.seed, strict=True)) == [
        ("planner", 5),
        ("planner", 6),
        ("full-history", 5),
        ("full-history", 6),
    ]
    assert frame.won.all()


def test_a_saving_stands_beside_wins_and_actions_and_names_the_player():
    comparison = compare("lab")
    ours, baseline = comparison.table()
    ratio = comparison.runs[1].usage.tokens / comparison.runs[0].usage.tokens
    assert (ours["Fewer"], ours["Won"], baseline["Won"]) == (f"{ratio:.1f}x", "1/1", "1/1")
    assert [ours["Actions"], baseline["Actions"]] == [str(run.actions) for run in comparison.runs]
    assert comparison.notes()[0].startswith("Player: offline, a heuristic")


def test_no_saving_is_claimed_unless_both_sides_won():
    comparison = compare("lab", budget=Budget(tokens_per_run=9000))
    ours, baseline = comparison.table()
    assert (ours["Won"], baseline["Won"], ours["Fewer"], ours["Cheaper"]) == ("1/1", "0/1", "", "")
    assert "could pass 9,000 tokens" in comparison.notes()[-1]


def test_two_stages_with_one_name_get_a_row_each():
    rows = compare(["lab", load_stage("lab")], "planner").table()
    assert [row["Stage"] for row in rows] == ["lab", "lab (2)"]


def test_users_text_stays_text(tmp_path):
    world = stage(thing(HOSTILE, reaction("", "goal"), message=HOSTILE), name=HOSTILE)
    comparison = compare(world)
    _, table, chart = comparison.save(tmp_path)
    for page in (comparison._repr_html_(), comparison.runs[0]._repr_html_()):
        assert "<script>" not in page
        assert "&lt;script&gt;" in page
    assert next(csv.DictReader(table.read_text("utf-8-sig").splitlines()))["stage"] == f"'{HOSTILE}"
    assert HOSTILE in ElementTree.parse(chart).getroot().itertext()
