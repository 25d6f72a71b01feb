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


def confirm(mail):
    Client().post(re.search(r"/accounts/confirm-email/\S+", mail.body)[0])


def ask_for_a_reset(mailoutbox):
    Client().post("/accounts/password/reset/", {"email": FORM["email"].upper()})
    return mailoutbox[-1]


def test_a_forgotten_password_is_reset_by_mail(client, mailoutbox):
    Client().post("/accounts/signup/", FORM)
    confirm(mailoutbox[0])
    form_page = client.get(re.search(r"/accounts/\S+", ask_for_a_reset(mailoutbox).body)[0]).url
    client.post(form_page, {"password1": "another odd one", "password2": "another odd one"})
    assert log_in("another odd one")[1].status_code == 302


def test_an_unconfirmed_address_neither_blocks_its_owner_nor_resets_anything(client, mailoutbox):
    Client().post("/accounts/signup/", FORM | {"username": "mallory", "password1": "other words"})
    assert "/password/reset/key/" not in ask_for_a_reset(mailoutbox).body

    assert "is not confirmed" in client.post("/accounts/signup/", FORM, follow=True).text
    assert "You play as ada" in log_in(FORM["password1"], FORM["email"])[0].get("/play/").text
    confirm(mailoutbox[-1])
    assert "is not confirmed" not in client.get("/models/").text
    confirm(mailoutbox[0])
    mailoutbox.clear()
    assert "your username is ada" in ask_for_a_reset(mailoutbox).body
    assert len(mailoutbox) == 1
    late = Client().post("/accounts/signup/", FORM | {"username": "late"})
    assert "already registered" in late.text


def test_an_account_that_never_confirmed_can_do_so_and_then_reset(django_user_model, mailoutbox):
    django_user_model.objects.create_user("ada", FORM["email"], "forgotten")
    confirm(ask_for_a_reset(mailoutbox))
    assert "/password/reset/key/" in ask_for_a_reset(mailoutbox).body


def test_a_site_with_no_mail_server_never_says_that_it_sent_mail(client, settings, capsys):
    settings.EMAIL_BACKEND = "django.core.mail.backends.console.EmailBackend"
    assert "email sent" not in client.post("/accounts/signup/", FORM, follow=True).text
    assert capsys.readouterr().out == ""
    page = client.post("/accounts/email/", {"action_send": "", **FORM}, follow=True).text
    assert ("no mail server" in page, "email sent" in page) == (True, False)
    assert "/accounts/confirm-email/" in capsys.readouterr().out


def test_guessing_at_the_admins_sign_in_is_throttled_with_the_sites(admin_user):
    def sign_in(password):
        return Client().post("/admin/login/", {"username": "admin", "password": password})

    assert sign_in("password").status_code == 302
    for _ in range(4):
        assert "correct username and password" in sign_in("wrong").text
    log_in("wrong", "admin")
    assert "Too many failed login attempts" in sign_in("password").text


def test_the_admins_sign_in_refuses_an_ordinary_account(client):
    Client().post("/accounts/signup/", FORM)
    page = client.post("/admin/login/", {"username": "ada", "password": FORM["password1"]})
    assert "for a staff account" in page.text


def test_guessing_at_a_password_is_throttled(client):
    client.post("/accounts/signup/", FORM)
    for _ in range(5):
        log_in("wrong")
    assert "Too many failed login attempts" in log_in(FORM["password1"])[1].text
