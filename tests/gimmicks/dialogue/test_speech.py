import pytest

from planner_exec.gimmicks.dialogue.acts import BOOK, GO_ON, LEAVE, THANK, Act, Intent, Move
from planner_exec.gimmicks.dialogue.loading import load
from planner_exec.gimmicks.dialogue.understanding import NotUnderstood
from planner_exec.gimmicks.dialogue.voice import Voice

SENTENCES = {
    Move(Intent.REQUEST, "dish"): [
        "What would you like to eat?",
        "Thanks! Which dish shall I book?",
        "dish",
        "Would you like soup?",
        "Tell me the dish, please",
        "お料理は何になさいますか",
    ],
    Move(Intent.REQUEST, "portions"): ["How many?", "HOW MANY PORTIONS, sir", "何人前でしょうか。"],
    Move(Intent.REQUEST, "drink"): ["Which drink do you want with the meal?", "飲み物は？"],
    Move(Intent.INFORM, "price"): ["I'll tell you how much", "The price is...", "値段を答えます"],
    Move(Intent.INFORM, "price", "5 coins"): [
        "It costs 5 coins.",
        "That will be 5 coins",
        "値段は銅貨５枚です",
    ],
    Move(Intent.INFORM, "drink", "tea"): ["It comes with tea.", "お茶が付きます"],
    Move(Intent.MULTIPLE_CHOICE, "drink"): ["Choose a drink.", "飲み物を選んでください"],
    BOOK: ["Here’s your meal", "Thanks, here you go!", "Here is your soup.", "お待たせしました"],
    GO_ON: ["What would you like?", "Thanks. Anything else?", "ok", "ほかにご希望はないですか"],
    THANK: ["Thank you very much, goodbye!", "thanks", "どうもありがとうございます"],
    LEAVE: ["Bye.", "さよなら"],
    Move(Intent.GREETING): ["Good evening!", "いらっしゃいませ"],
    Move(Intent.CONFIRM_QUESTION): ["Pardon?", "もう一度お願いします"],
    Move(Intent.DENY): ["No.", "いいえ"],
}


@pytest.mark.parametrize(
    ("sentence", "move"), [(text, move) for move, texts in SENTENCES.items() for text in texts]
)
def test_what_a_sentence_means(sentence, move):
    assert load("night-guest").parser.parse(sentence) == move


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("", "unclear"),
        ("The team steamed off.", "unclear"),
        ("dish " * 1000, "unclear"),
        ("What dish and drink would you like?", "several"),
        ("料理と飲み物は？", "several"),
        ("I can't book that.", "negated"),
        ("The price is not 5 coins.", "negated"),
        ("予約はできません", "negated"),
        ("No thanks.", "ending"),
        ("That will be 5 coins, thank you.", "ending"),
        ("Thanks, let me go and look.", "ending"),
    ],
)
def test_a_doubtful_sentence_is_not_guessed_at(sentence, reason):
    with pytest.raises(NotUnderstood, match=reason):
        load("night-guest").parser.parse(sentence)


def test_an_unclear_sentence_costs_nothing_and_gets_examples_that_work(talk):
    mechanism = talk(speech=True)
    before, outcome = mechanism.view(), mechanism.do("say", "Lovely weather.")
    assert not outcome.ok
    assert mechanism.view() == before
    assert "Topics: dish, filling" in outcome.text
    examples = outcome.text.split('"')[1::2]
    assert [load("night-guest").parser.parse(text) for text in examples] == [
        Move(Intent.REQUEST, "dish"),
        Move(Intent.INFORM, "drink"),
        *(GO_ON, BOOK, THANK),
    ]


def test_a_player_cannot_put_in_values_of_its_own(talk):
    mechanism = talk(speech=True, goal=0)
    mechanism.do("say", "What about the price?")
    before, untrue = mechanism.view(), mechanism.do("say", "The price is 3 coins.")
    assert not untrue.ok
    assert "No entry that fits your notes has price=3 coins" in untrue.text
    assert mechanism.view() == before
    assert "You: The price is 5 coins." in mechanism.do("say", "The price is a song.").text


def test_a_player_can_name_a_true_value_that_is_not_the_commonest(talk, post):
    post["goals"][0] = {"wants": {"kind": "box"}, "asks": ["fee"]}
    mechanism = talk(domain=post, speech=True)
    assert "You: The fee is 3." in mechanism.do("say", "The fee is 3.").text
    mechanism.do("say", "Here you are.")
    assert mechanism.do("say", "Thank you.").won


def test_the_characters_words_are_read_back_into_an_act():
    voices = load("night-guest").voices
    meant = Act(Intent.DENY, {"dish": "stew", "portions": "two"}, ("price",))
    english = "No, that is not my order. I could do with some stew. Enough for two, please."
    assert voices["en"].hear(f"{english} What does it cost?") == meant
    japanese = (
        "いや、頼みたいのはそれではない。シチューをいただきたい。二人前頼む。値段はいくらかな？"
    )
    assert voices["ja"].hear(japanese) == meant


def test_in_speech_the_tracker_knows_only_the_words(talk, monkeypatch):
    mechanism = talk(speech=True, goal=0)
    monkeypatch.setattr(Voice, "character", lambda voice, act: "Enough for three, please.")
    mechanism.do("say", "How many?")
    assert mechanism.view().data["wishes"]["portions"] == "three"


def test_a_slot_may_be_named_by_a_word_of_the_set_phrases(talk):
    domain = {
        "slots": ["you", "like", "options"],
        "knowledge_base": [{"you": "a", "like": "b", "options": "c"}],
        "goals": [{"wants": {"you": "a", "like": "b"}}],
    }
    assert (
        "I want b." in talk(domain=domain, speech=True).do("say", "What like would you like?").text
    )
