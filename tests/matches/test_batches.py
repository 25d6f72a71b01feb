import asyncio
import threading

import pytest
from django.db import OperationalError, connection

from arena_lib.batches import Batcher
from arena_lib.threads import Executor
from leaderboard.models import Rating, Result
from matches import queries
from matches.actions import joining, moving_together, saving
from matches.actions.moving import submit_move
from matches.actions.moving_together import Reply
from matches.models import Match, Status
from matches.processes import nodes


def reply_in(match, text):
    match = queries.match(match.pk)
    return Reply(match.seats.get(number=match.to_move), text, match)


def submit_alone(reply):
    turn = reply.last_seen.next_turn(reply.seat.number)
    submit_move(reply.seat, turn, reply.text, last_seen=reply.last_seen, stepped=reply.step)


def actions(match):
    return list(match.moves.filter(number__gt=0).values_list("action", flat=True))


def test_items_that_wait_share_a_batch_and_a_lone_one_never_waits():
    batches = []

    def double(items):
        batches.append(items)
        return [2 * item for item in items]

    async def main():
        batcher = Batcher(double, Executor(1, "test"), spacing=3600)
        async with asyncio.timeout(30):
            assert [await batcher.run(item) for item in (1, 2)] == [2, 4]
            assert await asyncio.gather(*map(batcher.run, (3, 4, 5))) == [6, 8, 10]

    asyncio.run(main())
    assert batches == [[1], [2], [3, 4, 5]]


@pytest.mark.parametrize(
    ("error", "failed"), [(ValueError, [False, True, False]), (OperationalError, [True] * 3)]
)
def test_a_bad_item_fails_alone_and_an_outage_fails_all(error, failed):
    def work(items):
        if "bad" in items:
            raise error
        return items

    async def main():
        batcher = Batcher(work, Executor(1, "test"), spacing=0)
        return await asyncio.gather(*map(batcher.run, ("a", "bad", "b")), return_exceptions=True)

    assert [isinstance(result, error) for result in asyncio.run(main())] == failed


def test_a_batch_commits_its_ordinary_moves_and_leaves_the_rest(new_match):
    plain, twice, illegal, stale = (new_match() for _ in range(4))
    raising = new_match("Trouble-v0")
    replies = [
        reply_in(plain, "I take [4]"),
        *(reply_in(twice, text) for text in ("[0]", "[1]")),
        reply_in(illegal, "[99]"),
        reply_in(stale, "[2]"),
        reply_in(raising, "[raise]"),
    ]
    joining.hang_up(stale.seats.first(), "socket")

    assert moving_together.play(replies) == [True, False, True, False, False, False]
    assert [actions(m) for m in (plain, twice, illegal, stale)] == [["[4]"], ["[1]"], [], []]

    for reply in (replies[1], *replies[3:]):
        submit_alone(reply)
    assert (actions(twice), actions(stale)) == (["[1]"], ["[2]"])
    assert [match.moves.last().invalid for match in (illegal, raising)] == ["illegal"] * 2


def test_a_game_that_hangs_in_a_batch_holds_up_no_other(new_match):
    hung, *others = (new_match("Slow-v0") for _ in range(5))
    replies = [reply_in(hung, "[doze]"), *(reply_in(match, "[pass]") for match in others)]

    committed = moving_together.play(replies)

    assert (committed[0], replies[0].step) == (False, None)  # The batch did not wait for it.
    for reply, is_done in zip(replies[1:], committed[1:], strict=True):
        if not is_done:
            submit_alone(reply)
    assert [actions(match) for match in others] == [["[pass]"]] * 4
    submit_alone(replies[0])
    assert actions(hung) == ["[doze]"]


def test_matches_that_end_together_are_rated_one_after_the_other(new_match, new_player):
    busy = new_player()
    matches = [new_match("Trouble-v0", [busy, new_player()]) for _ in range(3)]
    replies = [reply_in(match, "[win]") for match in matches]

    assert moving_together.play(replies) == [False] * 3
    assert all(reply.ends_match for reply in replies)
    assert moving_together.commit(replies) == [True] * 3
    assert moving_together.commit(replies) == [False] * 3

    results = list(Result.objects.filter(player=busy).order_by("id"))
    assert [result.mu_before for result in results[1:]] == [result.mu for result in results[:2]]
    assert [(result.outcome, result.moves) for result in results] == [("win", 1)] * 3
    assert Rating.objects.values_list("games", "mu").get(player=busy) == (3, results[-1].mu)


def test_seats_that_join_together_start_only_the_matches_that_they_fill(new_match, new_player):
    full, half = (new_match(absent=(0, 1)) for _ in range(2))
    seats = [*full.seats.all(), half.seats.first()]
    arrivals = [(seat.match_id, seat.player_id, "socket") for seat in seats]

    *joined, stranger, nowhere = joining.join_together(
        [*arrivals, (half.pk, new_player().pk, "socket"), (10**9, seats[0].player_id, "socket")]
    )

    assert (stranger, nowhere) == (None, None)
    assert [[move.number for move in update.moves] for _, update in joined] == [[0], [0], []]
    stored = Match.objects.order_by("pk").values_list("status", "followers")
    assert list(stored) == [(each, [nodes.THIS_NODE.hex]) for each in (Status.LIVE, Status.WAITING)]


def test_a_socket_rejoins_a_seat_that_has_since_gone_to_an_account(new_match, new_player):
    match = new_match()
    as_the_guest_had_it = match.seats.get(number=0)
    joining.hang_up(as_the_guest_had_it, "socket")
    match.seats.filter(number=0).update(player=new_player())

    assert joining.join(as_the_guest_had_it, "another").absent_seats == []


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite locks the whole database")
@pytest.mark.django_db(transaction=True)
def test_a_batch_passes_over_a_match_that_is_locked(new_match):
    locked, free = new_match(), new_match()
    replies, committed = [reply_in(match, "[4]") for match in (locked, free)], []

    def play():
        committed.extend(moving_together.play(replies))
        connection.close()

    with saving.locked(locked.pk):
        (player := threading.Thread(target=play)).start()
        player.join(20)
        assert committed == [False, True]


@pytest.mark.django_db
def test_a_match_that_was_hidden_during_its_last_turn_stays_hidden(new_match):
    match = new_match()
    for cell in (0, 3, 1, 4):
        submit_alone(reply_in(match, f"[{cell}]"))
    winning = reply_in(match, "[2]")
    Match.objects.update(visibility="private")

    submit_alone(winning)

    assert Match.objects.values_list("status", "visibility").get() == ("finished", "private")
