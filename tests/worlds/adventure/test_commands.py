import pytest

from planner_exec.worlds.adventure.commands import Dictionary, direction

VERBS = ["examin", "take", "go", "open", "say", "press", "push"]
DICTIONARY = Dictionary([*VERBS, "lamp", "sword", "robot"], VERBS)


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("Check lamp", "examine lamp"),
        ("grab lamp", "take lamp"),
        ("press lamp", "press lamp"),
        ("consume lamp", "consume lamp"),
        ("xyzzy", "xyzzy"),
    ],
)
def test_only_an_unknown_verb_is_corrected_and_only_to_a_known_one(typed, sent):
    assert DICTIONARY.corrected(typed) == sent


@pytest.mark.parametrize(
    "text", ["n. e", "n, e", "n;e", "n\ne", "take lamp then north", "take lamp and go east"]
)
def test_chained_commands_are_refused(text):
    assert DICTIONARY.refusal(text) == "Send one command per action."


@pytest.mark.parametrize(
    "text", ["", "x" * 200, "開ける", "a\x00", "\\help", "SAVE", "restart", "tw-trace-actions"]
)
def test_what_is_not_play_is_refused(text):
    assert DICTIONARY.refusal(text)


@pytest.mark.parametrize(
    "text", ["take lamp.", "take lamp, sword and robot", "robot, go east", 'say "no. go"']
)
def test_one_command_may_have_punctuation(text):
    assert DICTIONARY.refusal(text) == ""


def test_a_direction_is_the_same_however_it_is_spelled():
    commands = ["NE", "go northeast", "down", "walk up.", "southwest", "go home"]
    assert [direction(command) for command in commands] == ["ne", "ne", "d", "u", "sw", None]
