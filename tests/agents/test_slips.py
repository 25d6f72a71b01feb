"""Double clicks on a model's pages and in the admin, and forms that are sent from old tabs."""

import html

import pytest
from django.contrib.auth.models import Group, User

from agents import registration
from agents.models import Call, Endpoint, Player
from arena_site.models import Announcement
from leaderboard.models import Ladder
from tests.harness.endpoint import thoughtful
from tests.harness.researcher import REMOTE, token_on
from tests.harness.tabs import Tab

pytestmark = pytest.mark.django_db(transaction=True)

PRICED = {"input_price": 1, "output_price": 1, "daily_budget": 50}


def text(tab):
    return html.unescape(tab.page.text)


@pytest.fixture
def model(client, hosted):
    client.post("/models/new/", hosted | PRICED | {"games": ["Nim-v0", "TicTacToe-v0"]})
    return Player.objects.get()


@pytest.fixture
def edit(client, model):
    return lambda: Tab(client, f"{model.owners_page}edit/")


def test_an_old_tab_does_not_give_a_model_its_higher_budget_back(edit):
    old = edit()
    edit().press("Save", daily_budget="3", stream="on", games="Nim-v0")

    refused = old.press("Save", description="Typed at length.")
    assert refused.page.status_code == 409
    assert "\u201cDaily budget\u201d is now 3.0" in text(refused)
    assert (Endpoint.objects.get().daily_budget, Player.objects.get().description) == (3, "")

    refused.press("Save")
    saved = Endpoint.objects.get()
    assert (saved.daily_budget, saved.stream, saved.player.games) == (3, True, ["Nim-v0"])
    assert saved.player.description == "Typed at length."


def test_a_form_that_is_shown_again_with_errors_is_no_newer(edit):
    mistyped = edit().press("Save", temperature="9")
    edit().press("Save", daily_budget="3")
    assert mistyped.press("Save", temperature="").page.status_code == 409
    assert Endpoint.objects.get().daily_budget == 3


def test_a_change_during_the_endpoints_check_is_not_undone(edit, endpoint):
    tab = edit()
    endpoint.answer = lambda ask: Endpoint.objects.update(daily_budget=3) and thoughtful(ask)
    assert tab.press("Save", model="other").page.status_code == 409
    assert Endpoint.objects.values_list("daily_budget", "model").get() == (3, "m")


def test_what_was_typed_for_an_old_version_is_offered_for_the_new_one(client, edit, model):
    Call.objects.create(player=model, lineage=model.pk, match_id=1)
    old = edit()
    edit().press("Save", temperature="1")

    refused = old.press("Save", description="Typed.")
    assert "its latest version is now Mine v2" in text(refused)
    new = Player.objects.get(name="Mine v2")
    assert f'action="{new.owners_page}edit/"' in refused.page.text
    refused.url = f"{new.owners_page}edit/"
    refused.press("Save")
    stored = Endpoint.objects.get(player__retired=False)
    assert (stored.player, stored.temperature, stored.player.description) == (new, 1, "Typed.")


def test_a_remote_models_form_is_checked_too(client, researcher):
    client.post("/models/new/", REMOTE)
    old, other = (Tab(client, f"{Player.objects.get().owners_page}edit/") for _ in range(2))
    other.press("Save", description="Newer.")
    assert old.press("Save").page.status_code == 409
    assert Player.objects.get().description == "Newer."


@pytest.mark.parametrize(
    ("before", "button"), [("", "Pause"), ("You paused it.", "Resume"), ("", "Retire for good")]
)
def test_a_button_acts_only_on_the_state_that_its_page_showed(client, model, before, button):
    Player.objects.update(paused_because=before)
    tab = Tab(client, model.owners_page)
    Player.objects.update(paused_because="Its endpoint kept failing. HTTP 401")
    assert "Nothing was done" in text(tab.press(button))
    assert Player.objects.get(retired=False).paused_by_failures


def test_a_double_click_shows_a_token_that_works_and_an_old_tab_replaces_none(client, researcher):
    add = Tab(client, "/models/new/")
    first, second = (add.press("Add the model", **REMOTE) for _ in range(2))
    assert token_on(first.page) == token_on(second.page)
    player = registration.authenticate(token_on(second.page))

    old, tab = Tab(client, player.owners_page), Tab(client, player.owners_page)
    (token,) = {token_on(tab.press("Replace the token").page) for _ in range(2)}
    assert "its token changed" in text(old.press("Replace the token"))
    assert registration.authenticate(token) == player
    assert "Another player" in text(Tab(client, "/models/new/").press("Add the model", **REMOTE))


def test_a_double_click_adds_a_hosted_model_once_and_shows_it(client, hosted, endpoint):
    add = Tab(client, "/models/new/")
    pages = {add.press("Add the model", **hosted).url for _ in range(2)}
    assert (pages, len(endpoint.requests)) == ({Player.objects.get().owners_page}, 1)


def test_an_admins_old_tab_lifts_no_ban_and_raises_no_budget(admin_client, edit, model):
    old = Tab(admin_client, f"/admin/agents/player/{model.pk}/change/")
    edit().press("Save", daily_budget="3")
    Player.objects.update(banned=True)

    refused = old.press("Save", standard="on")
    assert "\u201cBanned\u201d is now on; \u201cDaily budget\u201d is now 3.0" in text(refused)
    assert not Player.objects.get().standard

    refused.press("Save")
    saved = Endpoint.objects.get()
    assert (saved.daily_budget, saved.player.banned, saved.player.standard) == (3, True, True)


def test_an_admins_old_tab_restores_no_account_and_drops_no_member(admin_client, researcher, model):
    ladder = Ladder.objects.create(slug="club", name="Club")
    account = Tab(admin_client, f"/admin/auth/user/{researcher.pk}/change/")
    club = Tab(admin_client, "/admin/leaderboard/ladder/club/change/")
    User.objects.filter(pk=researcher.pk).update(is_active=False)
    ladder.members.add(model)

    account.press("Save", first_name="Ada").press("Save")
    club.press("Save", name="The club").press("Save")

    assert not User.objects.get(first_name="Ada").is_active
    assert Ladder.objects.get(name="The club").members.get() == model


def test_an_admins_old_list_saves_only_what_was_changed_on_it(admin_client):
    for each in "ab":
        Announcement.objects.create(text=each, shown=each == "a")
    old = Tab(admin_client, "/admin/arena_site/announcement/?o=1")
    Announcement.objects.update(shown=False)
    old.press("Save", **{"form-1-shown": "on"})
    assert Announcement.objects.get(shown=True).text == "b"


def test_an_admins_old_tab_gives_a_group_no_right_back(admin_client, change_player):
    group = Group.objects.create(name="moderators")
    group.permissions.add(change_player)
    old = Tab(admin_client, f"/admin/auth/group/{group.pk}/change/")
    group.permissions.clear()
    old.press("Save", name="stewards").press("Save")
    assert not Group.objects.get(name="stewards").permissions.exists()
