"""Adding a list of teams, from the command line and in the browser."""

import csv
import errno
import io
import json
import time

import openpyxl
import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from competitions.actions import teams
from competitions.config import team_list
from competitions.models import RefusedError, Team
from tests.harness.tabs import Tab

LIST = """Email,Team name,Division
a@example.org,Owls,small
b@example.org,"Zoë, 2",
,=1+1,Open
,007,
"""
TEAMS = [("Owls", "Small"), ("Zoë, 2", "Open"), ("=1+1", "Open"), ("007", "Open")]


@pytest.fixture
def cup(new_cup):
    return new_cup(divisions=["Open", "Small"])


@pytest.fixture
def add_teams(cup, tmp_path, monkeypatch):
    monkeypatch.setattr("arena_site.management.commands.competition.prepare_database", lambda: None)

    def run(content, output="keys.csv"):
        (source := tmp_path / "list").write_text(content)
        options = ["--output", tmp_path / output, "--json"]
        call_command(
            "competition", "add-teams", "cup", source, *options, stdout=(out := io.StringIO())
        )
        return out.getvalue()

    return run


def in_csv(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))[1:]


def in_workbook(data):
    rows = list(openpyxl.load_workbook(io.BytesIO(data)).active.iter_rows(min_row=2))
    assert {cell.data_type for row in rows for cell in row} == {"s"}
    return [[cell.value for cell in row] for row in rows]


def holders(rows):
    return [(team.name, team.division) for *_, key in rows if (team := teams.with_key(key))]


def test_each_team_gets_a_working_key_in_a_private_file(cup, add_teams, tmp_path):
    printed, keys = add_teams(LIST), tmp_path / "keys.csv"
    rows = in_csv(keys.read_bytes())
    assert holders(rows) == TEAMS
    assert [row[0] for row in rows] == ["Owls", "Zoë, 2", "'=1+1", "007"]
    assert keys.stat().st_mode & 0o777 == 0o600
    assert len(json.loads(printed)["teams"]) == 4
    assert "team-" not in printed + cup.record()
    assert "Added teams from a list: Owls (in Small), " in cup.record()


def test_names_are_text_in_a_workbook_of_keys(add_teams, tmp_path):
    add_teams(LIST, "keys.xlsx")
    rows = in_workbook((tmp_path / "keys.xlsx").read_bytes())
    assert [tuple(row[:2]) for row in rows] == holders(rows) == TEAMS


def test_every_mistake_is_named_with_its_line_and_no_team_is_added(cup, add_teams, tmp_path):
    cup.team("Foxes")
    with pytest.raises(CommandError) as refusal:
        add_teams(LIST + "\n,OWLS,\n,foxes,\n,Bats,Large\nc@example.org,,\n")
    assert str(refusal.value).splitlines() == [
        "No team was added.",
        "line 7: Another team is called Owls, on line 2.",
        "line 8: Another team is called Foxes.",
        "line 9: There is no division 'Large'. Choose from Open, Small.",
        "line 10: A name must have 1 to 100 characters.",
    ]
    assert (Team.objects.count(), (tmp_path / "keys.csv").exists()) == (1, False)


def test_a_second_run_loses_no_key(add_teams, tmp_path):
    add_teams(LIST)
    for content, message in ((LIST, "line 2: Another team"), ("name\nBats", "File exists")):
        with pytest.raises(CommandError, match=message):
            add_teams(content)
    assert holders(in_csv((tmp_path / "keys.csv").read_bytes())) == TEAMS
    assert Team.objects.count() == 4


def test_no_team_is_added_if_the_keys_cannot_be_written(cup, add_teams, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    for output, cause in (("keys.csv", "No space"), ("nowhere/keys.csv", "No such file")):
        with pytest.raises(CommandError, match=f"No team was added.*{cause}"):
            add_teams(LIST, output)
    assert (Team.objects.count(), (tmp_path / "keys.csv").exists()) == (0, False)
    assert "Added" not in cup.record()


def test_a_list_cannot_take_a_competition_past_its_limit(cup, add_teams, monkeypatch):
    monkeypatch.setattr(teams, "MOST_TEAMS", 4)
    cup.team("Foxes")
    with pytest.raises(CommandError, match="can have 4 teams"):
        add_teams(LIST)


def as_workbook(*rows):
    workbook, saved = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        workbook.active.append(row)
    workbook.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    "saved",
    [
        b"name\nOwls, the\n42\n",
        b'Teams\r\n\r\nName\r\n"Owls, the"\r\n42,\r\n',
        "Teams\nStudent;Team\nZoë;Owls, the\n;\nAda;42\n".encode("cp1252"),
        as_workbook(["Class 4b"], [], [None, "Team"], [None, "Owls, the"], [None, 42]),
        as_workbook(["Team"], ["Owls,\nthe"], [], [42.0]),
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(saved):
    assert [each.name for each in team_list.read(io.BytesIO(saved))] == ["Owls, the", "42"]


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (b"Owls\nFoxes\n", "line 1: found no header"),
        (b"name\n", "no teams"),
        (b"name,division\nOwls, the,Open\n", "line 2: there are more cells"),
        pytest.param(b"name\n" + b"x\n" * 10**6, "2 MB", id="large"),
        pytest.param(b"name" + b",x" * 4000 + b"\ny" * 4000, "10,000,000 cells", id="wide"),
    ],
)
def test_a_list_that_cannot_be_read_is_explained(saved, message):
    with pytest.raises(RefusedError, match=message):
        team_list.read(io.BytesIO(saved))


@pytest.fixture
def tab(client, cup):
    client.force_login(cup.organiser)
    return Tab(client, f"{cup.url}organise/")


def upload(tab, content):
    return tab.press("Add them all", file=SimpleUploadedFile("teams.csv", content.encode()))


def test_a_double_click_adds_the_teams_once_and_gives_their_keys(cup, tab, client):
    pages = [upload(tab, LIST).page.text for _ in range(2)]
    assert all("The keys of 4 new teams" in page for page in pages)
    assert cup.record().count("Added teams") == 1
    answer = client.get(f"{cup.url}organise/keys.csv")
    assert holders(in_csv(answer.content)) == TEAMS
    assert "no-store" in answer["Cache-Control"] and "attachment" in answer["Content-Disposition"]
    assert holders(in_workbook(client.get(f"{cup.url}organise/keys.xlsx").content)) == TEAMS


def test_later_lists_keep_the_keys_of_the_first(cup, tab, client, monkeypatch):
    monkeypatch.setattr("competitions.pages.listed_teams.MOST_LISTS", 2)
    fresh = upload(tab, LIST)
    refused = upload(fresh, LIST)
    assert (refused.page.status_code, "line 2: Another team" in refused.page.text) == (400, True)
    third = upload(upload(refused, "team\nBats"), "team\nCats")
    assert "You can add 2 lists" in third.page.text
    rows = in_csv(client.get(f"{cup.url}organise/keys.csv").content)
    assert holders(rows) == [*TEAMS, ("Bats", "Open")]


def test_the_keys_are_only_for_the_browser_that_added_them_and_not_for_long(
    cup, tab, client, monkeypatch
):
    upload(tab, LIST)
    with monkeypatch.context() as later:
        later.setattr("time.time", lambda now=time.time: now() + 3700)
        assert client.get(f"{cup.url}organise/keys.csv").status_code == 302
    for user, status in ((User.objects.create_user("ada"), 403), (cup.organiser, 302)):
        client.force_login(user)
        assert client.get(f"{cup.url}organise/keys.csv").status_code == status
