import html
import io
import re
from datetime import UTC, datetime

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from agents import house
from arena_lib.yaml_file import FileMistakeError
from competitions.config import definition_file
from competitions.models import Competition
from competitions.pages.definition_form import DefinitionForm
from tests.harness.cups import FINAL, LADDER, written

pytestmark = pytest.mark.django_db

SHORTEST = """\
name: Winter Cup
slug: cup
max_entries: 2      # a team
embargo: true
tracks:
  - {name: boards, games: [TicTacToe-v0], min_matches: 2}
phases:
  - {name: qualifying, format: ladder}
"""
WITH_FINAL = SHORTEST + "  - name: final\n    format: final\n"


def load(text, encoding="utf-8"):
    return definition_file.definition_in(definition_file.parse(text.encode(encoding), "cup.yaml"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SHORTEST.replace("TicTacToe", "TicTacTo"), r"line 6: .*games\[0\].*mean TicTacToe-v0"),
        (SHORTEST.replace("TicTacToe-v0", "all"), "line 6: .*no one game is called 'all'"),
        (SHORTEST.replace("TicTacToe-v0", "Wordle"), "line 6: .*played alone"),
        (SHORTEST.replace("[TicTacToe-v0]", "[]"), "line 6: .*give at least one"),
        (SHORTEST.replace("min_matches", "min_match"), "line 6: .*Did you mean min_matches"),
        (SHORTEST.replace("entries: 2", "entries: two"), "line 3: max_entries: must be a whole"),
        (SHORTEST.replace("entries: 2", "entries: 0"), "line 3: max_entries: .*or equal to 1"),
        (SHORTEST.replace("true", "maybe"), "line 4: embargo: must be true or false"),
        (SHORTEST.replace("slug: cup", "slug: My Cup"), "line 2: slug: use up to 40 small"),
        (SHORTEST.replace("slug: cup", "slug: new"), "line 2: slug: new is taken"),
        (SHORTEST.replace("slug: cup\n", ""), "slug: this key is required"),
        (SHORTEST.replace("ladder", "swiss"), "line 8: .*must be 'ladder' or 'final'"),
        (SHORTEST.replace("ladder", "final"), "line 8: .*Put a ladder first"),
        (SHORTEST.replace("ladder", "ladder, top: 4"), "line 8: .*top: only a final has this"),
        (SHORTEST.replace("  - {name: q", "  {name: q"), "line 7: phases: write each as a list"),
        (SHORTEST + "  - {name: Qualifying, format: final}", "line 9: .*two phases are called"),
        (SHORTEST + "fillers: [House Random]", "line 9: .*Did you mean House Random Bot"),
        (SHORTEST + "organisers: [nobody]", "line 9: .*no account is called 'nobody'"),
        (SHORTEST + "name: Again", "line 9: name: also set on line 1"),
        (SHORTEST.replace("  - {name: b", "\t- {name: b"), "line 6: .*Use spaces"),
        (WITH_FINAL + "    opens: 31/01/2099", "line 11: .*write it like 2027-01-31"),
        (WITH_FINAL + "    closes: 2099-01-31-12:00", "line 11: .*closes: that is ambiguous"),
        (WITH_FINAL + "    opens: 1999-01-01", "line 11: .*the year must be"),
        (WITH_FINAL + "    opens: 0001-01-01T00:00+05:00", "line 11: .*no such date"),
        (WITH_FINAL + "    closes: 2020-01-01", "line 11: .*that time has passed"),
        (WITH_FINAL + "    opens: 2099-02-01\n    closes: 2099-01-01", "line 12: .*not be before"),
        ("", "expected `key: value` lines, with name, slug"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_a_mistake_gets_its_line_and_cause(text, message):
    if "fillers" in text:
        house.sync_bots()
    with pytest.raises(FileMistakeError, match=message):
        load(text)


def test_a_file_as_people_save_it_reads_like_a_clean_one():
    loose = SHORTEST.replace("[TicTacToe-v0]", "Tic Tac Toe").replace("ladder", "Ladder")
    loose = (loose + "fillers: Nobody\n").replace("true", "Yes").replace("\n", " \r\n")
    assert load(loose, "utf-8-sig") == load(loose, "utf-16") == load(SHORTEST)


def test_dates_are_utc_unless_they_say_and_a_closing_day_is_included():
    final = load(WITH_FINAL + "    opens: 2099-01-01 09:00+02:00\n    closes: 2099/01/01").phases[1]
    assert final.opens == datetime(2099, 1, 1, 7, tzinfo=UTC)
    assert final.closes == datetime(2099, 1, 1, 23, 59, 59, tzinfo=UTC)


def test_the_page_and_the_command_say_each_date_back_in_words(client, tmp_path, monkeypatch):
    text = WITH_FINAL + "    opens: 2099-01-31 09:00+02:00\n    closes: 2099-02-01"
    words = (
        "The final phase opens on Saturday 31 January 2099 at 07:00 UTC, "
        "and closes on Sunday 1 February 2099 at 23:59:59 UTC."
    )
    client.force_login(User.objects.create_user("ada"))
    upload = {"file": SimpleUploadedFile("cup.yaml", text.encode())}
    assert words in client.post("/competitions/new/", upload, follow=True).text

    (tmp_path / "cup.yaml").write_text(text.replace("slug: cup", "slug: again"))
    monkeypatch.setattr("arena_site.management.commands.competition.prepare_database", list)
    call_command("competition", "create", tmp_path / "cup.yaml", stdout=(printed := io.StringIO()))
    assert words in printed.getvalue()


def form_data(values):
    return DefinitionForm.showing(values).main.data


def test_any_account_creates_one_with_the_form_or_a_file_and_the_two_agree(client):
    client.force_login(User.objects.create_user("ada"))
    shown = client.get("/competitions/new/?example").context["form"].main.data
    assert client.post("/competitions/new/", shown).url == "/competitions/mindgames/"
    text = definition_file.EXAMPLE.read_bytes().replace(b"slug: mindgames", b"slug: again")
    client.post("/competitions/new/", {"file": SimpleUploadedFile("cup.yaml", text)})

    by_form, by_file = Competition.objects.order_by("id")
    assert by_form.defined == by_file.defined | {"slug": "mindgames"}
    assert by_form.definition.organisers == ["ada"]
    assert by_form.current_phase().state == "open"
    assert "MindGames" in client.get("/competitions/").text


def test_the_form_marks_a_mistake_at_its_field_and_keeps_what_was_typed(client):
    client.force_login(User.objects.create_user("ada"))
    data = form_data(written(rules="Be kind.")) | {"tracks-0-games": "Nim, Chesss"}
    answer = client.post("/competitions/new/", data)
    assert answer.status_code == 400
    assert re.search(r'id="id_tracks-0-games_error"[^<]*Did you mean Chess-v0', answer.text)
    assert "Be kind." in answer.text
    more = client.post("/competitions/new/", data | {"add": "phases"})
    assert 'name="phases-1-name"' in more.text
    assert not Competition.objects.exists()


def test_a_change_goes_on_the_record_and_needs_a_reason(client, new_cup):
    cup = new_cup(phases=[LADDER, FINAL])
    cup.beat(*cup.entries("a1 b1"))
    client.force_login(cup.organiser)
    data = client.get(f"{cup.url}edit/").context["form"].main.data
    data |= {"phases-0-closes": "2099-03-01T12:00", "phases-1-top": "4"}
    assert "Give a reason" in client.post(f"{cup.url}edit/", data).text
    assert client.post(f"{cup.url}edit/", data | {"reason": "More time."}).status_code == 302

    client.logout()
    record = client.get(f"{cup.url}record/").text
    assert "Changed qualifying: closes from none to 2099-03-01 12:00 UTC." in record
    assert "Changed final: top from 8 to 4." in record
    assert "Reason: More time." in record


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"tracks-0-games": "Nim"}, "the tracks cannot change"),
        ({"embargo": "false"}, "it cannot change"),
        ({"slug": "other"}, "It is cup, and cannot change"),
        ({"phases-0-hide_standings": "true"}, "has begun"),
    ],
)
def test_what_matches_were_played_under_cannot_change(client, cup, change, message):
    cup.beat(*cup.entries("a1 b1"))
    client.force_login(cup.organiser)
    before = cup.stored.defined
    data = form_data(cup.stored.definition.model_dump()) | change | {"reason": "Why not?"}
    assert message in html.unescape(client.post(f"{cup.url}edit/", data).text)
    assert cup.stored.defined == before


def test_an_admin_changes_the_organisers_on_the_record(admin_client, cup):
    ada = User.objects.create_user("ada")
    page = f"/admin/competitions/competition/{cup.stored.pk}/change/"
    assert admin_client.post(page, {"organisers": [ada.pk]}).status_code == 302
    assert (cup.stored.is_run_by(ada), cup.stored.is_run_by(cup.organiser)) == (True, False)
    assert cup.stored.definition.organisers == ["ada"]
    assert "Changed the organisers to ada." in cup.record()
    admin_client.logout()
    assert "Winter Cup" not in admin_client.get("/competitions/").text


def test_a_ladder_that_opened_at_once_can_be_put_off_until_it_is_played(client, cup):
    client.force_login(cup.organiser)
    data = form_data(cup.stored.definition.model_dump()) | {"phases-0-opens": "2099-01-01T09:00"}
    assert client.post(f"{cup.url}edit/", data | {"reason": "Too soon."}).status_code == 302
    assert cup.phase.state == "pending"


def test_only_a_model_that_the_operator_has_agreed_to_pay_for_fills_seats():
    endpoint = house.add_model("paid", "https://models.example/v1", "m", "key").endpoint
    with pytest.raises(FileMistakeError, match="must first give paid a budget"):
        load(SHORTEST + "fillers: paid")
    endpoint.queues = True
    endpoint.save()
    assert load(SHORTEST + "fillers: paid").fillers == ["paid"]
