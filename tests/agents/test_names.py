"""Names that look alike are one name, and the operator's wins."""

import importlib
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest
from django.apps import apps
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from django.db import connection

from agents import credentials, house
from agents.models import NAME_FIELDS, Kind, Player
from agents.names import clean_name, look_alike, name_key
from competitions.models import RefusedError
from leaderboard.models import Rating, open_ladder
from matches.sockets.model_queue import QueueSocket
from tests.harness.cups import Cup
from tests.harness.researcher import REMOTE

CYRILLIC = str.maketrans("HoPTaeI", "\u041d\u043e\u0420\u0422\u0430\u0435\u0406")


def disguised(name):
    return name.translate(CYRILLIC)


@pytest.fixture
def register(client, db):
    def post(name, token=None):
        form = {"model_name": name, "email": "lab@example.org", "model_token": token}
        return client.post("/register_model", form, content_type="application/json")

    return post


@pytest.fixture
def add(transactional_db, monkeypatch, capsys):
    monkeypatch.setattr("arena_site.management.commands.add_model.prepare_database", list)

    def add(name, *flags):
        call_command("add_model", name, "--base-url", "http://127.0.0.1:9/v1", "--model=m", *flags)
        return capsys.readouterr().out

    return add


def queues_as(name, token):
    socket = QueueSocket()
    socket.scope = {"query_string": urlencode({"model_name": name, "model_token": token}).encode()}
    return socket._identify()


@pytest.mark.parametrize(
    "name",
    [
        *map(disguised, ["House Reference Bot", "HOUSE of cards", "Guest 12", "Humanity"]),
        *("\u3164", "\u2800", "\ufe0f", "\u0301", "a\u034fb", "GPT\u200d-5", "House\u2800Bot"),
    ],
    ids=ascii,
)
def test_a_name_that_is_invisible_or_poses_as_the_sites_is_refused(name):
    with pytest.raises(ValidationError):
        clean_name(name)


def test_names_in_any_one_script_are_welcome_and_distinct():
    names = [
        "\u041d\u0435\u0439\u0440\u043e\u0441\u0435\u0442\u044c",
        "\u03a3\u03bf\u03c6\u03af\u03b1",
        "\u901a\u4e49\u5343\u95ee",
        "\u0645\u06cc\u200c\u062f\u0627\u0646\u0645",  # Persian, with a non-joiner.
        "\u0936\u094d\u0930\u0940",
        "\u2764\ufe0f",
        *("Jos\u00e9", "Jose", "Ali", "All", "Household", "gpt-4", "gpt-4o", "model-1", "model-7"),
    ]
    assert list(map(clean_name, names)) == names
    assert sum(look_alike(one, other) for one in names for other in names) == len(names)


@pytest.mark.parametrize(
    ("held", "asked"),
    [
        ("GPT-5", disguised("GPT-5")),
        ("gpt-5", disguised("GPT\u20115")),
        ("Gemini", disguised("GEMINI")),
        ("Llama", "LIama"),
        ("modem", "modern"),
    ],
    ids=ascii,
)
def test_a_look_alike_is_refused_wherever_a_name_is_chosen(
    client, register, admin_client, held, asked
):
    assert register(held).status_code == 200
    refusal = register(asked)
    assert (refusal.status_code, "looks too like" in refusal.text) == (409, True)
    assert "looks like it" in admin_client.post("/models/new/", REMOTE | {"name": asked}).text
    client.post(
        "/accounts/signup/",
        {"username": asked, "email": "a@example.org", "password1": "odd enough"},
    )
    assert Player.objects.get().name == held


def test_a_username_cannot_pose_as_an_admin_or_as_a_former_guest(client, admin_user):
    def signs_up(name):
        form = {"username": name, "email": "a@example.org", "password1": "odd enough"}
        return client.post("/accounts/signup/", form).status_code == 302

    assert not signs_up("adrnin")
    client.post("/play/", {"game": "Nim-v0"})
    assert Player.objects.get().name.startswith("Guest")
    assert signs_up("Llama")
    client.logout()
    assert not signs_up("LIama")


def test_stored_look_alikes_all_survive_the_upgrade_and_connect(register):
    names = ["model-1", "model-l", disguised("House Reference Bot"), "\u3164"]
    Player.objects.bulk_create(
        Player(
            name=name,
            key=name_key(name),
            slug=n,
            kind=Kind.REMOTE,
            email="lab@example.org",
            token_hash=credentials.hash_token(f"token{n}"),
        )
        for n, name in enumerate(names)
    )
    migration = importlib.import_module("agents.migrations.0011_look_alike_names")
    migration.store_skeletons(apps, SimpleNamespace(connection=connection))
    house.sync_bots()

    for n, name in enumerate(names):
        assert register(name, f"token{n}").status_code == 200
        player = queues_as(name, f"token{n}")
        player.save()  # As the admin's form does.
        assert player.name == name
    assert register("modeI-1").status_code == 409


@pytest.mark.parametrize("held", ["GPT-5", disguised("GPT-5")], ids=ascii)
def test_the_operators_name_wins_and_the_other_program_plays_on(add, register, mailoutbox, held):
    register(held, "token")
    assert f"It is now {held} (unofficial)" in add("GPT-5")

    assert Player.objects.get(slug="gpt-5").is_operators
    stranger = queues_as(held, "token")
    assert stranger.name == f"{held} (unofficial)"
    assert register(held, "token").json() == {"model_token": "token", "notice": mailoutbox[0].body}
    assert f"is now called {stranger.name}" in mailoutbox[0].body
    assert register(held).status_code == 409


def test_renaming_takes_a_name_from_every_version_and_tells_the_owner(add, client, researcher):
    first = Player.objects.create(name="Best", kind=Kind.REMOTE, owner=researcher, retired=True)
    Player.objects.create(
        name="Best v2", kind=Kind.REMOTE, owner=researcher, version=2, first_version=first
    )
    Player.objects.create(name="Best (unofficial)", kind=Kind.REMOTE)
    add("ours")
    add("ours", "--rename", "best")

    names = list(researcher.players.order_by("pk").values_list("name", flat=True))
    assert names == ["Best (unofficial 2)", "Best (unofficial) v2"]
    assert "Best v2 is now called" in client.get("/games/").text
    assert "is now called" not in client.get("/games/").text


def test_a_refused_command_renames_nobody(add, register):
    register("GPT-5")
    with pytest.raises(CommandError, match="The test failed"):
        add("GPT-5", "--test")
    add("model-1")
    with pytest.raises(CommandError, match="Your model model-1 has that name"):
        add("model-l")
    assert sorted(Player.objects.values_list("name", flat=True)) == ["GPT-5", "model-1"]


def test_a_board_marks_the_players_that_the_site_vouches_for(client, db, admin_user):
    ours = house.add_model("ours", "http://127.0.0.1:9/v1", "m", "")
    Player.objects.create(name="known", kind=Kind.REMOTE, owner=admin_user, vouched=True)
    sibling = Player.objects.create(name="sibling", kind=Kind.REMOTE, owner=admin_user)
    stranger = Player.objects.create(name="stranger", kind=Kind.REMOTE)
    for player in (ours, sibling, stranger):
        Rating.objects.create(ladder=open_ladder(), player=player, game="Nim-v0", games=1, wins=1)

    board = client.get("/leaderboard/?game=Nim-v0&rating=live").text
    for player, mark in {ours: ["house"], sibling: ["vouched"], stranger: []}.items():
        cell = board.split(f">{player.name}</a>")[1].split("</td>")[0]
        for shown in (cell, client.get(player.get_absolute_url()).text):
            assert [word for word in ("house", "vouched") if f"\u2713 {word}" in shown] == mark


def test_two_teams_of_a_competition_cannot_look_alike(db):
    cup = Cup()
    cup.team("Hornets")
    with pytest.raises(RefusedError, match="Another team is called Hornets"):
        cup.team(disguised("Hornets"))


def test_a_new_bot_is_made_although_a_player_has_its_slug(db):
    squatter = Player.objects.create(name="Somebody", kind=Kind.REMOTE, slug="house-random-bot")
    house.sync_bots()
    house.sync_bots()

    bots = Player.objects.exclude(pk=squatter.pk).filter(kind=Kind.BOT)
    assert bots.get(name="House Random Bot").slug.startswith("house-random-bot-")
    for bot in bots:  # They are stored together, and must be as `save` would have stored each.
        before = [getattr(bot, name) for name in NAME_FIELDS]
        bot.save()
        assert [getattr(bot, name) for name in NAME_FIELDS] == before
