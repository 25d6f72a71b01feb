"""The forms under a public site's defaults: the rate limits and the address guard are on."""

import socket

import pytest
from playwright.sync_api import expect

from agents.hosting import address_guard
from agents.models import Player
from arena_lib import limits
from tests.harness.pages import assert_accessible, new_page

PASSWORD = "long and unusual"


def times_until(attempt, most):
    """Count the attempts before one is refused. A limit's window may start again in between."""
    return next(number for number in range(2 * most + 1) if attempt())


def test_a_researcher_meets_each_guard_with_a_reason_and_can_still_leave(
    browser, shared_site, endpoint
):
    site = shared_site(ARENA_RATE_LIMITS="on", ARENA_METRICS_TOKEN="scraper")
    page = new_page(browser)
    page.goto(f"{site.url}/accounts/signup/")
    for name, value in {
        "username": "guarded",
        "email": "g@example.org",
        "password1": PASSWORD,
    }.items():
        page.locator(f"[name={name}]").fill(value)
    page.keyboard.press("Enter")
    page.wait_for_url("**/models/")

    page.goto(f"{site.url}/models/new/")
    page.get_by_label("Name", exact=True).fill("Guarded model")
    page.get_by_label("Hosted: this site").check()
    page.get_by_label("Base URL").fill(endpoint.url)
    page.get_by_label("Model", exact=True).fill("m")
    page.get_by_role("button", name="Add the model").click()
    expect(page.locator(".refusal")).to_contain_text("not a public address")
    expect(page.get_by_label("Name", exact=True)).to_have_value("Guarded model")

    def is_test_refused():
        with page.expect_response("**/models/test/") as answer:
            page.get_by_role("button", name="Test", exact=True).click()
        return "The limit is" in answer.value.text()

    assert times_until(is_test_refused, limits.MODEL_TESTS.times) >= limits.MODEL_TESTS.times
    expect(page.locator("#trial")).to_contain_text("Try again in")
    assert endpoint.requests == []

    page.goto(f"{site.url}/account/")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download your data").click()
    assert download.value.path().read_bytes().startswith(b"PK")
    most = limits.OWN_DATA.times
    assert times_until(lambda: page.request.get(download.value.url).status == 429, most) >= most - 1

    page.get_by_role("link", name="Delete your account").click()
    page.get_by_label("Password").fill("a guess")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Incorrect password")
    assert_accessible(page)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Delete my account").dblclick()
    expect(page.get_by_role("link", name="Sign in")).to_be_visible()
    assert site.get("/players/guarded/").status_code == 404


def test_a_password_cannot_be_guessed_on_the_page_that_deletes(client, django_user_model, settings):
    settings.ACCOUNT_RATE_LIMITS = {}  # The library's own.
    client.force_login(user := django_user_model.objects.create_user("guessed", "", PASSWORD))

    def is_refused():
        return "Too many failed" in client.post("/account/delete/", {"password": "a guess"}).text

    assert times_until(is_refused, 10) > 0
    assert client.post("/account/delete/", {"password": PASSWORD}).status_code == 400
    user.refresh_from_db()
    assert user.is_active


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("path", ["/models/new/", "/models/test/"])
def test_a_name_that_resolves_to_a_private_address_is_refused_by_each_form(
    admin_client, monkeypatch, path
):
    async def never_sent(*args, **kwargs):
        pytest.fail("The request passed the guard.")

    def resolve(host, *args, real=socket.getaddrinfo, **kwargs):
        return (
            [(0, 0, 0, "", ("10.0.0.7", 0))]
            if host == "inside.example"
            else real(host, *args, **kwargs)
        )

    monkeypatch.setattr("socket.getaddrinfo", resolve)
    monkeypatch.setattr("aiohappyeyeballs.start_connection", never_sent)
    form = {"name": "Inside", "kind": "hosted", "games": "Nim-v0", "matches_at_once": 1}
    form |= {"base_url": "https://inside.example/v1", "model": "m", "token_parameter": "max_tokens"}
    assert address_guard.PRIVATE_ADDRESS in admin_client.post(path, form).text
    assert not Player.objects.filter(name="Inside").exists()
