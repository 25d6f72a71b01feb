import re

import pytest
from django.http import QueryDict

from arena_lib import stale_pages


def sent_from_a_page_with(state):
    posted = QueryDict(mutable=True)
    posted[stale_pages.FIELD] = re.search('value="(.*)"', stale_pages.hidden_field(state))[1]
    return posted


def refusal(posted, state):
    with pytest.raises(stale_pages.StalePageError) as raised:
        stale_pages.check(posted, state)
    return str(raised.value)


def test_only_what_differs_from_the_page_is_named():
    posted = sent_from_a_page_with({"the budget": 5, "the name": "Owl", "the state": "paused"})
    stale_pages.check(posted, {"the budget": 5, "the state": "paused"})
    assert refusal(posted, {"the budget": 1, "the name": "Owl", "the state": "active"}) == (
        "Nothing was done, because the page was out of date: "
        "the budget is now 1; the state is now active."
    )


def test_a_value_counts_only_under_its_own_label():
    posted = sent_from_a_page_with({"Owls": "approved", "Foxes": "declined"})
    assert stale_pages.was_shown(posted, "Owls", "approved")
    assert "Owls is now declined" in refusal(posted, {"Owls": "declined"})


@pytest.mark.parametrize("value", ["x" * 61, "", True, None, ("a secret",)])
def test_only_short_texts_and_numbers_are_quoted(value):
    posted = sent_from_a_page_with({"it": "before"})
    assert refusal(posted, {"it": value}).endswith(": it changed.")


def test_the_page_holds_no_value():
    assert "secret" not in stale_pages.hidden_field({"the prompt": "secret"})


def test_a_request_with_no_field_asks_for_no_check_but_an_empty_field_does():
    stale_pages.check(QueryDict(), {"it": 1})
    assert "it is now 1" in refusal(QueryDict(f"{stale_pages.FIELD}="), {"it": 1})
