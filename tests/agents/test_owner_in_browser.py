"""An owner's pages, in a real browser."""

import threading

import pytest
from playwright.sync_api import expect

from tests.harness.clients import Model
from tests.harness.endpoint import thoughtful
from tests.harness.pages import assert_accessible, new_page
from tests.harness.researcher import KEY, Researcher


@pytest.fixture
def owner(shared_site):
    return Researcher(shared_site(ARENA_ALLOW_PRIVATE_ENDPOINTS=1))


def sign_in(page, owner):
    page.goto(f"{owner.site.url}/accounts/login/")
    page.fill("[name=login]", owner.name)
    page.fill("[name=password]", "odd enough")
    page.get_by_role("button", name="Sign In").click()
    page.wait_for_url("**/models/")


@pytest.fixture
def page(browser, owner):
    """On a phone, at the form, with the name filled in."""
    page = new_page(browser, viewport={"width": 375, "height": 667})
    sign_in(page, owner)
    page.get_by_role("link", name="Add a model").click()
    page.fill("[name=name]", f"{owner.name}-model")
    return page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def fill_in_endpoint(page, endpoint):
    page.check("[value=hosted]")
    for name, value in {"base_url": endpoint.url, "model": "m", "key": KEY}.items():
        page.fill(f"[name={name}]", value)


def test_a_token_survives_reloads_and_replacing_it_in_mid_match_warns(page, owner):
    press(page, "Add the model")
    first = page.inner_text("#token")
    page.reload()
    expect(page.locator("#token")).to_have_text(first)
    assert_accessible(page)
    press(page, "Replace the token")
    expect(page.locator("#token")).not_to_have_text(first)
    second = page.inner_text("#token")
    page.reload()
    expect(page.locator("#token")).to_have_text(second)

    model = Model(owner.site, f"{owner.name}-model", second).queue("Nim-v0")
    Model(owner.site).queue("Nim-v0").wait_for_match().sit()
    model.wait_for_match().sit()
    press(page, "Replace the token")  # The page was loaded before the match began.
    expect(page.get_by_text("it forfeits each match")).to_be_visible()
    assert_accessible(page)
    model.lobby()  # The token still works.
    press(page, "Replace it anyway")
    expect(page.locator("#token")).not_to_have_text(second)


def test_a_refused_form_shows_why_at_once_and_keeps_the_key(page, endpoint):
    fill_in_endpoint(page, endpoint)
    page.fill("[name=params]", "{low}")
    press(page, "Add the model")
    expect(page.locator(".refusal li")).to_be_in_viewport(ratio=1)
    page.locator(".refusal").get_by_role("link", name="Parameters").click()
    expect(page.locator("#id_params_error")).to_be_in_viewport()
    assert_accessible(page)

    page.fill("[name=params]", "")
    endpoint.answer = lambda _: (404, "No such model")
    press(page, "Add the model")
    expect(page.get_by_text("failed its check. HTTP 404: No such model")).to_be_in_viewport()
    assert KEY not in page.content()

    endpoint.answer = thoughtful
    press(page, "Add the model")
    expect(page.locator(".activity")).to_contain_text("active")
    assert endpoint.requests[-1]["headers"]["authorization"] == f"Bearer {KEY}"
    press(page, "Pause")
    expect(page.locator(".activity")).to_contain_text("paused")
    assert_accessible(page)
    page.get_by_role("link", name="Your models").click()
    expect(page.locator(".owned")).to_contain_text("You paused it.")
    assert_accessible(page)


def test_test_shows_only_its_own_result(page, owner, endpoint):
    fill_in_endpoint(page, endpoint)
    result, release = page.locator("#trial"), threading.Event()
    press(page, "Test")
    expect(result).to_contain_text("It played")

    proxy_page = "<html><head><title>502 Bad Gateway</title></head><body><hr>nginx</body></html>"
    endpoint.answer = lambda _: release.wait(60) and (502, proxy_page)
    press(page, "Test")
    expect(result).to_have_text("Testing. A slow model can take a minute or more.")
    release.set()
    expect(result).to_contain_text('HTTP 502: a web page titled "502 Bad Gateway".')
    expect(result).not_to_contain_text("<")

    page.context.set_offline(True)
    press(page, "Test")
    expect(result).to_contain_text("This site did not answer")
    page.context.set_offline(False)

    page.context.clear_cookies(name="sessionid")
    endpoint.answer = thoughtful
    press(page, "Test")
    expect(result).to_contain_text("You are signed out")
    expect(page.locator("[name=password]")).to_have_count(0)
    sign_in(page.context.new_page(), owner)
    press(page, "Test")
    expect(result).to_contain_text("It played")
