"""Turning an endpoint's HTTP answer, which may hold anything at all, into an outcome."""

import html
import io
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from agents.providers import failures
from agents.providers.apis.contract import DONE, MISSHAPEN, Answer, Api, Json
from agents.providers.outcomes import Completion, EndpointError, Outcome, Usage
from agents.providers.redaction import Secrets
from arena_games.model_reply import MALFORMED, MODEL_REFUSED, PROMPT_REFUSED
from arena_games.replies import tool_calls

MAX_BODY_BYTES = 4 * 2**20
"""The limit of an answer that is not a stream, and of one event in a stream."""
MAX_REASONING_LENGTH = 200_000
_STREAM = re.compile(rb"\s*+(?:data|event|id|retry|):")
_COUNTS_TOKENS = re.compile(rb'(?:_tokens|TokenCount)": ?[1-9]')
_WEB_PAGE = re.compile(r"\s*+(?:<\?xml[^>]*+>\s*+)?<(?:!doctype|!--|html|head|body)", re.IGNORECASE)
_HEADING = re.compile(r"<(?:title|h1)[^<>]*+>([^<]++)", re.IGNORECASE)
_EXCERPT_LENGTH = 400
_SEARCHED_FOR_KEY = 50_000
"""How many characters at an error's start are searched for secrets.

It is more than an excerpt and any escaped key together.
"""
_NO_TEXT = "The model used tokens, but its answer has no text."
_ONLY_REASONING = (
    "The answer has no text: the server sent all that the model wrote as reasoning (as in "
    "reasoning_content), which is never played. Its reasoning parser probably does not fit the "
    "model, so change that or switch it off."
)


@dataclass(frozen=True)
class Response:
    status: int
    content: bytes
    headers: Mapping[str, str] = field(default_factory=dict)
    """The HTTP headers, which are looked up by their names in lower case."""


def interpret(api: Api, response: Response, secrets: Secrets) -> Completion:
    """Return the completion that ends the turn, or else raise `EndpointError`."""
    status = response.status
    if 300 <= status < 400:
        raise EndpointError(f"HTTP {status}: redirects are not followed", retryable=False)
    try:
        body = _body(api, response)
        if error := _error_in(body):
            said = excerpt(_in_words(error), secrets)
            return _failure(response, error, said, api.usage(body))
        if status == 200:
            return _completion(api, body, secrets)
    except MISSHAPEN:
        if status == 200:
            said = _describe_body(response, secrets)
            message = f"The answer is not {api.NAME}: {said}"
            raise EndpointError(message, billable=_model_may_have_run(response)) from None
        body = {}
    # Some servers put an error's fields at the top, and a proxy sends a page.
    said = excerpt(_in_words(body), secrets) if body else _describe_body(response, secrets)
    whole = excerpt(response.content.decode(errors="replace"), secrets)
    return _failure(response, {"message": whole} | body, said, Usage())


def _model_may_have_run(response: Response) -> bool:
    """Return whether a failed answer counts tokens, or is a stream that had begun."""
    content = response.content
    has_begun = (
        bool(_STREAM.match(content)) and content.count(b"data:") - content.count(b"[DONE]") > 1
    )
    return response.status == 200 and (has_begun or bool(_COUNTS_TOKENS.search(content)))


def _describe_body(response: Response, secrets: Secrets) -> str:
    """Return what an answer that is not the API's says, for an error message."""
    text = response.content.decode(errors="replace")
    return _describe_page(text, secrets) if _WEB_PAGE.match(text) else excerpt(text, secrets)


def excerpt(text: str, secrets: Secrets) -> str:
    """Return the start of an error's text, with secrets redacted, safe to store and to print."""
    hidden = secrets.out_of_error(text.strip()[:_SEARCHED_FOR_KEY])
    # Dropping what cannot be printed may join the parts of a key, so it is looked for again.
    shown = secrets.out_of_error("".join(filter(str.isprintable, " ".join(hidden.split()))))
    return shown[:_EXCERPT_LENGTH] or "an empty body"


def _describe_page(page: str, secrets: Secrets) -> str:
    """Describe an HTML answer by its title, since its markup would tell the reader nothing.

    A wrong URL or a proxy gives such an answer.
    """
    heading = _HEADING.search(page[:_SEARCHED_FOR_KEY])
    title = f' titled "{excerpt(html.unescape(heading[1]), secrets)}"' if heading else ""
    return f"a web page{title}. Check the base URL, and that the server is up."


def storable(text: str) -> str:
    """Return the text without NULs and lone surrogates, which Postgres cannot store."""
    return text.replace("\0", "").encode(errors="replace").decode()


def _body(api: Api, response: Response) -> Json:
    if _STREAM.match(response.content):  # Servers mislabel streams, and errors in place of them.
        return api.assemble(_events(response.content))
    body = _bounded_json(response.content.decode(errors="replace"))
    return {**(body[0] if isinstance(body, list) else body)}  # Gemini lists its one error.


def _events(content: bytes) -> Iterator[Json]:
    """Yield the data of each server-sent event."""
    # An event counts only once a blank line follows it, which servers forget after the last.
    ending = ["\n"] if content[-100:].rstrip().endswith(DONE.encode()) else []
    lines: list[str] = []
    for line in chain(io.TextIOWrapper(io.BytesIO(content), "utf-8", errors="replace"), ending):
        if line.startswith("data:"):
            lines.append(line[5:])
        elif line == "\n":
            if data := "".join(lines).strip():
                yield {"type": DONE} if data == DONE else _bounded_json(data)
            lines = []


def _bounded_json(text: str) -> Any:
    """Parse JSON, unless it is too long. Parsed, it can take 25 times the memory of its text."""
    if len(text) > MAX_BODY_BYTES:
        raise ValueError("It is too long.")
    return json.loads(text)


def _error_in(body: Json) -> Json:
    error = body.get("error") or (body.get("choices") or [{}])[0].get("error")
    if not error:
        return {}
    fields = error if isinstance(error, dict) else {"message": error}
    return {"error_type": body.get("error_type")} | fields if "error_type" in body else fields


def _in_words(error: object) -> str:
    """Return an error's message with its code, or its JSON if it has no message."""
    if isinstance(error, list):  # FastAPI lists each field that it refuses.
        return " ".join(map(_in_words, error[:10]))
    if not isinstance(error, dict):
        return str(error)
    message = next(filter(None, map(error.get, ("message", "msg", "detail", "error"))), None)
    if message is None:
        return json.dumps(error, ensure_ascii=False)
    words, metadata = _in_words(message), error.get("metadata")
    if isinstance(metadata, dict) and metadata.get("raw"):  # OpenRouter quotes its own provider.
        words += f": {_in_words(_parsed(metadata['raw']))}"
    names = (error.get(key) for key in ("code", "status", "type"))
    code = next((name for name in names if isinstance(name, str) and not name.isdecimal()), "")
    return f"{words} ({code})" if code else words


def _parsed(text: object) -> object:
    try:
        return json.loads(str(text))
    except ValueError:
        return text


def _failure(response: Response, error: Json, said: str, usage: Usage) -> Completion:
    status = response.status
    message = f"HTTP {status}: {said}"
    wait = failures.retry_after(response.headers, error)
    outcome = failures.of_error(status, error, wait)
    if outcome is Outcome.CUT_OFF:
        return Completion("", "length", usage=usage, cut_off=True, provider_error=message)
    if outcome is Outcome.REFUSED:
        charged = Usage(0, 0) if usage == Usage() else usage
        return Completion("", "refused", PROMPT_REFUSED, usage=charged, provider_error=message)
    if outcome is Outcome.MALFORMED:
        return Completion("", "malformed", MALFORMED, usage=usage, provider_error=message)
    raise EndpointError(
        message,
        retryable=outcome is Outcome.TRY_AGAIN or (status == 402 and wait > 0),
        retry_after=wait,
        billable=usage.prompt_tokens is not None or _model_may_have_run(response),
        usage=usage,
        answered=True,
        may_be_the_prompt=failures.may_be_the_prompt(status, error),
    )


def _completion(api: Api, body: Json, secrets: Secrets) -> Completion:
    answer, usage = api.read(body), api.usage(body)

    def clean(text: str) -> str:
        return secrets.out_of_reply(storable(text))

    outcome = failures.of_finish(answer.finish_reason)
    finish = clean(answer.finish_reason)[:40]
    ended = excerpt(finish, secrets)
    if outcome is Outcome.TRY_AGAIN:
        message = f"The answer is not {api.NAME} that ended normally: {ended}."
        raise EndpointError(message, billable=True, usage=usage, answered=True)
    if outcome is Outcome.BROKEN:
        message = f"The provider has limited or disabled the account: {ended}."
        raise EndpointError(message, retryable=False, usage=usage, answered=True)
    text, reasoning, problem = answer.text, answer.reasoning, ""
    has_calls = answer.tool_calls or failures.announces_a_tool_call(finish)
    if outcome is Outcome.REPLY and has_calls:
        if reply := tool_calls.as_reply(answer.tool_calls):
            # What a model writes beside its call is neither a move nor speech.
            text, reasoning = reply, "\n\n".join(filter(None, (reasoning, text.strip())))
        else:
            outcome = Outcome.MALFORMED
            text = tool_calls.written_out(text, answer.tool_calls)
    elif outcome is Outcome.REPLY and not text.strip():
        problem = _why_no_text(answer, usage)
    refusals = {Outcome.REFUSED: MODEL_REFUSED, Outcome.MALFORMED: MALFORMED}
    version = body.get("model") or body.get("modelVersion")
    return Completion(
        text=clean(text),
        finish_reason=finish,
        refusal=refusals.get(outcome, ""),
        reasoning=clean(reasoning)[:MAX_REASONING_LENGTH],
        usage=usage,
        cut_off=outcome is Outcome.CUT_OFF,
        model_version=clean(version)[:200] if isinstance(version, str) else "",
        provider_error=f"The reply ended with {ended}." if outcome in refusals else problem,
        continuation=answer.continuation,
    )


def _why_no_text(answer: Answer, usage: Usage) -> str:
    """Explain an answer that has no text, or raise `EndpointError` if the model never ran."""
    if answer.reasoning.strip():
        return _ONLY_REASONING
    if usage.completion_tokens:
        return _NO_TEXT
    message = "The answer is empty and took no tokens, as when a server is still starting."
    raise EndpointError(message, usage=usage, answered=True, may_be_the_prompt=True)
