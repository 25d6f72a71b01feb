import pytest
from django.core.cache import cache

from tests.harness.researcher import KEY, REMOTE


@pytest.fixture(autouse=True)
def _fresh_throttles():
    cache.clear()


@pytest.fixture
def researcher(client, django_user_model):
    user = django_user_model.objects.create(username="researcher")
    client.force_login(user)
    return user


@pytest.fixture
def hosted(endpoint, researcher, settings):
    """The form for a hosted model."""
    settings.ARENA_ALLOW_PRIVATE_ENDPOINTS = True
    return REMOTE | {
        "kind": "hosted",
        "base_url": endpoint.url,
        "model": "m",
        "key": KEY,
        "system_prompt": "Win.\r\nPlease.",
        "token_parameter": "max_tokens",
        "matches_at_once": 2,
    }
