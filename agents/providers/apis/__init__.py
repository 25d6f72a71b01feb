"""The four APIs. Each module says where a request goes, builds its body, and reads the answer.

The makers' SDKs raise on shapes that real servers send, and add the operator's own keys to any
request. So the modules read the JSON themselves, and may raise any of `MISSHAPEN` on it.
"""

from agents.providers.apis import chat_completions, gemini, messages, responses
from agents.providers.apis.contract import Api

APIS: dict[str, Api] = {
    "openai": chat_completions,
    "responses": responses,
    "anthropic": messages,
    "gemini": gemini,
}
