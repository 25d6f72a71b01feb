import pytest

from agents import house
from arena_games import catalog
from leaderboard.models import Fillers, Ladder, Rating
from leaderboard.standings.refreshing import refresh
from matches.actions import ending, joining
from matches.matchmaking import matchmaker, queue
from matches.models import Match

NIM = "Nim-v0"


@pytest.fixture
def cup(db):
    return Ladder.objects.create(slug="cup", name="Winter Cup", games=[NIM], fillers=Fillers.NOBODY)


def pair(*players):
    for player in players:
        queue.enqueue(player, catalog.resolve(["Chess", "Nim"]))
    matchmaker.make_matches()


def test_a_ladders_members_meet_only_each_other_and_are_rated_apart(client, cup, new_player):
    one, outsider, other = (new_player() for _ in range(3))
    cup.members.add(one, other)
    pair(one, outsider, other)

    match = Match.objects.get()
    assert (match.ladder, match.game) == (cup, NIM)
    assert {seat.player for seat in match.seats.all()} == {one, other}
    for seat in match.seats.all():
        joining.join(seat, "socket")
    ending.leave(match.seats.get(player=other))
    refresh()

    def found(path, key="name"):
        return [item[key] for item in client.get(f"/api/v1/{path}").json()["items"]]

    assert set(Rating.objects.values_list("ladder", flat=True)) == {"cup"}
    for path in ("standings?", "standings?game=Nim", "leaderboard?game=Nim"):
        assert (found(f"{path}&ladder=cup"), found(path)) == ([one.name, other.name], [])
    assert (found("matches?ladder=cup", "ladder"), found("results?ladder=open")) == (["cup"], [])
    assert one.name in client.get("/leaderboard/?ladder=cup").text
    assert "Winter Cup" in client.get(one.get_absolute_url()).text
    assert client.get("/leaderboard/?ladder=none").status_code == 404


@pytest.mark.parametrize(("fillers", "matches"), [(Fillers.NOBODY, 0), (Fillers.BOTS, 1)])
def test_a_ladder_says_who_may_fill_a_seat(cup, new_player, settings, fillers, matches):
    settings.ARENA_BOT_WAIT_SECONDS = 0
    house.sync_bots()
    Ladder.objects.update(fillers=fillers)
    cup.members.add(player := new_player())
    pair(player)
    assert Match.objects.filter(ladder=cup).count() == matches


def test_a_member_is_told_its_ladders_games_until_the_ladder_is_closed(cup, new_player):
    cup.members.add(player := new_player())
    with pytest.raises(queue.QueueRefusedError, match="Winter Cup, whose games are Nim-v0"):
        queue.enqueue(player, catalog.resolve(["Chess"]))
    Ladder.objects.update(active=False)
    assert queue.enqueue(player, catalog.resolve(["Chess"])).ladder_id == "open"


def test_an_admin_adds_a_ladder_and_cannot_change_the_open_one(admin_client):
    form = {"slug": "cup", "name": "Cup", "fillers": "bots", "games": '["Nim"]'}
    assert "There is no game Nim." in admin_client.post("/admin/leaderboard/ladder/add/", form).text
    admin_client.post("/admin/leaderboard/ladder/add/", form | {"games": f'["{NIM}"]'})
    assert Ladder.objects.get(pk="cup").games == [NIM]
    for action in ("change", "delete"):
        assert admin_client.post(f"/admin/leaderboard/ladder/open/{action}/").status_code == 403
