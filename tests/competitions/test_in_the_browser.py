import uuid

import requests
from playwright.sync_api import expect

from tests.harness.pages import assert_accessible, new_page


def signed_up(browser, site, path):
    page, name = new_page(browser), f"user-{uuid.uuid4().hex[:8]}"
    page.goto(f"{site.url}/accounts/signup/?next={path}")
    for field, value in {
        "username": name,
        "email": f"{name}@example.org",
        "password1": name * 2,
    }.items():
        page.locator(f"[name={field}]").fill(value)
    page.get_by_role("button", name="Sign up").click()
    return page


def test_an_organiser_and_a_team_get_from_nothing_to_an_entry(shared_site, browser):
    site, slug = shared_site(ARENA_BOT_WAIT_SECONDS=0), uuid.uuid4().hex[:8]
    organiser = signed_up(browser, site, "/competitions/new/")
    organiser.locator("[name=name]").fill("<b>Winter</b> Cup")
    organiser.get_by_label("Short name").fill(slug)
    organiser.get_by_role("button", name="Add a phase").click()
    expect(organiser.locator("[name=phases-1-top]")).to_be_visible()
    expect(organiser.locator("[name=phases-2-top]")).to_be_hidden()
    organiser.get_by_label("Games", exact=True).fill("Connect Four")
    organiser.keyboard.press("Enter")
    expect(organiser.locator("h1")).to_have_text("<b>Winter</b> Cup")
    assert_accessible(organiser)

    team = signed_up(browser, site, f"/competitions/{slug}/join/")
    team.get_by_label("Team name").fill("Owls")
    team.get_by_role("button", name="Sign up").click()
    key = team.locator("#token").inner_text()
    organiser.get_by_role("link", name="Organise").click()
    organiser.get_by_role("button", name="Approve").click()
    expect(organiser.get_by_role("status")).to_contain_text("Approved the team Owls.")

    requests.post(f"{site.url}/register_model", json={"model_name": f"owl {slug}", "email": key})
    team.get_by_role("button", name="I have copied it").click()
    team.get_by_role("button", name="Name it for the final").click()
    expect(team.locator(".entry")).to_contain_text("named for Main")
    expect(team.locator(".entry")).to_contain_text("10 more of Connect Four")
    assert key not in site.logs()
