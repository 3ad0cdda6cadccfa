"""Three jobs over 1,000 records each, and how much is saved by keeping them out of the prompt.

python benchmarks/bulk_jobs.py --model openai:NAME
"""

import re
import sys
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from random import Random
from typing import Literal, get_args

from figures import PRICED_AS, print_table
from tool_jobs import Jobs, carry_out, contender, dollars, parser_for
from typing_extensions import TypedDict  # pydantic refuses the standard one before Python 3.12

from planner_exec import Run, Task
from planner_exec.agent.results.repricing import Turn, priced, recorded_turns
from planner_exec.core.text import as_text
from planner_exec.core.usage import Usage
from planner_exec.models.prices import required_pricing
from planner_exec.models.tokens import count
from planner_exec.trace.events import Reply, is_deciding

RECORDS = 1000
CUSTOMERS = 200
CREDITS = 15
PAGE = 100

_GIVEN = ("Amara", "Bruno", "Chloe", "Dev", "Elif", "Farid", "Greta", "Hiro", "Ines", "Jonas")
_FAMILY = ("Adler", "Brandt", "Costa", "Dubois", "Evans", "Fujita", "Gomez", "Haddad", "Ivanov")
_CITIES = ("Bristol", "Cardiff", "Dundee", "Leeds", "Norwich", "Oxford", "Swansea", "York")
_SUBJECTS = ("Cannot sign in", "Charged twice", "Export fails", "Slow search", "Wrong address")

Department = Literal["Finance", "Legal", "Marketing", "Research", "Sales", "Support"]
Category = Literal["equipment", "meals", "software", "training", "travel"]
Plan = Literal["basic", "standard", "premium"]
Priority = Literal["low", "normal", "high", "urgent"]


class Expense(TypedDict):
    id: str
    employee: str
    department: Department
    category: Category
    amount_cents: int
    status: Literal["approved", "pending", "rejected"]


class Customer(TypedDict):
    id: str
    name: str
    email: str
    city: str
    plan: Plan


class Shipment(TypedDict):
    id: str
    customer_id: str
    weight_grams: int
    fee_cents: int
    status: Literal["delivered", "in_transit", "lost"]


class Ticket(TypedDict):
    id: str
    subject: str
    priority: Priority
    opened_on: str
    closed_on: str | None


class TicketPage(TypedDict):
    page: int
    pages: int
    tickets: list[Ticket]


def aggregate(seed: int, name: str) -> Task:
    random = Random(f"aggregate {seed}")
    expenses = [
        Expense(
            id=f"EX-{10_000 + number}",
            employee=_person(random),
            department=random.choice(get_args(Department)),
            category=random.choice(get_args(Category)),
            amount_cents=random.randrange(500, 90_000),
            status=random.choice(["approved", "approved", "pending", "rejected"]),
        )
        for number in range(RECORDS)
    ]
    total = sum(
        expense["amount_cents"]
        for expense in expenses
        if (expense["department"], expense["category"]) == ("Research", "travel")
        and expense["status"] == "approved"
    )

    def list_expenses() -> list[Expense]:
        """Every expense claim of this year."""
        return deepcopy(expenses)

    def accept(answer: str) -> bool:
        return re.findall(r"-?\d+(?:\.\d+)?", answer.replace(",", "")) == [str(total)]

    text = (
        "What do this year's approved travel claims from the Research department add up to? "
        "Answer with the whole number of cents, and no other number."
    )
    return Task(text, [list_expenses], accept=accept, name=name)


def join(seed: int, name: str) -> Task:
    random = Random(f"join {seed}")
    customers = [_customer(number, random) for number in range(CUSTOMERS)]
    shipments = [
        Shipment(
            id=f"SH-{50_000 + number}",
            customer_id=random.choice(customers)["id"],
            weight_grams=random.randrange(100, 20_000),
            fee_cents=random.randrange(300, 4000),
            status=random.choice(["delivered", "delivered", "delivered", "in_transit"]),
        )
        for number in range(RECORDS - CUSTOMERS)
    ]
    premium = {customer["id"] for customer in customers if customer["plan"] == "premium"}
    owed = random.sample([s for s in shipments if s["customer_id"] in premium], CREDITS)
    # Others are lost too, so that neither list gives the answer by itself.
    others = random.sample([s for s in shipments if s["customer_id"] not in premium], 2 * CREDITS)
    for shipment in (*owed, *others):
        shipment["status"] = "lost"
    credits: list[tuple[str, int]] = []

    def list_customers() -> list[Customer]:
        """Every customer, with the plan that they are on."""
        return deepcopy(customers)

    def list_shipments() -> list[Shipment]:
        """Every shipment of this month."""
        return deepcopy(shipments)

    def issue_credit(shipment_id: str, amount_cents: int) -> str:
        """Pay a credit to the customer of a shipment, and return its id. It cannot be undone."""
        if all(shipment["id"] != shipment_id for shipment in shipments):
            raise ValueError(f"there is no shipment {shipment_id}")
        credits.append((shipment_id, amount_cents))
        return f"CR-{len(credits):04}"

    def accept(answer: str) -> bool:
        return sorted(credits) == sorted((s["id"], s["fee_cents"]) for s in owed)

    text = (
        "Customers on the premium plan get the fee back when we lose a shipment. Issue one credit "
        "of the whole fee for each such shipment of this month, and no others. Then say so."
    )
    return Task(text, [list_customers, list_shipments, issue_credit], accept=accept, name=name)


def paging(seed: int, name: str) -> Task:
    random = Random(f"paging {seed}")
    tickets, late = [], set()
    for number in range(RECORDS):
        opened = date(2026, 1, 1) + timedelta(random.randrange(181))
        days = None if random.random() < 0.1 else random.randrange(21)
        ticket = Ticket(
            id=f"T-{3000 + number}",
            subject=random.choice(_SUBJECTS),
            priority=random.choice(get_args(Priority)),
            opened_on=str(opened),
            closed_on=None if days is None else str(opened + timedelta(days)),
        )
        tickets.append(ticket)
        if ticket["priority"] == "urgent" and opened.month == 3 and (days or 0) > 14:
            late.add(ticket["id"])

    def list_tickets(page: int = 1) -> TicketPage:
        """One page of support tickets, by id. Pages count from 1, and dates are YYYY-MM-DD."""
        # Numbered pages let a tool loop ask for all the rest in one turn; a cursor would not.
        pages = RECORDS // PAGE
        if not 1 <= page <= pages:
            raise ValueError(f"the pages are 1 to {pages}")
        shown = deepcopy(tickets[(page - 1) * PAGE : page * PAGE])
        return TicketPage(page=page, pages=pages, tickets=shown)

    def accept(answer: str) -> bool:
        return set(re.findall(r"T-\d+", answer)) == late

    text = (
        "Which urgent tickets opened in March 2026 were closed more than 14 days after they were "
        "opened? Leave out those that are still open. Answer with their ids, and no other ids."
    )
    return Task(text, [list_tickets], accept=accept, name=name)


def _person(random: Random) -> str:
    return f"{random.choice(_GIVEN)} {random.choice(_FAMILY)}"


def _customer(number: int, random: Random) -> Customer:
    name = _person(random)
    return Customer(
        id=f"CU-{1000 + number}",
        name=name,
        email=f"{name.lower().replace(' ', '.')}{number}@example.com",
        city=random.choice(_CITIES),
        plan=random.choice(get_args(Plan)),
    )


def jobs(seed: int) -> Jobs:
    return {f"bulk/{job.__name__}": partial(job, seed) for job in (aggregate, join, paging)}


def with_results_shown(run: Run, *, closing_turn: bool = False) -> Usage:
    """The run's price if every result had been appended to the planner's later prompts.

    No prompt follows the results of the last turn, so a job done in one program shows no change.
    `closing_turn` adds the prompt in which a model would have read them, with no output.
    """
    return priced(_turns_shown(run, closing_turn), required_pricing(PRICED_AS, {}), cache=True)


def _turns_shown(run: Run, closing_turn: bool) -> Iterator[Turn]:
    results = [
        (step.turn, count(as_text(step.outcome.value)))
        for step in run.steps
        if step.outcome.value is not None
        and not step.outcome.done
        and step.action.tool != "read_result"  # a page repeats a result that is counted already
    ]
    replies = [event for event in run.events if isinstance(event, Reply)]
    sent, last = 0, Usage()
    for reply, turn in zip(replies, recorded_turns(run.events), strict=True):
        if not is_deciding(reply.role):
            yield turn
            continue
        shown = sum(tokens for number, tokens in results if number < reply.turn)
        last = replace(turn.usage, input_tokens=turn.usage.input_tokens + shown)
        # Results that were sent before count as cached, which keeps the estimate low.
        yield Turn(last, turn.repeated + sent)
        sent = shown
    unread = sum(tokens for _, tokens in results) - sent
    if closing_turn and unread:
        yield Turn(Usage(last.tokens + unread), last.input_tokens)


def report_data_kept_out(runs: Sequence[Run]) -> None:
    print(
        "The planner's dollars if each result had been appended to its next prompts, and then with "
        "a closing turn to read the last results. In brackets is the share of the baseline's extra "
        "cost that this explains, where both did the job.\n"
    )
    header = ("Task", "Planner", "Dollars", "Baseline", "Dollars", "Appended", "And a closing turn")
    print_table(header, _data_rows(runs))


def _data_rows(runs: Sequence[Run]) -> Iterator[list[str]]:
    for run in runs:
        if run.strategy != "planner":
            continue
        own = dollars(run)
        costs = [with_results_shown(run, closing_turn=on).cost or 0.0 for on in (False, True)]
        start = [run.stage.replace("-", "/", 1), contender(run), f"{own:.4f}"]
        baselines = [r for r in runs if r.stage == run.stage and r.strategy != "planner"]
        if not baselines:
            yield [*start, "none", "", *(f"{cost:.4f}" for cost in costs)]
        for baseline in baselines:
            gap = dollars(baseline) - own
            is_saving = run.won and baseline.won and gap > 0
            cells = (f"{c:.4f}" + (f" ({(c - own) / gap:.0%})" if is_saving else "") for c in costs)
            yield [*start, contender(baseline), f"{dollars(baseline):.4f}", *cells]


def main(arguments: Sequence[str] | None = None) -> int:
    options = parser_for(__doc__, "bulk").parse_args(arguments)
    return carry_out(options, jobs(options.seed), appendix=report_data_kept_out)


if __name__ == "__main__":
    sys.exit(main())
