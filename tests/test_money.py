import pytest

from arena_lib import money


@pytest.mark.parametrize(
    ("usd", "exactly", "at_least"),
    [
        (0, "$0.00", "$0.00"),
        (2, "$2.00", "$2.00"),
        (0.004, "$0.004", "$0.004"),
        (0.000123, "$0.000123", "$0.00013"),
        (0.1 + 0.2, "$0.30", "$0.30"),
        (1234.561, "$1,234.561", "$1,234.57"),
    ],
)
def test_a_budget_is_never_rounded_and_a_need_only_upwards(usd, exactly, at_least):
    assert (money.exactly(usd), money.at_least(usd)) == (exactly, at_least)
