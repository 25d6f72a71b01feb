"""Comparing two evaluations, and playing an earlier one's deals."""

import random
from dataclasses import replace

import pytest
from django.contrib.auth.models import User

from arena_games import catalog
from matches.models import Match, Seat, Status
from tests.harness.endpoint import completion
from tests.harness.policies import first_listed
from tests.harness.simulated_differences import coverage
from tournaments import actions, known_deals, owned_runs, presets
from tournaments.analysis import comparing, formats, printing, reports
from tournaments.config import suites
from tournaments.config.profiles import ContestantSettings
from tournaments.config.suites import Suite
from tournaments.definitions import RunRefusedError
from tournaments.models import Run
from tournaments.scheduling import growing

GAMES = ["KuhnPoker-v0", "PigDice-v0"]
SUITES = ("quick", "arena-eval-2")


def contestant(name):
    return ContestantSettings(name=name, bot="random")


def planned(name="a", suite="quick", **changes):
    named = suites.find(suite) if isinstance(suite, str) else suite
    changes = {"games": GAMES, "size": 12} | changes
    made = presets.evaluation(named, contestant(name), concurrency=1, changes=changes)
    return replace(made, profile=made.profile.model_copy(update={"seed": ord(name[0])}))


def again(earlier, name="b", **asked):
    return known_deals.evaluation(earlier, contestant(name), concurrency=1, asked=asked)


def played(definition, chance=0.5, owner=None):
    """Return a finished run whose deals alone decide which of its matches the contestant wins."""
    run = actions.create(definition, owner)
    players = {each.name: each.player for each in run.contestants.all()}
    run.schedule(growing.next_round(run))
    for fixture in run.fixtures.all():
        won = random.Random(fixture.seed).random() < chance
        fixture.match = Match.objects.create(
            game=fixture.game,
            seed=fixture.seed,
            status=Status.FINISHED,
            turn_seconds=1,
            turns=[0, 0],
            worker_seats=[],
            rated=False,
            rules_version=catalog.find(fixture.game).rules_version,
            visibility="private",
        )
        fixture.match.moves.create(number=0, messages=[], views={"public": {}})
        fixture.save()
        Seat.objects.bulk_create(
            Seat(
                match=fixture.match, number=number, team=number, player=players[name], reward=reward
            )
            for number, name in enumerate(fixture.lineup)
            for reward in [1 if won == (name == run.terms.names[0]) else -1]
        )
    run.status, run.report = "finished", reports.report(run, run.terms)
    run.save()
    return run


def width(comparison):
    return comparison["difference"]["high"] - comparison["difference"]["low"]


@pytest.mark.parametrize("suite", SUITES)
def test_the_difference_is_that_of_the_reports_and_shared_deals_narrow_it(db, suite):
    first = played(planned("a", suite))
    twin, apart = played(again(first)), played(planned("c", suite))
    paired, unpaired = comparing.compare(first, twin), comparing.compare(first, apart)
    assert (paired["shared_deals"], unpaired["shared_deals"]) == (24, 0)
    assert paired["difference"]["value"] == 0 and not paired["differs"]
    assert 0 < width(paired) < width(unpaired) * 0.6

    weak = played(planned("d", suite), chance=0)
    found, reverse = comparing.compare(first, weak), comparing.compare(weak, first)
    gap = first.report["score"]["value"] - weak.report["score"]["value"]
    assert found["difference"]["value"] == pytest.approx(gap)
    assert found["difference"]["low"] == pytest.approx(-reverse["difference"]["high"])
    assert "is better than d" in found["verdict"] and "is worse than a" in reverse["verdict"]
    assert [row["game"] for row in found["games"]] == GAMES
    assert found["unit"] == first.report["score"]["unit"]


@pytest.mark.parametrize("suite", SUITES)
def test_unfinished_matches_can_show_a_run_neither_better_nor_worse(db, suite):
    first = played(planned("a", suite, games=GAMES[:1]), chance=1)
    second = played(again(first), chance=1)
    Match.objects.filter(fixture__run=second, fixture__round__gt=2).update(status=Status.VOID)
    found = comparing.compare(first, second)
    assert found["difference"]["low"] < 0 < found["difference"]["value"]
    assert not comparing.compare(second, first)["differs"]
    assert found["runs"][1]["status"] == "incomplete"
    assert "20 in all, count as lost" in printing.comparison_text(found)


def test_runs_that_measure_different_things_are_refused_with_the_reason(db):
    def why(one, other):
        with pytest.raises(comparing.NotComparableError) as refused:
            comparing.compare(one, other)
        return str(refused.value)

    first, second = (played(planned(name, size=1)) for name in "ab")
    assert "different opponents" in why(first, played(planned("c", "arena-eval-2", size=1)))
    assert "only one played PigDice-v0" in why(first, played(planned(games=GAMES[:1], size=1)))
    assert "has no result in KuhnPoker-v0 and" in why(first, actions.create(planned(size=1)))
    assert "is a smoke run" in why(actions.create(presets.smoke()), first)
    unrated = Suite(name="own", games=["Nim-v0-large"])
    sizes = (played(planned("d", unrated, games=unrated.games, size=n)) for n in (1, 2))
    assert "different proportions" in why(*sizes)
    Match.objects.filter(fixture__run=second, game=GAMES[0]).update(rules_version=0)
    assert "different rules versions of KuhnPoker-v0" in why(first, second)
    with pytest.raises(RunRefusedError, match="rules of KuhnPoker-v0 have changed"):
        again(second)
    second.status = "running"
    assert "still being played" in why(first, second)
    with pytest.raises(RunRefusedError, match="still secret"):
        again(second)


@pytest.mark.parametrize("unit", ["share", "elo"])
@pytest.mark.parametrize("paired", [False, True])
def test_the_interval_holds_the_true_difference(unit, paired):
    assert coverage(unit, 4, 6, paired, trials=100)[0] >= 0.9


@pytest.mark.parametrize("suite", ["quick", "adaptive"])
def test_known_deals_are_the_same_matches_and_on_no_board(db, suite):
    whole = presets.evaluation(suites.find(suite), contestant("a"), concurrency=1)
    first = played(whole)
    second = actions.create(again(first, name="level-3"))

    def matches(run):
        own = run.terms.names[0]
        rows = run.fixtures.values_list("unit", "seed", "lineup")
        return [
            (unit, seed, [n for n in lineup if n != own], lineup.index(own))
            for unit, seed, lineup in rows
        ]

    assert matches(second) == matches(first) and not growing.next_round(second)
    assert (first.suite, second.suite) == (suite, "")
    assert second.label == f"{suite} (deals of run {first.pk})"


def test_every_format_says_that_the_deals_were_known(db):
    first = played(planned(size=1))
    report = formats.whole_report(played(again(first, games=["PigDice", "KuhnPoker"], size=1)))
    report["label"], words = "", f"It played the deals of run {first.pk}"
    assert words in printing.report_text(report) and report["deals_of"] == first.pk
    assert all(words in formats.render(report, form).decode() for form in ("md", "latex", "svg"))
    headings, row, *_ = (
        line.split(",") for line in formats.render(report, "csv").decode().split("\n")
    )
    assert row[headings.index("deals_of")] == str(first.pk)
    with pytest.raises(RunRefusedError, match="its own games and size"):
        again(first, games=["Nim"], size=2)


def test_an_account_cannot_reach_an_agent_through_a_published_runs_deals(db):
    suite = Suite(name="own", games=GAMES, opponents=[{"name": "theirs", "agent": "theirs:play"}])
    with pytest.raises(RunRefusedError, match="Only stored models and bots"):
        owned_runs.start(
            User.objects.create_user("ada"), again(played(planned("a", suite, size=1)))
        )


def test_the_page_compares_only_what_its_visitor_may_see(db, client):
    ada = User.objects.create_user("ada")
    first, second = (played(planned(name, size=1), owner=ada) for name in ("<b>a", "secret b"))
    Run.objects.filter(pk=first.pk).update(published=True)
    both = f"/tournaments/difference/?first={first.pk}&second={second.pk}"
    assert client.get(both).status_code == 404
    assert client.get(f"/api/v1/runs/{first.pk}/compare/{second.pk}").status_code == 404
    assert "secret b" not in client.get("/tournaments/difference/").text
    assert client.get("/tournaments/difference/?first=x").status_code == 404

    client.force_login(ada)
    page = client.get(both).text
    assert "show no difference between &lt;b&gt;a" in page and "<b>a" not in page
    Run.objects.filter(pk=second.pk).update(kind="rank")
    assert "is a rank run, and no evaluation" in client.get(both).text


def test_the_commands_play_the_same_deals_and_compare_them(lab):
    model = ("evaluate", "--base-url", lab.endpoint.url, "--json", "--model")
    lab.endpoint.answer = lambda asked: completion(first_listed(asked["messages"][-1]["content"]))
    first = lab.run(*model, "a", "--suite", "quick", "--games", "KuhnPoker", "--size", "2")
    second = lab.run(*model, "b", "--deals-of", "1")
    assert (second["deals_of"], second["seed"]) == (1, first["seed"])

    found = lab.run("compare", "1", "2", "--json")
    assert found["shared_deals"] == 2
    assert found["difference"]["low"] < found["difference"]["value"] == 0
