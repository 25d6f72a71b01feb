import gzip
import hashlib
import html
import io
import json
import re
from datetime import timedelta

import pytest
import requests
from django.core.management import call_command
from django.utils import timezone

from agents.models import Kind, Player
from arena_lib import broker
from leaderboard import rebuilding
from leaderboard.citing import bibtex, board_file, snapshots
from leaderboard.files.saved_table import BadFile
from leaderboard.models import Ladder, Result, Snapshot
from leaderboard.standings.refreshing import refresh
from tests.harness.clients import seated
from tests.harness.services import eventually
from tests.harness.tex import NAMES, compiled
from tests.leaderboard.history import split

LAST_WEEK = timezone.now() - timedelta(days=7)


@pytest.fixture
def cite(client, record, monkeypatch):
    """Returns the cited board's address. Its task runs at once."""
    monkeypatch.setattr(broker, "send", lambda _, key, __: snapshots.compute(key))
    for name in ("Random", "Random 2"):
        Player.objects.create(name=name, kind=Kind.BOT, policy="random")
    for game in ("Nim-v0", "Chess-v0", "Poker-v0"):
        split(record, "<b>ace</b>", "Random", 6, 1, game=game, when=LAST_WEEK, cost=0.5)
        split(record, "person", "Random 2", 4, 3, game=game, when=LAST_WEEK)
        split(record, "<b>ace</b>", "person", 3, 1, game=game, at_fault=["person"])
    record("solver", game="Wordle-v0", reward=0.4)

    def cite(query="", date=""):
        address = client.post(f"/leaderboard/cite/?{query}", {"date": date}).url
        client.get(address)
        return address

    return cite


def test_the_bibtex_on_the_page_compiles_whatever_the_ladder_is_called(client, cite, tmp_path):
    address = cite("game=Nim&rating=clean")
    on_page = html.unescape(re.search(r"@misc.*?(?=</pre>)", client.get(address).text, re.S)[0])
    odd = Snapshot.objects.get()
    odd.pk, odd.ladder = "odd", Ladder(slug="odd", name=" ".join(NAMES))
    entries = f"{on_page}\n{bibtex.entry(odd, 'https://arena.example/a_b/')}"
    body = r"\nocite{*}\bibliographystyle{plain}\bibliography{cited}"
    text = compiled(tmp_path, body, "url,CJKutf8", bibliography=entries)

    assert "Arenaattestserver.Arenaleaderboard:Nim-v0,clean,asof" in text
    assert f"http://testserver{address}" in text and "https://arena.example/a_b/" in text
    assert all(each in text for each in [*NAMES[:3], "R&D", "50%#1{a\\b"])


def data(client, address):
    return client.get(f"{address}data").content


@pytest.mark.parametrize(
    "query",
    [
        *("board=overall", "skill=planning&rating=clean", "game=Nim&verified=true", "game=Wordle"),
        *("game=Nim&kind=bot", "board=overall&name=ACE&inactive=hide", "game=Nim&kind=human"),
    ],
)
def test_the_file_gives_the_board_that_the_site_shows(client, cite, query):
    Player.objects.filter(name="person").update(banned=True)
    refresh()
    shown = client.get(f"/api/v1/standings?{query}").json()["items"]
    again = board_file.read(data(client, cite(query))).standings()

    assert shown and len(again) == len(shown)
    for row, item in zip(again, shown, strict=True):
        both = row.keys() & item.keys()
        assert {"name", "rank", "elo", "elo_low", "rating", "low", "high", "lead", "wins"} <= both
        assert {key: row[key] for key in both} == pytest.approx({key: item[key] for key in both})


def test_a_cited_board_outlives_new_results_voids_and_bans(client, cite, record):
    address = cite()
    page, file = client.get(address).text, data(client, address)
    assert "&lt;b&gt;ace" in page and hashlib.sha256(file).hexdigest() in page
    assert cite() == address

    rebuilding.strike(1)
    record("newcomer", "Random")
    Player.objects.filter(name="<b>ace</b>").update(banned=True)

    assert (client.get(address).text, data(client, address)) == (page, file)
    assert cite() != address


def test_the_button_cites_the_rows_that_are_on_screen(client, cite):
    Player.objects.filter(name="<b>ace</b>").update(small=True)
    refresh()
    page = client.get("/leaderboard/?game=Nim&small=only").text
    query = html.unescape(re.search(r'action="/leaderboard/cite/\?([^"]*)"', page)[1])

    address = cite(query)

    assert [row["name"] for row in Snapshot.objects.get().rows] == ["<b>ace</b>"]
    assert "Small models: only" in client.get(address).text
    assert address != cite("game=Nim")


def test_a_file_of_another_method_shows_its_stored_table_and_what_has_changed(
    client, cite, tmp_path
):
    content = json.loads(gzip.decompress(data(client, cite("game=Nim")))) | {"method": 1}
    content["table"][0]["rating"], content["marks"] = 77.77, None

    def board(content):
        (tmp_path / "board.json").write_text(json.dumps(content))
        call_command("board", tmp_path / "board.json", stdout=(output := io.StringIO()))
        return output.getvalue()

    assert all(each in board(content) for each in ("77.77", "as it was cited", "Method 2 fits"))
    assert "77.77" in board(content | {"method": 3})
    without_a_table = board(content | {"table": None})
    assert "holds no table" in without_a_table and "<b>ace</b>" in without_a_table


def test_a_board_that_was_cited_out_of_100_keeps_its_numbers_beside_elo_points(client, cite):
    address = cite()
    best, *_ = rows = Snapshot.objects.get().rows
    in_elo = '<b>{elo:.0f}</b> <small class="quiet">{elo_low:.0f} to {elo_high:.0f}<'.format(**best)
    as_cited = '<b>{rating:.1f}</b> <small class="quiet">{low:.1f} to {high:.1f}<'.format(**best)
    page = client.get(address).text
    assert in_elo in page and "Level 5" in page and as_cited not in page

    older = [{key: row[key] for key in row if not key.startswith("elo")} for row in rows]
    Snapshot.objects.update(rows=older, marks=None)

    page = client.get(address).text
    assert page.index("out of 100") < page.index(as_cited) < page.index(in_elo)


def test_an_earlier_date_leaves_out_later_results(client, cite):
    rows = board_file.read(data(client, cite("game=Nim", LAST_WEEK.date()))).standings()
    assert {row["name"]: row["games"] for row in rows}["<b>ace</b>"] == 7


@pytest.mark.parametrize(
    ("query", "date", "why"),
    [
        ("", "2001-01-01", "had ended by 2001-01-01"),
        ("", "0001-01-01", "had ended by"),
        ("", "9999-12-31", "has not begun"),
        ("", "soon", "in the form 2026-01-31"),
        ("", "01/02/2026", "in the form 2026-01-31"),
        ("game=Othello", "", "No rated match"),
        ("game=Nim&rating=live", "", "Live ratings cannot be cited"),
    ],
)
def test_what_cannot_be_cited_says_why(client, cite, query, date, why):
    assert why in client.post(f"/leaderboard/cite/?{query}", {"date": date}, follow=True).text
    assert not Snapshot.objects.exists()


def test_a_full_store_refuses_new_citations_and_keeps_the_old(client, cite, monkeypatch):
    address = cite()
    monkeypatch.setattr(snapshots, "MOST_BYTES", 100)
    assert cite() == address
    assert "no room" in client.post("/leaderboard/cite/?game=Nim", follow=True).text


def test_a_board_whose_matches_were_voided_while_it_waited_is_dropped(client, cite):
    address = client.post("/leaderboard/cite/?game=Wordle").url
    Result.objects.filter(game="Wordle-v0").delete()
    assert [client.get(address).status_code for _ in range(2)] == [202, 404]


def test_the_file_reads_however_it_was_saved_and_damage_is_named(client, cite):
    packed = data(client, cite())
    rows, content = board_file.read(packed).standings(), json.loads(gzip.decompress(packed))
    pretty = json.dumps(content, indent=1).replace("\n", "\r\n")
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert board_file.read(pretty.encode(encoding)).standings() == rows

    nim = content["results"]["Nim-v0"]
    for change, why in [
        ({"format": 2}, "format: Input should be 1"),
        ({"players": content["players"][:2]}, "players lacks the id"),
        ({"results": {"Nim-v0": nim | {"rank": [0]}}}, "one length"),
        ({"results": {"Nim-v0": nim | {"seat": [0] * len(nim["seat"])}}}, "there twice"),
        ({"results": {}}, "no results"),
    ]:
        with pytest.raises(BadFile, match=why):
            board_file.read(json.dumps(content | change).encode()).standings()
    for damaged, why in [(packed[:-20], "cut short"), (b"", "not a cited board's data")]:
        with pytest.raises(BadFile, match=why):
            board_file.read(damaged)


def test_a_reader_cites_a_running_site_and_reproduces_it(new_site, backend, tmp_path):
    site = new_site(backend)
    loser, winner = seated(site, "Nim-v0")
    loser.game.send("leave")
    winner.game.expect("game_over")
    reader, path = requests.Session(), "/leaderboard/?game=Nim"
    eventually(lambda: "Cite this board" in reader.get(site.url + path).text)
    form = {"csrfmiddlewaretoken": reader.cookies["csrftoken"]}
    address = reader.post(f"{site.url}/leaderboard/cite/?game=Nim", form).url
    eventually(lambda: reader.get(address).status_code == 200)
    (tmp_path / "board.json.gz").write_bytes(reader.get(f"{address}data").content)

    rows = json.loads(site.run("board", tmp_path / "board.json.gz", "--json").stdout)["items"]
    assert [row["name"] for row in rows] == [winner.name, loser.name]
    assert f"<b>{rows[0]['elo']:.0f}</b>" in reader.get(address).text
    assert winner.name in site.run("board", tmp_path / "board.json.gz").stdout
