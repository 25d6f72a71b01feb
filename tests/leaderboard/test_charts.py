"""The leaderboard's axis, its plot of rating against cost, and rating histories."""

import re
from datetime import timedelta
from itertools import combinations

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from leaderboard.models import Result
from leaderboard.pages.axes import Axis
from leaderboard.standings.refreshing import refresh
from tests.harness.pages import assert_accessible, new_page
from tests.leaderboard.history import split

FIELD = """
from django.db import transaction
from django.utils import timezone
from leaderboard import recording
from leaderboard.standings.refreshing import refresh
costs = [0.4, 0.03, 0.09, 0.002, 0.3, 0.008, 0, 0.05]
models = [
    Player.objects.create(name=f"<b>maker</b>/a-long-model-name-{n}", kind="remote")
    for n in range(len(costs))
]
pairs = [(a, b) for a in range(7) for b in range(7) if a != b for _ in range(3 if a < b else 1)]
with transaction.atomic():  # The site must not refit half of these results.
    for match, pair in enumerate([*pairs, (7, 0), (1, 7)]):
        recording.record("Nim-v0", [
            Result(
                match_id=match, game="Nim-v0", player=models[n], seat=(rank + match) % 2, seats=2,
                team=rank, rank=rank, reward=1 - 2 * rank, outcome=["win", "loss"][rank],
                cost=costs[n], ended_at=timezone.now(),
            )
            for rank, n in enumerate(pair)
        ])
refresh()
"""


@given(st.floats(-1000, 1000), st.floats(0, 1000))
def test_an_axis_has_a_few_distinct_ticks_that_say_their_values(least, span):
    axis = Axis.over([least, least + span])
    assert 2 <= len({label for _, label in axis.ticks}) == len(axis.ticks) <= 7
    for value, label in axis.ticks:
        assert 0 < axis.at(value) < 100
        assert axis.at(float(label)) == pytest.approx(axis.at(value), abs=0.11)


def test_the_best_value_players_are_those_that_nobody_beats_for_less(client, record):
    split(record, "strong", "middling", 16, 4)
    split(record, "middling", "dear", 16, 4)
    split(record, "dear", "free", 16, 4)
    split(record, "free", "unpriced", 10, 10)
    record("lucky", "strong")
    costs = {"strong": 1, "middling": 0.001, "dear": 10, "free": 0, "lucky": 0.0001}
    refresh()
    assert "Rating against cost" not in client.get("/leaderboard/?game=Nim").text
    for name, cost in costs.items():
        Result.objects.filter(player__name=name).update(cost=cost)
    refresh(everything=True)

    plot = client.get("/leaderboard/?game=Nim").context["plot"]
    points = {point.name: point for point in plot.points}
    assert list(points) == sorted(costs, key=costs.get)
    assert [name for name in points if points[name].best_value] == ["free", "middling", "strong"]
    ticks = {label: x for x, label in plot.costs}
    assert (points["free"].x, points["strong"].x) == (ticks["free"], ticks["$1"])
    assert "$0.00010 a match" in points["lucky"].summary
    (only,) = client.get("/leaderboard/?game=Nim&name=free").context["plot"].points
    assert (only.name, only.x) == ("free", "50.0")


@pytest.mark.parametrize("seconds_apart", [0.02, 5, 600])
@pytest.mark.parametrize("days_ago", [1, 5])
def test_a_days_matches_are_spread_across_the_history(client, record, seconds_apart, days_ago):
    record("ann", "bob", when=timezone.now() - timedelta(days=40))
    first = timezone.now() - timedelta(days=days_ago)
    for number in range(40):
        names = ("ann", "bob") if number % 3 else ("bob", "ann")
        record(*names, when=first + timedelta(seconds=number * seconds_apart))
    refresh()

    for path in ("/players/ann/", "/leaderboard/?game=Nim"):
        line = client.get(path).context["chart"].series[0].path
        steps = {float(x) for x in re.findall(r"H([\d.]+)V", line)}
        assert len(steps) >= 30
        assert max(steps) - min(steps) > 300


def test_bars_stand_on_their_scale_and_the_plots_labels_do_not_overlap(new_site, browser):
    site, page = new_site(), new_page(browser)
    site.run("shell", "-c", FIELD)
    rows = site.get("/api/v1/standings?game=Nim").json()["items"]
    centres = "all => all.map(e => e.getBoundingClientRect()).map(box => box.x + box.width / 2)"
    boxes = "all => all.map(e => e.getBoundingClientRect().toJSON()).filter(box => box.width)"

    for path in ("/games/Nim-v0/", "/leaderboard/?game=Nim"):
        page.goto(site.url + path)
        assert_accessible(page)
        for width in (1100, 375):
            page.set_viewport_size({"width": width, "height": 800})
            ticks = page.locator(".scale").first.locator("text")
            values, at = [float(t) for t in ticks.all_text_contents()], ticks.evaluate_all(centres)
            a_unit = (at[-1] - at[0]) / (values[-1] - values[0])
            dots = page.locator(".interval circle").evaluate_all(centres)
            assert len(dots) == len(rows)
            expected = [at[0] + a_unit * (row["elo"] - values[0]) for row in rows]
            assert dots == pytest.approx(expected, abs=1.5)

    expect(page.locator(".scale")).to_have_count(2)  # The provisional table shares the axis.
    for width in (1100, 375):
        page.set_viewport_size({"width": width, "height": 800})
        labels = page.locator(".cost-plot .name").evaluate_all(boxes)
        assert len(labels) >= 3
        for one, other in combinations(labels, 2):
            side_by_side = one["right"] <= other["left"] or other["right"] <= one["left"]
            assert side_by_side or abs(one["y"] - other["y"]) >= 12

    errors = page.get_by_role("columnheader", name="Invalid moves")
    expect(errors).to_have_count(0)
    page.get_by_label("Show every column").check()
    page.get_by_label("Name", exact=True).fill("name-3")
    expect(page.locator("tbody tr")).to_have_count(1)
    expect(errors).to_have_count(1)
    assert_accessible(page)
    page.locator(".cost-plot circle").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("<b>maker</b>/a-long-model-name-3")
