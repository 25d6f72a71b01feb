"""An endpoint's answers to the first turn of tic-tac-toe, whose text must not simply be played."""

import json

from agents.providers.answers import Response, interpret
from agents.providers.apis import chat_completions
from agents.providers.redaction import Secrets
from arena_games import Reply
from tests.harness.endpoint import completion


def _error(code):
    return 400, json.dumps({"error": {"code": code, "message": f"{code} in messages[1]"}})


def _calls(text, *arguments):
    functions = enumerate({"name": "play", "arguments": each} for each in arguments)
    calls = [{"id": str(n), "type": "function", "function": each} for n, each in functions]
    return completion(text, "tool_calls", tool_calls=calls)


AWKWARD = {
    "cut-off": completion("I could play [4]", "length"),
    "thinks": completion("<think>Not [0].</think>I play [4]"),
    "thinks-apart": completion("[4]", reasoning_content="Not [0]."),
    "only-thinks": completion("<think>Perhaps [0]"),
    "runs-on": completion("[4]<|im_end|>\n<|im_start|>assistant\n[8]"),
    "filtered": completion("[4]", "content_filter"),
    "refuses": completion(None, refusal="I will not play [4]"),
    "too-long": _error("context_length_exceeded"),
    "calls": _calls("Not [0].", '{"cell": 4}'),
    "calls-twice": _calls(None, '{"move": 4}', '{"move": 0}'),
}


def as_the_site_plays(status, body):
    """Return the text and the verdict that the site takes from an answer."""
    taken = interpret(chat_completions, Response(status, body.encode()), Secrets())
    reply = Reply(taken.reply)
    reply.verdict = taken.verdict
    return reply
