"""Starting and steering a run from the site's pages and the admin. No worker plays it here."""

import html
import re

import pytest
from django.contrib.auth.models import User
from django.utils.html import strip_tags

from agents import ownership
from agents.models import Call, Endpoint, Kind, Player
from tests.harness.routes import text_of
from tests.tournaments.test_workers import evaluation, hosted
from tournaments import actions, owned_runs, presets, suite_boards
from tournaments.analysis import estimates
from tournaments.config import suites
from tournaments.definitions import RunRefusedError
from tournaments.models import Run
from tournaments.pages import forms
from tournaments.scheduling import schedules

COMPARE = "/models/compare/"


@pytest.fixture
def ada(db, client, monkeypatch):
    monkeypatch.setattr("arena_lib.broker.send", lambda *_: None)
    client.force_login(user := User.objects.create_user("ada"))
    return user


@pytest.fixture
def mine(ada):
    model = hosted("mine", ada, "sk-secret")
    Endpoint.objects.update(input_price=1, output_price=2, matches_at_once=2)
    return Player.objects.get(pk=model.pk)


def hidden_fields(page):
    return dict(re.findall(r'name="(nonce|shown_state)" value="(.*?)"', page.text))


def said(page):
    return " ".join(html.unescape(strip_tags(page.text)).split())


def at_rest(run, **fields):
    Run.objects.filter(pk=run.pk).update(**{"status": "incomplete", "due_at": None} | fields)
    run.refresh_from_db()
    return run


def test_one_copy_of_the_form_starts_one_run_and_only_with_the_settings_that_it_showed(
    client, mine
):
    address = f"/models/{mine.pk}/evaluate/"
    page = client.get(address)
    assert "Connect Four" in page.text and "-v0" not in page.text
    form = hidden_fields(page) | {"suite": "quick", "cap": "0.5"}
    for mistake in ({"cap": "-1"}, {"cap": "nan"}, {"suite": "/etc/passwd"}):
        assert 'role="alert"' in client.post(address, form | mistake).text

    first, second = (client.post(address, form).url for _ in range(2))
    run = Run.objects.get()
    assert first == second == run.get_absolute_url()
    assert (run.suite, run.terms.budget_usd, run.published) == ("quick", 0.5, False)

    form |= hidden_fields(client.get(address))
    Endpoint.objects.update(output_price=200)
    assert "the setup of mine changed" in client.post(address, form).text
    assert Run.objects.count() == 1


def test_a_forecast_agrees_with_the_commands_estimate_and_the_models_pace(mine):
    definition = forms.evaluation_of(mine, "quick")
    whole = actions.fixtures_of(definition)
    first_round = [each for each in whole if each.round == 1]
    assert estimates.forecast(definition, first_round).seconds is None

    Call.objects.create(player=mine, lineage=mine.pk, seconds=3)
    found = estimates.forecast(definition, first_round)
    costs = estimates.costs_of(whole, lambda *_: mine.endpoint, definition.profile)
    assert (found.matches, found.cost) == (48, pytest.approx(costs["mine"]))
    assert found.seconds == pytest.approx(found.turns * 3 / 2, abs=1)

    run = actions.create(definition)  # Its calls in a run tell what its replies really cost.
    facts = {"match_id": 1, "prompt_length": 100, "prompt_tokens": 0, "cost": 0.01, "seconds": 3}
    run.contestants.get(model=mine).player.calls.create(lineage=run.lineage, **facts)
    cost = estimates.forecast(definition, first_round).cost
    assert cost == pytest.approx(found.turns * 0.01, abs=0.01)


def test_a_comparison_says_why_it_cannot_start_before_and_after_the_click(client, ada, mine):
    other, theirs = hosted("other", ada), hosted("theirs", None)
    far = Player.objects.create(name="far", kind=Kind.REMOTE, owner=ada)
    form = {"models": [mine.pk], "games": ["Nim-v0"], "rounds": 2}
    for changes, why in [
        ({}, "Choose a second model or a bot"),
        ({"models": []}, "Choose a model."),
        ({"models": [mine.pk, theirs.pk]}, "is not one of the available choices"),
        ({"games": [], "bots": "random"}, "Choose a game."),
        ({"rounds": 10**9}, "less than or equal to 1000"),
        ({"models": [mine.pk, other.pk], "other_prompt": "Win."}, "for one hosted model"),
        ({"models": [far.pk], "other_prompt": "Win."}, "for one hosted model"),
        ({"other_prompt": mine.endpoint.system_prompt}, "has that prompt already"),
        ({"bots": "level-9", "games": ["Nim-v0"]}, "Nim goes up to level"),
        ({"bots": "reference", "games": ["Sudoku-v0"]}, "Sudoku has no reference bot"),
        (
            {"models": [far.pk], "bots": "random", "games": ["Codenames-v0"]},
            "remote model takes one",
        ),
    ]:
        for button in ({}, {"estimate": 1}):
            assert why in said(client.post(COMPARE, form | changes | button))
    estimate = client.post(COMPARE, form | {"bots": "random", "estimate": 1, "cap": 0})
    assert "4 matches" in said(estimate) and "likely to stop at the cap" in said(estimate)
    assert not Run.objects.exists()


def test_a_second_prompt_is_played_and_stays_private_when_the_run_is_published(client, mine):
    form = {"models": mine.pk, "games": "Nim-v0", "rounds": 1, "other_prompt": "SECRET\r\nplan"}
    address = client.post(COMPARE, form).url
    run = Run.objects.get()
    assert run.terms.named("mine (other prompt)").system_prompt == "SECRET\nplan"
    assert not run.contestants.get(name="mine (other prompt)").player.prompt_is_public
    assert list(client.get(address).context["records"]) == ["manifest.json"]
    assert client.get(f"{address}records/log.duckdb").status_code == 404

    client.post(f"{address}publish/", {"published": 1})
    client.logout()
    for path in ("", "report.json", "report.md"):
        text = text_of(answer := client.get(address + path))
        assert answer.status_code == 200 and "SECRET" not in text and "example.org" not in text
    for path in ("stop/", "resume/", "publish/", "records/manifest.json"):
        assert client.post(address + path, {"published": 0}).status_code == 404


def test_a_run_is_stopped_and_resumes_only_under_a_cap_that_lets_it_go_on(client, ada, mine):
    run = owned_runs.start(ada, evaluation(mine), 1)
    address = run.get_absolute_url()
    client.post(f"{address}stop/")
    page = client.get(address)
    assert "It is stopping" in page.text and "hx-trigger" in page.text

    at_rest(run, problems={"budget": "The budget cannot cover another call."})
    form = hidden_fields(client.get(address))

    def resume(cap):
        return said(client.post(f"{address}resume/", form | {"cap": cap}, follow=True))

    assert "Give it a cap above $1.0000" in resume(1)
    assert "Enter a number" in resume("lots")
    actions.set_profile(run, run.terms.model_copy(update={"budget_usd": 0.5}))
    assert "its cap is now $0.5000" in resume(3)
    form = hidden_fields(client.get(address))
    for _ in range(2):
        assert "not resumed" not in resume(3)
    run.refresh_from_db()
    assert (run.is_live, run.terms.budget_usd) == (True, 3)


def test_a_remote_model_is_told_how_many_matches_wait_for_it(client, ada):
    far = Player.objects.create(name="far", kind=Kind.REMOTE, owner=ada)
    for definition, count in ((evaluation(far), 2), (forms.evaluation_of(far, "adaptive"), 8)):
        run = owned_runs.start(ada, definition)
        page = html.unescape(client.get(run.get_absolute_url()).text)
        address = re.search(r"WAITING = '(.*)'", page)[1]
        assert (client.get(address).json(), client.get(f"{address}0").status_code) == (count, 404)
        actions.stop(run)
        assert client.get(address).json() == 0


def test_a_board_shows_the_earliest_published_score_and_counts_every_try(client, ada, mine):
    def tried(model, value, suite="quick", **fields):
        score = {"value": value, "low": value - 9, "high": value + 9, "unit": "elo", "meaning": ""}
        fields = {"status": "finished", "published": True, "suite": suite} | fields
        return at_rest(actions.create(evaluation(model), ada), report={"score": score}, **fields)

    tried(mine, 111, published=False)
    tried(mine, 222, status="incomplete")
    shown = tried(mine, 333)
    tried(mine, 444)
    tried(mine, 555, suite="")
    tried(mine, 666, suite="board")
    mine.endpoint.temperature = 1
    second = ownership.revise(mine.endpoint)
    assert second.name == "mine v2"  # The scores stay with the settings that earned them.
    tried(second, 777)
    tried(banned := hosted("banned", ada), 888)
    Player.objects.filter(pk=banned.pk).update(banned=True)

    rows = [(e.name, e.score["value"], e.number, e.tries) for e in suite_boards.board("quick")]
    assert rows == [("mine v2", 777, 5, 5), ("mine", 333, 3, 5)]
    assert "333 324 to 342 5 this is try 3" in said(client.get("/suites/quick/"))
    public_page = said(client.get("/players/mine/"))
    assert [n for n in range(1, 8) if f" {111 * n} " in public_page] == [3, 4, 6]
    client.post(f"{shown.get_absolute_url()}publish/", {"published": 0})
    assert "444 435 to 453 5 this is try 4" in said(client.get("/suites/quick/"))
    assert client.get("/suites/mine/").status_code == 404


def test_an_account_meets_no_secret_deal_twice_in_a_comparison(ada, mine):
    data = {"models": [mine.pk], "bots": ["random", "reference"], "rounds": 2}
    form = forms.ComparisonForm(ada, data | {"games": ["KuhnPoker-v0"]})
    assert form.is_valid()
    seeds = [each.seed for each in schedules.fixtures("rank", form.definition().profile)]
    assert len(set(seeds)) == len(seeds) == 12


def test_an_admin_caps_and_stops_any_run(admin_client, ada, mine):
    run, other = (owned_runs.start(ada, evaluation(mine)) for _ in range(2))

    def act(action, **more):
        form = {"action": action, "_selected_action": run.pk, **more}
        return said(admin_client.post("/admin/tournaments/run/", form, follow=True))

    assert "Cap, in US dollars" in act("cap")
    assert "greater than or equal to 0" in act("cap", confirmed=1, cap=-1)
    assert "capped at $0.2500" in act("cap", confirmed=1, cap=0.25)
    assert "1 stopped" in act("stop")
    found = [(each.is_live, each.terms.budget_usd) for each in Run.objects.order_by("pk")]
    assert found == [(False, 0.25), (True, other.terms.budget_usd)]


def test_an_admin_starts_a_league_and_adds_to_it(admin_client, ada):
    def start(**form):
        form = {"name": "Ours", "cap": 1, "games": "Nim-v0", "rounds": 1} | form
        return said(admin_client.post("/admin/tournaments/run/league/", form, follow=True))

    assert "Start a league" in admin_client.get("/admin/tournaments/run/").text
    assert "A league needs two members" in start(members=["random"])
    assert "0 of 2 matches" in start(members=["random", "reference"])
    assert "is being played" in start(members=["random", "reference"])
    at_rest(Run.objects.get())
    assert "0 of 6 matches" in start(members=[hosted("house's", None).slug])
    league = Run.objects.get()
    assert (league.is_live, league.published, league.terms.budget_usd) == (True, True, 1)


def test_a_model_is_compared_with_the_levels(client, mine):
    assert "Level 3" in said(client.get(COMPARE))
    form = {"models": [mine.pk], "games": ["Nim-v0"], "rounds": 1}

    client.post(COMPARE, form | {"bots": ["level-3", "strongest"]})

    assert [each.bot for each in Run.objects.get().terms.profiles[1:]] == ["level-3", "strongest"]


def test_the_limit_on_matches_counts_every_deal_of_a_round(ada, mine, monkeypatch):
    run = presets.evaluation(
        suites.find("arena-eval-3"), mine, concurrency=1, changes={"games": ["Nim"]}
    )
    # Six rounds, with four deals of Nim in each, and two seats.
    monkeypatch.setattr(owned_runs, "MOST_MATCHES", 47)
    with pytest.raises(RunRefusedError, match="could be 48 matches"):
        owned_runs.check(ada, run)
