"""A chat model behind an OpenAI-compatible endpoint, through the official client."""

import re
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import httpx2
import openai
from openai.types.chat import ChatCompletionMessageParam
from pydantic import BaseModel, Field, NonNegativeInt, ValidationError

from termloom.candidates.providers import provider
from termloom.candidates.providers.provider import Replies, Reply, TermQuestion
from termloom.formats import language_name
from termloom.settings import Settings

# A token is at least a byte long, and a server's chat template adds a few to each message.
TEMPLATE_TOKENS_PER_MESSAGE = 16
STATUSES_ABOUT_THE_TERM = 400, 413, 422
INSTRUCTION = (
    "You translate technical terms from {source} into {target} for a terminology. "
    "Follow the wording and the capitals of the earlier translations. "
    "A definition only tells you what the term means: do not translate it. "
    "Reply with the {target} term alone."
)

_THOUGHTS = re.compile(r"\A.*</think>", re.DOTALL)


# The client does not check what a server sends, so these name the fields that are relied on.
class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Alternative(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _TokenCount(BaseModel):
    total_tokens: NonNegativeInt | None = None


class _Completion(BaseModel):
    choices: list[_Alternative] = Field(min_length=1)
    usage: _TokenCount | None = None


class ChatProvider:
    # Together in one prompt, one term's examples could give another's answer away.
    terms_per_request = 1

    def __init__(self, settings: Settings, languages: tuple[str, str]) -> None:
        self._model, self._reply_tokens = settings.chat_model, settings.chat_reply_tokens
        self._instruction = INSTRUCTION.format(
            source=language_name(languages[0]), target=language_name(languages[1])
        )
        self._options: dict[str, Any] = {"max_tokens": self._reply_tokens, "temperature": 0}
        self._client = openai.OpenAI(
            base_url=settings.chat_url,
            api_key=settings.chat_key.get_secret_value(),
            timeout=settings.engine_timeout_seconds,
            max_retries=0,
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )

    def highest_cost(self, questions: Sequence[TermQuestion]) -> int:
        (question,) = questions
        sizes = [len(str(message["content"]).encode()) for message in self._messages(question)]
        return sum(sizes) + TEMPLATE_TOKENS_PER_MESSAGE * len(sizes) + self._reply_tokens

    def ask(self, questions: Sequence[TermQuestion]) -> Replies:
        (question,) = questions
        try:
            completion = _Completion.model_validate_json(self._complete(question))
        except ValidationError:
            raise provider.unreadable() from None
        except openai.APIConnectionError as error:
            never_sent = isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout)
            raise (provider.unreachable() if never_sent else provider.unanswered()) from None
        except openai.APIStatusError as error:
            if error.code == "insufficient_quota":
                raise provider.out_of_credit() from None
            if error.status_code in STATUSES_ABOUT_THE_TERM:
                return Replies([Reply(_words_of(error), "It refused this term.")], cost=0)
            raise provider.failed_with(error.status_code, _words_of(error), _wait_asked(error)) from None
        cost = completion.usage.total_tokens if completion.usage else None
        return Replies([_reply(completion.choices[0])], cost)

    def close(self) -> None:
        self._client.close()

    def _complete(self, question: TermQuestion) -> bytes:
        create = self._client.chat.completions.with_raw_response.create
        try:
            return create(model=self._model, messages=self._messages(question), **self._options).content
        except openai.BadRequestError as error:
            if error.param not in ("max_tokens", "temperature") or error.param not in self._options:
                raise
        # OpenAI's reasoning models refuse those two. Not every local server heeds the newer name.
        self._options = {"max_completion_tokens": self._reply_tokens}
        return self._complete(question)

    def _messages(self, question: TermQuestion) -> list[ChatCompletionMessageParam]:
        messages: list[ChatCompletionMessageParam] = [{"role": "system", "content": self._instruction}]
        for source, target in question.examples:
            messages.append({"role": "user", "content": f"Term: {source}"})
            messages.append({"role": "assistant", "content": target})
        definition = f"Definition: {question.definition}\n" if question.definition else ""
        return [*messages, {"role": "user", "content": f"{definition}Term: {question.term}"}]


def _reply(choice: _Alternative) -> Reply:
    text = _THOUGHTS.sub("", choice.message.content or "")
    if choice.message.refusal or choice.finish_reason == "content_filter":
        return Reply(choice.message.refusal or "", "It refused this term.")
    if choice.finish_reason == "length":
        return Reply(text, "The reply ran past the limit of tokens.")
    return Reply(text)


def _words_of(error: openai.APIStatusError) -> str:
    return str(error.body.get("message", "")) if isinstance(error.body, dict) else ""


def _wait_asked(error: openai.APIStatusError) -> timedelta:
    seconds = error.response.headers.get("retry-after", "")
    return timedelta(seconds=float(seconds) if re.fullmatch(r"[0-9]{1,6}(\.[0-9]+)?", seconds) else 0)
