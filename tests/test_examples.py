import runpy
from pathlib import Path

import pytest

from support import calling, scripted

EXAMPLES = Path(__file__).parents[1] / "examples"


def test_the_function_world_says_how_to_run_it(monkeypatch):
    monkeypatch.setattr("sys.argv", ["function_world.py"])
    with pytest.raises(SystemExit, match=r"usage: python examples/function_world\.py MODEL"):
        runpy.run_path(str(EXAMPLES / "function_world.py"), run_name="__main__")


PLANS = (
    "orders = list_orders(find_customer('one@example.com')['id'])\n"
    "refund(orders[0]['id'], orders[0]['total'])\nanswer('Refunded.')",
    "answer(shipping(f'Where is {orders[1][\"id\"]}?'))",
    "answer(parcel_scans(102)[-1]['event'])",
)
CALLS = (
    calling(("find_customer", {"email": "one@example.com"})),
    calling(("refund", {"order_id": 101, "amount": 80})),
    "Refunded.",
    calling(("shipping", {"request": "Where is 102?"})),
    calling(("parcel_scans", {"order_id": 102})),
    lambda messages: messages[-1].text.split('"')[-2],
    lambda messages: messages[-1].text,
)


@pytest.mark.parametrize(
    ("build", "replies"), [("with_langchain", CALLS), ("with_planner_exec", PLANS)]
)
@pytest.mark.parametrize(("decision", "refunded"), [("y", 80), ("n", 0)])
def test_the_support_agent_is_the_same_under_both(
    build, replies, decision, refunded, monkeypatch, capsys
):
    example = runpy.run_path(str(EXAMPLES / "support_agent.py"))
    if decision == "n" and replies is PLANS:
        replies = (PLANS[0], "It was declined.", *PLANS[1:])
    typed = iter(["The kettle leaks. I am one@example.com", decision, "And my tea?", ""])
    monkeypatch.setattr("builtins.input", lambda prompt: next(typed))
    example["open_shop"]()
    example["talk"](example[build](scripted(*replies)))
    assert example["get_order"](101)["refunded"] == refunded and len(example["TOOLS"]) == 12
    assert capsys.readouterr().out.splitlines()[-1] == "held by snow"
