"""A shop's tools, which note every call that they get, and ways to talk to an agent."""

from langgraph.types import Command

from support import scripted

ORDERS = {"A1": 40, "A2": 15, "A3": 99}


class Shop:
    def __init__(self):
        self.calls = []

        def orders() -> dict[str, int]:
            """Every order's price."""
            self.calls.append("orders")
            return ORDERS

        def refund(order: str, amount: int) -> str:
            """Pay money back."""
            self.calls.append((order, amount))
            return f"refunded {amount}"

        self.tools = [orders, refund]


def thread(name="1"):
    return {"configurable": {"thread_id": name}}


def say(graph, text, name="1"):
    return graph.invoke({"messages": [("user", text)]}, thread(name))


def deciding(kind, **more):
    return Command(resume={"decisions": [{"type": kind, **more}]})


def asked_about(state):
    [request] = state["__interrupt__"][0].value["action_requests"]
    return request["name"], request["args"]


def recording(*replies, **fields):
    """A scripted model, and the list to which each prompt is added as its messages' texts."""
    prompts = []

    def noting(reply):
        def answer(messages):
            prompts.append([message.text for message in messages])
            return reply(messages) if callable(reply) else reply

        return answer

    return scripted(*map(noting, replies), **fields), prompts
