"""The estimates against scripted runs of the strategies. `pytest -s` shows the errors."""

import pytest
from typing_extensions import TypedDict

from planner_exec import Price, Task, audit
from planner_exec.core.messages import tool_schema
from support import calling, play, requests

MODEL = "gpt-6.2-sol"
POLICY = "Goods may be sent back within thirty days, if unopened, and we pay the postage. " * 40


class Order(TypedDict):
    id: str
    customer: str
    cents: int
    late: bool


ORDERS = [
    Order(id=f"O{7000 + n}", customer=f"C{300 + n}", cents=900 + 37 * n, late=n % 25 == 3)
    for n in range(300)
]
LATE = [order["id"] for order in ORDERS if order["late"]]
TOTAL = str(sum(order["cents"] for order in ORDERS))


def orders(page: int) -> list[Order]:
    """A hundred orders. The pages are 1 to 3."""
    return ORDERS[100 * page - 100 : 100 * page]


def order(id: str) -> Order:
    """One order."""
    return next(each for each in ORDERS if each["id"] == id)


def email(customer: str) -> str:
    """A customer's address."""
    return f"{customer}@example.com"


def refund(id: str) -> str:
    """Refund an order."""
    return "refunded"


def policy(topic: str) -> str:
    """The shop's rules."""
    return POLICY


TOOLS = [orders, order, email, refund, policy]
PAGES = [("orders", {"page": page}) for page in (1, 2, 3)]
JOBS = {
    "one look-up": (
        "Is O7003 late?",
        [("order", {"id": "O7003"})],
        "Yes, it is late.",
        ['print(order("O7003"))', 'answer("Yes, it is late.")'],
    ),
    "a chain": (
        "What is the address of whoever placed O7003?",
        [("order", {"id": "O7003"}), ("email", {"customer": "C303"})],
        "C303@example.com",
        ['placed = order("O7003")\nanswer(email(placed["customer"]))'],
    ),
    "prose to read": (
        "May O7003 be sent back under the returns policy? If so, refund it.",
        [("policy", {"topic": "returns"}), ("refund", {"id": "O7003"})],
        "It may, and I have refunded it.",
        ['print(policy("returns"))', 'refund("O7003")\nanswer("It may, and I have refunded it.")'],
    ),
    "bulk refunds": (
        "Refund every late order.",
        [*PAGES, *(("refund", {"id": late}) for late in LATE)],
        "Twelve were late, and all are refunded.",
        [
            'late = [o for p in (1, 2, 3) for o in orders(p) if o["late"]]\n'
            'for o in late:\n    refund(o["id"])\nprint(late)',
            'answer("Twelve were late, and all are refunded.")',
        ],
    ),
    "a sum": (
        "What do all orders come to, in cents?",
        PAGES,
        TOTAL,
        ['answer(sum(o["cents"] for p in (1, 2, 3) for o in orders(p)))'],
    ),
}


def played(question, calls, answer, *between, strategy="full-history"):
    replies = [*map(calling, calls), calling(("answer", {"text": answer}))]
    return play(Task(question, TOOLS), *replies, *between, strategy=strategy)


def history_of(run):
    """Up to the last request, as OpenAI's messages."""
    return [
        {
            "role": message.role,
            "content": message.text,
            "tool_call_id": message.answers,
            "tool_calls": [vars(call) for call in message.calls],
        }
        for message in requests(run)[-1].messages
    ]


def audited(job, **options):
    question, calls, answer, _ = JOBS[job]
    exchanges = history_of(played(question, calls, answer))[2:]
    return audit([("user", question), *exchanges, ("ai", answer)], TOOLS, **options)


@pytest.mark.parametrize("job", JOBS)
def test_the_planners_estimate_is_near_a_run_or_errs_against_it(job):
    question, _, answer, programs = JOBS[job]
    run = play(Task(question, TOOLS), *programs, objective="cost")
    assert run.answer == answer
    real, estimate = run.reprice(MODEL), audited(job, model=MODEL).summary()["estimates"]["planner"]
    error = estimate["cost"] / real.cost - 1
    print(f"\n{job}: turns {estimate['turns']}/{run.turns}, ${real.cost:.6f}, error {error:+.0%}")
    assert run.turns <= estimate["turns"] <= run.turns + 1
    assert -0.15 < error < (0.5 if estimate["turns"] == run.turns else 1.5)


def test_the_planners_first_request_is_the_real_one():
    run = play(Task("Say hello.", TOOLS), 'answer("Hello.")')
    summary = audit([("user", "Say hello."), ("ai", "Hello.")], TOOLS).summary()
    assert summary["estimates"]["planner"]["input_tokens"] == run.usage.input_tokens


@pytest.mark.parametrize("strategy", ["full-history", "window", "masking", "summary"])
def test_a_baselines_estimate_is_near_its_run(strategy):
    calls = [("policy", {"topic": f"rule {n}"}) for n in range(25)]
    whole = played("Read the rules.", calls, "Read.")
    script = iter([*map(calling, calls), calling(("answer", {"text": "Read."}))])
    run = play(
        Task("Read the rules.", TOOLS),
        lambda sent: "A rule. " * 100 if "Call no tools" in sent[-1].text else next(script),
        strategy=strategy,
    )
    history = [*history_of(whole), calling(("answer", {"text": "Read."}))]
    tools = map(tool_schema, requests(whole)[0].tools)
    estimate = audit(history, tools, MODEL).summary()["estimates"][strategy]
    print(f"\n{strategy}: error {estimate['cost'] / run.reprice(MODEL).cost - 1:+.1%}")
    assert estimate["turns"] == run.turns
    assert estimate["input_tokens"] == pytest.approx(run.usage.input_tokens, rel=0.02)
    assert estimate["cost"] == pytest.approx(run.reprice(MODEL).cost, rel=0.05)


@pytest.mark.parametrize("prices", [{}, {"mine": Price(2, 10, 0.1)}, {"free": Price(0, 0)}])
@pytest.mark.parametrize("job", ["one look-up", "prose to read", "bulk refunds"])
def test_the_verdict(job, prices):
    report = audited(job, prices=prices)
    assert report.planner_helps == (job == "bulk refunds")
    assert ("would not help" in report.verdict) != report.planner_helps


def test_a_turn_is_kept_for_what_no_result_holds():
    def turns(customer, tools=TOOLS):
        calls = [("order", {"id": "O7003"}), ("email", {"customer": customer})]
        history = [*history_of(played("Write to O7003.", calls, ""))[1:], ("ai", "Written.")]
        return audit(history, tools).summary()["estimates"]["planner"]["turns"]

    assert turns("C303") == 2
    assert turns("whoever seems right") == 3
    assert turns("C303", tools=None) == 3  # with no return type, the result must be looked at
