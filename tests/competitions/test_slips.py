"""Double clicks, and forms that are sent from old tabs."""

import html
import re

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from competitions.actions import phases, teams
from competitions.config import definition_file
from competitions.models import Appointment, Competition, Entry
from tests.harness.cups import FINAL, LADDER
from tests.harness.tabs import Tab


def text(tab):
    return html.unescape(tab.page.text)


def key_on(tab):
    return re.search(r'<pre id="token">(.*?)</pre>', tab.page.text)[1]


@pytest.fixture
def cup(new_cup):
    cup = new_cup(phases=[LADDER, FINAL], rules="Be kind.\nBe quick.")
    cup.beat(*cup.entries("a1 b1"))
    return cup


@pytest.fixture
def organise(client, cup):
    def open_tab(page="organise"):
        client.force_login(cup.organiser)
        return Tab(client, f"{cup.url}{page}/")

    return open_tab


@pytest.mark.parametrize("button", ["Advance", "Release for good"])
def test_a_tab_from_before_the_final_does_not_close_it(cup, organise, button):
    tab = organise()
    tab.press("Advance", reason="Go.")
    again = tab.press(button, reason="Go.", early="on")

    assert (str(cup.phase), cup.phase.state) == ("final", "open")
    assert Appointment.objects.unplayed().count() == 2
    assert again.page.status_code == 409
    assert "the current phase is now final (open)" in text(again)
    assert 'value="Go."' not in text(again)
    again.press("Advance", reason="I do mean it.")
    assert cup.phase.state == "closed"


def test_an_advance_that_is_overtaken_before_it_has_the_lock_does_nothing(
    cup, organise, monkeypatch
):
    def the_other_click(competition):
        monkeypatch.undo()
        cup.advance()

    tab = organise()
    monkeypatch.setattr(phases, "_check_that_a_final_could_open", the_other_click)
    assert tab.press("Advance", reason="Go.").page.status_code == 409
    assert cup.phase.state == "open"


def test_the_command_closes_an_unplayed_final_only_when_told_to(cup, monkeypatch):
    monkeypatch.setattr("arena_site.management.commands.competition.prepare_database", list)
    call_command("competition", "advance", "cup")
    with pytest.raises(CommandError, match=r"none of its 2 matches has been played.*--early"):
        call_command("competition", "advance", "cup")
    assert cup.phase.state == "open"
    call_command("competition", "advance", "cup", "--early")
    assert cup.phase.state == "closed"


def test_an_act_that_is_sent_twice_is_done_once(cup, organise):
    def twice(button, **typed):
        tab = organise()
        tab.press(button, reason="Why.", **typed)
        acts = cup.stored.acts.count()
        again = tab.press(button, reason="Why.", **typed)
        assert (again.page.status_code, cup.stored.acts.count()) == (409, acts)
        return text(again)

    assert "the latest notice is now “Hello”" in twice("Post it", text="Hello")
    assert "the team A is now disqualified" in twice("Disqualify", team=cup.team("A").pk)
    assert "the team A is now approved" in twice("Reinstate", team=cup.team("A").pk)
    cup.advance()
    due = {"fixture": Appointment.objects.first().pk, "due": "2099-01-01T10:00"}
    assert "rulings changed" in twice("Reschedule it", **due)
    assert "the competition is now released" in twice("Release for good")


def test_approving_in_an_old_tab_does_not_undo_a_later_ruling(client, cup, organise):
    client.force_login(User.objects.create_user("ada"))
    Tab(client, f"{cup.url}join/").press("Sign up", name="Owls")
    old = organise()
    organise().press("Decline", reason="Too late.")
    assert "the team Owls is now declined" in text(old.press("Approve"))
    assert cup.stored.teams.get(name="Owls").state == "declined"


def test_enter_can_press_only_the_button_that_its_form_is_for(client, cup, organise):
    client.force_login(User.objects.create_user("ada"))
    Tab(client, f"{cup.url}join/").press("Sign up", name="Owls")
    cup.act(client, "disqualify_team", team=cup.team("A").pk)
    cup.act(client, "disqualify_entry", entry=Entry.objects.first().pk)
    with_a_reason = [form for form in organise().forms if "reason" in form.values]
    assert [len(form.buttons) for form in with_a_reason] == [1] * 8


def lose_the_answer(client):
    """Forget the session's changes, as when the second click is served before the first ends."""
    session = client.session
    session.pop("new_team_keys")
    session.save()


@pytest.mark.parametrize("button", ["Sign up", "Add it and show its key", "Replace the key"])
def test_a_double_click_makes_one_key_and_shows_it(client, cup, organise, button):
    if button == "Sign up":
        client.force_login(User.objects.create_user("ada"))
        tab = Tab(client, f"{cup.url}join/")
    else:
        tab = organise(f"teams/{cup.team('A').pk}" if "Replace" in button else "organise")
    first = key_on(tab.press(button, name="Owls", reason="Lost."))
    acts = cup.stored.acts.count()
    lose_the_answer(client)
    assert key_on(tab.press(button, name="Owls", reason="Lost.")) == first
    assert teams.with_key(first).name == ("A" if "Replace" in button else "Owls")
    assert cup.stored.acts.count() == acts


def test_going_back_to_add_another_team_loses_neither_key(client, organise):
    tab = organise()
    owls, foxes = (tab.press("Add it and show its key", name=name) for name in ("Owls", "Foxes"))
    assert key_on(Tab(client, owls.url)) == key_on(owls) != key_on(foxes)


def test_a_teams_old_tab_replaces_no_newer_key_and_withdraws_no_nominee(client, cup):
    client.force_login(cup.member("A"))
    old, newer = (Tab(client, cup.team("A").get_absolute_url()) for _ in range(2))
    key = key_on(newer.press("Replace the key"))
    newer.press("Name it for the final")

    assert "the team's key changed" in text(old.press("Replace the key"))
    assert "entries for the final changed" in text(old.press("Withdraw it"))
    assert teams.with_key(key).entries.get().withdrawn_at is None


def test_an_invitation_that_is_answered_twice_keeps_its_first_answer(client, cup):
    ada = User.objects.create_user("ada")
    teams.invite(cup.team("A"), "ada")
    client.force_login(ada)
    tab = Tab(client, f"{cup.url}join/")
    team = tab.press("Accept")
    assert tab.press("Accept").url == team.url
    assert "you have joined A meanwhile" in text(tab.press("Decline"))
    assert cup.stored.team_of(ada) == cup.team("A")


def test_a_double_click_on_leave_ends_on_the_competitions_page(client, cup):
    teams.join(cup.team("C"), ada := User.objects.create_user("ada"))
    client.force_login(ada)
    tab = Tab(client, cup.team("C").get_absolute_url())
    assert tab.press("Leave").url == tab.press("Leave").url == cup.url


def test_an_old_edit_tab_keeps_both_the_newer_rules_and_what_was_typed(cup, organise):
    old = organise("edit")
    organise("edit").press("Save", rules="No tools.", reason="Clearer.")
    refused = old.press("Save", max_entries="5", reason="More room.")

    assert refused.page.status_code == 409
    assert "“Rules” is now No tools." in text(refused)
    assert (cup.stored.definition.rules, cup.stored.definition.max_entries) == ("No tools.", 2)
    refused.press("Save")
    assert (cup.stored.definition.rules, cup.stored.definition.max_entries) == ("No tools.", 5)
    assert cup.stored.acts.first().reason == "More room."


def test_two_edits_of_one_field_are_shown_together(cup, organise):
    old, theirs = organise("edit"), "No tools. " * 20 + "None."
    organise("edit").press("Save", rules=theirs, reason="Clearer.")
    refused = old.press("Save", rules="Mine.", reason="Shorter.")
    assert f"which was saved meanwhile: {theirs}" in text(refused)
    assert refused.forms[0].values["rules"] == "Mine."
    assert cup.stored.definition.rules == theirs


def test_adding_a_phase_in_an_old_tab_does_not_make_its_old_rules_pass(cup, organise):
    old = organise("edit")
    organise("edit").press("Save", rules="No tools.", reason="Clearer.")
    old.press("Add a phase").press("Save", **{"phases-2-name": "encore"}, reason="More.")
    assert (cup.stored.definition.rules, cup.stored.phases.count()) == ("No tools.", 3)


def test_an_upload_from_an_old_tab_changes_nothing(cup, organise):
    old, before = organise("edit"), cup.stored.definition.model_dump_json().encode()
    organise("edit").press("Save", rules="No tools.", reason="Clearer.")
    refused = old.press("Upload it", file=SimpleUploadedFile("cup.yaml", before), reason="Mine.")
    assert "“Rules” is now No tools." in text(refused)
    assert cup.stored.definition.rules == "No tools."


def test_a_double_click_on_save_says_that_it_is_saved(cup, organise):
    tab = organise("edit")
    answers = [tab.press("Save", rules="No tools.", reason="Clearer.") for _ in range(2)]
    assert "saved already" in text(answers[1])
    assert cup.record().count("Changed the rules.") == 1


@pytest.mark.parametrize("button", ["Create it", "Upload it"])
def test_a_double_click_creates_one_competition_and_leads_to_it(db, client, button):
    def press(**typed):
        if button == "Upload it":
            typed["file"] = SimpleUploadedFile("cup.yaml", definition_file.EXAMPLE.read_bytes())
        return tab.press(button, **typed)

    client.force_login(User.objects.create_user("ada"))
    tab = Tab(client, "/competitions/new/?example")
    assert press().url == press().url == Competition.objects.get().get_absolute_url()
    client.force_login(User.objects.create_user("bob"))
    assert "is taken" in text(press())
