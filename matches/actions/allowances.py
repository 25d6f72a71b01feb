"""How much one seat may write in a match, so that no match grows too large to serve."""

from matches.models import Match

REPLY_BYTES = 8 * 2**20
"""The limit on a seat's replies and reasoning in one match: some two million tokens.

Past the limit, only the end of each reply is stored.
"""
KEPT_PAST_IT = 500
CUT = "[Only the end of this reply is kept.] "
SPEECH_BYTES = 2**19
"""The limit on a seat's actions in one match.

Every seat's history holds them, and is sent again at each reconnection.
"""
SHORT_SPEECH = 200
TOO_TALKATIVE = (
    f"You have said the {SPEECH_BYTES:,} bytes that one seat may in a match. "
    f"From now on, keep it to {SHORT_SPEECH} characters."
)


def keeps_whole_replies(match: Match, seat: int) -> bool:
    reply_bytes: int = match.written[seat][0]
    return reply_bytes < REPLY_BYTES


def as_kept(match: Match, seat: int, reply: str) -> str:
    if len(reply) <= KEPT_PAST_IT or keeps_whole_replies(match, seat):
        return reply
    return CUT + reply[-KEPT_PAST_IT:]


def says_too_much(match: Match, seat: int, action: str) -> bool:
    return len(action) > SHORT_SPEECH and match.written[seat][1] + size(action) > SPEECH_BYTES


def add(match: Match, seat: int, reply_bytes: int, action: str) -> None:
    match.written = [
        [replies + reply_bytes, speech + size(action)] if number == seat else [replies, speech]
        for number, (replies, speech) in enumerate(match.written)
    ]


def size(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode(errors="replace"))
