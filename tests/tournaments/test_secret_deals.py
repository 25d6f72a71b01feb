"""Nobody knows a deal before playing it: not from a seed, a page, a log or another seat."""

import json
from collections import defaultdict

import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from agents.models import Kind, Player
from matches.models import Match
from tests.harness.lab import logged
from tests.tournaments.test_stream import data, read
from tournaments.config import suites
from tournaments.config.profiles import Profile
from tournaments.models import Run
from tournaments.publishing import set_published
from tournaments.scheduling import schedules

BOTS = [{"name": name, "bot": "random"} for name in "ab"]
WITNESS = """
import os

class Witness:
    def act(self, turn):
        with open("seen", "a") as file:
            print(os.getpid(), turn.match_id, turn.seat, file=file)
        return turn.legal_moves[-1] if turn.legal_moves else "[zzzq 1]"
"""


def seeds(kind, profile):
    return {fixture.seed for fixture in schedules.fixtures(kind, profile)}


def test_no_two_runs_share_a_deal_unless_they_are_given_one_seed():
    def ranked(**terms):
        return seeds("rank", Profile.model_validate({"games": "Poker", "profiles": BOTS, **terms}))

    assert ranked().isdisjoint(ranked())
    assert ranked(seed=7) == ranked(seed=7)
    for name in ("quick", suites.DEFAULT):
        one, other = (seeds("evaluate", suites.find(name).profile(BOTS[0], 1)) for _ in range(2))
        assert one.isdisjoint(other)


def test_the_seed_is_shown_only_once_the_run_has_finished_and_then_reproduces_it(lab):
    lab.endpoint.answer = lambda asked: (
        (403, "No") if lab.query("SELECT id FROM matches_match") else lab.answer(asked)
    )
    lab.profile(lab.variant("a"), BOTS[1], seed=None, rounds=1)
    stopped = lab.run("rank", "trial.yaml", "--json", code=1)
    ((profile,),) = lab.query("SELECT profile FROM tournaments_run")
    dealt = lab.query("SELECT seed FROM tournaments_fixture ORDER BY id")
    seed = json.loads(profile)["seed"]

    shown = [stopped, lab.said, lab.run("report", "1", "--format", "json", code=1)]
    shown += [logged(stopped["log"], f"FROM {table}") for table in ("events", "manifest")]
    assert not [each for (each,) in [(seed,), *dealt] if str(each) in str(shown)]
    lab.run("rerun", stopped["log"], code=1)
    assert "had not finished" in lab.said

    lab.endpoint.answer = lab.answer
    assert lab.run("rank", "--resume", "1", "--json")["seed"] == seed
    assert f"Seed: {seed}." in lab.run("rank", "trial.yaml", "--seed", str(seed))
    assert lab.query("SELECT seed FROM tournaments_fixture ORDER BY id") == dealt * 2


def test_a_league_deals_new_pairings_anew_and_keeps_the_deals_that_it_has(lab):
    lab.run("league", "--add", "random", "level-1", "--games", "SecretMafia", "--rounds", "1")
    first = lab.query("SELECT seed, lineup, match_id FROM tournaments_fixture ORDER BY id")
    lab.run("league", "--add", "level-2")
    everything = lab.query("SELECT seed, lineup, match_id FROM tournaments_fixture ORDER BY id")

    assert (everything[:2], len(everything)) == (first, 6)
    assert first[0][0] not in {seed for seed, *_ in everything[2:]}


@pytest.mark.django_db(transaction=True)
def test_a_published_run_shows_no_match_whose_deal_is_still_to_be_played(client, admin_client):
    profile = {"seed": 4242424242, "profiles": []}
    run = Run.objects.create(kind="rank", label="Poker", profile=profile)
    ended = {"status": "finished", "ended_at": timezone.now(), "visibility": "private"}
    unclocked = {"rules_version": 1, "rated": False, "turn_seconds": 0, "worker_seats": []}
    for seed in (1, 2):
        setup = {"game": "KuhnPoker-v0", "seed": seed}
        match = Match.objects.create(**setup, **ended, **unclocked, turns=[0, 0])
        run.fixtures.create(**setup, unit=seed, round=seed, lineup=["a", "b"], match=match)
        run.events.create(seq=seed, kind="prompt", payload={"match_id": match.pk, "text": "King"})
    run.fixtures.create(**setup, unit=seed, round=seed, lineup=["b", "a"])

    def seen(status):
        Run.objects.update(status=status)
        set_published(Run.objects.get(), True)
        events = data(read(client.get(f"/events?run_id={run.pk}")))
        pages = [
            client.get(run.get_absolute_url()),
            admin_client.get(run.get_absolute_url()),
            admin_client.get(f"/admin/tournaments/run/{run.pk}/change/"),
        ]
        return (
            sorted(Match.objects.public().values_list("seed", flat=True)),
            ["King" in event["payload_json"] for event in events],
            {"4242424242" in page.text for page in pages},
        )

    assert seen("incomplete") == ([1], [True, False], {False})
    assert seen("finished") == ([1, 2], [True, True], {True})


def test_no_process_holds_two_seats_of_a_match_or_meets_a_deal_twice(lab):
    (lab.folder / "mine.py").write_text(WITNESS)
    variants = [{"name": "agent", "agent": "mine:Witness"}, *BOTS]
    lab.run("rank", lab.profile(*variants, games=["Codenames", "KuhnPoker"], concurrency=1))

    deals, places = dict(lab.query("SELECT id, seed FROM matches_match")), defaultdict(set)
    for line in (lab.folder / "seen").read_text().splitlines():
        process, match, seat = map(int, line.split())
        places[process, deals[match]].add((match, seat))
    assert {len(each) for each in places.values()} == {1}
    assert len({process for process, _ in places}) <= 8 < len(places)  # They are used again.


@pytest.mark.django_db(transaction=True)
def test_an_owner_sees_its_private_run_but_no_deal_that_is_still_to_be_played(client):
    ada, eve = (User.objects.create_user(name) for name in ("ada", "eve"))
    profile = {"seed": 4242424242, "profiles": []}
    run = Run.objects.create(
        kind="rank", label="P", profile=profile, owner=ada, status="incomplete"
    )
    unclocked = {"rules_version": 1, "rated": False, "turn_seconds": 0, "worker_seats": []}
    for seq, (seed, is_over) in enumerate([(1, True), (2, True), (2, False)], 1):
        setup = {"game": "KuhnPoker-v0", "seed": seed}
        ended = {"status": "finished", "ended_at": timezone.now()} if is_over else {}
        match = Match.objects.create(**setup, **ended, **unclocked, turns=[0, 0])
        run.fixtures.create(**setup, unit=seed, round=seed, lineup=["a", "b"], match=match)
        run.events.create(seq=seq, kind="prompt", payload={"match_id": match.pk, "text": "King"})
    addresses = [run.get_absolute_url(), f"/events?run_id={run.pk}"]

    client.force_login(eve)
    assert [client.get(each).status_code for each in addresses] == [404, 404]
    assert client.post(f"{addresses[0]}publish/", {"published": 1}).status_code == 404
    client.force_login(ada)
    assert "4242424242" not in client.get(addresses[0]).text
    events = data(read(client.get(addresses[1])))
    assert ["King" in event["payload_json"] for event in events] == [True, False, False]
    mine = Player.objects.create(name="mine", kind=Kind.REMOTE, owner=ada)
    for match in Match.objects.all():
        match.seats.create(number=0, player=mine, team=0)
    Match.objects.update(visibility="private", run_id=run.pk)
    assert [match.seed for match in Match.objects.visible_to(ada)] == [1]
    run.fixtures.create(game="KuhnPoker-v0", seed=1, unit=1, round=1, lineup=["b", "a"])
    assert not Match.objects.visible_to(ada)
    Run.objects.update(status="finished")  # As when it stops early, and leaves fixtures unplayed.
    assert Match.objects.visible_to(ada).count() == 3
    Run.objects.update(kind="final", published=True)
    assert [client.get(each).status_code for each in addresses] == [404, 404]
