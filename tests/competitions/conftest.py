import random

import pytest

from tests.harness.cups import Cup


@pytest.fixture
def new_cup(db, monkeypatch):
    """Seats are drawn the same way each time, since the fit has a term for each seat."""
    monkeypatch.setattr("competitions.matchmaking.ladder._chance", random.Random(0))
    return Cup


@pytest.fixture
def cup(new_cup):
    return new_cup()
