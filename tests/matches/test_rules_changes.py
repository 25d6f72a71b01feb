"""Matches and results of an earlier version of a game's rules."""

import io

import pytest

from arena_games.game import Game
from leaderboard.files.rated import Options
from leaderboard.files.results_file import rate_file
from leaderboard.listing import Listing
from leaderboard.models import Ladder, Rating
from leaderboard.standings.refreshing import refresh
from matches.actions import rules_changes
from matches.actions.moving import MoveRefusedError
from matches.matchmaking import forking
from matches.models import Match, Report
from matches.records import exports
from matches.records.selection import Selection
from tests.arena_site.test_verify import ONE_CLEAN, move, play_out, start, verify  # noqa: F401


def from_version_1(match, differing_at=None):
    Match.objects.filter(pk=match.pk).update(rules_version=1)
    match.moves.filter(number=differing_at).update(messages=[[-1, "As it was then.", 4, None]])
    match.refresh_from_db()
    return match


@pytest.fixture
def chess(request, db):
    match = request.getfixturevalue("start")("Chess-v0")
    for reply in ("[f2f3]", "[e7e5]", "[g2g4]"):
        move(match, reply)
    return match


def test_a_live_match_that_is_the_same_under_the_new_rules_plays_on(chess):
    move(from_version_1(chess), "[d8h4]")
    assert (chess.status, chess.rules_version, chess.rated) == ("finished", 2, True)


def test_a_live_match_that_differs_is_void_and_says_that_the_rules_changed(chess):
    with pytest.raises(MoveRefusedError, match="over"):
        move(from_version_1(chess, differing_at=2), "[d8h4]")
    chess.refresh_from_db()
    assert (chess.status, chess.reason) == ("void", rules_changes.RULES_CHANGED)
    assert not Report.objects.exists()


def test_an_ended_match_that_is_the_same_verifies_and_forks(chess, new_player):
    from_version_1(play_out(chess, "[d8h4]"))
    assert verify() == ONE_CLEAN

    fork = forking.start_on_site(forking.prelude_of(chess, 3), [new_player(), new_player()])
    assert (fork.rules_version, fork.move_count) == (2, 3)


def test_an_ended_match_that_differs_says_so_and_shows_as_it_was_stored(chess, client):
    from_version_1(play_out(chess, "[d8h4]"), differing_at=2)

    assert verify() == (0, "0 verified, 0 differ, 1 skipped (the rules changed: 1).\n")
    assert forking.prelude_of(chess, 1).last.to_move == 1
    with pytest.raises(forking.ForkRefusedError, match="rules have changed"):
        forking.prelude_of(chess, 2)
    page = client.get(chess.get_absolute_url()).text
    assert "As it was then." in page and "The rules have changed since" in page


def test_results_from_before_a_change_of_scoring_move_to_a_ladder_of_their_own(
    chess, new_match, new_player
):
    from_version_1(play_out(chess, "[d8h4]"))
    both, only_before = new_player(), new_player()
    for player in (both, both, only_before):
        from_version_1(play_out(new_match("Countdown-v0", [player])))
    play_out(new_match("Countdown-v0", [both]), "")
    refresh()

    for _ in range(2):
        rules_changes.archive_outdated_results()
    refresh()

    archive = Ladder.objects.get(is_archive=True)
    assert archive.name == "Old rules of Countdown (before version 2)"
    now, before = Listing("Countdown-v0"), Listing("Countdown-v0", archive)
    assert [(row.player, row.games, row.rating) for row in now.rows()] == [(both, 1, 0)]
    assert {row.player: row.games for row in before.rows()} == {both: 2, only_before: 1}
    assert Rating.objects.standings("Chess-v0").count() == 2


def test_rating_an_export_does_not_pool_old_rules_with_new(new_match, new_player, monkeypatch):
    old, new = [new_player(), new_player()], [new_player(), new_player()]
    from_version_1(play_out(new_match("TicTacToe-v0", old)))
    today = play_out(new_match("TicTacToe-v0", new))
    Match.objects.filter(pk=today.pk).update(rules_version=2)
    changed = property(lambda game: 2 if game.id == "TicTacToe-v0" else 1)
    monkeypatch.setattr(Game, "oldest_comparable_version", changed)

    def rated():
        export = io.BytesIO(b"".join(exports.results_csv(Selection())))
        return set(rate_file(export, Options()).names)

    # A competition's results stay on its own ladder, as these do until they are archived.
    assert rated() == {player.name for player in new}
    rules_changes.archive_outdated_results()
    monkeypatch.undo()
    assert rated() == {player.name for player in new}
