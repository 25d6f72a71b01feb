from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from competitions.actions import defining
from competitions.config import checking
from competitions.models import Appointment, Competition
from matches.actions import ending, saving
from tests.competitions.test_final import open_final, pass_deadlines
from tests.harness.cups import FINAL, LADDER, written


def deals_in(game):
    return len(set(Appointment.objects.fixtures().filter(game=game).values_list("seed", flat=True)))


def test_by_default_only_a_game_with_no_secrets_and_no_dice_is_mirrored(client, new_cup):
    games = {"Nim-v0": 1, "KuhnPoker-v0": 2, "PigDice-v0": 2, "ColonelBlotto-v0": 2}
    cup = new_cup(games, min_matches=0, phases=[LADDER, FINAL])
    cup.beat(*cup.entries("a1 b1"))
    cup.advance()
    assert {game: deals_in(game) for game in games} == games
    assert "a game with secrets or dice has a new deal" in client.get(cup.url).text


def test_a_deal_whose_seed_a_void_match_shows_is_not_played(new_cup):
    cup, players = open_final(new_cup, games=["KuhnPoker-v0"])
    (unjoined,) = cup.pair(*players, join=False)
    with saving.locked(unjoined.pk) as match:
        ending.void(match, "Nobody connected.")
    cup.tick()
    assert Appointment.objects.unplayed().fixtures().exclude(seed=unjoined.seed).count() == 2


def test_a_forfeit_that_is_undone_gets_a_new_deal(client, new_cup):
    cup, (_, present) = open_final(new_cup, games=["KuhnPoker-v0"])
    cup.queue(present)
    pass_deadlines(cup)
    forfeited = Appointment.objects.select_related("fixture").first()
    Appointment.objects.exclude(pk=forfeited.pk).update(missed=[])
    pass_deadlines(cup)
    cup.act(client, "reschedule", fixture=forfeited.pk, due="2099-01-01T10:00")
    assert Appointment.objects.get(pk=forfeited.pk).fixture.seed != forfeited.fixture.seed


@pytest.mark.parametrize(("is_drawn_up", "deals"), [(False, 2), (True, 1)])
def test_an_upgrade_stops_mirroring_unless_the_final_is_drawn_up(new_cup, is_drawn_up, deals):
    cup = new_cup(["KuhnPoker-v0"], phases=[LADDER, FINAL])
    defined = cup.stored.defined
    for plan in defined["phases"]:
        plan |= {"deals": "mirrored", "window_minutes": 15}
    Competition.objects.update(defined=defined)
    cup.beat(*cup.entries("a1 b1"))
    if is_drawn_up:
        cup.advance()

    migration = import_module("competitions.migrations.0002_safe_deals_and_key_spelling")
    migration.stop_mirroring_by_default(apps, SimpleNamespace(connection=connection))
    if not is_drawn_up:
        cup.advance()
    assert deals_in("KuhnPoker-v0") == deals
    assert cup.phase.hides_deals == is_drawn_up
    assert ("from mirrored to auto" in cup.record()) != is_drawn_up

    its_file = written(["KuhnPoker-v0"], phases=[LADDER, FINAL], rules="New.")
    new = checking.check(its_file, cup.stored)
    assert defining.update(cup.stored, new, "test", "Why.", cup.organiser) == ["Changed the rules."]
