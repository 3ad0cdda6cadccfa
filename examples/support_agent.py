"""A shop's support agent on SQLite. Only `with_langchain` and `with_planner_exec` differ.

python examples/support_agent.py openai:gpt-6-luna [langchain]
"""

import sqlite3
import sys
from contextlib import closing
from typing import Any, Literal

from langchain import agents
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from typing_extensions import TypedDict

import planner_exec

DATABASE = "shop.db"
POLICY = """You are the support agent of Kettle & Leaf, a tea shop. Find the customer by e-mail
first. Refund only a delivered order, and never more than was paid. An order can be cancelled, or
its address changed, only while it is pending. Leave questions about parcels to shipping."""
SHIPPING = "Finds out where an order's parcel is, and why it is late."

_DATA = """
CREATE TABLE customers (id INTEGER PRIMARY KEY, name, email);
CREATE TABLE products (id INTEGER PRIMARY KEY, name, price, stock);
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer, product, total, status, address, refunded);
CREATE TABLE scans (order_id, day, event);
CREATE TABLE tickets (id INTEGER PRIMARY KEY, customer, subject, is_open);
INSERT INTO customers VALUES (1, 'Customer One', 'one@example.com');
INSERT INTO products VALUES (1, 'iron kettle', 80, 3), (2, 'sencha', 12, 40), (3, 'cup', 9, 0);
INSERT INTO orders VALUES (101, 1, 1, 80, 'delivered', '1 Hill Road', 0),
    (102, 1, 2, 24, 'shipped', '1 Hill Road', 0), (103, 1, 2, 12, 'pending', '1 Hill Road', 0);
INSERT INTO scans VALUES (102, '2026-03-02', 'left the depot'), (102, '2026-03-04', 'held by snow');
"""


class Customer(TypedDict):
    id: int
    name: str
    email: str


class Product(TypedDict):
    id: int
    name: str
    price: float
    stock: int


class Order(TypedDict):
    id: int
    customer: int
    product: int
    total: float
    status: Literal["pending", "shipped", "delivered", "cancelled"]
    address: str
    refunded: float


def open_shop() -> None:
    with closing(sqlite3.connect(DATABASE)) as database:
        if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
            database.executescript(_DATA)


def rows(query: str, *values: object) -> list[Any]:
    with closing(sqlite3.connect(DATABASE)) as database, database:
        database.row_factory = sqlite3.Row
        return [dict(row) for row in database.execute(query, values)]


def one(query: str, *values: object) -> Any:
    found = rows(query, *values)
    return found[0] if found else {"error": "there is no such record, or its state forbids this"}


def find_customer(email: str) -> Customer:
    """Look up a customer."""
    return one("SELECT * FROM customers WHERE email = ?", email)


def list_orders(customer_id: int) -> list[Order]:
    """A customer's orders."""
    return rows("SELECT * FROM orders WHERE customer = ?", customer_id)


def get_order(order_id: int) -> Order:
    """One order."""
    return one("SELECT * FROM orders WHERE id = ?", order_id)


def search_products(words: str) -> list[Product]:
    """Products whose names hold these words."""
    return rows("SELECT * FROM products WHERE instr(name, lower(?))", words)


def get_product(product_id: int) -> Product:
    """One product, with its stock."""
    return one("SELECT * FROM products WHERE id = ?", product_id)


def cancel_order(order_id: int) -> Order:
    """Cancel a pending order."""
    change = "UPDATE orders SET status = 'cancelled' WHERE id = ? AND status = 'pending'"
    return one(f"{change} RETURNING *", order_id)


def change_address(order_id: int, address: str) -> Order:
    """Send a pending order elsewhere."""
    change = "UPDATE orders SET address = ? WHERE id = ? AND status = 'pending'"
    return one(f"{change} RETURNING *", address, order_id)


def refund(order_id: int, amount: float) -> Order:
    """Pay back part or all of an order."""
    change = "UPDATE orders SET refunded = refunded + ?2 WHERE id = ?1"
    return one(f"{change} AND ?2 > 0 AND refunded + ?2 <= total RETURNING *", order_id, amount)


def open_ticket(customer_id: int, subject: str) -> dict[str, Any]:
    """Pass a matter on to the staff."""
    return one("INSERT INTO tickets VALUES (NULL, ?, ?, 1) RETURNING *", customer_id, subject)


def list_tickets(customer_id: int) -> list[dict[str, Any]]:
    """A customer's tickets."""
    return rows("SELECT * FROM tickets WHERE customer = ?", customer_id)


def close_ticket(ticket_id: int) -> dict[str, Any]:
    """Mark a ticket as settled."""
    return one("UPDATE tickets SET is_open = 0 WHERE id = ? RETURNING *", ticket_id)


def parcel_scans(order_id: int) -> list[dict[str, str]]:
    """The carrier's events for an order."""
    return rows("SELECT day, event FROM scans WHERE order_id = ?", order_id)


TOOLS = [
    *(find_customer, list_orders, get_order, search_products, get_product, cancel_order),
    *(change_address, refund, open_ticket, list_tickets, close_ticket, parcel_scans),
]
SHIPPING_TOOLS = [get_order, parcel_scans]


def with_langchain(model: Any) -> Any:
    specialist = agents.create_agent(model, SHIPPING_TOOLS, system_prompt=SHIPPING)

    @tool(description=SHIPPING)
    def shipping(request: str) -> str:
        return specialist.invoke({"messages": [("user", request)]})["messages"][-1].text

    return agents.create_agent(
        model,
        [*TOOLS, shipping],
        system_prompt=POLICY,
        middleware=[HumanInTheLoopMiddleware({"refund": True})],
        checkpointer=InMemorySaver(),
    )


def with_planner_exec(model: Any) -> Any:
    return planner_exec.create_agent(
        model,
        TOOLS,
        system_prompt=POLICY,
        approve=["refund"],
        specialists=[{"name": "shipping", "instructions": SHIPPING, "tools": SHIPPING_TOOLS}],
        checkpointer=InMemorySaver(),
    )


def talk(agent: Any) -> None:
    thread = {"configurable": {"thread_id": "1"}}
    while text := input("You (nothing to leave): "):
        state = agent.invoke({"messages": [("user", text)]}, thread)
        while "__interrupt__" in state:
            decisions = [
                {"type": "approve" if input(f"Refund {call['args']}? y/n ") == "y" else "reject"}
                for call in state["__interrupt__"][0].value["action_requests"]
            ]
            state = agent.invoke(Command(resume={"decisions": decisions}), thread)
        print(state["messages"][-1].text)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit("usage: python examples/support_agent.py MODEL [langchain]")
    open_shop()
    talk((with_langchain if "langchain" in sys.argv[2:] else with_planner_exec)(sys.argv[1]))
