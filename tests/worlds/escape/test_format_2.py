"""The rules that came with format 2, each shown on a stage as a designer writes it."""

from pathlib import Path
from textwrap import dedent

import pytest

from planner_exec import check, load_stage
from planner_exec.worlds.escape.engine import EscapeGame
from support import act, actions, play


def staged(text):
    Path("s.yaml").write_text(dedent(text), "utf-8")
    return load_stage("s.yaml")


def game(text):
    return EscapeGame(staged(text))


def do(world, *steps):
    """The last outcome of steps such as "do press, lamp"."""
    for step in steps:
        tool, _, arguments = step.partition(" ")
        outcome = world.step(act(tool, *filter(None, arguments.split(", "))))
    return outcome


def expand(world, *macro):
    return [(step.args[0], world.step(step))[0] for step in world.expand(act(*macro))]


SWITCH = """
objects:
  - name: lamp
    states: [on, off]
    verb: press
  - {name: paint, visible when: lamp is off, message: It spells OWL.}
  - {name: door, lock: {answer: owl, clues: paint, item to retrieve: goal}}
"""
DIAL = """
objects:
  - name: dial
    states: [north, east, south, west]
    verb: turn
    reactions: {verb: turn back, set: {dial: previous}}
  - {name: hatch, reactions: {verb: open, when: dial is west, item to retrieve: goal}}
"""


def test_a_switch_toggles_for_ever_and_the_writing_follows_it():
    world = game(SWITCH)
    for _ in range(3):
        dark = do(world, "do press, lamp")
        assert (dark.text, dark.revealed) == ("It is off.", ("paint",))
        assert do(world, "examine paint").text == "It spells OWL."
        assert do(world, "do PRESS, lamp").removed == ("paint",)
        assert not do(world, "examine paint").ok
    verdict = check(staged(SWITCH))
    assert (verdict.shortest, verdict.problems) == (3, [])


def test_a_switch_in_japanese_is_answered_in_japanese():
    world = game("もの:\n- 名前: 灯り\n  状態: [点灯, 消灯]\n  動詞: 押す")
    assert [do(world, "do 押す, 灯り").text for _ in range(2)] == [
        "今は「消灯」。",
        "今は「点灯」。",
    ]


def test_only_a_dials_present_position_counts():
    world = game(DIAL)
    assert do(world, *["do turn, dial"] * 4).text == "It is north."
    refused = do(world, "do open, hatch")
    assert (refused.ok, refused.permanent) == (False, False)
    assert do(world, "do turn back, dial").text == "It is west."
    assert do(world, "do open, hatch").won


def test_text_follows_the_state():
    world = game("""
        objects:
          - {name: stove, verb: stoke, states: {cold: A cold iron stove., lit: It roars.}}
          - {name: pane, message: Frozen., descriptions: {when: stove is lit, message: Wet.}}
    """)
    looks = ["examine stove", "examine pane"]
    assert [do(world, look).text for look in looks] == ["A cold iron stove.", "Frozen."]
    do(world, "do stoke, stove")
    assert [do(world, look).text for look in looks] == ["It roars.", "Wet."]


def test_a_counter_stops_at_its_bounds():
    world = game("""
        counters: {name: level, start: 1, max: 2}
        objects:
          - name: tank
            message: Half.
            descriptions: [{when: level is 0, message: Dry.}, {when: level >= 2, message: Full.}]
            reactions: [{verb: fill, set: {level: +1}}, {verb: drain, set: {level: -1}}]
    """)
    verbs = ["fill", "fill", "drain", "drain", "drain", "fill"]
    said = [do(world, f"do {verb}, tank").text for verb in verbs]
    assert said == ["Full.", "Full.", "Half.", "Dry.", "Dry.", "Half."]


CONDITIONS = {
    "alarm": True,
    "ALARM is off": False,
    "not alarm or has salt and pepper": True,
    "not (alarm or in yard)": False,
    "(in yard or alarm) and not rang": True,
    "lamp is not off": True,
    "lamp != on": False,
    "“lamp” = ｏｎ": True,
    "tries is at most 1": False,
    "tries > 1 and tries < 3": True,
    "not has かつお": True,
    "はしごが「はずれ」 かつ triesが２以上": True,
    "はしごがはずれでない または yardにいる": False,
    "かつおを持っていないかつhallにいる": True,
    "（alarmがオフ または rang）でない": True,
    "[alarm, rang]": False,
}


@pytest.mark.parametrize(("condition", "holds"), CONDITIONS.items())
def test_a_condition_speaks_of_what_is_so_now(condition, holds):
    world = game(f"""
        rooms: [hall, yard]
        flags: alarm
        counters: {{name: tries, start: 2}}
        objects:
          - {{name: lamp, room: hall, states: [on, off]}}
          - {{name: はしご, room: hall, states: [はずれ, かかり]}}
          - name: bell
            room: hall
            reactions:
              - {{verb: arm, set: {{alarm: toggle}}, item to retrieve: salt and pepper}}
              - {{verb: ring, id: rang, item to retrieve: かつお}}
              - verb: try
                when: {condition}
    """)
    assert do(world, "do arm, bell", "do try, bell").ok == holds


def test_what_repeats_and_what_does_not():
    world = game("""
        objects:
          - name: well
            reactions:
              - {verb: draw, repeat: true, item to retrieve: water}
              - {verb: search, item to retrieve: coin}
              - {verb: call, repeat: false, message: An echo.}
              - {verb: call, message: Silence.}
              - {verb: pour, when: has water, items to lose: water}
    """)
    verbs = ["draw", "draw", "search", "search", "pour", "pour", "draw"]
    outcomes = [do(world, f"do {verb}, well") for verb in verbs]
    assert [outcome.ok for outcome in outcomes] == [True, True, True, False, True, False, True]
    assert world.view().inventory == ("coin", "water")
    assert [do(world, "do call, well").text for _ in range(3)] == ["An echo.", *["Silence."] * 2]


HOUSE = """
rooms:
  - {name: cell, exits: {to: hall, when: opened, not yet message: Locked.}}
  - {name: hall, message: A hall., exits: [loft, {to: pit, one way: true}]}
  - loft
  - {name: pit, exits: loft}
objects:
  - {name: door, room: cell, reactions: {verb: kick, id: opened}}
  - {name: chute, room: loft, reactions: {verb: slide, go to: cell}}
  - name: lift
    room: cell
    gimmick: {type: number-lock, config: {code: 4172}, go to: pit}
"""


def test_a_locked_exit_stops_a_plan_until_it_is_opened():
    world = game(HOUSE)
    shut = do(world, "go hall")
    assert (shut.ok, shut.text, shut.interrupts) == (False, "Locked.", True)
    arrival = do(world, "do kick, door", "go hall")
    assert arrival.text == "A hall.\nExits: loft, pit, cell"
    assert (world.view().place, arrival.removed) == ("hall", ("door", "lift"))
    assert not do(world, "do kick, door").ok
    assert not do(world, "go pit", "go hall").ok


def test_go_to_walks_only_through_rooms_that_were_visited():
    world = game(HOUSE)
    assert not do(world, "do kick, door", "go_to loft").ok
    assert do(world, "go hall", "go loft", "do slide, chute").interrupts
    assert expand(world, "go_to", "loft") == ["hall", "loft"]


def test_go_to_leads_out_of_a_room_that_a_gimmick_led_into():
    world = game(HOUSE)
    do(world, "enter_code lift, 4172")
    assert world.view().place == "pit"
    assert do(world, "go_to loft").ok


def test_looking_works_nothing_and_ends_nothing():
    world = game("""
        objects:
          - {name: lamp, states: [on, off], verb: press}
          - {name: button, reactions: {verb: press, ending: boom}}
          - {name: altar, reactions: {item to retrieve: idol}}
        items: {name: idol, message: It is warm.}
        endings: [{name: boom, kind: bad}, {name: cursed, kind: bad, when: has idol}]
    """)
    before = world.state
    assert expand(world, "examine_new") == ["lamp", "button", "altar", "idol"]
    assert (world.state.values, world.state.ending) == (before.values, "")
    assert do(world, "examine idol").text == "It is warm."


def test_one_use_can_need_several_items_and_a_held_item_can_be_worked():
    world = game("""
        objects:
          - {name: shed, reactions: {item to retrieve: [logs, box]}}
          - {name: stove, reactions: {required items: [logs, match], message: Lit.}}
        items: {name: box, reactions: {verb: open, item to retrieve: match}}
    """)
    early = do(world, "examine shed", "use_item logs, stove")
    assert (early.ok, early.permanent, early.lost) == (False, False, ())
    assert do(world, "do open, box", "use_item match, stove").lost == ("logs", "match")


GUARD = """
flags: friendly
objects:
  - name: guard
    topics:
      - name: song
        when: not friendly
        choices: [{name: praise, set: {friendly: on}}, {name: jeer}]
      - name: song
        when: friendly
        choices: {name: sing along, item to retrieve: goal}
      - {name: gate, when: friendly, not yet message: Go away.}
"""


def test_a_character_lists_what_can_be_said_now():
    world = game(GUARD)
    assert do(world, "examine guard").text == "(Talk about: song.)"
    assert do(world, "talk gate, guard").text == "Go away. (Talk about: song.)"
    assert not do(world, "talk praise, guard").ok
    assert do(world, "talk song, guard").text == "(Talk about: song, praise, jeer.)"
    assert do(world, "talk praise, guard").text == "(Talk about: song, gate.)"
    assert do(world, "talk song, guard").text == "(Talk about: song, sing along, gate.)"
    assert check(staged(GUARD)).shortest == 4


def test_hints_come_a_tier_at_a_time_and_cost_no_move():
    world = game("""
        move limit: 2
        objects: {name: mat, reactions: {id: found}}
        hints: [{until: found, tiers: [Look down., The mat.]}, {tiers: Leave.}]
    """)
    said = [do(world, "hint").text for _ in range(3)]
    assert said == ["Look down. (Ask again for more.)", "The mat.", "The mat."]
    assert do(world, "examine mat", "hint").text == "Leave."
    assert world.view().notes == ("Moves left: 1",)


BOMB = """
counters: {name: tries, start: 3}
objects:
  - name: bomb
    lock: {answer: 0314, ending: defused, wrong: {message: Tick., set: {tries: -1}}}
    reactions: {answer: 1403, message: Month first.}
  - {name: red button, reactions: {verb: press, ending: boom}}
endings: [{name: defused, kind: good}, {name: boom, kind: bad, when: tries is 0, message: Bang.}]
"""


def test_a_bomb_with_three_tries_is_an_intended_failure():
    world = game(BOMB)
    said = [do(world, f"enter {code}, bomb") for code in ("314", "1403", "1", "2")]
    assert [o.text for o in said] == [
        "Tick.",
        "Month first.",
        "Tick.",
        "Tick. Bang. [Ending: boom]",
    ]
    assert [(o.ok, o.done, o.won) for o in said[2:]] == [
        (False, False, False),
        (False, True, False),
    ]
    assert do(world, "enter 0314, bomb").text == "The game is over."
    assert check(staged(BOMB)).problems == []


def test_a_plan_keeps_an_answers_leading_zero():
    run = play(staged(BOMB), "enter(0314, bomb)")
    assert (run.won, actions(run)) == (True, [["enter", "0314", "bomb"]])


def test_a_quick_normal_ending_is_no_shortcut_to_the_true_one():
    stage = staged("""
        objects:
          - {name: shed, reactions: {item to retrieve: [saw, crumb]}}
          - {name: cage, reactions: {required item: saw, id: cut}}
          - {name: bird, reactions: {required item: crumb, when: cut, id: tame}}
          - name: boat
            reactions: [{verb: row, when: tame, ending: both}, {verb: row, ending: alone}]
        endings: [{name: both, kind: true}, {name: alone, kind: normal}]
        notes:
          route: [[examine, shed], [use_item, saw, cage], [use_item, crumb, bird], [do, row, boat]]
    """)
    verdict = check(stage)
    assert ([ending.shortest for ending in verdict.endings], verdict.problems) == ([4, 1], [])
    assert do(EscapeGame(stage), "do row, boat").won


@pytest.mark.parametrize(("last", "ending"), [("enter owl", "goal"), ("examine", "out of moves")])
def test_failures_are_moves_and_a_win_on_the_last_one_counts(last, ending):
    world = game(SWITCH + "move limit: 3")
    assert not do(world, "examine lamp", "enter cat, door").done
    outcome = world.step(act(*last.split(), "door"))
    assert (outcome.done, outcome.won, world.state.ending) == (True, ending == "goal", ending)


def test_looking_around_leaves_the_last_move_to_the_player():
    assert expand(game(SWITCH + "move limit: 2"), "examine_new") == ["lamp"]


@pytest.mark.parametrize(
    ("lock", "right", "wrong"),
    [
        ("answer: Open Sesame", ["open sesame!", "ＯＰＥＮＳＥＳＡＭＥ"], ["open", "", "?"]),
        ("answer: [がらす, 硝子]", ["ガラス", "ｶﾞﾗｽ", "「硝子」"], ["からす"]),
        ("answer: 0314", ["０３１４", "03-14"], ["314", 314]),
        ("answer: 4172", ["4172", 4172], ["41720"]),
        ("answer: ↑→↓", ["↑ → ↓"], ["↑↓", "↑→→↓"]),
        ("sequence: [red, sky blue]", ["Red, sky blue", "red→skyblue"], ["sky blue red", "red"]),
        ("sequence: [あか, あお, あか]", ["アカ、アオ、アカ", "あかあおあか"], ["あか あお"]),
        ("sequence: [↑, →, →]", ["↑→→", "↑, →, →"], ["↑", "↑→"]),
        ("sequence: [↑, ↓], choices: [↑, ↓, →]", ["↑↓"], ["↑→↓"]),
        ("sequence: [1, 12], choices: [1, 2, 11, 12]", ["1 12", "1>12"], ["11 2", "1 1 2"]),
        ("sequence: ['.', '-', '.']", [".-.", ". - ."], ["..-", "", "?"]),
    ],
)
def test_a_lock_forgives_spelling_and_nothing_else(lock, right, wrong):
    world = game(f"objects: {{name: box, lock: {{{lock}}}}}")
    for answer in (*right, *wrong):
        world.reset()
        assert world.step(act("enter", answer, "box")).ok == (answer in right), answer


def test_a_lock_says_what_it_takes_and_opens_once():
    world = game("objects: {name: box, lock: {sequence: [red, blue, red], item to retrieve: gem}}")
    assert do(world, "examine box").text == "(It takes a sequence of: blue, red.)"
    assert do(world, "enter red blue red, box").gained == ("gem",)
    assert do(world, "enter red blue red, box").permanent
    assert do(world, "examine box").text == ""
