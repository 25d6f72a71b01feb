import pytest

from tests.harness.cups import Cup


@pytest.fixture
def new_cup(db):
    return Cup


@pytest.fixture
def cup(new_cup):
    return new_cup()
