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


def click_twice(page, button):
    """Click again after the site has acted on the first click, whose answer the browser drops."""
    requests_sent = []

    def serve_but_drop_the_first(route):
        requests_sent.append(route.request)
        if len(requests_sent) > 1:
            return route.continue_()
        route.fetch(max_redirects=0)
        return route.fulfill(status=204)

    page.route(page.url, serve_but_drop_the_first)
    for _ in range(2):
        with page.expect_response(lambda response: response.request.method == "POST"):
            page.get_by_role("button", name=button).click()
    page.unroute_all()


def test_double_clicks_and_the_enter_key_destroy_nothing(shared_site, browser):
    site, slug = shared_site(ARENA_BOT_WAIT_SECONDS=0), uuid.uuid4().hex[:8]
    organiser = signed_up(browser, site, "/competitions/new/")
    organiser.locator("[name=name]").fill("Winter Cup")
    organiser.get_by_label("Short name").fill(slug)
    organiser.get_by_label("Games", exact=True).fill("Nim")
    organiser.locator("[name=phases-1-format]").select_option("ladder")
    organiser.get_by_role("button", name="Create it").dblclick(delay=20)
    expect(organiser.locator("h1")).to_have_text("Winter Cup")

    team = signed_up(browser, site, f"/competitions/{slug}/join/")
    team.get_by_label("Team name").fill("Owls")
    click_twice(team, "Sign up")
    expect(team.locator("#token")).to_contain_text("team-")

    organiser.get_by_role("link", name="Organise").click()
    for summary, outcome in (
        (None, "Declined the team Owls."),
        ("Reinstate a team", "Approved the team Owls."),
        ("Disqualify a team", "Disqualified the team Owls."),
    ):
        part = organiser.locator("details" if summary else ".entry", has_text=summary)
        if summary:
            part.locator("summary").click()
            part.locator("select").select_option(index=1)
        part.get_by_label("Reason").fill("As the rules say.")
        organiser.keyboard.press("Enter")
        expect(organiser.get_by_role("status")).to_contain_text(outcome)

    organiser.get_by_text("Close Qualifying and open Final now").click()
    organiser.locator("details[open]").get_by_label("Reason").fill("It is time.")
    click_twice(organiser, "Advance")
    expect(organiser.get_by_role("alert")).to_contain_text("is now Final (open)")
    expect(organiser.locator(".activity")).to_contain_text("Final is open.")
    assert_accessible(organiser)


def test_an_organiser_uploads_a_list_and_downloads_keys_that_work(shared_site, browser, tmp_path):
    site, slug = shared_site(ARENA_BOT_WAIT_SECONDS=0), uuid.uuid4().hex[:8]
    organiser = signed_up(browser, site, "/competitions/new/")
    organiser.locator("[name=name]").fill("Winter Cup")
    organiser.get_by_label("Short name").fill(slug)
    organiser.get_by_label("Games", exact=True).fill("Nim")
    organiser.keyboard.press("Enter")
    organiser.get_by_role("link", name="Organise").click()
    organiser.get_by_text("Add a list of teams").click()

    def upload(text):
        (tmp_path / "teams.csv").write_text(text)
        organiser.get_by_label("A CSV or xlsx file").set_input_files(tmp_path / "teams.csv")
        organiser.get_by_role("button", name="Add them all").dblclick(delay=20)

    upload("name\nOwls\nowls\n")
    expect(organiser.get_by_role("alert")).to_contain_text("line 3: Another team is called Owls")
    upload("name\nOwls\nFoxes\n")
    with organiser.expect_download() as download:
        organiser.get_by_role("link", name="Download as CSV").click()
    assert_accessible(organiser)
    key = download.value.path().read_text().split(",")[-1].strip()
    form = {"model_name": f"fox {slug}", "email": key}
    assert requests.post(f"{site.url}/register_model", json=form).ok
    organiser.goto(f"{site.url}/competitions/{slug}/organise/")
    expect(organiser.get_by_role("region", name="Entries")).to_contain_text("Foxes")
    assert key not in site.logs()
