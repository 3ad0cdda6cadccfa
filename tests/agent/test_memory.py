from planner_exec import Budget, Environment, Outcome, Parameter, Tool, View
from support import LAB_PLANS, play, prompts


def last_prompt(world, *plans, **options):
    return prompts(play(world, *plans, budget=Budget(turns=len(plans) + 1), **options))[-1]


def test_the_context_holds_state_facts_and_failures():
    prompt = last_prompt("lab", "examine(toolbox)\nuse_item(nippers, tank|faucet)")
    assert "toolbox: It looks heavy. The nippers inside are still good." in prompt
    assert (
        "# Newly visible\nold device, lab bench, chemical shelf, tank, faucet, switchboard"
        in prompt
    )
    assert "# Holding\nnippers" in prompt
    assert "# Failed\nuse_item(nippers, tank|faucet)" in prompt


def test_every_quoted_fact_cites_the_step_that_said_it():
    run = play("lab", *LAB_PLANS)
    assert len(run.facts) >= 14
    for fact in run.facts:
        assert not fact.inferred
        assert fact.text in run.steps[fact.step - 1].outcome.text


def test_an_inference_is_marked_and_cites_its_step():
    inference = "manual must be read on the lab bench"
    run = play("lab", "examine_new()", f"note s1: {inference}\nuse(clogged pipe, tank)", "")
    assert [(f.text, f.step) for f in run.facts if f.inferred] == [(inference, 1)]
    assert f"(inferred) {inference}" in prompts(run)[2]


def test_an_inference_without_a_citation_gets_the_closest_step():
    run = play("lab", "examine_new()", "note: the acid stings\nexamine(tank)", *LAB_PLANS[1:])
    assert [run.steps[f.step - 1].action.args for f in run.facts if f.inferred] == [("tank",)]


def test_a_failure_is_dropped_with_the_thing_it_concerns():
    plans = "examine(faucet)\nuse_item(#1, toolbox)", "use_item(clogged pipe, tank)"
    assert "use_item(clogged pipe, toolbox)" in last_prompt("lab", plans[0])
    assert "use_item(clogged pipe, toolbox)" not in last_prompt("lab", *plans)


class Stairs(Environment):
    def reset(self, seed=0):
        self.load = ("anvil",)

    def view(self):
        tools = (Tool("do", "", (Parameter("command"),)),)
        return View("Go up.", tools, inventory=self.load, place="hall")

    def step(self, action):
        if action.args == ("drop",):
            lost, self.load = self.load, ()
            return Outcome(True, "Dropped.", lost=lost)
        return (
            Outcome(True, "Time passes.")
            if action.args == ("wait",)
            else Outcome(False, "Too heavy.")
        )


def test_a_failure_is_marked_once_its_situation_has_changed():
    assert "\ndo(up): Too heavy." in last_prompt(Stairs(), "do(up)", "do(wait)")
    assert "(earlier) do(up): Too heavy." in last_prompt(Stairs(), "do(up)", "do(drop)")


def test_a_slip_in_a_name_is_forgotten_once_anything_changes():
    assert "ghost" in last_prompt("lab", "examine(ghost)", "examine(tank)")
    assert "ghost" not in last_prompt("lab", "examine(ghost)", "examine(toolbox)")
