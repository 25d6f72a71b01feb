"""Authentication by API key. It works in the API and the event stream, and on no page."""

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from ninja.errors import HttpError
from ninja.security import HttpBearer

from agents import api_keys, team_keys
from arena_site.pages.content_security import Handler

_PATHS = ("/api/v1/", "/events")
_WHERE = "Make one at /account/."
CHALLENGE = "Bearer"


def sign_in_by_key(get_response: Handler) -> Handler:
    """Return middleware that signs a request in as the account that owns its API key.

    A key that does not work is refused, and never ignored.
    """

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path.startswith(_PATHS) and _has_api_key(request):
            if (account := api_keys.holder_of(_bearer_token(request))) is None:
                detail = f"That API key is unknown or has been revoked. {_WHERE}"
                headers = {"WWW-Authenticate": CHALLENGE}
                return JsonResponse({"detail": detail}, status=401, headers=headers)
            request.user = account
        return get_response(request)

    return middleware


class AccountKey(HttpBearer):
    """Requires an API key. A cookie will not do, since these routes have no check against CSRF."""

    def __call__(self, request: HttpRequest) -> User:
        return self.authenticate(request, _bearer_token(request))

    def authenticate(self, request: HttpRequest, token: str) -> User:
        if _has_api_key(request) and isinstance(request.user, User):
            return request.user
        if team_keys.holds_one(token):
            raise HttpError(401, f"That is a team's key, and this needs an account's. {_WHERE}")
        raise HttpError(
            401,
            f"Send an API key, which begins with {api_keys.PREFIX}, in the header "
            f"Authorization: Bearer KEY. {_WHERE}",
        )


def _has_api_key(request: HttpRequest) -> bool:
    return _bearer_token(request).startswith(api_keys.PREFIX)


def _bearer_token(request: HttpRequest) -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""
