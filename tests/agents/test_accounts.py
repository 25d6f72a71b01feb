import re

import pytest
from django.test import Client

from agents.models import Kind, Player

pytestmark = pytest.mark.django_db

FORM = {"username": "ada", "email": "ada@example.org", "password1": "long and unusual"}


def log_in(password, login="ada"):
    client = Client()
    return client, client.post("/accounts/login/", {"login": login, "password": password})


def test_a_guest_who_signs_up_stays_the_same_player_on_any_device(client):
    client.post("/play/", {"game": "Nim-v0"})
    guest, stolen_cookie = Player.objects.get(), client.cookies["sessionid"].value
    client.post("/accounts/signup/", FORM)

    player = Player.objects.get()
    assert (player.pk, player.name, player.slug) == (guest.pk, "ada", "ada")
    assert "You play as ada" in log_in(FORM["password1"], FORM["email"])[0].get("/play/").text
    stranger = Client()
    stranger.cookies["sessionid"] = stolen_cookie
    assert "You play as" not in stranger.get("/play/").text


def test_a_username_cannot_be_another_players_name_in_any_form(client):
    Player.objects.create(name="\uff21DA", kind=Kind.REMOTE)
    assert "Another player has that name" in client.post("/accounts/signup/", FORM).text


def test_a_forgotten_password_is_reset_by_mail(client, mailoutbox):
    Client().post("/accounts/signup/", FORM)
    client.post("/accounts/password/reset/", {"email": FORM["email"]})
    form_page = client.get(re.search(r"/accounts/\S+", mailoutbox[0].body)[0]).url
    client.post(form_page, {"password1": "another odd one", "password2": "another odd one"})
    assert log_in("another odd one")[1].status_code == 302


def test_guessing_at_a_password_is_throttled(client):
    client.post("/accounts/signup/", FORM)
    for _ in range(5):
        log_in("wrong")
    assert "Too many failed login attempts" in log_in(FORM["password1"])[1].text
