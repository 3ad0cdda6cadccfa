from io import BytesIO

import pytest
from matplotlib.font_manager import fontManager

from planner_exec import Agent, InputError, Run
from planner_exec.gimmicks.store import Store
from planner_exec.gimmicks.store.picture import draw_route
from support import act, calling, play, stage, thing

MAP = ["@.A", "#..", "B.>"]


def title(figure):
    return figure.axes[0].get_title("left")


def key(figure):
    return [text.get_text() for text in figure.legends[0].get_texts()]


def arrows(figure):
    """As (row, column) pairs."""
    notes = [text for text in figure.axes[0].texts if hasattr(text, "xyann")]
    return [tuple((round(y), round(x)) for x, y in (note.xyann, note.xy)) for note in notes]


def shop(name, gives, **more):
    config = {"max_steps": 19, **more.pop("config", {})}
    return thing(
        name, gimmick={"type": "store", "config": config, "item to retrieve": gives} | more
    )


@pytest.fixture
def no_japanese_font(monkeypatch):
    fonts = [font for font in fontManager.ttflist if font.name.startswith(("DejaVu", "Last"))]
    monkeypatch.setattr(fontManager, "ttflist", fonts)


def test_it_draws_the_given_actions():
    store = Store(map=MAP, products=["milk", "$^$"])
    figure = draw_route(store, ["up", 4, act("walk", "P D")])
    assert title(figure) == "Not finished after 4 steps, reward 0.97"
    assert arrows(figure) == [((0, 0), (0, 1)), ((0, 1), (1, 1))]
    assert key(figure)[1:3] == ["A milk: step 3", "B $^$: not picked"]
    assert "wasted move" in key(figure)
    figure.savefig(BytesIO(), format="png")


def test_a_saved_run_is_drawn_on_its_own_layout():
    store = Store(width=6, products=["milk", "tea"])
    run = Run.load(Agent().run(store, seed=5).trace)
    figure = draw_route(run)
    assert title(figure) == f"Finished in {run.actions} steps, reward {run.score:g}"
    assert arrows(figure) == arrows(draw_route(store, seed=5))


def test_in_a_stage_it_draws_the_last_episode_of_the_store_named():
    street = stage(shop("Deli", "ham"), shop("Mart", "goal", config={"reach": 2}))
    second = Store(max_steps=19).solution(1)
    calls = [("walk", {"gimmick": "Deli", "moves": moves}) for moves in ("W19", "nonsense")]
    calls += [(action.tool, {"gimmick": "deli"}) for action in second]
    calls += [("g2_wait", {"gimmick": "Mart"})]
    run = play(street, calling(*calls), "", strategy="full-history")
    assert title(draw_route(run, name="Deli")).startswith("Finished in 19 steps")
    assert title(draw_route(run, name="Mart")) == "Not finished after 1 step, reward -0.01"
    with pytest.raises(InputError, match="Deli, Mart"):
        draw_route(run)


@pytest.mark.filterwarnings("error")
def test_an_svg_keeps_japanese_names_as_text(tmp_path, no_japanese_font):
    draw_route(Store(map=MAP, products=["牛乳", "おにぎり"]), out=tmp_path / "route.svg")
    assert "B おにぎり: step" in (tmp_path / "route.svg").read_text(encoding="utf-8")


def test_names_that_no_font_can_draw_are_left_out_with_a_warning(tmp_path, no_japanese_font):
    with pytest.warns(UserWarning) as warned:
        figure = draw_route(Store(map=MAP, products=["牛乳", "卵"]), out=tmp_path / "route.png")
    assert [str(w.message).partition(":")[0] for w in warned] == ["product names are left out"]
    assert key(figure)[1] == "A: step 2"


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        (["jump"], "action 1, 'jump', is not a move"),
        ([0, 6], "action 2, 6, is not a move"),
        ([act("walk", "R P D2 P R"), "wait"], "after the end"),
    ],
)
def test_bad_actions_are_named(actions, cause):
    with pytest.raises(InputError, match=cause):
        draw_route(Store(map=MAP), actions)


def test_a_run_without_a_store_is_refused():
    with pytest.raises(InputError, match="lab has no store"):
        draw_route(Agent().run("lab"))
