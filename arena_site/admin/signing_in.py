from typing import Any

from allauth.account.adapter import get_adapter
from django.contrib.admin.forms import AdminAuthenticationForm
from redis import RedisError


class ThrottledLoginForm(AdminAuthenticationForm):
    """Counts wrong passwords together with those given at the site's own sign-in page."""

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        given = {name: self.cleaned_data[name] for name in ("username", "password")}
        try:
            user = get_adapter(self.request).authenticate(self.request, **given)
        except RedisError:  # The counts are in the cache. Its outage must not lock the admins out.
            return super().clean()
        if user is None:
            raise self.get_invalid_login_error()
        self.confirm_login_allowed(user)
        self.user_cache = user
        return self.cleaned_data
