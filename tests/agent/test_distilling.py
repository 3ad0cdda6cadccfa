import pytest
from langchain_core.messages import AIMessage

from planner_exec import Budget
from planner_exec.models.tokens import count
from support import play, prompts, reaction, requests, scripted, stage, thing

TOKENS = 400
CLUES = [
    f"The {name} rambles on about the weather, the harvest and the price of candles, and then "
    f"about a cousin who went to sea and was never heard of again. At the very end, in a smaller "
    f"hand, it says that the {lock} opens at {hour}."
    for name, lock, hour in [
        ("letter", "vault", "noon"),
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


def distilled(reply):
    distiller = scripted(reply, model_name="small")
    budget = Budget(turns=len(PLANS) + 1)
    return play(STUDY, *PLANS, memory_model=distiller, memory_tokens=TOKENS, budget=budget)


def test_an_inline_note_replaces_its_text_at_no_extra_call():
    run, prompt = inline("note s1: vault opens noon\nexamine(rug)")
    assert "vault opens noon" in prompt
    assert CLUES[0] not in prompt
    assert CLUES[1] in prompt
    assert set(run.usage_by_role) == {"planner"}


def test_an_inline_drop_hides_a_text_until_it_is_recalled():
    _, prompt = inline("drop s1 s2\nexamine(rug)")
    assert [clue in prompt for clue in CLUES] == [False, False, True, True]
    _, prompt = inline("drop s1 s2\nexamine(rug)", "recall(letter)\nexamine(vase)")
    assert CLUES[0] in prompt


def test_an_inline_note_on_another_subject_leaves_the_text_standing():
    _, prompt = inline("note s1: bananas\nexamine(rug)")
    assert "bananas" in prompt
    assert CLUES[0] in prompt


def test_the_memory_model_shortens_and_is_metered_apart():
    run = distilled("note s1: vault opens noon")
    assert [r.model for r in requests(run) if r.role == "memory"] == ["small"]
    usage = run.usage_by_role
    assert usage["memory"].input_tokens > 0
    assert usage["memory"].input_tokens + usage["planner"].input_tokens == run.usage.input_tokens
    assert "vault opens noon" in prompts(run)[-1]
    assert CLUES[0] not in prompts(run)[-1]


def test_the_memory_model_is_offered_what_is_still_open_after_acting_on_it():
    run = distilled("")
    assert [r.role for r in requests(run)] == ["planner", "planner", "memory", "planner", "planner"]
    _, read, offered, *_ = prompts(run)
    assert all(clue in read and clue in offered for clue in CLUES)
    assert "silver" in read
    assert "silver" not in offered


USELESS = {
    "name only": "note s1: letter",
    "says nothing": "note s1: the letter says nothing",
    "empty": "",
    "garbage": "Sure! ((( \x00 #9 = examine(\nnote\nnote s: \nuse_item(gem, vase)",
    "enormous": "note s1: " + "vault " * 5000,
    "wrong steps": "note s0: vault\nnote s6: silver\nnote s999: vault\nnote: vault",
    "swapped steps": "note s1: crypt midnight\nnote s4: vault noon",
    "dropping everything": "drop s1 s2 s3 s4 s5 s6",
    "cut off": AIMessage("note s1: vault op", response_metadata={"finish_reason": "length"}),
}


@pytest.mark.parametrize("case", USELESS)
def test_a_useless_reply_loses_no_clue_and_breaks_no_budget(case):
    run, silent = distilled(USELESS[case]), distilled("")
    assert [r.role for r in requests(run)].count("memory") == 1
    assert prompts(run)[-1] == prompts(silent)[-1]
    assert all(clue in prompts(run)[-1] for clue in CLUES)
    assert count(prompts(run)[-1]) < count(prompts(run)[0]) + TOKENS
    assert run.actions == silent.actions


def test_what_a_careless_summary_left_out_is_back_after_a_fruitless_turn():
    plans = *PLANS[:3], "use_item(pin, vase)"
    distiller = scripted("note s1: something about weather")
    run = play(STUDY, *plans, memory_model=distiller, memory_tokens=TOKENS, budget=Budget(turns=6))
    *_, shortened, restored = prompts(run)
    assert CLUES[0] not in shortened
    assert CLUES[0] in restored
