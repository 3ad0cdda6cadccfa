"""The same playtest, of worlds that are no stages."""

from pathlib import Path

import pytest

from planner_exec import Budget, Environment, InputError, Outcome, Parameter, Tool, View, playtest
from support import act, scripted
from support.ink import story as ink

STORY = """
Two bottles stand on the table.
* [Read the label]
- The label says: "{label}"
* [Drink the red one] It is sweet.
  ** [Wait] You do not wake. # ending: asleep # bad
  -> END
* [Drink the blue one] It is bitter.
  ** [Wait] The fever breaks. # ending: cured
  -> END
"""


class Shed(Environment):
    name, deterministic = "shed", True

    def reset(self, seed=0):
        self.place, self.held = "yard", ()

    def view(self):
        command = Tool("command", "Type a command.", (Parameter("text"),))
        return View("Get in.", (command,), inventory=self.held, place=self.place)

    def step(self, action):
        verb, _, noun = action.args[0].partition(" ")
        if verb not in ("take", "kick", "push", "pull", "unlock"):
            return Outcome(False, f"I do not know {verb}.", understood=False)
        if (verb, noun) == ("take", "key"):
            self.held = ("key",)
            return Outcome(True, "Taken.", gained=self.held)
        if (verb, noun) == ("unlock", "door") and self.held:
            self.place = "shed"
            return Outcome(True, "You are in.", done=True, won=True)
        if noun == "wall":
            return Outcome(True, "It falls on you.", done=True)
        return Outcome(True, "Nothing happens.")


def tested(world, *replies, **options):
    options = {"personas": ["careful", "expert"], "critic": False} | options
    return playtest(world, model=scripted(*replies), **options)


tested.__test__ = False


def story(label):
    Path("fever.ink").write_text(STORY.format(label=label))
    return "ink:fever.ink"


def trusting(messages):
    prompt = messages[-1].text
    if "is the cure" not in prompt or "Wait" in prompt:
        return "choose(1)"
    return f"choose({1 if 'Red is' in prompt else 2}) // s1 the label"


def test_a_users_own_world_says_where_players_stall_and_which_words_failed():
    tries = [
        f'command("{verb} door") // guess' for verb in ("kick", "push", "pull", "open", "unlock")
    ]
    result = tested(Shed(), "\n".join(['command("take key")', *tries]))
    stall, *rest = result.findings
    assert (stall.severity, stall.action) == ("high", act("command", "unlock door"))
    [words] = [finding for finding in rest if finding.kind == "not-understood"]
    assert words.evidence == ("“open door”: 2 of 2 runs",)
    assert "solvability" in result.results.analysis.unjudged
    assert all(path.stat().st_size for path in result.save("runs"))
    with pytest.raises(InputError, match="only a stage"):
        tested(Shed(), "", puzzles=["door"])


def test_a_player_that_nobody_can_help_stops_where_it_is_stuck():
    result = tested(Shed(), 'command("kick door")\ncommand("push door")')
    assert result.complete
    assert "get further than yard" in result.findings[0].message
    won = tested(Shed(), 'command("take key")\ncommand("unlock door")', baseline=result, whole=True)
    assert [f.status for f in won.findings if f.kind == "weak-hint"] == ["fixed"]


def test_a_first_look_and_a_right_step_taken_early_are_no_mistakes():
    game = Path(__file__).parents[1] / "worlds/escapebench/boathouse.yaml"
    steps = ["click(hatch)", "click(pole)", "apply(pole, bell)", "craft(pole, hook)", "click(bell)"]
    steps += ["move(Up the ladder)", "click(hook)", "craft(pole, hook)"]
    result = tested(f"escapebench:{game}", *steps, *steps, budget=Budget(actions=8), workers=1)
    assert [step.outcome.ok for step in result.runs[1].steps].count(False) == 3
    shared = [mistake.action for mistake in result.results.analysis.shared_mistakes]
    assert shared == [act("apply", "pole", "bell")]


def test_a_code_that_is_tried_on_the_wrong_thing_is_not_held_against_its_lock():
    class Vault(Shed):
        def view(self):
            where = Parameter("thing", among="visible")
            enter = Tool("input", "Enter a code.", (Parameter("code"), where))
            return View("Get in.", (enter,), visible=("panel", "safe"))

        def step(self, action):
            opens = action.args == ("7a", "safe")
            return Outcome(opens, "Open." if opens else "No.", done=opens, won=opens)

    result = tested(Vault(), "input(7a, panel|safe) // s0 the note")
    [safe] = result.results.analysis.puzzles
    assert [(e.how, e.wasted) for e in safe.encounters] == [("reasoned", 0)] * 2


def test_a_death_is_no_stall():
    result = tested(Shed(), 'command("push wall") // guess')
    assert [(f.kind, f.severity) for f in result.findings] == [("fatal-step", "medium")]


def test_a_misleading_choice_is_traced_back_from_the_ending_and_a_fix_is_fixed():
    before = tested(story("Red is the cure."), trusting, workers=2)
    top = before.findings[0]
    assert (top.kind, top.severity) == ("misleading-hint", "high")
    assert top.action == act("choose", "Drink the red one")
    assert "Red is the cure." in top.evidence[0]
    assert "No player named a clue" not in repr(before)
    mended = story("Blue is the cure.")
    Path("fever.ink").write_text(Path("fever.ink").read_text().replace("red one", "red flask"))
    after = tested(mended, trusting, baseline=before)
    assert {finding.status for finding in after.findings} == {"fixed"}
    assert "high misleading-hint (fixed): " in repr(after)
    again = tested("ink:fever.ink", trusting, baseline=after)
    assert [(run.won, run.turns) for run in again.runs] == [(True, 0)] * 2


def test_the_command_playtests_a_story_and_check_comes_first(cli):
    Path("loose.ink").write_text("-> hall\n== hall\nHello.\n* [Stay] -> END\n* [Leave] And then\n")
    result = cli("playtest", "ink:loose.ink", "--personas", "hasty", "--json")
    top = result.json["findings"][0]
    assert (top["kind"], top["evidence"][-1]) == ("loose-end", "Path: Leave")
    assert result.json["runs"][0]["actions"] == 1


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ("choose(1)\n// s0 a label", ("a label", 0)),
        ("choose(1)  # s0 a label", ("a label", 0)),
        ("// s0 first\nchoose(1)\n// s0 second\nchoose(1)", ("", None)),
    ],
)
def test_a_reason_is_read_wherever_it_surely_belongs_to_a_step(reply, said):
    step = tested(story(""), reply, personas=["hasty"]).runs[0].steps[0]
    assert (step.reason, step.clue) == said


def test_each_error_of_a_story_is_a_finding_of_its_own():
    def edition(cellar, attic):
        rooms = f"== cellar\nDark.\n{cellar}\n== attic\nDusty.\n{attic}\n"
        return ink(f"* [Down] -> cellar\n* [Up] -> attic\n* [Out] -> END\n{rooms}")

    before = tested(edition("", "-> END"), "choose(3)")
    after = tested(edition("-> END", ""), "choose(3)", baseline=before)
    statuses = {
        f.about.partition(":")[0]: f.status for f in after.findings if f.kind == "loose-end"
    }
    assert statuses == {"story.ink, attic": "new", "story.ink, cellar": "fixed"}


def test_scenes_that_offer_the_same_words_are_told_apart():
    scenes = (f"{ask}\n* [Yes] # bad\n  -> END\n* [No]\n-\n" for ask in ("Jump?", "Drink?"))
    result = tested(
        ink("".join(scenes) + "-> END"), "choose(1)", "choose(2)", "choose(1)", workers=1
    )
    assert {puzzle.action.args[0] for puzzle in result.results.analysis.puzzles} == {
        "Yes (Jump?) / No (Jump?)",
        "Yes (Drink?) / No (Drink?)",
    }
    assert not result.results.analysis.shared_mistakes


def test_an_ending_that_was_only_not_found_is_not_called_out_of_reach():
    rare = "* [Roll]\n{RANDOM(1, 99999) == 7: -> luck}\n-> END\n== luck\nSeven.\n-> END"
    [ending] = [f for f in tested(ink(rare), "choose(1)").findings if f.kind == "ending"]
    assert "there may be one" in ending.message


def test_a_baseline_may_be_of_a_renamed_story_but_not_of_another():
    tested(story("Red."), "choose(1)").save("before")
    renamed = ink(Path("fever.ink").read_text(), "fever-2.ink")
    assert tested(renamed, "choose(1)", baseline="before").results.changes
    with pytest.raises(InputError, match="another game"):
        tested(ink("A gate.\n* [Climb] -> END"), "choose(1)", baseline="before")
