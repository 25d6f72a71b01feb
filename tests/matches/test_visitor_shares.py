"""No one visitor can use up the day's budget of a model, or of the judges."""

import pytest
from django.contrib.auth.models import AnonymousUser

from agents import house, judges
from agents.models import Call, Endpoint, Kind, Player
from arena_games import catalog
from matches import tasks
from matches.actions import ending, saving
from matches.judging import panels
from matches.matchmaking import forking, matchmaker, queue, self_queueing
from matches.models import Match, Ticket

pytestmark = pytest.mark.django_db(transaction=True)

PRICES = {"input_price": 1, "output_price": 1}


@pytest.fixture
def model(settings):
    """The operator's, with the default budget of $2."""
    settings.ARENA_BOT_WAIT_SECONDS, settings.ARENA_RATE_LIMITS = 0, True
    house.sync_bots()
    yield house.add_model("paid", "http://127.0.0.1:9/v1", "m", "sk-secret")
    judges.forget()


def visitor(address, kind=Kind.HUMAN, **values):
    name = f"visitor {Player.objects.count()}"
    return Player.objects.create(name=name, kind=kind, address=address, **values)


def next_match(player, game="Nim", **asked):
    self_queueing.keep_tickets()
    ticket = queue.enqueue(player, [catalog.find(game)], **asked)
    matchmaker.make_matches()
    return Ticket.objects.get(pk=ticket.pk).match


def charge(match, model, cost, lineage=None):
    Call.objects.create(player=model, lineage=lineage or model.pk, match_id=match.pk, cost=cost)


def end(match):
    with saving.locked(match.pk) as locked:
        ending.finish(locked, [1, -1], "It is over.")


def meets(model, player, cost=0.3, **asked):
    match = next_match(player, **asked)
    if is_seated := match.seats.filter(player=model).exists():
        charge(match, model, cost)
    end(match)
    return is_seated


@pytest.mark.parametrize("queues_too", [False, True])
def test_new_guests_and_models_from_one_address_share_a_quarter(model, queues_too):
    if queues_too:
        Endpoint.objects.update(default_budget=None, **PRICES)
    kinds = [Kind.HUMAN, Kind.REMOTE] * 2
    assert [meets(model, visitor("here", kind)) for kind in kinds] == [True, True, False, False]
    assert meets(model, visitor("elsewhere"))


def test_an_account_is_one_visitor_and_an_admin_has_no_limit(model, django_user_model, admin_user):
    owner = django_user_model.objects.create(username="owner")
    assert meets(model, visitor("one", Kind.REMOTE, owner=owner), cost=0.5)
    assert not meets(model, visitor("two", Kind.REMOTE, owner=owner))
    assert meets(model, visitor("one", owner=admin_user))


def test_matches_in_progress_count_before_they_have_cost_anything(model):
    assert meets(model, visitor("elsewhere"), cost=0.1)
    greedy = visitor("here", Kind.REMOTE)
    seated = [next_match(greedy).seats.filter(player=model).exists() for _ in range(6)]
    assert seated == [True, True, False, False, False, False]
    assert meets(model, visitor("a third"))


@pytest.mark.parametrize("is_owned", [False, True])
def test_a_challenge_past_the_share_is_refused_with_the_reason(model, admin_user, is_owned):
    Player.objects.filter(pk=model.pk).update(
        owner=admin_user if is_owned else None, games=["Nim-v0"]
    )
    Endpoint.objects.update(daily_budget=100, **PRICES)
    first, second = visitor("here"), visitor("here")
    match = next_match(first, opponent=model.pk)
    waiting = queue.enqueue(second, [catalog.find("Nim")], opponent=model.pk)
    charge(match, model, 25)
    end(match)
    with pytest.raises(queue.QueueRefusedError, match="used their share of paid's budget"):
        next_match(first, opponent=model.pk)
    matchmaker.make_matches()
    assert Ticket.objects.get(pk=waiting.pk).match is None


def test_forks_count_for_the_person_or_else_all_together(model, admin_user):
    bot = Player.objects.filter(kind=Kind.BOT, policy="random").first()
    end(parent := next_match(visitor("elsewhere")))

    def fork(other, asked_by=None):
        prelude = forking.prelude_of(Match.objects.get(pk=parent.pk), 0)
        match = forking.start_on_site(prelude, [model, other], asked_by or AnonymousUser())
        charge(match, model, 0.5)
        end(match)

    for other in (visitor("here"), bot):
        fork(other)
        with pytest.raises(forking.ForkRefusedError, match="used their share"):
            fork(other)
    fork(bot, asked_by=admin_user)


def test_one_long_match_leaves_some_of_the_day_for_others(model, new_match):
    match = new_match("Nim-v0", [model, visitor("here")])
    for _ in range(15):
        charge(match, model, 0.1)
    tasks.take_turn(match.pk, 0)
    assert match.seats.get(player=model).stand_in.kind == Kind.BOT
    end(match)
    assert meets(model, visitor("elsewhere"))


def test_a_visitor_gets_a_share_of_the_judges(model):
    panels.appoint([model], 100)
    greedy, game = visitor("here", Kind.REMOTE), "ScenarioPlanning"
    charge(next_match(greedy, game), model, 25, judges.latest().panel.lineage)
    with pytest.raises(queue.QueueRefusedError, match="share of the judges' budget"):
        next_match(greedy, game)
    assert next_match(visitor("elsewhere"), game)
