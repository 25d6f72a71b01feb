import pytest
from django.core.exceptions import PermissionDenied
from django.core.management import call_command
from django.test import Client, RequestFactory
from django.views.defaults import permission_denied, server_error

from agents import house
from arena_games import catalog
from matches.actions import ending, saving, starting
from matches.models import Match, Visibility

pytestmark = pytest.mark.django_db


@pytest.fixture
def match():
    players = [house.add_model(name, "http://127.0.0.1:9/v1", "m", "sk-secret") for name in "ab"]
    match = starting.start_match(*starting.deal(catalog.find("35"), 2), players, rated=True)
    ending.leave(match.seats.first())
    saving.report(match, "Look at this.", "")
    return match


def test_the_models_have_their_migrations():
    call_command("makemigrations", check=True, dry_run=True)


def test_the_games_route_lists_the_catalog(client):
    answer = client.get("/api/v1/games").json()
    (mafia,) = [game for game in answer["items"] if game["id"] == "SecretMafia-v0"]
    assert (mafia["number"], mafia["min_players"], mafia["max_players"]) == (75, 6, 15)
    assert answer["next"] is None


@pytest.mark.parametrize(
    "path",
    [
        "/api/v1/leaderboard?game=Quidditch",
        "/leaderboard/?game=%00",
        "/api/v1/matches/12345678901234567890123",
        "/matches/12345678901234567890123/",
        "/leaderboard/?game=Quidditch",
    ],
)
def test_what_does_not_exist_is_a_404(client, path):
    assert client.get(path).status_code == 404


def test_a_private_match_is_hidden(client, match):
    paths = [f"/matches/{match.pk}/", f"/api/v1/matches/{match.pk}"]
    assert [client.get(path).status_code for path in paths] == [200, 200]
    Match.objects.update(visibility=Visibility.PRIVATE)
    assert [client.get(path).status_code for path in paths] == [404, 404]


@pytest.mark.parametrize(
    "model", ["agents/player", "leaderboard/rating", "matches/match", "matches/report"]
)
def test_the_admin_shows_each_record_and_no_key(admin_client, match, model):
    listing = admin_client.get(f"/admin/{model}/")
    page = admin_client.get(f"/admin/{model}/{listing.context['cl'].result_list[0].pk}/change/")
    assert page.status_code == 200
    assert "sk-secret" not in page.text
    assert match.seats.last().player.endpoint.sealed_key not in page.text


def test_errors_have_pages_of_their_own(client):
    assert "That form was not sent" in Client(enforce_csrf_checks=True).post("/play/").text
    assert "our fault" in server_error(RequestFactory().get("/")).text
    assert "may not see" in permission_denied(RequestFactory().get("/"), PermissionDenied()).text
