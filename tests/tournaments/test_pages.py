import re

from django.utils import timezone
from django.utils.html import strip_tags
from playwright.sync_api import expect

from agents.models import Kind, Player
from matches.models import Match
from tests.harness.pages import assert_accessible, new_page
from tournaments.models import Run
from tournaments.pages import runs
from tournaments.publishing import set_published

ROW = {"matches": 20, "turns": 1200, "invalid_moves": 3}
REPORT = {
    "table": [
        {"name": "strategy", "score": 0.75, "cost": 0.12, "summary": "Feudal Age", **ROW},
        {"name": "<bare>", "score": 0.25, "cost": None, "summary": "", **ROW},
    ],
    "ratings": [
        {"name": "strategy", "rating": 0.55, "low": 0.1, "high": 1.2},
        {"name": "<bare>", "rating": -0.55, "low": -1.2, "high": -0.1},
    ],
    "names": ["strategy", "<bare>"],
    "wins": [[0, 15.5], [4.5, 0]],
    "verdict": "strategy is better.",
    "scores": [{"game": "overall", "score": 0.5, "low": 0.25, "high": 0.75, "matches": 20}],
    "error_rate": 0.025,
    "problems": ["SECRET refused the key"],
}


def new_run(**fields):
    fields = {"status": "finished", "report": REPORT, "cost": 0.25} | fields
    profile = {"profiles": [{"name": "strategy", "base_url": "SECRET", "api_key_env": "SECRET"}]}
    run = Run.objects.create(kind="rank", label="Two prompts", profile=profile, **fields)
    setup = {"game": "TicTacToe-v0", "seed": 1}
    for number, status in enumerate(["finished", "live", None], 1):
        match = status and Match.objects.create(
            **setup,
            rules_version=1,
            status=status,
            visibility="private",
            rated=False,
            turn_seconds=0,
            turns=[0, 0],
            worker_seats=[],
            ended_at=timezone.now() if status == "finished" else None,
        )
        run.fixtures.create(**setup, unit="u", round=number, lineup=["strategy", None], match=match)
    return run


def visibilities():
    return list(Match.objects.order_by("id").values_list("visibility", flat=True))


def test_a_run_is_hidden_until_an_admin_publishes_it(client, admin_client):
    address = new_run().get_absolute_url()
    assert "No run is published" in client.get("/tournaments/").text
    assert client.get(address).status_code == 404
    assert client.post(f"{address}publish/", {"published": 1}).status_code == 404
    assert admin_client.get(f"{address}publish/").status_code == 405
    assert admin_client.post(f"{address}publish/").status_code == 400
    assert visibilities() == ["private", "private"]

    assert (
        "Unpublish" in admin_client.post(f"{address}publish/", {"published": 1}, follow=True).text
    )
    assert address in client.get("/tournaments/").text
    assert visibilities() == ["public", "private"]

    admin_client.post(f"{address}publish/", {"published": 0})
    assert client.get(address).status_code == 404
    assert visibilities() == ["private", "private"]


def test_the_admins_actions_touch_only_the_selected_run(admin_client):
    run, _ = new_run(), new_run()
    for action, first in (("publish", "public"), ("unpublish", "private")):
        form = {"action": action, "_selected_action": run.pk}
        assert (
            f"1 {action}ed" in admin_client.post("/admin/tournaments/run/", form, follow=True).text
        )
        assert visibilities() == [first, "private", "private", "private"]


def test_a_visitor_sees_the_results_but_no_problems(client, admin_client):
    run = new_run()
    set_published(run, True)
    text = client.get(run.get_absolute_url()).text
    replay = run.fixtures.first().match.get_absolute_url()
    for shown in ("1 of 3", "is better.", "$0.250", "2.5%", "15.5", "96 (17 to 208)", replay):
        assert shown in text
    for hidden in ("SECRET", "<bare>", "hx-trigger", "publish/"):
        assert hidden not in text
    assert "SECRET refused" in admin_client.get(run.get_absolute_url()).text


def test_a_page_leads_with_its_verdict_and_one_figure_and_folds_its_tables(admin_client):
    text = admin_client.get(new_run().get_absolute_url()).text

    assert text.index("is better.") < text.index("<figure") < text.index("Progress")
    assert text.count("<figure") == 1
    assert "<table" not in re.sub(r'<details [^>]*class="fold">.*?</details>', "", text, flags=re.S)
    race = new_run(report={"table": REPORT["table"]})
    assert "strategy scored highest" in admin_client.get(race.get_absolute_url()).text


def test_a_replay_links_to_its_run_for_those_who_may_see_that(client, admin_client):
    run = new_run()
    match, link = run.fixtures.first().match, f'href="{run.get_absolute_url()}"'
    Match.objects.update(visibility="public")

    assert link in admin_client.get(match.get_absolute_url()).text
    assert link not in client.get(match.get_absolute_url()).text
    set_published(run, True)
    assert link in client.get(match.get_absolute_url()).text


def test_empty_pages_say_what_to_do(admin_client):
    assert "arena smoke" in admin_client.get("/tournaments/").text
    assert (
        "No results yet"
        in admin_client.get(new_run(status="running", report={}).get_absolute_url()).text
    )
    run = new_run(status="incomplete", report={}, cost=None)
    assert f"arena rank --resume {run.pk}" in admin_client.get(run.get_absolute_url()).text


def test_equal_ratings_are_plotted_in_the_middle(admin_client):
    run = new_run(report={"ratings": [{"name": "a", "rating": 0, "low": 0, "high": 0}]})
    assert 'cx="50.0%"' in admin_client.get(run.get_absolute_url()).text


def test_the_list_of_matches_shows_results_only_of_matches_that_the_visitor_may_see(
    client, admin_client
):
    run = new_run(published=True)
    match = run.fixtures.first().match
    for number, outcome in enumerate(["loss", "win"]):
        player = Player.objects.create(name=f"seat {number}", kind=Kind.VARIANT)
        match.seats.create(number=number, player=player, team=number, outcome=outcome, reward=0)

    def listed(visitor):
        return strip_tags(visitor.get(run.get_absolute_url()).text.partition('id="matches"')[2])

    assert "strategy lost" in listed(admin_client)
    assert "lost" not in listed(client)
    set_published(run, True)
    for shown in ("Tic-Tac-Toe", "strategy lost", "house bot won"):
        assert shown in listed(client)


def test_long_names_stay_distinct_and_the_plot_shows_in_the_dark(new_site, browser):
    names = [f"a-model-with-a-very-long-name-and-prompt-{end}" for end in ("one", "two")]
    ratings = [row | {"name": name} for row, name in zip(REPORT["ratings"], names, strict=True)]
    report = {"ratings": ratings, "names": names, "wins": REPORT["wins"]}
    site, page = new_site(), new_page(browser, color_scheme="dark")
    fields = f"kind='rank', label='Long', profile={{}}, published=True, report={report!r}"
    site.run("shell", "-c", f"Run.objects.create({fields})")
    page.goto(f"{site.url}/tournaments/1/")

    expect(page.locator(".intervals .names")).to_have_text(names)
    expect(page.locator("#wins tbody th")).to_have_text([f"1. {names[0]}", f"2. {names[1]}"])
    accent = page.get_by_role("link", name="All runs").evaluate("a => getComputedStyle(a).color")
    expect(page.locator(".intervals circle").first).to_have_css("fill", accent)
    assert_accessible(page)
    assert f"Its page is {site.url}/tournaments/2/" in site.run("smoke").stderr


def test_the_command_prints_the_runs_address_and_who_can_see_it(lab):
    lab.run("smoke")
    assert "http://127.0.0.1:8000/tournaments/1/" in lab.said
    assert "Only admins can see it" in lab.said

    lab.query("UPDATE tournaments_run SET published = 1")
    lab.env["ARENA_PUBLIC_URL"] = "https://arena.example"
    lab.run("smoke", "--resume", "1")
    assert "https://arena.example/tournaments/1/" in lab.said
    assert "anybody can see it" in lab.said


def test_polling_keeps_the_page_of_matches(admin_client, monkeypatch):
    monkeypatch.setattr(runs, "LISTED_MATCHES", 2)
    text = admin_client.get(new_run(status="running").get_absolute_url() + "?page=2").text
    assert 'hx-get="?page=2"' in text
    assert "waiting" in text
    assert "Replay" not in text


def test_a_live_page_follows_its_run_and_is_accessible(new_site, browser):
    site = new_site()
    script = (
        "from datetime import timedelta; from django.utils import timezone\n"
        "from tournaments.models import Run\n"
        "Run.objects.create(kind='rank', label='Two prompts', profile={}, published=True,"
        " seen_at=timezone.now() + timedelta(hours=1))"
    )
    site.run("shell", "-c", script)
    page = new_page(browser)
    page.goto(site.url)
    page.get_by_role("link", name="Tournaments").click()
    assert_accessible(page)
    page.get_by_role("link", name="Two prompts").click()
    expect(page.get_by_text("No results yet")).to_be_visible()
    site.run("shell", "-c", f"Run.objects.update(report={REPORT!r})")
    page.get_by_text("Win matrix").click()
    finish = f"Run.objects.update(status='finished', report={REPORT!r})"
    site.run("shell", "-c", f"from tournaments.models import Run; {finish}")
    expect(page.get_by_role("img", name="Ratings with 95% intervals")).to_be_visible()
    expect(page.locator("[hx-trigger]")).to_have_count(0)
    expect(page.locator("#wins")).to_be_visible()
    assert_accessible(page)
