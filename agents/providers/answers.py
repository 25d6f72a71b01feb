"""Turning an endpoint's HTTP answer, which may hold anything at all, into an outcome."""

import html
import json
import re
from collections.abc import Iterator

import httpx2

from agents.providers import failures, redaction
from agents.providers.apis import MISSHAPEN, Api, Json
from agents.providers.outcomes import Completion, EndpointError, Outcome, Usage

MAX_REASONING_LENGTH = 200_000
_STREAM = re.compile(rb"\s*+(?:data|event|id|retry|):")
_WEB_PAGE = re.compile(r"\s*+(?:<\?xml[^>]*+>\s*+)?<(?:!doctype|!--|html|head|body)", re.IGNORECASE)
_HEADING = re.compile(r"<(?:title|h1)[^<>]*+>([^<]++)", re.IGNORECASE)
_EXCERPT_LENGTH = 400
_SEARCHED_FOR_KEY = 50_000
"""Of an error's start. It is longer than an excerpt and any escaped key together."""


def interpret(api: Api, response: httpx2.Response, key: str) -> Completion:
    """Raises `EndpointError` unless the turn is over."""
    text, status = response.content.decode(errors="replace"), response.status_code
    said = _describe_page(text, key) if _WEB_PAGE.match(text) else excerpt(text, key)
    if response.is_redirect:
        raise EndpointError(f"HTTP {status}: redirects are not followed", retryable=False)
    try:
        body = _body(api, response)
        if error := _error_in(body):
            if status == 200:
                said = excerpt(json.dumps(error, ensure_ascii=False), key)
            return _failure(response, error, said, api.usage(body))
        if status == 200:
            return _completion(api, body, key)
    except MISSHAPEN:
        if status == 200:
            raise EndpointError(f"The answer is not {api.NAME}: {said}") from None
        body = {}
    # Some servers put an error's fields at the top, and a proxy sends a page.
    return _failure(response, {"message": excerpt(text, key)} | body, said, Usage())


def excerpt(text: str, key: str) -> str:
    """The start of an error, fit to store and to print."""
    hidden = redaction.from_error(text.strip()[:_SEARCHED_FOR_KEY], key)[:_EXCERPT_LENGTH]
    shown = "".join(filter(str.isprintable, " ".join(hidden.split())))
    return shown or "an empty body"


def _describe_page(page: str, key: str) -> str:
    """A wrong URL or a proxy gives a web page, whose markup tells its reader nothing."""
    heading = _HEADING.search(page[:_SEARCHED_FOR_KEY])
    title = f' titled "{excerpt(html.unescape(heading[1]), key)}"' if heading else ""
    return f"a web page{title}. Check the base URL, and that the server is up."


def storable(text: str) -> str:
    """Postgres text takes neither NUL nor a lone surrogate."""
    return text.replace("\0", "").encode(errors="replace").decode()


def _body(api: Api, response: httpx2.Response) -> Json:
    if _STREAM.match(response.content):  # Servers mislabel streams, and errors in place of them.
        return api.assemble(_events(response.content))
    body = json.loads(response.content.decode(errors="replace"))
    return {**(body[0] if isinstance(body, list) else body)}  # Gemini lists its one error.


def _events(content: bytes) -> Iterator[Json]:
    labelled = httpx2.Response(
        200,
        headers={"content-type": "text/event-stream"},
        content=content,
        request=httpx2.Request("POST", "/"),
    )
    for event in httpx2.EventSource(labelled, max_event_size=None):
        if event.data.strip() not in ("", "[DONE]"):
            yield json.loads(event.data)


def _error_in(body: Json) -> Json:
    error = body.get("error") or (body.get("choices") or [{}])[0].get("error")
    if not error:
        return {}
    fields = error if isinstance(error, dict) else {"message": error}
    return {"error_type": body.get("error_type")} | fields if "error_type" in body else fields


def _failure(response: httpx2.Response, error: Json, said: str, usage: Usage) -> Completion:
    status = response.status_code
    message = f"HTTP {status}: {said}"
    outcome = failures.of_error(status, error)
    if outcome is Outcome.CUT_OFF:
        return Completion("", "length", usage=usage, cut_off=True, provider_error=message)
    if outcome is Outcome.REFUSED:
        refusal = "The provider refused the prompt."
        charged = Usage(0, 0) if usage == Usage() else usage
        return Completion("", "refused", refusal, usage=charged, provider_error=message)
    wait = failures.retry_after(response.headers, error)
    raise EndpointError(
        message,
        retryable=outcome is Outcome.TRY_AGAIN or (status == 402 and wait > 0),
        retry_after=wait,
        billable=usage.prompt_tokens is not None,
        usage=usage,
        answered=True,
    )


def _completion(api: Api, body: Json, key: str) -> Completion:
    answer, usage = api.read(body), api.usage(body)

    def clean(text: str) -> str:
        return redaction.from_reply(storable(text), key)

    outcome, finish = failures.of_finish(answer.finish_reason), clean(answer.finish_reason)[:40]
    if outcome is Outcome.TRY_AGAIN:
        message = f"The answer is not {api.NAME} that ended normally: {excerpt(finish, key)}."
        raise EndpointError(message, billable=True, usage=usage, answered=True)
    version = body.get("model") or body.get("modelVersion")
    refused = outcome is Outcome.REFUSED
    return Completion(
        text=clean(answer.text),
        finish_reason=finish,
        refusal="The model refused the prompt." if refused else "",
        reasoning=clean(answer.reasoning)[:MAX_REASONING_LENGTH],
        usage=usage,
        cut_off=outcome is Outcome.CUT_OFF,
        model_version=clean(version)[:200] if isinstance(version, str) else "",
        provider_error=f"The reply ended with {excerpt(finish, key)}." if refused else "",
    )
