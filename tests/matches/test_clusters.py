import re

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import User

from agents.models import Player
from leaderboard import clusters, rebuilding
from leaderboard.models import Rating
from leaderboard.standings.refreshing import refresh
from matches.actions import ending
from matches.models import Match, Status

PAGE = "/admin/matches/match/clusters/"


@pytest.fixture
def beat(new_match):
    def beat(winner, *losers):
        for loser in losers:
            ending.leave(new_match(players=[winner, loser]).seats.get(player=loser))
        refresh()

    return beat


def mark(players, **fields):
    for number, player in enumerate(players):
        values = {name: value.format(number) for name, value in fields.items()}
        Player.objects.filter(pk=player.pk).update(**values)


@pytest.mark.parametrize(
    ("shared", "label"),
    [({"email": "Me+{}@x.org"}, "the email me@x.org"), ({"address": "a1"}, "a network address")],
)
def test_feeders_are_found_by_what_they_share(new_player, beat, shared, label):
    mine, stranger, rival, *feeders = (new_player() for _ in range(6))
    mark([rival, *feeders], **shared)
    beat(mine, stranger, rival, *feeders)
    beat(rival, mine)

    (cluster,) = clusters.find()
    assert (cluster.winner, cluster.shared) == (mine, [label])
    assert [feeder.player for feeder in cluster.feeders] == feeders

    Player.objects.filter(pk__in=[each.pk for each in feeders[1:]]).update(vouched=True)
    assert clusters.find() == []


def test_an_admin_voids_a_cluster_after_being_asked(admin_client, new_player, beat):
    mine, honest, *feeders = (new_player() for _ in range(5))
    mark([mine, *feeders], email="<me>@x.org")
    beat(honest, mine, feeders[0])
    beat(mine, *feeders, *feeders)
    assert PAGE in admin_client.get("/admin/agents/player/").text
    assert "the email &lt;me&gt;@x.org" in admin_client.get(PAGE).text

    form = {"winner": mine.pk, "feeders": [each.pk for each in feeders]}
    assert "Void 6 matches" in admin_client.post(PAGE, form).text
    assert not Match.objects.filter(status=Status.VOID).exists()
    assert "6 voided" in admin_client.post(PAGE, form | {"confirmed": 1}, follow=True).text

    assert Match.objects.filter(status=Status.VOID).count() == LogEntry.objects.count() == 6
    assert Rating.objects.filter(player=mine).values_list("wins", "losses").get() == (0, 1)
    assert rebuilding.rerate("TicTacToe-v0") == 0
    refresh()
    assert [cluster.winner for cluster in clusters.find()] == [honest]


def test_only_the_matches_that_the_admin_was_asked_about_are_voided(admin_client, new_player, beat):
    mine, feeder = new_player(), new_player()
    beat(mine, feeder)
    form = {"winner": mine.pk, "feeders": [feeder.pk]}
    shown = re.search(r'name="shown_state" value="(\w+)"', admin_client.post(PAGE, form).text)[1]
    beat(mine, feeder)

    page = admin_client.post(PAGE, form | {"confirmed": 1, "shown_state": shown}).text

    assert "the page was out of date" in page and "Void 2 matches" in page
    assert not Match.objects.filter(status=Status.VOID).exists()


def test_staff_without_the_right_to_void_cannot(client, db):
    client.force_login(User.objects.create_user("staff", is_staff=True))
    assert [client.get(PAGE).status_code, client.post(PAGE).status_code] == [403, 403]


def test_registering_records_a_hash_of_the_address(client, db):
    for name, address in [("a", "10.0.0.1"), ("b", "10.0.0.1"), ("c", "10.0.0.2")]:
        body = {"model_name": name, "description": "", "email": "lab@example.org"}
        client.post("/register_model", body, "application/json", REMOTE_ADDR=address)
    a, b, c = (Player.objects.get(name=name).address for name in "abc")
    assert a == b != c and "10." not in a
