import json
import os
import subprocess
import sys
import time
import uuid
from contextlib import ExitStack
from tempfile import mkdtemp

import pytest
import requests
from playwright.sync_api import expect

from tests.harness.pages import assert_accessible, new_page
from tests.harness.services import eventually
from tests.harness.site import ROOT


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


def tick(page, typed, title, track=0):
    picker = page.locator(".game-picker").nth(track)
    picker.get_by_label("Search the games").fill(typed)
    page.keyboard.press("Enter")
    picker.get_by_label(title, exact=True).check()
    expect(picker.get_by_role("status")).to_have_text(f"Ticked: {title}")


def rule(organiser, summary):
    organiser.get_by_role("link", name="Organise").click()
    organiser.locator("summary", has_text=summary).click()
    organiser.locator("details[open]").get_by_label("Reason").fill("It is time.")
    organiser.keyboard.press("Enter")
    expect(organiser.get_by_role("status")).to_contain_text("On the record")


@pytest.fixture
def run_program(tmp_path):
    """Start a team's program as it was shown, each time on a machine that remembers nothing."""
    with ExitStack() as running:

        def start(snippet, key):
            env = os.environ | {"TEAM_KEY": key, "XDG_CONFIG_HOME": mkdtemp(dir=tmp_path)}
            env["PYTHONPATH"] = str(ROOT / "client")
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
            program = subprocess.Popen([sys.executable, "-c", snippet], env=env, **pipes)
            running.enter_context(program)
            running.callback(program.kill)
            return program

        yield start


def last_words(program):
    printed, _ = program.communicate(timeout=150)
    assert program.returncode == 0, printed
    return printed.splitlines()[-1]


@pytest.mark.timeout(600)
def test_a_whole_competition_from_its_form_to_its_release(site, browser, run_program):
    slug = uuid.uuid4().hex[:8]
    organiser = signed_up(browser, site, "/competitions/new/")
    organiser.locator("[name=name]").fill("<b>Winter</b> Cup")
    organiser.get_by_label("Short name").fill(slug)
    tick(organiser, "Tic Tac Toe", "Tic-Tac-Toe")
    organiser.get_by_role("button", name="Add a track").click()
    organiser.locator("[name=tracks-1-name]").fill("Piles")
    tick(organiser, "nim", "Nim", track=1)
    organiser.get_by_role("button", name="Add a phase").click()
    expect(organiser.locator("[name=phases-2-top]")).to_be_hidden()
    numbers = {"tracks-0-min_matches": 1, "tracks-1-min_matches": 1, "phases-1-matches": 2}
    for name, number in numbers.items():
        organiser.locator(f"[name={name}]").fill(str(number))
    organiser.keyboard.press("Enter")
    expect(organiser.locator("h1")).to_have_text("<b>Winter</b> Cup")

    team = signed_up(browser, site, f"/competitions/{slug}/join/")
    team.get_by_label("Team name").fill(f"Owls {slug}")
    team.get_by_role("button", name="Sign up").click()
    organiser.get_by_role("link", name="Organise").click()
    organiser.get_by_role("button", name="Approve").click()
    organiser.get_by_text("Add a team", exact=True).click()
    organiser.get_by_label("Team name").fill(f"Foxes {slug}")
    organiser.keyboard.press("Enter")
    shown = [
        (page.locator("#snippet").inner_text(), page.locator("#token").inner_text())
        for page in (team, organiser)
    ]
    programs = [run_program(*each) for each in shown]

    def standings(track):
        return site.get(f"/api/v1/competitions/{slug}/standings?track={track}").json()["items"]

    def have_qualified():
        return [row["qualified"] for each in ("Main", "Piles") for row in standings(each)]

    eventually(lambda: have_qualified() == [True] * 4 or time.sleep(0.5), 150)
    team.get_by_role("button", name="I have copied it").click()
    team.get_by_role("button", name="Name it for the final of Main").click()
    expect(team.locator(".entry")).to_contain_text("named for Main")
    programs[1].kill()  # This team comes back for the final, on another machine.
    rule(organiser, "Close Qualifying and open Final")
    programs[1] = run_program(*shown[1])
    assert all("it won " in last_words(program) for program in programs)
    eventually(lambda: site.get(f"/api/v1/competitions/{slug}").json()["state"] == "closed", 60)
    assert "no more matches" in last_words(run_program(*shown[0]))

    rule(organiser, "Release")
    team.get_by_role("link", name="Overview").click()
    tables = [standings(track) for track in ("Main", "Piles")]
    expect(team.locator(".winners a")).to_have_text([first["team"] for first, _ in tables])
    for first, second in tables:
        assert (first["points"] + second["points"], first["errors"], second["errors"]) == (2, 0, 0)
        assert first["points"] >= second["points"]
    assert_accessible(team)
    with team.expect_download() as download:
        team.get_by_role("link", name="Download the data set").click()
    again = json.loads(site.run("standings", download.value.path(), "--json").stdout)["tables"]
    assert [table["items"] for table in again[2:]] == tables
    assert not any(key in site.logs() for _, key in shown)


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
    tick(organiser, "nim", "Nim")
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
    tick(organiser, "nim", "Nim")
    assert_accessible(organiser)
    organiser.get_by_role("button", name="Create it").click()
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
