"""From signing up to a suite's board, in a real browser."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

from playwright.sync_api import expect

import arena_play
from tests.harness.endpoint import with_context
from tests.harness.lab import logged
from tests.harness.pages import assert_accessible, new_page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def signed_up(browser, site):
    page = new_page(browser)
    page.goto(f"{site.url}/accounts/signup/")
    for name, value in {
        "username": "ada",
        "email": "a@example.org",
        "password1": "odd enough",
    }.items():
        page.fill(f"[name={name}]", value)
    page.keyboard.press("Enter")
    page.wait_for_url("**/models/")
    return page


def add(page, name, kind, **fields):
    follow(page, "Your models")
    follow(page, "Add a model")
    page.check(f"[value={kind}]")
    for field, value in {"name": name, **fields}.items():
        page.fill(f"[name={field}]", str(value))
    press(page, "Add the model")
    expect(page.get_by_role("heading", level=1)).to_have_text(name)


def until_finished(page):
    expect(page.locator("#run .tag", has_text="finished")).to_be_visible(timeout=180_000)


def publish_and_find(page, name):
    """The board and the model's public page give a visitor the figures of the run's page."""
    headline = page.locator("#run .banner").inner_text()
    press(page, "Publish")
    follow(page, "The board of quick")
    visitor = new_page(page.context.browser)
    visitor.goto(page.url)
    row = visitor.get_by_role("row").filter(has_text=name)
    value, interval = row.locator("b").inner_text(), row.locator("small").inner_text()
    assert headline.startswith(f"Score: {value} ({interval})")
    expect(row.get_by_role("cell").last).to_have_text("1")
    assert_accessible(visitor)
    follow(visitor, name)
    expect(visitor.locator("#evaluations")).to_contain_text(f"{value} {interval}")
    assert_accessible(visitor)
    follow(visitor, value)
    return visitor


def downloaded(page, title):
    with page.expect_download() as download:
        follow(page, title)
    return Path(download.value.path())


def run_snippet(snippet, token):
    env = os.environ | {
        "ARENA_MODEL_TOKEN": token,
        "PYTHONPATH": str(Path(arena_play.__file__).parents[1]),
    }
    ran = subprocess.run(
        [sys.executable, "-c", snippet], env=env, capture_output=True, text=True, timeout=240
    )
    assert ran.returncode == 0, ran.stderr


def test_a_hosted_model_is_evaluated_compared_published_and_found(new_site, browser, endpoint):
    endpoint.answer = with_context(10**6)
    page = signed_up(browser, new_site(ARENA_ALLOW_PRIVATE_ENDPOINTS=1))
    settings = {"base_url": endpoint.url, "model": "m", "matches_at_once": 8, "token_limit": 100}
    for name in ("beta", "alpha"):
        add(page, name, "hosted", input_price=0.1, output_price=10, **settings)
        press(page, "Pause")  # On the ladder it would only use up time.

    follow(page, "Evaluate")
    expect(page.locator("[value=arena-eval-3]")).to_be_checked()
    expect(page.locator(".suite").first).to_contain_text("Cost: about $")
    page.check("[value=quick]")
    expect(page.locator(".suite:has(:checked)")).to_contain_text("48 matches")
    assert_accessible(page)
    page.fill("[name=cap]", "0.005")
    page.get_by_role("button", name="Start the evaluation").dblclick()
    expect(page.get_by_text("The budget cannot cover another call.")).to_be_visible()
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    assert_accessible(page)
    page.fill("[name=cap]", "5")
    page.keyboard.press("Enter")
    until_finished(page)
    assert_accessible(page)
    assert logged(
        downloaded(page, "DuckDB log"), "SELECT count(*) FROM events WHERE kind = 'result'"
    ) == [(96,)]
    assert "README.md" in zipfile.ZipFile(downloaded(page, "Parquet data set")).namelist()
    for title, lines in (("Results", 97), ("Transcripts", 48)):
        assert len(downloaded(page, title).read_text().splitlines()) == lines
    assert "prompt" in downloaded(page, "Training examples").read_text()
    evaluation = page.url

    follow(page, "alpha")
    follow(page, "Compare")
    page.get_by_label("beta").check()
    for game in ("Connect Four", "Tic-Tac-Toe", "Nim"):
        page.get_by_label(game, exact=True).uncheck()
    page.fill("[name=rounds]", "1")
    expect(page.locator("#estimate")).to_contain_text("6 matches")
    assert_accessible(page)
    press(page, "Start the comparison")
    until_finished(page)
    expect(page.locator("#run .banner")).to_contain_text("no difference shown")
    assert_accessible(page)
    follow(page, "alpha")
    assert_accessible(page)
    follow(page, "All your runs")
    expect(page.locator(".cards > li")).to_have_count(2)
    assert_accessible(page)

    page.goto(evaluation)
    visitor = publish_and_find(page, "alpha")
    assert endpoint.url not in visitor.content()
    visitor.get_by_text("Worst blunders").click()
    visitor.locator("#blunders a").first.click()
    expect(visitor.get_by_text("A blunder.").first).to_be_visible()
    expect(visitor.locator(".seats")).to_contain_text("alpha")
    assert "Run #" not in visitor.content()
    assert_accessible(visitor)


def test_a_remote_model_plays_its_evaluation_by_the_snippets_as_shown(new_site, browser):
    page = signed_up(browser, site := new_site())
    add(page, "far <away>", "remote")
    token = page.inner_text("#token")
    follow(page, "Evaluate")
    expect(page.locator("[value=social]")).to_be_disabled()
    page.check("[value=quick]")
    assert_accessible(page)
    press(page, "Start the evaluation")
    snippet = page.locator(".snippet").first.inner_text()
    assert_accessible(page)
    press(page, "Stop")
    run_snippet(snippet, token)  # It ends at once.
    press(page, "Resume")
    expect(page.locator("#run")).to_contain_text("0 of 48 matches")
    expect(page.get_by_role("button", name="Stop")).to_be_visible()
    run_snippet(snippet, token)
    until_finished(page)
    evaluation = page.url

    follow(page, "far <away>")
    follow(page, "Compare")
    for game in ("Connect Four", "Tic-Tac-Toe", "Kuhn Poker"):
        page.get_by_label(game, exact=True).uncheck()
    page.fill("[name=rounds]", "1")
    press(page, "Start the comparison")
    run_snippet(page.locator(".snippet").nth(1).text_content(), token)
    until_finished(page)
    assert site.get("/api/v1/matches").json()["items"] == []  # No ticket went to the ladder.

    page.goto(evaluation)
    publish_and_find(page, "far <away>")
