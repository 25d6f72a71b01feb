"""The views of `/register_model` and `/register_mgc_model`, which register a remote model."""

import re
from collections.abc import Callable
from typing import Annotated

import pydantic
from django.core.exceptions import RequestDataTooBig, ValidationError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from pydantic_core import PydanticCustomError

from agents import registration, team_keys
from agents.names import clean_name
from arena_lib import limits

MAX_DESCRIPTION_LENGTH = 5_000


class Registration(pydantic.BaseModel, strict=True, str_strip_whitespace=True):
    model_name: str
    description: Annotated[
        str | None, pydantic.Field(max_length=MAX_DESCRIPTION_LENGTH, pattern=r"^[^\x00]*$")
    ] = None
    email: Annotated[str, pydantic.StringConstraints(strip_whitespace=False, max_length=254)]
    """An email address or a team's key. A key's spelling matters, so it is kept as typed."""
    model_token: Annotated[
        str | None, pydantic.Field(max_length=200, pattern=r"^[A-Za-z0-9._~=:-]*$")
    ] = None
    """The token, limited to URL-safe characters because the stock client does not escape it."""
    small_category: bool = False
    tools: bool = False

    @pydantic.field_validator("email")
    @classmethod
    def _is_one_line(cls, email: str) -> str:
        if not (team_keys.looks_like_one(email) or re.fullmatch(r"[^\x00-\x1f]+", email.strip())):
            raise PydanticCustomError("email", "Give one line of text, such as an address.")
        return email

    @pydantic.field_validator("model_name", "description", "model_token")
    @classmethod
    def _holds_no_team_key(cls, text: str | None) -> str | None:
        """Refuse a key in the wrong field, where it would enter nothing and may be published."""
        if text and team_keys.holds_one(text):
            raise PydanticCustomError("team_key", "That is a team's key. Give it as the email.")
        return text


@csrf_exempt
def register_model(
    request: HttpRequest, register: Callable[..., str] = registration.register
) -> JsonResponse:
    if request.method != "POST":
        return JsonResponse(
            {"detail": "POST a JSON object."}, status=405, headers={"Allow": "POST"}
        )
    try:
        form = Registration.model_validate_json(request.body.removeprefix(b"\xef\xbb\xbf"))
        known = form.model_token and registration.authenticate(form.model_token)
        if known and known.banned:
            return _refusal(403, known.why_idle)
        if not known and (why := limits.NEW_MODELS.refusal(limits.address_of(request))):
            return _refusal(429, why)
        # A stored name stands, even if it has been changed or would not be accepted today.
        returning = known if known and known.answers_to(form.model_name) else None
        token = register(
            returning.name if returning else clean_name(form.model_name),
            form.description or "",
            form.email,
            form.model_token,
            form.small_category,
            limits.hashed_address(request),
        )
    except RequestDataTooBig:
        return _refusal(400, limits.BODY_TOO_LARGE)
    except pydantic.ValidationError as error:
        faults = (f"{(fault['loc'] or ['body'])[0]}: {fault['msg']}" for fault in error.errors())
        return _refusal(400, "; ".join(faults))
    except ValidationError as error:
        return _refusal(400, f"model_name: {error.message}")
    except registration.ClosedError as error:
        return _refusal(403, str(error))
    except registration.ClashError as error:
        return _refusal(409, str(error))
    if form.tools:
        registration.declare_tools(token)
    notice = {"notice": returning.rename_notice} if returning and returning.former_name else {}
    return JsonResponse({"model_token": token} | notice)


def _refusal(status: int, detail: str) -> JsonResponse:
    return JsonResponse({"detail": detail}, status=status)
