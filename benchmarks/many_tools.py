"""One small job among 300 tools, of which it needs two: what do the other 298 cost?

python benchmarks/many_tools.py --model openai:NAME
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any, Literal

from langchain_core.tools import StructuredTool
from pydantic import Field, create_model
from tool_jobs import Jobs, carry_out, parser_for
from typing_extensions import TypedDict  # pydantic refuses the standard one before Python 3.12

from planner_exec import Task

Record = dict[str, Any]
Status = Literal["active", "archived"]

PLATE = "KX-4821"
NEW_OWNER = "priya.nair@example.com"
TEXT = (
    f"From today Priya Nair ({NEW_OWNER}) looks after the van whose number plate reads {PLATE}. "
    "Make our books say so, change nothing else, and tell me when it is done."
)
_EACH = 12
_STAFF = tuple(f"{name}@example.com" for name in ("amara", "bruno", "chloe", "dev", "elif"))


@dataclass(frozen=True)
class Kind:
    name: str
    about: str
    key: str
    """What people know a record by. Its id can only be looked up."""
    amount: str


KINDS = (
    Kind("access_badge", "a card that opens office doors", "badge_number", "clearance_level"),
    Kind("budget", "money set aside for a team's year", "cost_centre", "limit_cents"),
    Kind("campaign", "a run of advertising", "tracking_code", "spend_cents"),
    Kind("candidate", "someone who applied for a job", "application_number", "years_experience"),
    Kind("contract", "a signed agreement with another firm", "contract_number", "term_months"),
    Kind("coupon", "a discount that shoppers can redeem", "redemption_code", "percent_off"),
    Kind("course", "training that staff can take", "catalogue_code", "length_hours"),
    Kind("customer", "a person or firm that buys from us", "account_number", "credit_limit_cents"),
    Kind("employee", "a member of staff", "payroll_number", "weekly_hours"),
    Kind("expense_claim", "a request to be paid back", "receipt_number", "amount_cents"),
    Kind("incident", "an outage or a safety event", "case_number", "severity"),
    Kind("insurance_policy", "cover bought from an insurer", "policy_number", "premium_cents"),
    Kind("invoice", "a bill sent to a customer", "invoice_number", "total_cents"),
    Kind("laptop", "a computer lent to staff", "serial_number", "memory_gb"),
    Kind("lead", "a possible sale", "enquiry_number", "value_cents"),
    Kind("lease", "premises that we rent", "lease_number", "rent_cents"),
    Kind("meeting_room", "a room that can be booked", "door_number", "seats"),
    Kind("parking_permit", "the right to use a parking bay", "permit_number", "bay"),
    Kind("product", "an item in the catalogue", "sku", "price_cents"),
    Kind("project", "a planned piece of work", "project_code", "estimate_days"),
    Kind("purchase_order", "an order placed with a supplier", "order_number", "total_cents"),
    Kind("refund", "money returned to a customer", "payment_reference", "amount_cents"),
    Kind("shipment", "goods on their way to a customer", "tracking_number", "weight_grams"),
    Kind("software_licence", "the right to run a program", "licence_key", "seats"),
    Kind("subscription", "a plan that a customer renews", "billing_reference", "monthly_cents"),
    Kind("supplier", "a firm that we buy from", "tax_number", "lead_time_days"),
    Kind("support_ticket", "a customer's request for help", "ticket_number", "priority"),
    Kind("vehicle", "a car, van or lorry of the fleet", "registration", "mileage_km"),
    Kind("warehouse", "a building that holds stock", "site_code", "capacity_pallets"),
    Kind("work_order", "a repair or a service to be done", "job_number", "estimate_minutes"),
)


def _record(kind: Kind, random: Random, key: str, amount: int, owner: str) -> Record:
    return {
        "id": f"{kind.name[:3]}_{random.getrandbits(32):08x}",
        kind.key: key,
        kind.amount: amount,
        "owner_email": owner,
        "status": "active",
        "notes": [],
    }


def _seeded(kind: Kind, random: Random) -> list[Record]:
    numbers = random.sample(range(1000, 10_000), _EACH)
    keys = [f"{''.join(random.sample('ABCDEFGH', 2))}-{number}" for number in numbers]
    return [_record(kind, random, k, random.randrange(1, 500), random.choice(_STAFF)) for k in keys]


def _tools(kind: Kind, records: list[Record], random: Random) -> Iterator[StructuredTool]:
    """Ten verbs, all of which work, so that a wrong call does harm that the judge can see."""
    name, id_name = kind.name, f"{kind.name}_id"
    noun, key, amount = (word.replace("_", " ") for word in (name, kind.key, kind.amount))
    fields = {"id": str, kind.key: str, kind.amount: int, "owner_email": str, "status": Status}
    shape: Any = TypedDict(name.title().replace("_", ""), {**fields, "notes": list[str]})

    def where(field: str, value: str) -> Record:
        for record in records:
            if record[field] == value:
                return record
        raise LookupError(f"no {noun} has the {field} {value!r}")

    def change(given: Record, **changes: Any) -> Record:
        record = where("id", given[id_name])
        record.update(changes)
        return record

    def listed(given: Record) -> list[Record]:
        return [r for r in records if given["status"] in (None, r["status"])][: given["limit"]]

    def create(given: Record) -> Record:
        values = given[kind.key], given[kind.amount], given["owner_email"]
        records.append(_record(kind, random, *values))
        return records[-1]

    def annotate(given: Record) -> Record:
        return change(given, notes=[*where("id", given[id_name])["notes"], given["text"]])

    def delete(given: Record) -> bool:
        records.remove(where("id", given[id_name]))
        return True

    by_id = {id_name: (str, Field(description=f"The {noun}'s id, which is not its {key}."))}
    by_key = {kind.key: (str, Field(description=f"The {key}, exactly as it is written."))}
    figure = {kind.amount: (int, Field(ge=0, description=f"The {amount}, as a whole number."))}
    owner = {"owner_email": (str, Field(description="The address of the person responsible."))}
    note = {"text": (str, Field(description="What the note says."))}
    filters = {
        "status": (Status | None, Field(None, description="Only those with this status.")),
        "limit": (int, Field(10, ge=1, le=100, description="The most to return.")),
    }
    plural = f"{name[:-1]}ies" if name.endswith("y") else f"{name}s"
    yield from (
        _tool(f"get_{name}", f"Fetch one {noun} by its id.", by_id, shape, change),
        _tool(
            f"find_{name}",
            f"Look up one {noun} ({kind.about}) by its {key}.",
            by_key,
            shape,
            lambda given: where(kind.key, given[kind.key]),
        ),
        _tool(
            f"list_{plural}", f"List {noun} records, oldest first.", filters, list[shape], listed
        ),
        _tool(
            f"create_{name}",
            f"Record a new {noun}: {kind.about}.",
            by_key | figure | owner,
            shape,
            create,
        ),
        _tool(
            f"update_{name}",
            f"Correct the {amount} of one {noun}.",
            by_id | figure,
            shape,
            lambda given: change(given, **{kind.amount: given[kind.amount]}),
        ),
        _tool(
            f"assign_{name}",
            f"Make someone responsible for one {noun}, in place of its present owner.",
            by_id | owner,
            shape,
            lambda given: change(given, owner_email=given["owner_email"]),
        ),
        _tool(f"annotate_{name}", f"Add a note to one {noun}.", by_id | note, shape, annotate),
        _tool(
            f"archive_{name}",
            f"Mark one {noun} as no longer in use, keeping its record.",
            by_id,
            shape,
            partial(change, status="archived"),
        ),
        _tool(
            f"restore_{name}",
            f"Bring an archived {noun} back into use.",
            by_id,
            shape,
            partial(change, status="active"),
        ),
        _tool(f"delete_{name}", f"Erase one {noun} for good.", by_id, bool, delete),
    )


def _tool(
    name: str,
    description: str,
    parameters: dict[str, Any],
    returns: Any,
    work: Callable[[Record], Any],
) -> StructuredTool:
    schema = create_model(name, **parameters)

    def call(**arguments: Any) -> Any:
        return deepcopy(work(schema(**arguments).model_dump()))

    call.__annotations__["return"] = returns
    return StructuredTool(name=name, description=description, args_schema=schema, func=call)


def hand_over(seed: int, name: str) -> Task:
    random = Random(seed)
    books = {kind.name: _seeded(kind, random) for kind in KINDS}
    position = random.randrange(_EACH)
    books["vehicle"][position]["registration"] = PLATE
    wanted = deepcopy(books)
    wanted["vehicle"][position]["owner_email"] = NEW_OWNER
    tools = [tool for kind in KINDS for tool in _tools(kind, books[kind.name], random)]
    return Task(TEXT, tools, accept=lambda answer: books == wanted, name=name)


def jobs(seed: int) -> Jobs:
    return {"many/hand_over": partial(hand_over, seed)}


def main(arguments: Sequence[str] | None = None) -> int:
    options = parser_for(__doc__, "many-tools").parse_args(arguments)
    return carry_out(options, jobs(options.seed))


if __name__ == "__main__":
    sys.exit(main())
