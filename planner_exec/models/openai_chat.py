"""A chat model that speaks the OpenAI protocol. Importing this imports langchain_openai."""

from dataclasses import dataclass

from langchain_openai.chat_models.base import BaseChatOpenAI

from planner_exec.messages import tool_schema
from planner_exec.models.base import Question
from planner_exec.models.chat import ChatModel


@dataclass(kw_only=True, eq=False)
class OpenAIModel(ChatModel):
    chat: BaseChatOpenAI

    def _prepared(self, question: Question) -> BaseChatOpenAI:
        chat = super()._prepared(question)
        assert isinstance(chat, BaseChatOpenAI)
        if question.prompt.schema is None:
            return chat
        # As an argument, a format makes the SDK parse the reply, and raise if it was cut off.
        body = dict(chat.extra_body or {})
        held_to = {"name": "reply", "schema": question.prompt.schema}
        if chat._use_responses_api(
            {**chat.model_kwargs, "tools": [*map(tool_schema, question.prompt.tools)]}
        ):
            body["text"] = {**body.get("text", {}), "format": {"type": "json_schema", **held_to}}
        else:
            body["response_format"] = {"type": "json_schema", "json_schema": held_to}
        return chat.model_copy(update={"extra_body": body})
