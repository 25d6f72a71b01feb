"""A match within every limit stays small enough to serve, and to reconnect to."""

import json
import tracemalloc

from matches.actions import allowances, verification
from matches.actions.moving import submit_move
from matches.records import exports, sizes, transcripts
from matches.records.selection import Selection
from tests.harness.clients import seated

EMOJI = "\N{GRINNING FACE}"


def play(match, reply):
    match.refresh_from_db()
    seat = match.seat_on_turn()
    submit_move(seat, match.next_turn(seat.number), reply)
    match.refresh_from_db()
    return match.moves.last()


def test_past_a_seats_total_replies_are_played_whole_and_kept_short(new_match):
    match = new_match("Slitherlink-v0")
    moves = [play(match, EMOJI * 99_990 + "[h 0 0]") for _ in range(30)]

    assert {(move.action, move.invalid) for move in moves} == {("[h 0 0]", "")}
    whole = [move for move in moves if len(move.reply) > 99_990]
    assert whole == moves[:21]
    assert moves[-1].reply == allowances.CUT + EMOJI * 493 + "[h 0 0]"
    assert sum(len(move.reply.encode()) for move in moves) < 9 * 2**20


def test_a_large_match_is_streamed_in_little_memory_and_reads_the_same(new_match, monkeypatch):
    match = new_match("Slitherlink-v0")
    while not match.ended:
        play(match, EMOJI * 99_990 + ("[h 0 0]" if match.move_count < 25 else ""))
    assert sizes.is_large(match)

    for chunks in (exports.one_match(match), exports.transcripts_jsonl(Selection())):
        tracemalloc.start()
        lengths = [len(chunk) for chunk in chunks]
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert sum(lengths) > 8 * 2**20
        assert max(lengths) < 2 * 2**20
        assert peak < 12 * 2**20

    streamed = [
        b"".join(exports.one_match(match)),
        b"".join(exports.transcripts_jsonl(Selection())),
    ]
    monkeypatch.setattr(sizes, "BYTES_AT_ONCE", 2**40)
    assert json.loads(streamed[0])["moves"] == transcripts.for_public(match)["moves"]
    assert streamed[1] == b"".join(exports.transcripts_jsonl(Selection()))
    assert verification.difference(match) == ""


def test_a_seat_that_was_talked_at_can_reconnect(site):
    talker, listener = seated(site, "DontSayIt-v0-unlimited")
    for _ in range(32):
        talker.move(EMOJI * 4000)
        listener.game.expect("observation")
        listener.move("Go on.")
        talker.game.expect("observation")

    talker.move(EMOJI * 4000)
    assert "keep it to 200 characters" in str(talker.game.expect("observation")["observation"])
    talker.move(EMOJI * 200)
    listener.game.close()

    history = listener.sit().game.expect("observation")["observation"]
    assert sum(text.count(EMOJI) for _, text, _ in history) == 32 * 4000 + 200
    assert len(listener.game.frames[-1].encode()) < 2**20  # The stock client's limit.
    assert site.match(talker.match_id)["status"] == "live"
    listener.game.send("leave")
