"""Memory never shows as current what is no longer so, alters a value, or hides a new result."""

import pytest

from planner_exec import Budget, Environment, Outcome, Parameter, Task, Tool, View
from planner_exec.worlds import open_world
from support import ROOT, calling, play, prompts, reaction, requests, stage, thing

BOATHOUSE = f"escapebench:{ROOT / 'tests/worlds/escapebench/boathouse.yaml'}"


@pytest.fixture(params=["cost", "tokens"])
def objective(request):
    return request.param


def seen(world, *plans, **options):
    """All that the planner reads after these plans, less its instructions."""
    run = play(world, *plans, budget=Budget(turns=len(plans) + 1), **options)
    return "\n".join(message.text for message in requests(run)[-1].messages[1:])


def saying(*results):
    left = iter(results)

    def read() -> str:
        return next(left)

    def wait() -> str:
        return "ok"

    return Task("Watch.", [read, wait])


@pytest.mark.parametrize("plans", [["read()"] * 3, ["read()\nread()\nread()"]])
def test_a_value_that_comes_back_is_the_last_word(objective, plans):
    assert seen(saying("LIT", "DARK", "LIT"), *plans, objective=objective).endswith("read(): LIT")


def test_a_tools_older_value_is_no_fact():
    prompt = seen(saying("LIT", "DARK", "LIT"), "read()\nread()", "read()", "wait()")
    assert "read(): LIT" in prompt and "DARK" not in prompt


def test_a_shorter_list_is_shown_whole(objective):
    lists = "Buy tea. Call Kim. Pay rent.", "Buy tea. Pay rent."
    prompt = seen(saying(*lists), "read()", "read()", "wait()", objective=objective)
    assert "Kim" not in prompt.rpartition("read(): ")[2] and f"read(): {lists[1]}" in prompt
    assert objective == "cost" or "Kim" not in prompt


@pytest.mark.parametrize("later", [[], ["wait()"]])
@pytest.mark.parametrize("lines", [1, 40])
def test_whitespace_is_kept(objective, later, lines):
    code = "".join(f"if x{n}:\n    a()\n" for n in range(lines)) + "b()"
    assert code in seen(saying(code), "read()", *later, objective=objective)


def test_a_part_of_a_value_says_that_it_is_one():
    text = " ".join(f"Row {n} is here." for n in range(50))
    prompt = seen(saying(text), "read()", "wait()", memory_tokens=100)
    assert text not in prompt and "…" in prompt


def test_every_new_result_is_shown_once(objective):
    def get_order(number: int) -> dict:
        return {"order": number, "lines": [f"article {number}-{n}" for n in range(50)]}

    plan = "\n".join(f"get_order({n})" for n in range(6))
    prompt = seen(Task("Look.", [get_order]), plan, objective=objective)
    assert [prompt.count(f'"article {n}-49"') for n in range(6)] == [1] * 6


@pytest.mark.parametrize("strategy", ["planner", "full-history"])
def test_polling_is_not_a_lack_of_progress(objective, strategy):
    poll, answer = "read()", "answer(done)"
    if strategy != "planner":
        poll, answer = calling(("read", {})), calling(("answer", {"text": "done"}))
    task = saying(*["running"] * 10, "done")
    assert play(task, *[poll] * 11, answer, strategy=strategy, objective=objective).won


def test_a_thing_that_was_read_never_looks_unread():
    workshop = stage(
        thing("shelf", reaction("", "spanner"), message="Dusty."),
        thing("bolt", reaction("spanner", "nut")),
        thing("door"),
    )
    prompt = seen(workshop, "examine(shelf)", "use(spanner, bolt)", "examine(bolt)")
    assert "(searched) shelf" in prompt and "# Newly visible\ndoor" in prompt


class Lamp(Environment):
    def reset(self, seed=0):
        self.says = iter(["It is lit.", "It is dark.", "It is lit."])

    def view(self):
        look = Tool("look", parameters=(Parameter("at", among="visible"),))
        return View("Watch.", (look,), visible=("lamp", "wall"))

    def step(self, action):
        return Outcome(True, next(self.says) if action.args == ("lamp",) else "Bare.")


def test_what_a_thing_said_before_is_marked():
    prompt = seen(Lamp(), *["look(lamp)"] * 3, "look(wall)")
    assert "lamp: (earlier) It is dark. It is lit.\n" in prompt


def test_a_thing_that_was_taken_is_not_said_to_be_there():
    plans = "click(pole)", "move(Up the ladder)", "go_to(boathouse)", "click(bell)"
    for played in (plans[:2], plans):
        prompt = seen(open_world(BOATHOUSE), *played)
        assert "Against the wall" not in prompt and "pole: A bare pole." in prompt
    assert "lantern in boathouse: (On a nail; can be taken)" in seen(BOATHOUSE, *plans[:2])


def test_each_description_is_sent_once(objective):
    prompt = seen(BOATHOUSE, "click(pole)", "click(lantern)", objective=objective)
    prompt = "\n".join(line for line in prompt.splitlines() if not line.startswith("Tried here"))
    for text in ("Water slaps under the planks.", "A brass bell.", "A bare pole."):
        assert prompt.count(text) == 1, text


class House(Environment):
    ROOMS = ("Study\nA safe is set in the wall.", "Garden\nRoses grow here.")

    def reset(self, seed=0):
        self.room = 0

    def view(self):
        enter = Tool("enter", parameters=(Parameter("code"), Parameter("lock", among="visible")))
        tools = (Tool("command", parameters=(Parameter("text"),)), enter)
        place = self.ROOMS[self.room].partition("\n")[0]
        return View("Explore.", tools, visible=("safe",) * (not self.room), place=place)

    def step(self, action):
        if action.tool == "enter":
            return Outcome(
                action.args[0] == "42", "It clicks." if action.args[0] == "42" else "No."
            )
        self.room ^= action.args == ("north",)
        return Outcome(True, "Time passes." if action.args == ("wait",) else self.ROOMS[self.room])


def test_a_wrong_code_stays_known_in_another_room_until_one_is_right():
    plans = ["enter(11, safe)\nenter(12, safe)", "command(north)", "command(wait)"]
    assert "enter(11|12, safe) in Study: No." in seen(House(), *plans)
    assert "enter(11" not in seen(House(), *plans, "command(north)\nenter(42, safe)")


def test_a_room_is_filed_under_its_name():
    run = play(House(), "command(look)\ncommand(north)", "", budget=Budget(turns=2))
    assert [fact.about for fact in run.facts] == ["Study", "Garden"]


def test_the_journal_tells_changes_that_a_world_does_not_list():
    run = play(House(), "command(north)", "command(north)", "", objective="cost")
    assert prompts(run)[1] == f"s1 {House.ROOMS[1]}"

    class Quiet(Lamp):
        held = ()

        def view(self):
            return View("Go.", super().view().tools, visible=("lamp",), inventory=self.held)

        def step(self, action):
            self.held = ("match",)
            return Outcome(True, "Hm.")

    assert seen(Quiet(), "look(lamp)", objective="cost").endswith("lamp: Hm. [got: match]")


def test_codes_can_be_fallbacks_unless_they_are_quoted():
    run = play(House(), 'enter("1|2", safe)\nenter(11|42|13, safe)', budget=Budget(turns=1))
    assert [step.action.args[0] for step in run.steps] == ["1|2", "11", "42"]


def test_the_journal_gives_a_long_room_once_and_a_tools_value_every_time():
    long = "Study\n" + "Books, and more books. " * 9 + "Dust."

    class Library(House):
        ROOMS = (f"{long}\nA cat is here.", "Garden\nRoses.")

    prompt = seen(Library(), "command(look)\ncommand(look)", objective="cost")
    assert [prompt.count(text) for text in (long, "(as before)", "A cat is here.")] == [1, 1, 2]
    assert seen(saying(long, long), "read()\nread()", objective="cost").count(long.strip()) == 2
