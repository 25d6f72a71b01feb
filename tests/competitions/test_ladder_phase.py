from datetime import timedelta

import pytest
from django.utils import timezone

from competitions.models import Competition, Entry, RefusedError
from leaderboard.models import Rating, Standing
from leaderboard.standings.refreshing import refresh
from matches.actions import ending
from matches.matchmaking import queue
from matches.models import Match, Ticket
from matches.sockets.seat_results import seat_result
from tests.harness.cups import FINAL, LADDER


def in_minutes(minutes):
    return (timezone.now() + timedelta(minutes=minutes)).isoformat()


def move_date(cup, index, key, minutes):
    """As if time had passed."""
    defined = cup.stored.defined
    defined["phases"][index][key] = in_minutes(minutes)
    Competition.objects.update(defined=defined)


def test_two_of_a_team_never_meet_and_no_bot_fills_a_seat(new_cup, settings):
    settings.ARENA_BOT_WAIT_SECONDS = 0
    cup = new_cup(["ThreePlayerIPD-v0"])
    assert cup.pair(*cup.entries("a1 a2 b1 b2")) == []
    (match,) = cup.pair(cup.entry("c1"))
    assert sorted(seat.player.name[0] for seat in match.seats.all()) == ["a", "b", "c"]


def test_only_the_named_house_players_fill_seats(new_cup, settings):
    settings.ARENA_BOT_WAIT_SECONDS = 0
    cup = new_cup(["ThreePlayerIPD-v0"], fillers=["house random bot"])
    (match,) = cup.pair(cup.entry("a1"))
    assert sorted(seat.player.policy for seat in match.seats.all()) == ["", "random", "random"]


def test_it_opens_and_closes_by_the_clock(new_cup):
    cup = new_cup(phases=[LADDER | {"opens": in_minutes(50), "closes": in_minutes(90)}])
    one, other = cup.entries("a1 b1")
    with pytest.raises(queue.QueueRefusedError, match="qualifying phase opens on 20"):
        queue.check_may_queue(one)
    move_date(cup, 0, "opens", -5)
    cup.tick()
    cup.queue(one, other)

    move_date(cup, 0, "closes", -1)
    assert cup.pair() == []  # No worker has run since.
    assert not Ticket.objects.exists()
    with pytest.raises(queue.QueueRefusedError, match="no more matches"):
        cup.queue(one)
    cup.tick()
    assert (cup.phase.state, cup.phase.closed_at) == ("closed", cup.phase.plan.closes)


@pytest.mark.parametrize(("policy", "counted"), [("finish", 2), ("void", 1)])
def test_matches_in_progress_at_the_close_fare_as_stated(client, new_cup, policy, counted):
    cup = new_cup(phases=[LADDER | {"in_progress": policy}, FINAL])
    one, other = cup.entries("a1 b1")
    cup.beat(one, other)
    (match,) = cup.pair(one, other)
    cup.advance()
    if policy == "finish":
        assert (str(cup.phase), cup.phase.state) == ("qualifying", "closing")
        assert cup.pair(one, other) == []
        cup.win(match, one)
        cup.tick()
        assert [each.ladder_id for each in cup.pair()] == ["cup-phase-2"]
    assert (str(cup.phase), cup.phase.state) == ("final", "open")
    assert [row["matches"] for row in cup.standings(client, "phase=qualifying")] == [counted] * 2
    assert "Matches in progress (1) are" in cup.record()


def test_a_later_phase_with_no_date_waits_to_be_called(new_cup):
    cup = new_cup(phases=[LADDER | {"closes": in_minutes(5)}, FINAL])
    cup.beat(*cup.entries("a1 b1"))
    move_date(cup, 0, "closes", -1)
    cup.tick()
    assert [phase.state for phase in cup.stored.phases.all()] == ["closed", "pending"]
    cup.advance()
    assert [phase.state for phase in cup.stored.phases.all()] == ["closed", "open"]


def test_a_final_that_nobody_could_play_does_not_open(new_cup):
    cup = new_cup(min_matches=2, phases=[LADDER, FINAL | {"opens": in_minutes(5)}])
    cup.beat(*cup.entries("a1 b1"))
    with pytest.raises(RefusedError, match=r"stays open.*too few teams qualified \(0\)"):
        cup.advance()
    move_date(cup, 1, "opens", -1)
    cup.tick()
    cup.tick()
    assert cup.record().count("Could not open final.") == 1


def test_standings_have_intervals_and_say_which_places_are_ties(client, new_cup):
    cup = new_cup(min_matches=8)
    best, middle, like_it, newcomer = cup.entries("a1 b1 c1 d1")
    for winner, loser, times in ((best, middle, 12), (best, like_it, 12), (newcomer, middle, 1)):
        cup.beat(winner, loser, times=times)
    cup.beat(middle, like_it, times=2)
    cup.beat(like_it, middle, times=2)

    rows = {row["name"]: row for row in cup.standings(client)}
    ratings = [row["rating"] for row in rows.values()]
    assert ratings == sorted(ratings, reverse=True)
    assert all(row["low"] < row["rating"] < row["high"] for row in rows.values())
    assert [rows["a1"][key] for key in ("team", "rank", "tied")] == ["A", 1, False]
    assert [rows["b1"][key] for key in ("best_rank", "worst_rank", "tied")] == [2, 3, True]
    assert (rows["d1"]["qualified"], rows["d1"]["rank"]) == (False, None)
    page = client.get(cup.url).text
    assert ("tie 2\u20133" in page, "Short of matches" in page) == (True, True)


@pytest.mark.parametrize(("rating", "gains"), [("clean", False), ("all", True)])
def test_the_clean_rating_gives_nothing_for_anothers_error(client, new_cup, rating, gains):
    track = {"name": "boards", "games": ["Nim"], "min_matches": 1, "rating": rating}
    cup = new_cup(tracks=[track])
    quitter, lucky, one, other = cup.entries("a1 b1 c1 d1")
    cup.beat(one, other)
    cup.beat(other, one)
    for rival in (lucky, one, lucky):
        (match,) = cup.pair(quitter, rival)
        ending.leave(match.seats.get(player=quitter))
    rows = {row["name"]: row for row in cup.standings(client)}
    assert list(rows)[-1] == "a1"
    assert (rows["a1"]["rating"] < 45, rows["a1"]["errors"]) == (True, 3)
    assert (rows["b1"]["rating"] > 50) == gains


def test_it_leaves_the_open_ladder_and_the_leaderboard_alone(client, cup):
    cup.beat(*cup.entries("a1 b1"))
    cup.act(client, "release")
    refresh()
    assert not Rating.objects.filter(ladder="open").exists()
    assert not Standing.objects.exists()
    assert client.get("/api/v1/standings?ladder=cup-phase-1").status_code == 404
    assert len(client.get("/api/v1/matches?ladder=cup-phase-1").json()["items"]) == 1
    assert cup.url in client.get("/players/a1/").text


def test_hidden_standings_show_nowhere_until_the_phase_closes(client, new_cup):
    cup = new_cup(embargo=False, phases=[LADDER | {"hide_standings": True}])
    match = cup.beat(*cup.entries("a1 b1"))
    match.refresh_from_db()

    assert client.get(f"{cup.api}/standings").json()["hidden"]
    assert cup.standings(client) == client.get("/api/v1/results").json()["items"] == []
    assert "a1" not in client.get(cup.url).text
    assert "<b>a1" not in client.get(f"{cup.url}matches/").text
    assert "No rated match" in client.get("/players/a1/").text
    seats = client.get(f"/api/v1/matches/{match.pk}").json()["seats"]
    assert {(seat["outcome"], seat["reward"]) for seat in seats} == {(None, None)}
    told = seat_result(match, 0)
    assert (told.mu, told.change, told.opponents[0].mu) == (25, 0, 25)

    cup.advance()
    assert cup.order(client) == ["a1", "b1"]
    assert Match.objects.public().count() == 1


def test_a_closed_phase_moves_only_by_a_recorded_act(client, cup):
    one, other, third = cup.entries("a1 b1 c1")
    first, second = cup.beat(one, other), cup.beat(other, third)
    cup.advance()
    closed = cup.standings(client)

    Entry.objects.filter(player=one).update(withdrawn_at=timezone.now())
    type(one).objects.filter(pk=third.pk).update(banned=True)
    assert cup.standings(client) == closed
    cup.act(client, "notice", text="Thanks, all.")
    cup.act(client, "void", match=second.pk)
    assert cup.order(client) == ["a1", "b1"]
    ending.annul(first.pk)
    assert cup.order(client) == ["a1", "b1"]
    assert f"Voided match {second.pk}." in cup.record()


def test_a_disqualified_team_leaves_its_matches_and_the_standings(client, cup):
    cheat, other, third = cup.entries("a1 b1 c1")
    cup.beat(cheat, third)
    cup.beat(other, third)
    (live,) = cup.pair(cheat, other)
    cup.act(client, "disqualify_team", 400, team=cup.team("A").pk, reason=" ")
    cup.act(client, "disqualify_team", team=cup.team("A").pk, reason="It shared its key.")

    live.refresh_from_db()
    assert live.reason.endswith("was disqualified.")
    assert cup.order(client) == ["b1", "c1"]
    with pytest.raises(queue.QueueRefusedError, match="A is disqualified"):
        cup.queue(cheat)
    act = client.get(f"{cup.api}/record").json()["items"][0]
    assert (act["by"], act["reason"]) == ("organiser of cup", "It shared its key.")
    cup.act(client, "approve", team=cup.team("A").pk)
    assert "a1" in cup.order(client)


def test_organisers_see_who_is_short_and_who_keeps_failing(client, new_cup):
    cup = new_cup(min_matches=3)
    quitter, other, _ = cup.entries("a1 b1 c1")
    for _ in range(3):
        (match,) = cup.pair(quitter, other)
        ending.leave(match.seats.get(player=quitter))
    client.force_login(cup.organiser)
    for which, names in (("failing", ["a1"]), ("short", ["c1"])):
        rows = client.get(f"{cup.url}organise/?entries={which}").context["rows"]
        assert [str(row.entry) for row in rows] == names


def test_an_organiser_rules_only_in_their_own_competition(client, new_cup):
    cup, other = new_cup(), new_cup(slug="other")
    match = cup.beat(*cup.entries("a1 b1"))
    other.act(client, "void", 400, match=match.pk)
    other.act(client, "disqualify_team", 400, team=cup.team("A").pk)
    other.act(client, "disqualify_entry", 400, entry=Entry.objects.first().pk)
    assert cup.order(client) == ["a1", "b1"]
