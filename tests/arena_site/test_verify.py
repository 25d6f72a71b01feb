import io

import pytest
from django.core.management import CommandError, call_command

from agents.house import sync_bots
from arena_games import bots, catalog
from arena_games.steps import Invalid, view_for
from matches.actions import ending
from matches.actions.moving import submit_move
from matches.models import Match
from tests.matches.conftest import new_match, new_player  # noqa: F401


@pytest.fixture
def start(request, db, monkeypatch):
    monkeypatch.setattr("arena_site.management.commands.verify.prepare_database", lambda: None)
    return request.getfixturevalue("new_match")


def verify(*arguments):
    output, code = io.StringIO(), 0
    try:
        call_command("verify", *arguments, stdout=output)
    except SystemExit as stop:
        code = stop.code
    return code, output.getvalue()


def move(match, reply=None, **options):
    seat = match.seat_on_turn()
    if reply is None:
        view = view_for(seat.number, match.moves.last().views)
        reply = bots.reply(catalog.games()[match.game], "random", view, 1, match.move_count)
    submit_move(seat, match.next_turn(seat.number), reply, **options)
    match.refresh_from_db()


def play_out(match, reply=None, **options):
    while not match.ended:
        move(match, reply, **options)
    return match


ONE_CLEAN = (0, "1 verified, 0 differ, 0 skipped.\n")


@pytest.mark.parametrize("game", ["TicTacToe-v0", "KuhnPoker-v0", "PigDice-v0", "SecretMafia-v0"])
def test_real_matches_verify_with_their_invalid_moves(start, game):
    match = start(game)
    move(match, "")
    play_out(match)
    cut_off = play_out(start(game), "[0]", verdict=(Invalid.CUT_OFF, "It was cut off."))
    play_out(start(game), "[99]")

    assert cut_off.moves.filter(fatal=True, invalid="cut_off").exists()
    assert verify() == (0, "3 verified, 0 differ, 0 skipped.\n")


def test_a_crash_on_a_reply_verifies(start):
    match = start("Trouble-v0")
    for reply in ("[raise]", "[pass]", "[win]"):
        move(match, reply)

    assert match.reports.exists()
    assert verify() == ONE_CLEAN


@pytest.mark.parametrize("game", ["TicTacToe-v0", "ThreePlayerIPD-v0", "Crowd-v0"])
def test_a_leavers_match_verifies(start, game):
    sync_bots()
    match = start(game)
    move(match, "[pass]")
    ending.leave(match.seats.first())
    match.refresh_from_db()
    play_out(match)

    assert verify() == ONE_CLEAN


def test_an_annulled_match_verifies(start):
    ending.annul(play_out(start()).pk)
    assert verify() == ONE_CLEAN


@pytest.mark.parametrize(
    ("tamper", "report"),
    [
        (lambda m: m.moves.filter(number=1).update(action="[8]"), "move 1 differs in messages"),
        (lambda m: m.moves.filter(number=0).update(messages=[]), "move 0 differs in messages"),
        (lambda m: m.moves.filter(number=2).update(views={}), "move 2 differs in views"),
        (lambda m: m.moves.filter(number=2).update(action=""), "move 2 has no action"),
        (lambda m: m.moves.filter(number=2).update(seat=0), "seat 1 was on turn"),
        (lambda m: m.moves.filter(number=2).delete(), "the stored moves are not"),
        (lambda m: m.seats.update(reward=1), "the reward of seat 1"),
        (lambda m: Match.objects.filter(pk=m.pk).update(digest="0"), "the digest differs"),
    ],
)
def test_tampering_is_reported(start, tamper, report):
    honest, match = play_out(start("Nim-v0")), start()
    for cell in (0, 3, 1, 4, 2):
        move(match, f"[{cell}]")
    tamper(match)

    code, output = verify()
    assert code == 1
    assert output.startswith(f"Match {match.pk} of")
    assert report in output
    assert verify(str(honest.pk)) == verify("--game", "Nim") == ONE_CLEAN
    assert verify("--since", "2999-01-01")[0] == 0


def test_what_cannot_be_replayed_is_skipped(start):
    for change in ({"rules_version": 0, "digest": "other"}, {"game": "Gone-v0"}):
        Match.objects.filter(pk=play_out(start()).pk).update(**change)
    start("Stillborn-v0")

    code, output = verify()
    assert code == 0
    assert output.startswith("0 verified, 0 differ, 3 skipped")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["9" * 30], "no match 999"), (["--game", "Nope"], "Nope"), (["--since", "soon"], "since")],
)
def test_a_bad_argument_is_an_error(start, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        verify(*arguments)
