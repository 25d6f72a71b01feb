"""A final's places, by the published rule."""

import gzip
import html
import io
import json

import pytest
from django.core.management import call_command

from competitions.models import Entry, Phase, Standings
from competitions.records import dataset
from competitions.standings import refreshing, scores
from matches.actions import ending, saving
from tests.competitions.test_final import open_final, pass_deadlines
from tests.harness.cups import FINAL, LADDER

RESULTS = ("name", "rank", "wins", "draws", "losses", "forfeits")


def table(cup, client, query=""):
    return [tuple(row[key] for key in RESULTS) for row in cup.standings(client, query)]


def words(client, url):
    return html.unescape(client.get(url).text)


def printed(*command):
    call_command(*command, stdout=(out := io.StringIO()))
    return out.getvalue()


def reproduced(cup, tmp_path):
    (tmp_path / "cup.zip").write_bytes(b"".join(dataset.as_zip(cup.stored)))
    return json.loads(printed("standings", tmp_path / "cup.zip", "--json"))["tables"][-1]["items"]


def test_six_to_two_is_a_win_and_its_significance_stands_beside_it(
    client, new_cup, tmp_path, monkeypatch
):
    cup, (first_seed, other) = open_final(new_cup, matches=8)
    assert "The finalists, best first" in words(client, cup.url)
    cup.beat(first_seed, other, times=2)
    cup.beat(other, first_seed, times=6)
    assert "Winner" not in words(client, cup.url)
    cup.tick()

    assert table(cup, client) == [("b1", 1, 6, 0, 2, 0), ("a1", 2, 2, 0, 6, 0)]
    page, lead = words(client, cup.url), "Its lead over a1 is not statistically significant."
    assert lead in page and "Winner" in page and "tie 1" not in page
    assert reproduced(cup, tmp_path) == cup.standings(client)
    assert f"b1 (B). {lead}" in printed("standings", tmp_path / "cup.zip")
    monkeypatch.setattr("arena_site.management.commands.competition.prepare_database", list)
    assert "Winner: b1 (B)." in printed("competition", "status", "cup")


def test_the_rule_is_published_before_the_final(client, new_cup):
    assert "Places go by points" in words(client, new_cup(phases=[LADDER, FINAL]).url)


def test_a_forfeited_final_is_won_and_every_page_says_that_the_loser_never_came(client, new_cup):
    cup, (_, present) = open_final(new_cup, matches=4)
    cup.queue(present)
    pass_deadlines(cup)
    pass_deadlines(cup)

    assert table(cup, client) == [("b1", 1, 4, 0, 0, 0), ("a1", 2, 0, 0, 4, 4)]
    winner, loser = cup.standings(client)
    assert winner["rating"] > 50 > loser["rating"]
    client.force_login(cup.organiser)
    page = words(client, cup.team("A").get_absolute_url())
    assert "It forfeited 4 of its 4 matches: it never came to 4." in page
    assert "invalid moves" not in page
    (row,) = client.get(f"{cup.url}organise/").context["rows"]
    assert (str(row.entry), row.forfeited, row.no_shows) == ("a1", 4, 4)


@pytest.mark.parametrize("seeded_first", [0, 1])
def test_a_level_final_goes_to_the_better_qualifier_whatever_its_id(client, new_cup, seeded_first):
    cup = new_cup(phases=[LADDER, FINAL])
    players = cup.entries("a1 b1")
    better, worse = players[seeded_first], players[1 - seeded_first]
    cup.beat(better, worse)
    cup.advance()
    for _ in range(2):
        (match,) = cup.pair(better, worse)
        with saving.locked(match.pk) as locked:
            ending.finish(locked, [0, 0], "A draw.")
    assert table(cup, client) == [(better.name, 1, 0, 2, 0, 0), (worse.name, 2, 0, 2, 0, 0)]
    assert "ahead by its place in the phase before" in words(client, cup.url)


def test_a_ladders_tie_is_settled_by_lot_and_not_by_id(client, new_cup, settings):
    cup = new_cup()
    (match,) = cup.pair(*cup.entries("a1 b1"))
    with saving.locked(match.pk) as locked:
        ending.finish(locked, [0, 0], "A draw.")
    firsts = set()
    for site in range(12):
        settings.SECRET_KEY = f"the key of site {site}"
        Standings.objects.all().delete()
        firsts.add(cup.order(client)[0])
    assert firsts == {"a1", "b1"}


def won(winner, loser, forfeit=False):
    return [
        scores.Seat("g", winner, 0, "win", True, False),
        scores.Seat("g", loser, 1, "loss", True, forfeit),
    ]


@pytest.mark.parametrize(
    ("matches", "scheduled", "expected"),
    [
        ([won(2, 1), won(1, 3)], [2, 2, 2], [(2, "head_to_head"), (1, None), (3, None)]),
        (
            [won(2, 1, forfeit=True), won(1, 3), won(3, 2)],
            [2, 2, 2],
            [(2, "seeding"), (3, "forfeits"), (1, None)],
        ),
        ([won(1, 3), won(2, 3)], [2, 1, 2], [(2, None), (1, None), (3, None)]),
    ],
)
def test_tie_breaks_apply_in_their_order(matches, scheduled, expected):
    assert list(scores.places([1, 2, 3], matches, dict(enumerate(scheduled, 1)))) == expected


def test_a_no_show_among_three_loses_and_the_others_draw(client, new_cup):
    cup, (_, *present) = open_final(new_cup, "a1 b1 c1", ["ThreePlayerIPD-v0"])
    cup.queue(*present)
    pass_deadlines(cup)
    pass_deadlines(cup)
    rows = cup.standings(client)
    assert [(row["points"], row["matches"]) for row in rows] == [(1.5, 3), (1.5, 3), (0, 3)]


def test_nobody_gains_from_having_met_a_finalist_before_it_was_disqualified(
    client, new_cup, tmp_path
):
    cup, (early, late, cheat) = open_final(new_cup, "a1 b1 c1", matches=4)
    cup.beat(early, cheat, times=2)
    cup.act(client, "disqualify_entry", entry=Entry.objects.get(player=cheat).pk)
    cup.beat(late, early, times=2)
    cup.tick()
    assert table(cup, client) == [("b1", 1, 2, 0, 0, 0), ("a1", 2, 0, 0, 2, 0)]
    assert [row["scheduled"] for row in reproduced(cup, tmp_path)] == [2, 2]


def test_a_final_as_release_0_2_0_stored_it_keeps_its_places(client, new_cup, tmp_path):
    cup, (one, other) = open_final(new_cup)
    Phase.objects.update(seeding=None)
    cup.beat(other, one, times=2)
    cup.tick()
    for stored in Standings.objects.all():
        contest = json.loads(gzip.decompress(stored.data))
        del contest["tie_order"], contest["scheduled"]
        for row in contest["published"]:
            for key in (*RESULTS[2:], "points", "scheduled", "tie_break"):
                del row[key]
        stored.rows, stored.data = contest["published"], gzip.compress(json.dumps(contest).encode())
        stored.save()

    assert table(cup, client) == [("b1", 1, 2, 0, 0, 0), ("a1", 2, 0, 0, 2, 0)]
    assert reproduced(cup, tmp_path) == cup.standings(client)
    page = words(client, cup.url)
    assert "Winner" in page and "Places go by points" not in page


def test_a_lead_can_be_significant(client, new_cup):
    cup, players = open_final(new_cup, matches=12)
    cup.beat(*players, times=12)
    assert "Its lead over b1 is statistically significant." in words(client, cup.url)


def test_a_reader_gets_the_last_result_though_the_final_closes_during_the_fit(
    client, new_cup, monkeypatch
):
    def closing_meanwhile(*arguments):
        Phase.objects.filter(state="open").update(state="closing")
        return contest_of(*arguments)

    cup, players = open_final(new_cup)
    cup.beat(*players, times=2)
    contest_of = refreshing._contest
    monkeypatch.setattr(refreshing, "_contest", closing_meanwhile)
    assert [row["wins"] for row in cup.standings(client)] == [2, 0]
