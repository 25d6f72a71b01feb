"""Model settings, and what each provider's API says and charges. None of it needs Django.

The well-known providers here are the model form's presets and a profile's `provider`.
"""

from typing import NamedTuple


class Provider(NamedTuple):
    name: str
    url: str
    key_variable: str | None = None
    token_parameter: str = "max_tokens"
    api: str = "openai"
    """The provider's native API, which the form's preset chooses. All take chat completions too."""


PROVIDERS = {
    provider.name.lower(): provider
    for provider in (
        Provider("OpenRouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
        Provider("OpenAI", "https://api.openai.com/v1", "OPENAI_API_KEY", "max_completion_tokens"),
        Provider("Anthropic", "https://api.anthropic.com/v1", "ANTHROPIC_API_KEY", api="anthropic"),
        Provider(
            "Gemini",
            "https://generativelanguage.googleapis.com/v1beta",
            "GEMINI_API_KEY",
            api="gemini",
        ),
        Provider("vLLM", "http://localhost:8000/v1"),
        Provider("Ollama", "http://localhost:11434/v1"),
    )
}
