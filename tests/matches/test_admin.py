import random
import re

import pytest

from agents import people
from agents.models import Player
from arena_games import catalog
from leaderboard.models import Rating, Result
from matches.actions import ending, joining
from matches.actions.moving import submit_move
from matches.matchmaking import matchmaker, queue, switches
from matches.models import GameSwitch, Match


def act(client, model, action, *rows, **more):
    form = {"action": action, "_selected_action": [row.pk for row in rows], **more}
    assert client.post(f"/admin/{model}/", form).status_code == 302


def ratings():
    rows = Rating.objects.filter(games__gt=0).order_by("player")
    return list(rows.values_list("player", "mu", "sigma", "games", "wins", "losses"))


@pytest.mark.parametrize("voided", [0, 5, 11])
def test_voiding_a_match_leaves_ratings_as_if_it_was_never_played(
    admin_client, new_match, new_player, voided
):
    players, rng = [new_player() for _ in range(5)], random.Random(1)
    pairs = [rng.sample(players, 2) for _ in range(12)]

    def play(pairs):
        matches = [new_match(players=pair) for pair in pairs]
        for match in matches:
            ending.leave(match.seats.first())
        return matches

    play(pairs[:voided] + pairs[voided + 1 :])
    expected = ratings()
    Result.objects.all().delete()
    Rating.objects.all().delete()
    match = play(pairs)[voided]
    assert ratings() != expected

    act(admin_client, "matches/match", "void", match, confirmed="yes")

    assert ratings() == expected
    assert admin_client.get(f"/api/v1/matches/{match.pk}").json()["status"] == "void"


def test_matches_are_found_by_number_game_and_player_and_read_whole(admin_client, new_match):
    nim, other = new_match("Nim-v0"), new_match("LiarsDice-v0")
    submit_move(other.seats.first(), 1, "<script>plot</script> [Bid: 1, 1]")
    for term in (nim.pk, "nim", nim.seats.first().player.name.upper()):
        page = admin_client.get("/admin/matches/match/", {"q": term})
        assert list(page.context["cl"].result_list) == [nim]
    page = admin_client.get("/admin/matches/match/", {"q": "liar's dice"})
    assert list(page.context["cl"].result_list) == [other]
    assert ", ".join(seat.player.name for seat in other.seats.all()) in page.text
    transcript = admin_client.get(f"/admin/matches/match/{other.pk}/change/").text
    assert "&lt;script&gt;plot" in transcript
    assert "To Player 1:" in transcript


def test_voiding_asks_first(admin_client, new_match):
    match = new_match()
    form = {"action": "void", "_selected_action": match.pk}
    page = admin_client.post("/admin/matches/match/", form).text
    assert "Void 1 match?" in page
    assert match.seats.first().player.name in page
    assert Match.objects.get().status == "live"


def test_an_action_counts_only_what_it_changed(admin_client, new_match):
    first, second = new_match(), new_match()

    def told(*matches):
        act(admin_client, "matches/match", "void", *matches, confirmed="yes")
        return [str(each) for each in admin_client.get("/admin/matches/match/").context["messages"]]

    assert told(first) == ["1 voided."]
    assert told(first) == ["1 was void already."]
    assert told(first, second) == ["1 voided. 1 was void already."]


def test_a_search_finds_versions_and_a_player_named_as_a_game(admin_client, new_match, new_player):
    alpha = Player.objects.create(name="alpha", kind="remote")
    Player.objects.bulk_create(
        Player(name=f"alpha {n}", key=f"alpha {n}", slug=f"alpha-{n}") for n in range(30)
    )
    second = Player.objects.create(name="alpha v2", kind="remote", first_version=alpha)
    nim = Player.objects.create(name="Nim", kind="remote")
    old, new, by_nim = (new_match(players=[each, new_player()]) for each in (alpha, second, nim))
    of_nim = new_match("Nim-v0")
    for term, found in {"alpha": [new, old], "Alpha V2": [new], "nim": [of_nim, by_nim]}.items():
        page = admin_client.get("/admin/matches/match/", {"q": term})
        assert list(page.context["cl"].result_list) == found


def test_a_game_cannot_be_deleted_which_would_switch_it_on(admin_client):
    switch = GameSwitch.objects.create(game="Nim-v0", enabled=False)
    path = "/admin/matches/gameswitch/"
    assert admin_client.post(f"{path}{switch.pk}/delete/", {"post": "yes"}).status_code == 403
    admin_client.post(path, {"action": "delete_selected", "_selected_action": switch.pk, "post": 1})
    assert "Nim-v0" not in queue.playable_games()


def test_a_banned_player_is_neither_queued_nor_paired(admin_client, new_player):
    players, games = [new_player(), new_player()], catalog.resolve(["Nim"])
    for player in players:
        queue.enqueue(player, games)
    act(admin_client, "agents/player", "ban", players[0])

    matchmaker.make_matches()
    assert not Match.objects.exists()
    with pytest.raises(queue.QueueRefusedError, match="banned"):
        queue.enqueue(players[0], games)


def test_a_game_that_is_switched_off_starts_no_match(client, admin_client, new_player):
    switches.sync_games()
    for _ in range(2):
        queue.enqueue(new_player(), catalog.resolve(["Nim"]))
    act(admin_client, "matches/gameswitch", "switch_off", GameSwitch.objects.get(game="Nim-v0"))

    matchmaker.make_matches()
    assert not Match.objects.exists()
    assert "Nim" not in client.get("/play/").text
    with pytest.raises(queue.QueueRefusedError, match="switched Nim off"):
        queue.enqueue(new_player(), catalog.resolve(["Nim"]))


def test_no_page_offers_a_game_that_is_switched_off_or_its_variants(
    admin_client, admin_user, new_match, new_player
):
    game, variant = "ConnectFour-v0", "ConnectFour-v0-large"
    match = new_match(game, [people.admit({}, admin_user), new_player()])
    ending.leave(match.seats.first())
    model = Player.objects.create(name="mine", kind="remote", owner=admin_user, games=[game])
    pages = ["/", "/play/", f"/games/{game}/", f"/games/{variant}/", "/models/new/"]
    pages += [f"/matches/{match.pk}/", "/models/compare/"]

    def offering():
        offer = re.compile(r'<(button|input)[^>]* value="ConnectFour|/fork/')
        return [page for page in pages if offer.search(admin_client.get(page).text)]

    assert offering()[:6] == pages[:6]
    switches.sync_games()
    act(admin_client, "matches/gameswitch", "switch_off", GameSwitch.objects.get(game=game))

    assert offering() == []
    assert variant not in queue.playable_games()
    for page in (f"/games/{variant}/", f"/matches/{match.pk}/"):
        assert "The admins have switched Connect Four" in admin_client.get(page).text
    again = admin_client.post(f"/matches/{match.pk}/rematch/", follow=True)
    assert "switched Connect Four off" in again.text
    assert "Connect Four (switched off)" in admin_client.get(f"/models/{model.pk}/edit/").text
    listed = admin_client.get("/admin/matches/gameswitch/", {"q": "connect four"}).text
    assert "off with its main game" in listed


def test_a_match_between_one_researchers_players_is_unrated(admin_user, new_player, settings):
    settings.ARENA_BOT_WAIT_SECONDS = 0
    for player in (new_player(), new_player()):
        player.owner = admin_user
        player.save()
        queue.enqueue(player, catalog.resolve(["Nim"]))
    matchmaker.make_matches()
    for seat in Match.objects.get().seats.all():
        joining.join(seat, "socket")
    ending.leave(seat)

    assert (Match.objects.get().status, Result.objects.count()) == ("finished", 0)


def test_an_announcement_is_on_every_page_as_text(admin_client, client):
    admin_client.post("/admin/arena_site/announcement/add/", {"text": "<b>Soon</b>", "shown": "on"})
    for path in ("/", "/games/", "/accounts/login/"):
        assert "&lt;b&gt;Soon" in client.get(path).text
