"""Every link and form, wide and narrow, as a guest, an owner, an organiser and an admin."""

import pytest

from tests.harness.crawling import Crawl
from tests.harness.lived_in import PASSWORD
from tests.harness.pages import new_page
from tests.harness.services import eventually

STARTS = {
    "guest": ["/", "/leaderboard/?game=TicTacToe-v0", "/tournaments/2/", "/tournaments/3/"],
    "owner": ["/models/", "/models/{hosted}/", "/competitions/cup/", "/tournaments/1/"],
    "organiser": ["/competitions/cup/"],
    "admin": ["/admin/", "/tournaments/1/"],
}
MUST_BE_REACHED = """
    play/ games/<path:game_id>/ matches/ matches/<int:match_id>/fork/ players/<slug:slug>/
    leaderboard/method/ tournaments/ suites/ account/delete/ models/new/ models/compare/
    models/<int:player_id>/evaluate/ competitions/new/ admin/auth/user/
"""


@pytest.mark.timeout(1200)
def test_no_link_or_form_leads_to_an_error_a_dead_end_or_a_sideways_scroll(
    browser, new_site, endpoint
):
    site = new_site(ARENA_ALLOW_PRIVATE_ENDPOINTS=1)
    site.web.stop()
    fill = f"from tests.harness.lived_in import fill; fill({endpoint.url!r})"
    told = site.run("shell", "-c", f"{fill}; print(Player.objects.get(name='Hosted').pk)").stdout
    site.start()
    for run in (2, 3):
        eventually(lambda run=run: site.get(f"/api/v1/runs/{run}").json()["at_rest"], 180)
    crawl, visitors = Crawl(site), []
    for who, starts in STARTS.items():
        page = new_page(browser)
        if who != "guest":
            page.goto(f"{site.url}/accounts/login/")
            page.fill("[name=login]", who)
            page.fill("[name=password]", PASSWORD)
            page.keyboard.press("Enter")
            page.wait_for_url("**/models/")
        paths = [each.format(hosted=told.split()[-1]) for each in starts]
        visitors.append((page, who, crawl.follow_links(page, who, *paths)))
        page.goto("about:blank")
    for page, who, forms in visitors:
        crawl.send_forms(page, who, forms)
        page.close()

    print(f"{crawl.opened} pages of {len(crawl.routes)} routes, and {crawl.sent} forms.")
    assert not crawl.faults, "\n".join(crawl.faults)
    assert {*MUST_BE_REACHED.split()} <= crawl.routes
    assert crawl.sent > 40
    assert "Traceback" not in site.logs()
