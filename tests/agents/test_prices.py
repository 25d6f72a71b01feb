"""What a call costs by the table, at each time, tier and speed, and with a cache."""

from datetime import UTC, datetime

import pytest

from agents.providers import apis, prices
from agents.providers.outcomes import Usage

OPENAI, ANTHROPIC = "https://api.openai.com/v1", "https://api.anthropic.com/v1"
GEMINI = "https://generativelanguage.googleapis.com/v1beta"
OPUS = ANTHROPIC, "claude-opus-5", None, None
SOME = 100_000


@pytest.fixture(autouse=True)
def set_clock(monkeypatch):
    def set_clock(*time):
        monkeypatch.setattr(prices, "now", lambda: datetime(*time, tzinfo=UTC))

    set_clock(2026, 12, 30)
    return set_clock


@pytest.mark.parametrize(
    ("url", "model", "before", "after"),
    [
        ("https://api.deepseek.com", "deepseek-v4-pro", (2026, 12, 1, 0, 59), (2026, 12, 1, 1)),
        (GEMINI, "gemini-3.8-flash", (2026, 12, 31, 23, 59), (2027, 1, 1)),
    ],
)
def test_a_price_follows_the_hour_and_the_date(set_clock, url, model, before, after):
    set_clock(*before)
    early = prices.find(url, model, None, None)
    cost, reserved = early.cost(Usage(SOME, 0)), early.highest_cost(SOME, 0)
    set_clock(*after)
    late = prices.find(url, model, None, None)
    assert late.input == 2 * early.input
    assert late.cost(Usage(SOME, 0)) == 2 * cost == reserved


def cost(api, url, model, answer, **params):
    return prices.find(url, model, None, None, params).cost(apis.APIS[api].usage(answer))


@pytest.mark.parametrize(
    ("usage", "dollars"),
    [
        ({"input_tokens": SOME}, 0.5),
        ({"input_tokens": SOME, "speed": "fast"}, 1),
        ({"cache_creation_input_tokens": SOME}, 0.625),
        (
            {
                "cache_creation_input_tokens": SOME,
                "cache_creation": {"ephemeral_1h_input_tokens": SOME},
            },
            1,
        ),
    ],
)
def test_anthropics_cache_writes_and_speed_are_billed(usage, dollars):
    answer = {"usage": {"input_tokens": 0, "output_tokens": 0} | usage}
    assert cost("anthropic", *OPUS[:2], answer) == dollars


@pytest.mark.parametrize(
    ("api", "read", "written"),
    [("openai", "prompt", "completion"), ("responses", "input", "output")],
)
def test_openais_cache_writes_and_tier_are_billed(api, read, written):
    def priced(tier=None, stored=0, **params):
        usage = {f"{read}_tokens": SOME, f"{written}_tokens": 0}
        usage[f"{read}_tokens_details"] = {"cache_write_tokens": stored}
        return cost(api, OPENAI, "gpt-6.1-sol", {"usage": usage, "service_tier": tier}, **params)

    assert priced(stored=SOME) == pytest.approx(1.25 * priced())
    assert priced("priority") == priced(service_tier="priority") == 2 * priced()
    assert priced("flex") == priced() / 2
    assert priced("default", service_tier="priority") == priced()


def test_geminis_tier_is_billed():
    def priced(tier):
        answer = {"usageMetadata": {"promptTokenCount": SOME, "serviceTier": tier}}
        return cost("gemini", GEMINI, "gemini-4-neon", answer)

    assert priced("flex") < priced("standard") < priced("priority")


def test_a_reservation_covers_the_dearest_way_to_serve_the_request():
    assert prices.find(*OPUS).highest_cost(SOME, 0) == 0.625
    dearest = {"speed": "fast", "cache_control": {"type": "ephemeral", "ttl": "1h"}}
    assert prices.find(*OPUS, dearest).highest_cost(SOME, 0) == 2


def test_a_prompt_that_is_read_from_the_cache_costs_a_tenth():
    assert prices.find(*OPUS).cost(Usage(SOME, 0, cache_read_tokens=SOME)) == 0.05


def test_one_price_of_the_owners_is_used_beside_the_tables_other():
    assert prices.find(*OPUS[:2], 1, None).cost(Usage(SOME, SOME)) == 0.1 + 2.5
    assert prices.find(*OPUS[:2], None, 1).cost(Usage(SOME, SOME)) == 0.5 + 0.1


def test_a_model_is_free_only_if_both_its_prices_are_nothing():
    assert [prices.Prices(*each).free for each in ((0, 0), (0, 1), (1, 0))] == [True, False, False]


@pytest.mark.parametrize(
    ("model", "is_priced"),
    [
        ("claude-opus-5", True),
        ("gpt-oss-120b", False),
        ("gemma-3", False),
        ("deepseek-chat", False),
    ],
)
def test_an_unknown_address_has_prices_only_for_what_nobody_can_run_at_home(model, is_priced):
    assert (prices.find("https://gateway.invalid/v1", model, None, None) is not None) is is_priced
