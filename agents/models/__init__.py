"""The tables of this app. Import them from here."""

from agents.models.calls import Call
from agents.models.endpoints import (
    DEFAULT_DAILY_BUDGET,
    DEFAULT_TOKEN_LIMIT,
    AnswerFormat,
    Api,
    Endpoint,
    Panel,
    TokenParameter,
    validate_base_url,
)
from agents.models.keys import ApiKey
from agents.models.players import (
    BANNED,
    KEPT_FAILING,
    NAME_FIELDS,
    PAUSED_AT_RELEASE,
    PAUSED_BY_OWNER,
    UNCHECKED,
    Kind,
    Player,
    Players,
)

__all__ = [
    "BANNED",
    "DEFAULT_DAILY_BUDGET",
    "DEFAULT_TOKEN_LIMIT",
    "KEPT_FAILING",
    "NAME_FIELDS",
    "PAUSED_AT_RELEASE",
    "PAUSED_BY_OWNER",
    "UNCHECKED",
    "AnswerFormat",
    "Api",
    "ApiKey",
    "Call",
    "Endpoint",
    "Kind",
    "Panel",
    "Player",
    "Players",
    "TokenParameter",
    "validate_base_url",
]
