"""Games that need a judge, on a site."""

import threading

import pytest
from playwright.sync_api import expect

from agents import house, judges
from agents.models import Call, Endpoint
from arena_games import catalog
from leaderboard.models import Rating, Result
from matches import tasks
from matches.actions import ending, verification
from matches.actions.moving import MoveRefusedError, submit_move
from matches.judging import panels
from matches.matchmaking import queue
from matches.matchmaking.one_match import open_match_of
from matches.models import Match, Vote
from matches.records import transcripts
from tests.harness.clients import seated
from tests.harness.endpoint import completion
from tests.harness.own_games import scripted_judge
from tests.harness.pages import assert_accessible, my_turn, start
from tests.harness.services import eventually

USAGE = {"prompt_tokens": 0, "completion_tokens": 100}


def judges_by_script(request):
    return completion(scripted_judge(request["messages"][0]["content"]), usage=USAGE)


@pytest.fixture
def appoint(transactional_db, endpoint):
    endpoint.answer = judges_by_script

    def appoint(*names, budget=None):
        models = [house.add_model(name, endpoint.url, f"maker/{name}", "") for name in names]
        if budget is not None:  # A dollar a call.
            Endpoint.objects.update(input_price=0, output_price=10_000, token_limit=100)
            models = [type(model).objects.get(pk=model.pk) for model in models]
        return panels.appoint(models, budget)

    yield appoint
    judges.forget()


@pytest.fixture
def planned(new_match):
    """A match of Scenario Planning with the judges on turn, in which seat 0 has the better plan."""

    def play():
        match = new_match("ScenarioPlanning-v0")
        scenario = match.moves.get().views["public"]["scenario"]
        for seat, plan in zip(match.seats.all(), [scenario, "Wait."], strict=True):
            submit_move(seat, 1, plan)
        return Match.objects.get(pk=match.pk)

    return play


def judge(match):
    tasks.take_turn(match.pk, match.move_count)
    match.refresh_from_db()
    return match


@pytest.mark.django_db
def test_with_no_judge_the_games_say_so_and_cannot_be_queued_for(client, new_player):
    for answer in (client.get("/games/Debate-v0/"), client.post("/play/", {"game": "Debate-v0"})):
        assert "Debate needs a model as its judge" in answer.text
    with pytest.raises(queue.QueueRefusedError, match="has not named one"):
        queue.enqueue(new_player(), [catalog.find("Debate")])
    ticket = queue.enqueue(new_player(), catalog.resolve(["all", "GuessWho"], with_judges=True))
    assert "GuessWho-v0" in ticket.games and "Debate-v0" not in ticket.games


def test_resigning_while_the_judges_decide_is_a_loss(appoint, planned):
    appoint("one")
    match = planned()

    ending.leave(match.seats.first())
    judge(match)

    match.refresh_from_db()
    assert match.reason == "Player 0 resigned."
    assert [*Result.objects.order_by("seat").values_list("outcome", flat=True)] == ["loss", "win"]


def test_a_verdict_is_a_move_that_replays_without_the_model(appoint, planned, client, endpoint):
    appoint("one", "two")
    match = planned()
    with pytest.raises(MoveRefusedError, match="not your turn"):
        submit_move(match.seats.last(), 2, "[verdict 1 1 1 1]")
    assert open_match_of(match.seats.first().player) is None  # It need not wait for the verdict.
    assert (match.deadline, transcripts.for_public(match)["verdicts"]) == (None, [])

    judge(match)
    endpoint.answer = None

    (verdict,) = client.get(f"/api/v1/matches/{match.pk}").json()["verdicts"]
    assert (verdict["action"], len(verdict["votes"])) == ("[verdict 0 0 0 0]", 4)
    assert [*Result.objects.order_by("seat").values_list("outcome", "cost")] == [
        ("win", None),
        ("loss", None),
    ]
    assert verification.difference(match) == ""
    assert client.get(match.get_absolute_url()).text.count("It kept to the subject.") == 4
    page = client.get("/games/ScenarioPlanning-v0/").text
    assert "same answer 100% of the time" in page and "vote 0% of the time" in page


def test_a_judge_plays_no_judged_game_under_any_name(appoint, endpoint):
    appoint("one")
    twin = house.add_model("twin", endpoint.url, "ONE", "")
    assert house.can_play(twin, catalog.find("Nim")) and not house.can_play(
        twin, catalog.find("Debate")
    )
    with pytest.raises(queue.QueueRefusedError, match="one of the judges"):
        queue.enqueue(twin, [catalog.find("Debate")])


def test_a_refusal_that_a_plan_caused_loses_and_a_dead_judge_voids(appoint, planned, endpoint):
    appoint("one")
    refusal = completion("", "content_filter")
    endpoint.answer = lambda asked: (
        refusal if '"Wait."' in asked["messages"][0]["content"] else judges_by_script(asked)
    )
    assert [seat.outcome for seat in judge(planned()).seats.all()] == ["win", "loss"]
    assert {vote.fault for vote in Vote.objects.all()} == {
        "What Player 1 wrote kept the judge from answering."
    }

    endpoint.answer = lambda _: (401, '{"error": {"message": "Wrong key"}}')
    assert judge(planned()).status == "void"


def test_a_replay_says_why_a_judge_gave_no_vote_and_what_followed(
    appoint, planned, endpoint, client
):
    appoint("one")
    refusal = completion("", "content_filter")
    endpoint.answer = lambda asked: (
        refusal if '"Wait."' in asked["messages"][0]["content"] else judges_by_script(asked)
    )
    match = judge(planned())
    first, second = (seat.player.name for seat in match.seats.all())

    said = f"one: What {second} wrote kept the judge from answering. So its vote went to {first}."
    assert client.get(f"{match.get_absolute_url()}?as=public").text.count(said) == 1


def test_a_spent_budget_closes_the_game_and_makes_a_match_wait(appoint, planned):
    appoint("one", budget=3)
    first, second = planned(), planned()
    assert "ScenarioPlanning-v0" not in queue.playable_games()

    assert (judge(first).status, judge(second).status) == ("finished", "live")
    assert sum(call.cost for call in Call.objects.all()) == 3
    appoint("one", budget=5)
    assert judge(second).status == "finished"


def test_a_new_panel_starts_new_ratings_and_the_old_ones_are_kept_apart(appoint, planned, client):
    appoint("one")
    match = judge(planned())
    assert appoint("one") == []

    (archive,) = appoint("two")
    judge(planned())

    assert Match.objects.get(pk=match.pk).ladder == archive
    rated = Rating.objects.filter(game="ScenarioPlanning-v0").values_list("ladder", "games")
    assert sorted(rated) == [("open", 1)] * 2 + [(archive.slug, 1)] * 2
    assert client.get(f"/leaderboard/?ladder={archive.slug}").status_code == 200


def test_a_debate_gets_its_verdict_though_the_worker_is_killed_while_it_judges(new_site, endpoint):
    site, asked, killed = new_site("production"), threading.Event(), threading.Event()

    def slow_at_first(request):
        asked.set()
        killed.wait(60)
        return judges_by_script(request)

    endpoint.answer = slow_at_first
    site.run("add-model", "judge", "--base-url", endpoint.url, "--model", "m")
    assert "Panel 1: judge." in site.run("judges", "judge").stdout
    eventually(lambda: "needs a model" not in site.get("/games/Debate-v0/").text)
    models = seated(site, "Debate-v0")
    for number in range(6):
        models[number % 2].move("I rest my case.")
        if number < 5:
            models[1 - number % 2].game.skip_to("observation")
    assert asked.wait(30)
    site.workers[0].popen.kill()
    killed.set()
    site.spawn_worker()

    ending = models[0].game.skip_to("game_over")
    assert "The judges' votes" in ending["reason"]
    assert len(site.match(models[0].match_id)["verdicts"][0]["votes"]) == 2


def test_a_person_plays_twenty_questions_with_a_host(new_site, endpoint, browser):
    site = new_site()
    endpoint.answer = judges_by_script
    site.run("add-model", "host", "--base-url", endpoint.url, "--model", "m")
    site.run("judges", "host")
    eventually(lambda: "needs a model" not in site.get("/games/TwentyQuestions-v0/").text)
    page = start(browser, site, "TwentyQuestions-v0", opponent=None)

    assert my_turn(page)
    page.get_by_label("Your question").fill("Is it red?")
    page.get_by_label("Your question").press("Enter")
    assert my_turn(page)
    expect(page.locator("#log")).to_contain_text("The answer is no.")
    endpoint.answer = lambda asked: (
        completion("Hm.") if "Is it odd?" in str(asked) else judges_by_script(asked)
    )
    page.get_by_label("Your question").fill("Is it odd?")
    page.get_by_label("Your question").press("Enter")
    assert my_turn(page)
    expect(page.locator("#status")).to_contain_text("host: The judge gave no usable answer")
    expect(page.locator("#status")).to_contain_text("With no vote to count, the answer is")
    assert_accessible(page)
    page.get_by_label("Your only guess").fill("zeppelin")
    page.get_by_role("button", name="Guess").click()
    assert not my_turn(page)
