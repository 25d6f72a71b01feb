"""The well-known endpoints, as the model form's presets and a profile's `provider`."""

from typing import NamedTuple


class Provider(NamedTuple):
    name: str
    url: str
    key_variable: str | None = None
    token_parameter: str = "max_tokens"


PROVIDERS = {
    provider.name.lower(): provider
    for provider in (
        Provider("OpenRouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
        Provider("OpenAI", "https://api.openai.com/v1", "OPENAI_API_KEY", "max_completion_tokens"),
        Provider("Anthropic", "https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"),
        Provider("vLLM", "http://localhost:8000/v1"),
        Provider("Ollama", "http://localhost:11434/v1"),
    )
}
