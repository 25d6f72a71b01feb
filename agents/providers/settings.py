"""How a model is called: one value for the form, `add-model`, `evaluate` and profiles."""

import json
import re
from pathlib import Path
from typing import Annotated, Any, Literal, get_args
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationInfo, field_validator

from agents import base_urls
from agents.providers import PROVIDERS, Provider, extra_headers, prices
from agents.providers.prices import Prices
from arena_games import prompts
from arena_games.prompts import templates
from arena_lib.mistakes import choice, looks_secret

Api = Literal["openai", "responses", "anthropic", "gemini"]
AnswerFormat = Literal["text", "tool", "json"]
TokenParameter = Literal["max_tokens", "max_completion_tokens"]
Price = Annotated[float, Field(ge=0, le=10**6)]

MAX_PARAMS_LENGTH = 20_000
MAX_TOKENS = 10**6
ANTHROPIC_TOKEN_LIMIT = 16_000
"""The token limit that is sent to Anthropic's API when none is set, since it requires one."""

_OUR_PARAMS = {
    **dict.fromkeys(("messages", "input", "contents"), "prompt or template"),
    **dict.fromkeys(("system", "instructions", "systemInstruction"), "system_prompt"),
    **dict.fromkeys(("api_key", "apiKey", "key"), "the key's own setting"),
    "system_instruction": "system_prompt",
    "generation_config": "generationConfig",  # Gemini would take it in place of our settings.
    **dict.fromkeys(("headers", "extra_headers"), "the setting for extra headers"),
    "model": "model",
    "stream": "stream",
}
_LIMIT_PARAMS = ("max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens")
_OPENAI_REASONING_MODEL = re.compile(r"o\d\b|gpt-[5-9]")
_NO_PROVIDER = Provider("", "")
_REQUEST_PATH = re.compile(r"/(?:chat/completions|responses|messages)$")
_CHOICES = {
    "provider": tuple(PROVIDERS),
    "api": get_args(Api),
    "prompt": prompts.FORMATS,
    "answer_format": get_args(AnswerFormat),
    "token_parameter": get_args(TokenParameter),
}


class Checked(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, hide_input_in_errors=True
    )


class ModelSettings(Checked):
    """The validated settings for calling and prompting a model.

    If the validation context has a `folder`, `template` names a file. Otherwise it is the text.
    """

    model: str = Field(default="", max_length=200, description="what the endpoint calls it")
    base_url: str | None = Field(default=None, max_length=500, description="as in https://host/v1")
    provider: str | None = Field(
        default=None, description=f"for its usual URL and key variable: {', '.join(PROVIDERS)}"
    )
    api_key_env: str | None = Field(default=None, description="the variable that holds the key")
    headers_env: dict[str, str] = Field(
        default={}, description="an extra header, and the variable that holds its value"
    )
    api: Api = Field(default="openai", description=", ".join(get_args(Api)))
    temperature: float | None = Field(default=None, ge=0, le=2, description="from 0 to 2")
    max_tokens: int | None = Field(
        default=None, ge=1, le=MAX_TOKENS, description="for a reply and its reasoning"
    )
    token_parameter: TokenParameter | None = Field(
        default=None,
        validate_default=True,
        description="max_tokens or max_completion_tokens, in chat completions",
    )
    params: dict[str, JsonValue] = Field(default={}, description="merged into the request's body")
    stream: bool = Field(default=False, description="ask for the reply as a stream")
    system_prompt: str | None = Field(
        default=None, max_length=50_000, description="in place of the usual one"
    )
    prompt: prompts.Format = Field(default="compact", description=", ".join(prompts.FORMATS))
    legal_moves: bool = Field(default=True, description="false leaves them out of the prompt")
    template: str | None = Field(default=None, description="a file with a prompt of your own")
    answer_format: AnswerFormat = Field(
        default="text", description="text, tool (a tool call) or json (a JSON schema)"
    )
    input_price: Price | None = Field(default=None, description="USD a million tokens")
    output_price: Price | None = Field(default=None, description="USD a million tokens")

    @property
    def url(self) -> str:
        if not self.base_url and self.provider == "gemini" and self.api == "openai":
            return f"{self._defaults.url}/openai"
        return (self.base_url or self._defaults.url).rstrip("/")

    @property
    def key_variable(self) -> str | None:
        """The name of the environment variable that holds the key.

        It is never guessed from the URL: a wrong guess would hand a key to a stranger.
        """
        return self.api_key_env or self._defaults.key_variable

    @property
    def limit_in_params(self) -> int | None:
        nested = self.params.get("generationConfig")
        params = self.params | (nested if isinstance(nested, dict) else {})
        limits = (params.get(name) for name in _LIMIT_PARAMS)
        return next((limit for limit in limits if isinstance(limit, int)), None)

    @property
    def token_limit(self) -> int | None:
        """The limit that is sent, wherever it was set."""
        required = ANTHROPIC_TOKEN_LIMIT if self.api == "anthropic" else None
        return self.limit_in_params or self.max_tokens or required

    @property
    def drops_token_limit(self) -> bool:
        """Whether a null in `params` keeps the token limit from being sent."""
        nested = self.params.get("generationConfig", {})
        if self.api == "gemini":
            is_dropped = not isinstance(nested, dict) or nested.get("maxOutputTokens", 1) is None
        else:
            names = {"responses": "max_output_tokens", "anthropic": "max_tokens"}
            name = names.get(self.api, self.token_parameter or "max_tokens")
            is_dropped = self.params.get(name, 1) is None
        return is_dropped and self.limit_in_params is None

    @property
    def prices(self) -> Prices | None:
        return prices.find(self.url, self.model, self.input_price, self.output_price, self.params)

    @property
    def style(self) -> prompts.Style:
        system = prompts.DEFAULT_SYSTEM_PROMPT if self.system_prompt is None else self.system_prompt
        return prompts.Style(self.prompt, self.legal_moves, self.template or "", system)

    @property
    def play(self) -> list[object]:
        """All that decides how the model plays. A rating holds for one value of this."""
        called = [self.url, self.model, self.api, self.temperature, self.max_tokens, self.params]
        prompted = [self.system_prompt, self.prompt, self.legal_moves, self.template]
        # Runs order their contestants by a hash of this, which the default must leave as it was.
        return [*called, *prompted, *([] if self.answer_format == "text" else [self.answer_format])]

    @property
    def _defaults(self) -> Provider:
        return PROVIDERS.get(self.provider or "", _NO_PROVIDER)

    @field_validator("model")
    @classmethod
    def _one_line(cls, text: str) -> str:
        if not text.isprintable():
            raise ValueError("must be one line of printable characters.")
        return text.strip()

    @field_validator(*_CHOICES, mode="before")
    @classmethod
    def _known(cls, value: object, info: ValidationInfo) -> str | None:
        return None if value is None else choice(value, _CHOICES[str(info.field_name)])

    @field_validator("token_parameter")
    @classmethod
    def _usual_parameter(cls, name: str | None, info: ValidationInfo) -> str | None:
        """Choose the name under which the token limit is sent, if none was given.

        OpenAI's reasoning models refuse `max_tokens`, and some servers know only that.
        """
        if name or not (model := info.data.get("model")):
            return name
        url = (info.data.get("base_url") or "").rstrip("/")
        if url == PROVIDERS["openai"].url or _OPENAI_REASONING_MODEL.match(model):
            return "max_completion_tokens"
        return PROVIDERS.get(info.data.get("provider") or "", _NO_PROVIDER).token_parameter

    @field_validator("api_key_env")
    @classmethod
    def _names_a_variable(cls, name: str | None) -> str | None:
        if name is not None and not _is_a_variable(name):
            raise ValueError(
                "must be the name of an environment variable, such as MY_API_KEY, "
                "with no $. The key itself never goes here."
            )
        return name

    @field_validator("headers_env")
    @classmethod
    def _headers_and_variables(cls, variables: dict[str, str]) -> dict[str, str]:
        extra_headers.check_names(variables)
        if not all(map(_is_a_variable, variables.values())):
            raise ValueError(
                "must give each header the name of an environment variable, such as MY_WORKSPACE, "
                "with no $. The value itself never goes here."
            )
        return variables

    @field_validator("base_url")
    @classmethod
    def _plain_url(cls, url: str | None) -> str | None:
        if url is None:
            return None
        if fault := base_urls.fault_in(url := url.strip(), "A key has a setting of its own."):
            raise ValueError(fault)
        if path := _REQUEST_PATH.search(urlsplit(url).path.rstrip("/")):
            raise ValueError(f"must stop before {path[0]}, as in https://host/v1.")
        return url

    @field_validator("params")
    @classmethod
    def _sendable(cls, params: dict[str, Any]) -> dict[str, Any]:
        for name in params.keys() & _OUR_PARAMS.keys():
            raise ValueError(f"cannot hold {name}. Use {_OUR_PARAMS[name]} for that.")
        try:
            text = json.dumps(params, allow_nan=False)
        except ValueError:
            raise ValueError("can hold only finite numbers.") from None
        if len(text) > MAX_PARAMS_LENGTH:
            raise ValueError(f"may have {MAX_PARAMS_LENGTH:,} characters as JSON.")
        if "\\u0000" in text:
            raise ValueError("cannot hold a null character.")
        return params

    @field_validator("legal_moves")
    @classmethod
    def _can_be_left_out(cls, shown: bool, info: ValidationInfo) -> bool:
        prompts.Style(info.data.get("prompt", "compact"), shown)
        return shown

    @field_validator("template")
    @classmethod
    def _template_text(cls, value: str | None, info: ValidationInfo) -> str | None:
        if not value:
            return None
        if folder := (info.context or {}).get("folder"):
            return templates.read(folder / Path(value).expanduser())
        return templates.check(value)


def _is_a_variable(name: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]{0,99}", name)) and not looks_secret(name)
