"""A search that ignores what is never read must agree with one that ignores nothing."""

import random

import pytest

from support.ink import story
from support.plain_ink import assert_agrees_with_plain_search

WIN = "Won. # ending: win\n-> END"
HUB = "-> hub\n== hub\n"
ROOM = "== room\nA room.\n-> hub"
VISIT = f"{HUB}+ [Visit] -> room\n+ [Wait] -> hub\n"
STORIES = {
    "visits compared": f"{VISIT}+ {{room == 3}} [Go] {WIN}\n{ROOM}",
    "visits in a cycle": f"{VISIT}+ {{room % 3 == 2}} [Go] {WIN}\n{ROOM}",
    "visits printed": f"{VISIT}+ [Go] {{room}} times. {WIN}\n{ROOM}",
    "visits through a variable": f"VAR to = -> room\n{VISIT}"
    f"+ {{READ_COUNT(to) > 2}} [Go] {WIN}\n{ROOM}",
    "turns since": f"{VISIT}+ {{TURNS_SINCE(-> room) == 2}} [Go] {WIN}\n{ROOM}",
    "turns": f"{VISIT}+ {{TURNS() == 3}} [Go] {WIN}\n{ROOM}",
    "a sequence that diverts": f"{HUB}{{One.|Two.|Three.|-> out}}\n+ [Wait] -> hub\n== out\n{WIN}",
    "once-only choices": f"{HUB}* [A] -> hub\n* [B] -> hub\n* [C] -> hub\n* -> out\n== out\n{WIN}",
    "a counter that rises": f"VAR n = 0\n{HUB}+ [Up]\n~ n++\n-> hub\n+ {{n > 3}} [Go] {WIN}",
    "a copy": f"VAR n = 0\nVAR m = 0\n{HUB}+ {{n < 4}} [Up]\n~ n++\n-> hub\n"
    f"+ [Copy]\n~ m = n\n-> hub\n+ {{m == 2}} [Go] {WIN}",
    "a reference": f"VAR n = 0\n{HUB}+ [Up]\n~ up(n)\n-> hub\n+ {{is_two(n)}} [Go] {WIN}\n"
    "== function up(ref x)\n~ x = (x + 1) % 4\n== function is_two(ref x)\n~ return x == 2",
    "a tunnel's caller": f"{HUB}+ [A] -> hall -> out\n+ [B] -> hall ->\nNothing follows.\n"
    f"== hall\n+ [Stay] -> hall\n+ [Leave] ->->\n== out\n{WIN}",
    "a thread's argument": f"{HUB}+ [A] -> ask(1)\n+ [B] -> ask(2)\n== ask(n)\n<- offer(n)\n"
    f"+ [Back] -> hub\n== offer(n)\n+ [Try]\n{{n == 1: -> hub}}\n{WIN}",
    "a list": f"LIST bag = a, b\n{HUB}+ [A]\n~ bag += a\n-> hub\n+ [B]\n~ bag += b\n-> hub\n"
    f"+ {{bag ? (a, b)}} [Go] {WIN}",
    "a string made of a count": f'VAR s = ""\n{VISIT}+ [Note]\n~ s = "{{room > 1:x}}"\n-> hub\n'
    f'+ {{s == "x"}} [Go] {WIN}\n{ROOM}',
}
UNBOUNDED = {"visits through a variable", "turns since", "turns"}


@pytest.mark.parametrize("name", STORIES)
def test_small_stories(name):
    _, stopped, endings = assert_agrees_with_plain_search(story(STORIES[name]), 200, 300)
    assert endings == {"win"}
    assert name in UNBOUNDED or not stopped


def random_story(seed):
    dice = random.Random(seed)
    pick, words = dice.choice, (f"w{n}." for n in range(1000))
    knots = [f"k{n}" for n in range(dice.randint(2, 4))]

    def number():
        return pick(["a", "b", "a", "b", pick(knots), pick(knots), "t", "side", rare_number()])

    def rare_number():
        since = f"TURNS_SINCE(-> {pick(knots)})"
        return pick([since, "TURNS()", "twice(a)", "CHOICE_COUNT()", "LIST_COUNT(bag)", "a - b"])

    def test():
        n, x, sign = dice.randint(-1, 3), number(), pick(["==", "!=", "<", ">", "<=", ">="])
        plain = [x, f"not {x}", f"{x} {sign} {n}", f"{n} {sign} {x}", f"{x} % {n + 2} == 1"]
        rare = [f"{x} + 1 {sign} {n}", f"3 - {x} {sign} {n}", f"MIN({x}, 2) == {n}", "bag ? p"]
        rare += [f"{x} {sign} {number()}", f"{x} && {number()}", f"{x} {sign} 1.5", 's == "x"']
        return pick(plain * 2 + rare)

    def effect():
        v = pick("ab")
        changes = [f"{v}++", f"{v}++", f"{v}--", f"{v} = {dice.randint(-2, 3)}", f"{v} += 2"]
        changes += [f"{v} = {number()}", f"up({v})", f"{v} = not {v}", f"{v} = 1 - {v}", "t++"]
        changes += ["bag += p", "bag -= p", f"to = -> {pick(knots)}", f's = "{{{test()}:x}}"']
        changes += [f"{v} = {v} + -1", f"{v} = 2 + {v}", f"{v} = {v} % 2"]
        texts = [f"{{{test()}: {next(words)}}}", f"{{{number()}}}", "-> side ->"]
        texts += [f"{{{pick(['', '&', '!'])}{next(words)}|{next(words)}|{pick(['', way()])}}}"]
        texts += [f"{{{v}:\n- 1: {next(words)}\n- 2: {way()}\n}}", f"{{{test()}: {way()}}}"]
        return pick([f"~ {pick(changes)}", pick(texts)])

    def way():
        return f"-> {pick([*knots, *knots, 'to', 'e0', 'e1'])}"

    lines = ["VAR a = 0", "VAR b = 0", 'VAR s = ""', "VAR to = -> k0", "LIST bag = p, q", "-> k0"]
    for knot in knots:
        lines += [f"== {knot}", "~ temp t = 0", next(words), pick(["", "", "<- more"]), "- (top)"]
        for n in range(dice.randint(2, 3)):
            lines.append(f"{pick('++*')} {f'{{{test()}}}' * (n and pick([0, 1]))} [{next(words)}]")
            lines += [next(words), *(effect() for _ in range(dice.randint(0, 2)))]
            lines.append(pick([way(), way(), way(), "-> top"]))
    lines += ["== side", "+ [in] ->->", "* [out] ->-> k1", "== more", "* {a} [more] -> k0"]
    lines += [f"== e{n}\nOver. # ending: e{n}\n-> END" for n in range(2)]
    lines += ["== function up(ref x)", "~ x++", "== function twice(x)", "~ return x * 2"]
    return "\n".join(lines)


@pytest.mark.inkjs
@pytest.mark.parametrize("seed", range(60))
def test_random_stories(seed):
    assert_agrees_with_plain_search(story(random_story(seed)))
