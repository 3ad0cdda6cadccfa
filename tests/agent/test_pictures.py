"""A model that accepts images is sent each picture once, and any other reads its alt text."""

import json
from base64 import b64decode
from pathlib import Path

import pytest

from planner_exec import Agent, Budget, Price
from planner_exec.agent.results.run import Run
from planner_exec.core.environment import Image
from planner_exec.core.messages import Message
from planner_exec.core.pictures import digest
from planner_exec.models import tokens
from planner_exec.models.base import Prompt
from planner_exec.models.bounds import Bounds
from planner_exec.models.cache import Keys
from planner_exec.models.naming import Access
from planner_exec.worlds import EscapeGame
from support import calling, requests, scripted
from support.gallery import ALT, PAINTING, PRINT, data_url, gallery, rooms

SEES = {"image_inputs": True}
PRICES = {"scripted": Price(1, 5, 0.1)}
LOOK, WIN = "examine(painting)", "examine(box)\nuse_item(key, door)"
PLANS = (LOOK, "examine(bench 1)", LOOK, WIN)


def played(*replies, world=None, profile=SEES, **options):
    model = scripted(*replies, profile=profile)
    return Agent(model, prices=PRICES, **options).run(world or gallery())


def looks(*names):
    game = EscapeGame(gallery())
    game.reset()
    parameter = game.view().tool("examine").parameters[0].name
    return calling(*(("examine", {parameter: name}) for name in names))


def shown(run):
    """For each request, how many pictures it has, and whether it has the painting's alt text."""
    return [
        (sum(len(m.images) for m in r.messages), any("herons" in m.text for m in r.messages))
        for r in requests(run)
    ]


def test_a_journal_keeps_the_picture_where_it_was_and_a_second_look_refers_to_it():
    run = played(*PLANS, objective="cost")
    assert shown(run) == [(0, False), (1, False), (1, False), (1, False)]
    _, second, _, last = (request.messages for request in requests(run))
    assert last[: len(second)] == second and "[Picture 1]" in last[-1].text
    assert (run.won, run.pictures, run.summary()["pictures"]) == (True, "seen", "seen")


def test_a_rewritten_prompt_has_the_alt_text():
    run = played(LOOK, LOOK, "examine(bench 1)", WIN, objective="tokens")
    assert shown(run) == [(0, False), (1, False), (0, True), (0, True)]


@pytest.mark.parametrize("objective", ["cost", "tokens"])
@pytest.mark.parametrize("shared_words", ["A frame. ", "A frame of gilded oak, " * 6 + "\n"])
def test_a_picture_is_sent_though_its_alt_text_begins_like_anothers(objective, shared_words):
    plans, budget = (f"{LOOK}\ndo(turn, painting)", "go(yard)"), Budget(turns=2)
    run = played(*plans, world=rooms(shared_words), objective=objective, budget=budget)
    last = requests(run)[-1].messages[-1]
    assert [image.url for image in last.images] == [PAINTING, PRINT]
    assert "frame" not in last.text  # nor in the notes on the place


def test_a_distiller_neither_gives_away_nor_drops_a_picture_that_is_yet_to_be_sent():
    benches = "\n".join(f"examine(bench {n})" for n in range(12))
    memory = scripted("keep s2")
    world = gallery()
    long = [t.model_copy(update={"message": t.message * 9}) for t in world.object_definitions]
    world = world.model_copy(update={"object_definitions": (*long,)})
    plans = (f"{LOOK}\n{benches}", "examine(box)", WIN)
    run = played(*plans, world=world, objective="tokens", memory_model=memory)
    assert requests(run)[1].role == "memory"
    assert shown(run)[1:4] == [(0, False), (1, False), (0, True)]


def test_pictures_follow_all_of_a_turns_results():
    run = played(looks("painting", "print", "box"), strategy="full-history", budget=Budget(turns=3))
    messages = requests(run)[1].messages
    assert [message.role for message in messages[3:]] == ["tool", "tool", "tool", "user"]
    assert [image.url for image in messages[-1].images] == [PAINTING, PRINT]
    assert "[Picture 2]" in messages[4].text
    assert shown(run) == [(0, False), (2, False), (2, False)]


@pytest.mark.parametrize("strategy", ["window", "masking"])
def test_a_picture_that_has_left_the_history_is_not_sent_again(strategy):
    turns = [looks("painting"), *(looks(f"bench {n}") for n in range(10)), looks("painting")]
    run = played(*turns, strategy=strategy, budget=Budget(turns=13))
    assert shown(run) == [(0, False), *[(1, False)] * 10, (0, False), (0, True)]


@pytest.mark.parametrize(
    ("profile", "images", "expected"),
    [(None, None, "text"), (None, True, "seen"), (SEES, False, "text")],
)
def test_the_profile_can_be_overruled(profile, images, expected):
    run = played(LOOK, WIN, profile=profile, images=images)
    assert run.pictures == expected
    assert shown(run)[1] == ((1, False) if expected == "seen" else (0, True))


def test_a_fallback_that_takes_no_images_means_text_for_both():
    model = scripted(LOOK, WIN, profile=SEES).with_fallbacks([scripted(WIN)])
    assert Agent(model).run(gallery()).pictures == "text"


def test_the_offline_player_always_reads_the_text(cli):
    Path("gallery.json").write_text(gallery().model_dump_json(by_alias=True, exclude_unset=True))
    result = cli("run", "gallery.json", "--images", "--json")
    assert result.json["pictures"] == "text"


def test_a_picture_that_no_model_was_told_of_was_not_tested():
    assert played(WIN).pictures is None
    assert played(f"{LOOK}\n{WIN}", images=False).pictures is None


@pytest.mark.parametrize("is_in_definition", [True, False])
def test_a_trace_holds_a_picture_once_and_resumes(is_in_definition, monkeypatch):
    if not is_in_definition:
        monkeypatch.setattr(EscapeGame, "definition", lambda game: None)
    whole = played(*PLANS, out="whole")
    played(*PLANS, budget=Budget(turns=2))
    model = scripted(*PLANS[2:], profile=SEES)
    resumed = Agent(model, prices=PRICES).run(gallery(), resume=True)
    assert resumed.won and resumed.trace.read_text().count(PAINTING) == 1
    loaded = Run.load(resumed.trace)
    assert [r.messages for r in requests(loaded)] == [r.messages for r in requests(whole)]
    assert (loaded.steps, loaded.pictures) == (whole.steps, "seen")


def test_a_step_may_hold_its_picture_whole():
    run = played(LOOK, WIN, images=False)
    run.trace.write_text(run.trace.read_text().replace(digest(PAINTING), PAINTING))
    assert Run.load(run.trace).steps == run.steps


def test_messages_without_pictures_have_no_field_for_them():
    records = map(json.loads, played(WIN).trace.read_text().splitlines())
    fields = {name for record in records if record["type"] == "message" for name in record}
    assert fields == {"type", "id", "role", "text", "calls", "answers"}


@pytest.mark.parametrize("kind", ["png", "jpeg", "gif", "webp"])
def test_a_picture_is_counted_by_its_pixels(kind):
    assert tokens.count_image(Image(ALT, data_url(300, 200, kind))) == 80
    assert tokens.count_image(Image(ALT, data_url(3136, 30, kind))) == 32


def test_usage_repricing_and_the_shadow_grow_with_the_picture():
    small, large = (played(LOOK, WIN, world=gallery(data_url(w, 300))) for w in (250, 500))
    more = 250 * 300 // 750
    assert large.usage.tokens - small.usage.tokens == more
    assert large.shadow.tokens - small.shadow.tokens == more
    costs = [run.reprice(Price(1e6, 0), cache=False).cost for run in (small, large)]
    assert costs[1] - costs[0] == pytest.approx(more)


def prompt_with(url):
    return Prompt((Message("user", "Look.", images=(Image(ALT, url),)),))


@pytest.mark.parametrize(("name", "least"), [("other", 4096), ("gpt-4o-mini", 48_169)])
def test_the_worst_case_holds_a_picture_but_not_its_base64(name, least):
    bounds = Bounds(Access().open(scripted(WIN, model_name=name), seed=0))
    assert least < bounds.prompt_tokens(prompt_with(PAINTING)) < least + 500 < len(PAINTING)
    assert bounds.prompt_tokens(prompt_with("data:image/png;base64,AAAA")) > 20_000


def test_the_response_cache_tells_pictures_apart():
    keys = [Keys(0, 100).next({}, prompt_with(url)) for url in (PAINTING, PAINTING, PRINT)]
    assert keys[0] == keys[1] != keys[2]


def test_a_relay_that_is_asked_to_saves_the_picture_and_names_it(monkeypatch):
    replies = [LOOK, WIN]

    async def reply(path):
        return replies.pop(0)

    monkeypatch.setattr("planner_exec.models.relay._wait_for", reply)
    assert Agent("relay:chat", images=True).run(gallery()).pictures == "seen"
    [picture], [request] = Path("chat").glob("*.png"), Path("chat").glob("002-*.request.txt")
    assert picture.read_bytes() == b64decode(PAINTING.partition(",")[2])
    assert picture.name in request.read_text() and "herons" not in request.read_text()
    replies += [LOOK, WIN]
    assert Agent("relay:plain").run(gallery()).pictures == "text"
