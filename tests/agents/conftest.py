import pytest
from django.core.cache import cache


@pytest.fixture(autouse=True)
def _fresh_throttles():
    cache.clear()


@pytest.fixture
def researcher(client, django_user_model):
    user = django_user_model.objects.create(username="researcher")
    client.force_login(user)
    return user
