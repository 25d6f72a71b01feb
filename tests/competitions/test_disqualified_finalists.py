from datetime import timedelta

import pytest
from django.utils import timezone

from competitions.actions import phases
from competitions.models import Appointment, Competition, Entry
from competitions.records import dataset
from competitions.standings import data_files
from matches.matchmaking import queue
from tests.competitions.test_final import open_final


def rule(client, cup, action, player):
    entry = Entry.objects.get(player=player)
    cup.act(client, action, entry=entry.pk, team=entry.team_id)
    cup.tick()


@pytest.mark.parametrize(
    ("disqualify", "reinstate"),
    [("disqualify_entry", "reinstate_entry"), ("disqualify_team", "approve")],
)
def test_a_final_of_two_waits_and_is_played_after_a_reinstatement(
    client, new_cup, disqualify, reinstate
):
    cup, (accused, other) = open_final(new_cup)
    rule(client, cup, disqualify, accused)
    assert cup.phase.state == "open"
    with pytest.raises(queue.QueueRefusedError, match="another was disqualified"):
        cup.queue(other)
    client.force_login(cup.organiser)
    assert "b1 takes first place unopposed" in client.get(f"{cup.url}organise/").text

    rule(client, cup, reinstate, accused)
    cup.beat(accused, other, times=2)
    cup.tick()
    assert (cup.phase.state, cup.order(client)) == ("closed", ["a1", "b1"])


def test_the_finalist_that_is_left_wins_when_the_final_is_closed(client, new_cup, tmp_path):
    cup, (cheat, _) = open_final(new_cup)
    rule(client, cup, "disqualify_entry", cheat)
    cup.act(client, "release")

    assert [(row["name"], row["rank"]) for row in cup.standings(client)] == [("b1", 1)]
    assert "boards: b1 (B) is unopposed, and takes first place." in cup.record()
    (tmp_path / "cup.zip").write_bytes(b"".join(dataset.as_zip(cup.stored)))
    *_, final = data_files.read(tmp_path / "cup.zip")
    assert [row.name for row in final.standings()] == ["b1"]
    rule(client, cup, "reinstate_entry", cheat)
    assert cup.phase.state == "closed"
    assert "Could not reopen final." in cup.record()


def test_reinstating_reopens_a_final_that_the_others_have_finished(client, new_cup):
    cup, (one, other, accused) = open_final(new_cup, "a1 b1 c1", hide_standings=True)
    rule(client, cup, "disqualify_entry", accused)
    cup.beat(one, other, times=2)
    cup.tick()
    assert cup.phase.state == "closed"

    rule(client, cup, "reinstate_entry", accused)
    assert (cup.phase.state, cup.standings(client)) == ("open", [])
    assert "Reopened final." in cup.record()
    for rival in (one, other):
        cup.beat(accused, rival, times=2)
    cup.tick()
    assert (cup.phase.state, cup.order(client)) == ("closed", ["c1", "a1", "b1"])


def test_a_reopened_final_uses_no_seed_that_its_close_revealed(client, new_cup):
    cup, (accused, other) = open_final(new_cup, games=["KuhnPoker-v0"], deals="mirrored")
    played = cup.beat(accused, other)
    rule(client, cup, "disqualify_entry", accused)
    cup.advance()
    rule(client, cup, "reinstate_entry", accused)
    assert Appointment.objects.unplayed().get().fixture.seed != played.seed


def test_a_final_stays_closed_past_its_closing_time(client, new_cup):
    cup, (accused, _) = open_final(new_cup)
    rule(client, cup, "disqualify_entry", accused)
    defined = cup.stored.defined
    defined["phases"][1]["closes"] = (timezone.now() - timedelta(minutes=1)).isoformat()
    Competition.objects.update(defined=defined)
    phases.keep_up(cup.stored)

    rule(client, cup, "reinstate_entry", accused)
    assert cup.phase.state == "closed"
    assert cup.stored.acts.first().reason == "Its closing time has passed."
