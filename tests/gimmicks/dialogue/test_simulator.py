from collections import Counter
from random import Random

import pytest

from planner_exec.gimmicks.dialogue.acts import ANY, BOOKING, FOUND, NO_MATCH, Act, Intent
from planner_exec.gimmicks.dialogue.domain import Domain
from planner_exec.gimmicks.dialogue.noise import Noise
from planner_exec.gimmicks.dialogue.simulator import Character


@pytest.fixture
def character(post):
    def meet(goal, **noise):
        """One whose opening holds the kind alone."""
        domain = Domain.model_validate(post)
        met = (Character(domain, domain.goals[goal], Noise(**noise), Random(n)) for n in range(99))
        return next(one for one in met if list(one.opening.informs) == ["kind"])

    return meet


def request(slot):
    return Act(Intent.REQUEST, requests=(slot,))


def inform(**values):
    return Act(Intent.INFORM, values)


def booking(found=FOUND, **values):
    return Act(Intent.INFORM, {BOOKING: found, **values})


def test_the_opening_has_one_random_wish_and_one_question(post):
    domain = Domain.model_validate(post)
    for goal, question in ((0, BOOKING), (1, "fee")):
        met = [Character(domain, domain.goals[goal], Noise(1, 1), Random(n)) for n in range(30)]
        assert {(one.opening.intent, one.opening.requests) for one in met} == {
            (Intent.REQUEST, (question,))
        }
        wishes = {tuple(one.opening.informs) for one in met}
        assert wishes == {("kind",), ("kind", "colour"), ("kind", "count")}


def test_a_wish_is_given_on_request_and_drops_the_question(character):
    assert character(1).reply(request("colour")) == inform(colour="red")


def test_anything_else_does_not_matter(character):
    assert character(1).reply(request("shelf")) == Act(Intent.INFORM, {"shelf": ANY}, ("fee",))


def test_their_own_question_is_asked_back_with_every_wish_until_it_is_answered(character):
    guest = character(1)
    wishes = {"colour": "red", "count": "1"}
    assert guest.reply(request("fee")) == Act(Intent.REQUEST, wishes, ("fee",))
    assert guest.reply(inform(fee="3")) == request(BOOKING)
    assert guest.reply(request("fee")) == inform(fee="3")


def test_a_wrong_wish_is_corrected(character):
    assert character(0).reply(inform(colour="blue")).informs == {"colour": "red"}


def test_an_inform_repeats_the_open_question_or_raises_the_booking_last(character):
    guest = character(0)
    assert guest.reply(inform(kind="box")) == request(BOOKING)
    guest.reply(request("colour"))
    assert guest.reply(inform(kind="box")) == inform(count="2")
    assert guest.reply(inform(kind="box")) == request(BOOKING)


def test_confirming_raises_what_is_pending_and_then_thanks(character):
    guest = character(0)
    replies = [guest.reply(Act(Intent.CONFIRM_ANSWER)) for _ in range(20)]
    assert sorted(slot for reply in replies for slot in reply.informs) == ["colour", "count"]
    guest.reply(booking(kind="box", colour="red", count="2"))
    assert guest.reply(Act(Intent.CONFIRM_ANSWER)) == Act(Intent.THANKS)


def test_a_choice_gets_the_wish_or_one_of_the_options(character):
    guest = character(1)
    assert guest.reply(Act(Intent.MULTIPLE_CHOICE, {}, ("colour",), ("blue",))).informs == {
        "colour": "red"
    }
    reply = guest.reply(Act(Intent.MULTIPLE_CHOICE, {}, ("fee",), ("3", "5")))
    assert reply in (inform(fee="3"), inform(fee="5"))


def test_other_acts_get_the_last_act_without_its_values(character):
    assert character(1).reply(Act(Intent.GREETING)) == request("fee")


def test_a_booking_must_carry_every_wish_and_the_latest_counts(character):
    guest = character(0)
    guest.reply(request("colour"))
    guest.reply(request("count"))
    assert guest.complaint() == "unserved"
    assert guest.reply(booking(kind="BOX", colour="red", count="2")).intent == Intent.THANKS
    assert guest.complaint() is None
    assert guest.reply(booking(kind="box", colour="red")) == Act(Intent.DENY)
    assert guest.complaint() == "unserved"


@pytest.mark.parametrize(
    ("fee", "complaint"),
    [("3", None), (None, "pending"), (NO_MATCH, "no_match"), ("0", "untrue"), ("5", "untrue")],
)
def test_an_answer_must_be_given_and_be_true_of_the_entry_booked(character, fee, complaint):
    guest = character(1)
    guest.reply(request("fee"))
    guest.reply(booking(kind="box", colour="red", count="1"))
    if fee:
        guest.reply(inform(fee=fee))
    assert guest.complaint() == complaint


def test_an_invented_booking_is_thanked_for_but_does_not_win(character):
    guest = character(2)
    guest.reply(request("colour"))
    assert guest.reply(booking(kind="tube", colour="blue")).intent == Intent.THANKS
    assert guest.complaint() == "untrue"


def test_noise_enters_the_characters_own_record(character):
    guest = character(0, slot=1)
    while guest.reply(request("colour")).informs["colour"] == "red":
        pass
    guest.reply(inform(count="2"))
    guest.reply(booking(kind="box", colour="red", count="2"))
    assert guest.complaint() == "misheard"


@pytest.mark.parametrize(
    ("mode", "swapped", "lost"),
    [("value", 0.3, 0), ("delete", 0, 0.3), ("slot", 0, 0.3), ("mixed", 0.1, 0.2)],
)
def test_each_mode_of_slot_noise(mode, swapped, lost):
    noise, random = Noise(slot=0.3, mode=mode), Random(0)
    acts = [noise.corrupt(inform(a="true"), {"a": ["false"]}, random) for _ in range(3000)]
    heard = Counter(act.informs.get("a") for act in acts)
    assert (heard["false"] / 3000, heard[None] / 3000) == pytest.approx((swapped, lost), abs=0.03)
    assert {act.intent for act in acts} == {Intent.INFORM}


def test_intent_noise_can_give_any_act_and_spares_the_slots():
    random = Random(0)
    acts = [Noise(intent=1).corrupt(inform(a="b"), {}, random) for _ in range(200)]
    assert {act.intent for act in acts} == set(Intent)
    assert all(act.informs == {"a": "b"} for act in acts)
