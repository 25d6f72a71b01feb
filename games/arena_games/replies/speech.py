"""Making a seat's speech safe to show to the others."""

import re

from arena_games.replies.grammar import UNSEEN, Found, Grammar, NoActionError, Talk
from arena_games.steps import Invalid

MAX_SPEECH_LENGTH = 4_000

_ROUND_BRACKETS = str.maketrans("[]", "()")
_LINE_BREAKS = re.compile(r"\r\n|[\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_BRACKET = re.compile(r"(\[[0-9][0-9 ,.]*+\])|[\[\]]")
_LOOK_ALIKE_BRACKETS = str.maketrans(
    "\u2045\u2046\u2308\u2309\u230a\u230b\u23a1\u23a4\u23a3\u23a6\u2772\u2773\u27ec\u27ed"
    "\u298b\u298c\u298d\u298e\u298f\u2990\u2997\u2998\u2e22\u2e23\u2e24\u2e25\u2e55\u2e56"
    "\u2e57\u2e58\u3014\u3015\u3016\u3017\u3018\u3019\u301a\u301b\ufe47\ufe48\ufe5d\ufe5e",
    "()" * 21,
)
"""A table that turns Unicode's other square and tortoise-shell brackets into round ones.

Wide square brackets are absent, since the parser has already made them plain.
"""


def clean(text: str, move: Found | None, grammar: Grammar) -> str:
    if len(text) > MAX_SPEECH_LENGTH:
        raise NoActionError(
            Invalid.ILLEGAL,
            f"Speech may be {MAX_SPEECH_LENGTH:,} characters long; this was {len(text):,}.",
        )
    if grammar.talk is Talk.ONLY:
        return _without_speaker_tags(_plain(text)).strip()
    # The game looks for moves in the speech, so only the chosen one keeps its brackets.
    if move is None:
        return _plain(text).translate(_ROUND_BRACKETS).strip()
    before, after = (
        _plain(part).translate(_ROUND_BRACKETS) for part in (text[: move.start], text[move.end :])
    )
    return f"{before}{move.action.translate(_LOOK_ALIKE_BRACKETS)}{after}".strip()


def _plain(text: str) -> str:
    return UNSEEN.sub("", _LINE_BREAKS.sub("\n", text)).translate(_LOOK_ALIKE_BRACKETS)


def _without_speaker_tags(text: str) -> str:
    """Turn square brackets in speech into round ones, except those around numbers.

    A log opens each message with `[Speaker]`, which speech must not imitate. No list of speakers
    would do, since a name can be spelt with look-alike letters.
    """
    return _BRACKET.sub(lambda found: found[1] or found[0].translate(_ROUND_BRACKETS), text)
