import pytest

from planner_exec import Agent, Budget, Environment, Outcome, Parameter, Tool, View, generate_stage
from planner_exec.agent.memory.memory import Memory
from planner_exec.agent.plans.model import Rewrite
from planner_exec.core.scene.things import Things
from planner_exec.core.scene.transition import Transition
from planner_exec.models.tokens import count
from planner_exec.worlds.escape.engine import EscapeGame
from support import act, play, prompts, reaction, scripted, stage, thing

CLUE = "The curator hid the spare fuse under the third stair, behind a loose board."


class Mind:
    """A memory that watches a stage being played, with no model in between."""

    def __init__(self, played, tokens=300):
        self.game = EscapeGame(played)
        self.things, self.tokens = Things(self.game.view()), tokens
        self.memory = Memory(self.things, min(150, tokens // 4), record=lambda fact: None)
        self.actions = 0

    def do(self, *actions):
        for action in actions:
            self.actions += 1
            before, outcome = self.game.view(), self.game.step(action)
            step = Transition(self.actions, action, outcome, before, self.game.view())
            self.things.observe(step)
            self.memory.observe(step, "")

    def look_around(self):
        for action in self.game.expand(act("examine_new")):
            self.do(action)

    def shown(self, stuck=0):
        self.memory.end_turn()
        facts = self.memory.variables([], self.tokens, stuck)["facts"]
        return " ".join(fact["text"] for fact in facts)


def crowded(clue, *more):
    """The clue is read first, and then sixty other texts."""
    shelves = (thing(f"shelf {n}", message=f"Shelf {n} holds nothing but dust.") for n in range(60))
    mind = Mind(stage(thing("letter", message=clue), *shelves, *more))
    mind.do(act("examine", "letter"), *(act("examine", f"shelf {n}") for n in range(60)))
    assert clue not in mind.shown()
    return mind


@pytest.mark.parametrize("language", ["en", "ja"])
def test_a_far_clue_is_shown_when_it_is_needed(language):
    played = generate_stage(500, seed=7, language=language)
    texts = {item.name: item.message for item in played.object_definitions}
    clues = {hint.step: texts[hint.source[1]] for hint in played.notes.hints}
    mind, read_at, far = Mind(played, tokens=1000), {}, 0
    for step in (step for step in played.notes.route if step[0] != "examine"):
        mind.look_around()
        for name in mind.game.view().visible:
            read_at.setdefault(texts[name], mind.actions)
        shown = mind.shown()
        if step in clues and mind.actions - read_at[clues[step]] >= 200:
            far += 1
            assert sum(map(count, read_at)) > 1000
            assert clues[step] in shown
        mind.do(act(*step))
    assert far > 20


@pytest.mark.parametrize(
    ("clue", "name"),
    [("Play the pianos backwards.", "grand piano"), ("金庫の番号は誕生日だ。", "古い金庫")],
)
def test_a_clue_comes_back_when_what_it_mentions_appears(clue, name):
    mind = crowded(clue, thing("curtain", reaction(show=[name])), thing(name, hidden=True))
    mind.do(act("examine", "curtain"))
    assert clue in mind.shown()


def test_fruitless_turns_go_through_every_clue_however_long():
    long = "Some " + "very " * 65 + "odd words."
    mind = crowded(long)
    shown = " ".join(mind.shown(stuck) for stuck in range(1, 21))
    assert long in shown
    assert all(f"Shelf {n} holds" in shown for n in range(60))


def test_the_planner_can_ask_by_name_or_by_words():
    mind = crowded(CLUE)
    for words in ("letter", "spare fuses"):
        mind.memory.recall([words])
        assert CLUE in mind.shown()
        assert CLUE not in mind.shown()


def test_every_piece_of_a_long_text_can_be_recalled():
    lines = [f"Entry {n} of the log names the ship Zephyr{n}." for n in range(80)]
    mind = Mind(stage(thing("log", message=" ".join(lines))))
    mind.do(act("examine", "log"))
    mind.shown()
    for n, line in enumerate(lines):
        mind.memory.recall([f"Zephyr{n}"])
        assert line in mind.shown()
    pages = ""
    for _ in range(12):
        mind.memory.recall(["log"])
        pages += mind.shown()
    assert all(line in pages for line in lines)


def lock_and_key():
    return stage(
        thing("letter", message=CLUE),
        thing("mat", reaction(gives="key")),
        thing("chest", reaction("key", gives="gem"), message="Its lock is silver."),
        thing("stair"),
    )


def test_a_spent_fact_is_retired_and_can_still_be_recalled():
    plans = "examine_new()", "use_item(key, chest)", "examine(stair)", "recall(silver)", ""
    _, before, _, after, asked = prompts(play(lock_and_key(), *plans, budget=Budget(turns=5)))
    assert "silver" in before
    assert "silver" not in after
    assert CLUE in after
    assert "Its lock is silver." in asked


@pytest.mark.parametrize("rewrite", ["fuse: stair", ""], ids=["shortened", "dropped"])
def test_the_original_comes_back_when_a_step_that_relied_on_it_fails(rewrite):
    mind = Mind(lock_and_key())
    mind.look_around()
    mind.shown()
    mind.memory.note([Rewrite(1, rewrite)])
    assert CLUE not in mind.shown()
    mind.do(act("use_item", "key", "stair"))
    assert CLUE in mind.shown()


class Babbler(Environment):
    """Says what it is given to say, and fails if the command starts with `fail`."""

    def __init__(self, say):
        self.say = say

    def reset(self, seed=0):
        self.steps = 0

    def view(self):
        return View("Listen.", (Tool("do", "", (Parameter("command"),)),))

    def step(self, action):
        self.steps += 1
        return Outcome(not action.args[0].startswith("fail"), self.say(self.steps))


def batch(line, size):
    return [
        "\n".join(line.format(turn * size + n) for n in range(size)) + f"\ndo(wait {turn})"
        for turn in range(4)
    ]


ADVERSE = {
    "huge texts": (lambda n: " ".join(f"word{n}x{i}" for i in range(3000)), batch("do({})", 1)),
    "no spaces": (lambda n: f"{n}" + "鍵穴の奥" * 2000, batch("do({})", 1)),
    "many texts": ("Voice {} speaks of a door.".format, batch("do({})", 200)),
    "many failures": ("Refusal {}.".format, batch("do(fail {})", 600)),
    "huge failures": (lambda n: f"no{n} " * 3000, batch("do(fail {})", 2)),
    "huge commands": ("Voice {}.".format, batch("do({} " + "long " * 2000 + ")", 2)),
    "many notes": ("Voice {}.".format, batch("note s1: idea {} about the voice", 500)),
    "many recalls": ("Voice {}.".format, batch("recall(nothing{})", 500)),
}


@pytest.mark.parametrize("tokens", [100, 1000])
@pytest.mark.parametrize("case", ADVERSE)
def test_the_prompt_stays_bounded(case, tokens):
    say, plans = ADVERSE[case]
    options = {"memory": "inline", "memory_tokens": tokens}
    budget = Budget(turns=len(plans) + 2, actions=10_000)
    model = scripted(*plans, "do(rest)", profile={"max_input_tokens": 64_000})
    first, *busy, quiet = map(
        count, prompts(Agent(model, budget=budget, **options).run(Babbler(say)))
    )
    assert len(busy) == len(plans)
    assert max(busy) < 32_000  # new results come whole, as far as the window allows
    # Facts get the budget and failures half as much. The rest is headings and the last result.
    last_result = count(say(10**4))
    assert first < quiet <= first + 1.5 * tokens + last_result + 50


def test_the_answer_to_a_huge_command_is_still_shown():
    world = Babbler(lambda n: CLUE)
    run = play(world, f"do({'long ' * 2000})", "", budget=Budget(turns=2))
    assert CLUE in prompts(run)[1]
