import pytest
from langchain_core.messages import AIMessage

from planner_exec import Agent, Budget
from planner_exec.trace.events import Fault
from support import LAB_PLANS, play, prompts, reaction, requests, scripted, stage, thing

CLUES = [
    f"The {name} rambles on about the weather, the harvest and the price of candles, and then "
    f"about a cousin who went to sea and was never heard of again. At the very end, in a smaller "
    f"hand, it says that the {lock} opens at {hour}."
    for name, lock, hour in [
        ("letter", "vault", "1215"),
        ("diary", "gate", "dusk"),
        ("ledger", "hatch", "dawn"),
        ("scroll", "crypt", "midnight"),
    ]
]
STUDY = stage(
    *(thing(clue.split()[1], message=clue) for clue in CLUES),
    thing("mat", reaction(gives="key")),
    thing("chest", reaction("key", gives="gem"), message="Its lock is silver."),
    thing("rug", reaction(gives="pin")),
    thing("vase", reaction(gives="coin")),
)
READ = "\n".join(
    f"examine({name})" for name in ["letter", "diary", "ledger", "scroll", "mat", "chest"]
)
# Each plan gains something, since a fruitless turn would bring the originals back anyway.
PLANS = READ, "use_item(key, chest)", "examine(rug)", "examine(vase)"


def inline(*plans):
    run = play(STUDY, READ, *plans, memory="inline", budget=Budget(turns=len(plans) + 2))
    return run, prompts(run)[-1]


def distilled(reply, plans=PLANS):
    distiller = scripted(reply, model_name="small")
    return play(STUDY, *plans, memory_model=distiller, budget=Budget(turns=len(plans) + 2))


def test_an_inline_note_replaces_its_text_at_no_extra_call():
    run, prompt = inline("note s1: vault opens 1215\nexamine(rug)")
    assert "vault opens 1215" in prompt
    assert CLUES[0] not in prompt
    assert CLUES[1] in prompt
    assert set(run.usage_by_role) == {"planner"}


def test_an_inline_drop_hides_a_text_until_it_is_recalled():
    _, prompt = inline("drop s1 s2\nexamine(rug)")
    assert [clue in prompt for clue in CLUES] == [False, False, True, True]
    _, prompt = inline("drop s1 s2\nexamine(rug)", "recall(letter)\nexamine(vase)")
    assert CLUES[0] in prompt


@pytest.mark.parametrize("note", ["bananas", "vault opens 1251"])
def test_an_inline_note_that_is_not_faithful_leaves_the_text_standing(note):
    _, prompt = inline(f"note s1: {note}\nexamine(rug)")
    assert note in prompt
    assert CLUES[0] in prompt


@pytest.mark.parametrize(
    "line",
    [
        "s1 letter: vault opens 1215",
        "note s1: vault opens 1215",
        "- letter: vault opens 1215 (step 1)",
        "`[s1] letter：vault opens 1215`",
    ],
)
def test_the_model_keeps_what_it_notes_or_names_and_drops_the_rest(line):
    run = distilled(f"Here they are.\n{line}\nkeep s2, s4")
    prompt = prompts(run)[-1]
    assert "letter: [s1] (inferred) vault opens 1215\n" in prompt
    assert [clue in prompt for clue in CLUES] == [False, True, False, True]
    assert [r.model for r in requests(run) if r.role == "memory"] == ["small"]
    assert run.usage == run.usage_by_role["planner"] + run.usage_by_role["memory"]


def test_a_line_that_cites_no_step_is_traced_to_its_source():
    run = distilled("The hatch opens at dawn.")
    assert [(fact.about, fact.step) for fact in run.facts if fact.inferred] == [("ledger", 3)]


def test_a_note_that_alters_a_value_gives_way_to_the_quotation():
    prompt = prompts(distilled("s1 letter: vault opens 1251\ns2 diary: gate at dusk"))[-1]
    assert "1251" not in prompt and CLUES[0] in prompt


def test_on_lab_a_distilled_fact_cites_its_step():
    distiller = scripted("s1 manual: must be read on the lab bench\nkeep s3 s5 s6 s7")
    run = play("lab", *LAB_PLANS, memory_model=distiller)
    assert "[s1] (inferred) manual: must be read on the lab bench" in prompts(run)[2]


def fails(messages):
    raise ValueError("no")


USELESS = {
    "name only": "note s1: letter",
    "says nothing": "note s1: the letter has nothing",
    "garbage": "Sure! ((( \x00 #9 = examine(\nnote\nnote s: \nuse_item(gem, vase)",
    "enormous": "note s1: " + "vault " * 5000,
    "wrong steps": "note s0: vault\nnote s999: vault\nkeep s77",
    "swapped steps": "note s1: crypt midnight\nnote s4: vault 1215",
    "dropping everything": "drop s1 s2 s3 s4 s5 s6",
    "cut off": AIMessage("note s1: vault op", response_metadata={"finish_reason": "length"}),
    "an error": fails,
}


@pytest.mark.parametrize("case", USELESS)
def test_where_the_call_fails_or_says_nothing_quotation_takes_over(case):
    run, silent = distilled(USELESS[case]), distilled("")
    assert "memory" in [request.role for request in requests(run)]
    assert prompts(run)[:5] == prompts(silent)[:5]
    assert all(clue in prompts(run)[-1] for clue in CLUES)


def test_a_failing_memory_model_leaves_a_journals_clues_quoted(server):
    server.faults = [(401, {"message": "expired"})] * 9
    planner = scripted(*PLANS, profile={"max_input_tokens": 700})
    options = {"objective": "cost", "memory_tokens": 600, "base_url": server.url, "cache": False}
    agent = Agent(planner, memory_model="openai:gpt-5", budget=Budget(turns=4), **options)
    run = agent.run(STUDY)
    assert run.stop_reason == "max_turns"
    assert any(isinstance(event, Fault) for event in run.events)
    last = [request for request in requests(run) if request.role == "planner"][-1]
    assert all(clue in last.messages[1].text for clue in CLUES)


def test_what_a_careless_summary_left_out_is_back_after_a_fruitless_turn():
    run = distilled("s1 something about weather", (*PLANS[:3], "use_item(pin, vase)"))
    *_, shortened, restored = prompts(run)
    assert CLUES[0] not in shortened
    assert CLUES[0] in restored


def test_a_journal_is_given_what_it_recalls():
    planner = scripted(*PLANS[:2], "recall(ledger)", profile={"max_input_tokens": 900})
    options = {"objective": "cost", "memory_tokens": 400, "budget": Budget(turns=6)}
    run = Agent(planner, memory_model=scripted("keep s1"), **options).run(STUDY)
    before, after = [r for r in requests(run) if r.role == "planner"][2:4]
    assert CLUES[2] not in repr(before.messages)
    assert CLUES[2] in repr(after.messages)
