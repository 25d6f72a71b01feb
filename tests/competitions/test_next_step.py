"""What a team's program is told to do, and what its page says about it."""

import html
import re
from datetime import timedelta

from django.db.models import F

from competitions.actions import entries
from competitions.models import Entry, Team
from matches.models import Ticket
from tests.harness.cups import FINAL, LADDER
from tests.harness.tabs import Tab

TRACKS = [
    {"name": "boards", "games": ["TicTacToe-v0"], "min_matches": 1},
    {"name": "piles", "games": ["Nim-v0"], "min_matches": 1},
]


def ask(client, cup, name, **query):
    bearer = {"Authorization": f"Bearer {cup.keys[name[0].upper()]}"}
    return client.get(f"{cup.api}/team/next", {"model_name": name} | query, headers=bearer).json()


def step(client, cup, name, **query):
    answer = ask(client, cup, name, **query)
    return "done" if answer["done"] else answer["games"] or "wait"


def test_it_is_led_through_every_track_and_phase(client, new_cup):
    cup = new_cup(tracks=TRACKS, phases=[LADDER, FINAL])
    one, other = cup.entries("a1 b1")
    assert step(client, cup, "a1") == ["TicTacToe-v0", "Nim-v0"]
    assert step(client, cup, "a1", track="Piles") == ["Nim-v0"]
    assert "Choose from boards, piles" in ask(client, cup, "a1", track="cards")["detail"]
    (match,) = cup.pair(one, other, games=["Nim"])
    assert step(client, cup, "a1") == ["TicTacToe-v0"]
    cup.win(match, one)
    cup.win(*cup.pair(one, other, games=["TicTacToe"]), one)
    assert step(client, cup, "a1") == "wait"

    cup.advance()
    assert step(client, cup, "a1") == ["Nim-v0", "TicTacToe-v0"]
    assert "Those of A: a1." in ask(client, cup, "a1 mistyped")["detail"]
    cup.beat(one, other, times=3)
    (last,) = cup.pair(one, other)
    assert step(client, cup, "a1") == "wait"
    cup.win(last, one)
    assert step(client, cup, "a1") == "done"
    cup.act(client, "release")
    assert (step(client, cup, "a1"), ask(client, cup, "a1")["may_register"]) == ("done", False)


def test_it_waits_for_approval_before_it_registers(client, cup):
    cup.team("A")
    assert ask(client, cup, "a1")["may_register"]
    Team.objects.update(state="pending")
    assert (step(client, cup, "a1"), ask(client, cup, "a1")["may_register"]) == ("wait", False)


def test_it_plays_a_stranded_rival_up_to_twice_its_own_minimum(client, cup):
    one, other, late, later = cup.entries("a1 b1 c1 d1")
    cup.beat(one, other)
    assert step(client, cup, "a1") == "done"
    cup.queue(late)
    assert step(client, cup, "a1") == "wait"
    Ticket.objects.update(created_at=F("created_at") - timedelta(minutes=1))
    assert step(client, cup, "a1") == ["TicTacToe-v0"]
    cup.win(*cup.pair(one), one)
    cup.queue(later)
    Ticket.objects.update(created_at=F("created_at") - timedelta(minutes=1))
    assert (step(client, cup, "a1"), step(client, cup, "b1")) == ("done", ["TicTacToe-v0"])


def test_an_entry_with_no_place_in_the_final_is_told_why(client, new_cup):
    cup = new_cup(min_matches=2, divisions=["Open", "Small"], phases=[LADDER, FINAL | {"top": 2}])
    cup.team("F", "Small")
    a1, a2, b1, c1, d1, _, f1 = cup.entries("a1 a2 b1 c1 d1 e1 f1")
    for winner, times in ((a1, 5), (b1, 4), (a2, 2), (f1, 2), (d1, 1)):
        cup.beat(winner, c1, times=times)
    cup.advance()
    client.force_login(cup.organiser)
    for name, reason in {
        "a2": "its place went to a1.",
        "c1": "It took place 4 in qualifying, and the best 2 teams went on.",
        "d1": "It needed 2 matches of each game in qualifying, and had 1 of Tic-Tac-Toe.",
        "e1": "It played no match in qualifying.",
        "f1": "Too few teams qualified",
    }.items():
        answer = ask(client, cup, name)
        assert answer["done"] and reason in answer["message"]
        assert reason in client.get(cup.team(name[0].upper()).get_absolute_url()).text


def test_the_program_names_an_entry_or_the_model_that_was_asked_for(client, new_cup):
    def name(**query):
        page = html.unescape(client.get(cup.team("A").get_absolute_url(), query).text)
        return re.search("model_name=(.*),", page)[1]

    cup = new_cup()
    client.force_login(cup.member("A"))
    assert name() == "'A'"
    new_cup(slug="other").entry("A")
    assert name() == "'A 2'"
    cup.entries("a1 a2")
    assert [name(), name(model="A2"), name(model="Owl's")] == ["'a1'", "'a2'", '"Owl\'s"']
    assert name(model="A") == name(model=cup.keys["A"]) == "'a1'"


def test_a_withdrawn_model_is_entered_again_with_its_results(client, new_cup):
    cup = new_cup(max_entries=1)
    one, other = cup.entries("a1 b1")
    cup.beat(other, one)
    client.force_login(cup.member("A"))
    tab = Tab(client, cup.team("A").get_absolute_url()).press("Withdraw it")
    assert (cup.order(client), step(client, cup, "a1")) == (["b1"], "done")
    tab = tab.press("Enter it again")
    assert [row["losses"] for row in cup.standings(client)] == [0, 1]

    tab = tab.press("Withdraw it")
    cup.entry("a2")
    assert "allows a team 1 entry" in tab.press("Enter it again").page.text
    entries.withdraw(Entry.objects.get(player__name="a2"))
    cup.entry("a1")  # Its program starts again.
    assert len(cup.pair(one, other)) == 1


def test_only_its_owner_enters_a_hosted_model_again(client, cup):
    hosted = cup.hosted("a1", cup.member("A"))
    entries.withdraw(entry := Entry.objects.get())
    entry.team.members.create(competition=cup.stored, user=cup.organiser, accepted=True)
    client.force_login(cup.organiser)
    page = entry.team.get_absolute_url()
    assert "who pays for it" in Tab(client, page).press("Enter it again").page.text
    client.force_login(hosted.owner)
    Tab(client, page).press("Enter it again")
    assert Entry.objects.get().withdrawn_at is None
