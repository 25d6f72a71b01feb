"""Making a seat's speech safe to show to the others."""

import re
from collections.abc import Collection

from arena_games.replies.grammar import UNSEEN, Found, Grammar, NoActionError, Talk
from arena_games.steps import Invalid

MAX_SPEECH_LENGTH = 4_000

_ROUND_BRACKETS = str.maketrans("[]", "()")
_LINE_BREAKS = re.compile(r"\r\n|[\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_SPEAKER_TAG = re.compile(r"(?im)^[^\w\[\n]*+\[[^\]\n]*+\]?|\[\s*+(?:game|player\s*+\d++)\s*+\]")
_HARMLESS_TAG = re.compile(r"\W*+\d[\d\W]*+")


def clean(text: str, move: Found | None, grammar: Grammar) -> str:
    if len(text) > MAX_SPEECH_LENGTH:
        raise NoActionError(
            Invalid.ILLEGAL,
            f"Speech may be {MAX_SPEECH_LENGTH:,} characters long; this was {len(text):,}.",
        )
    if grammar.talk is Talk.ONLY:
        return _without_speaker_tags(_plain(text), grammar.speakers).strip()
    # The game looks for moves in the speech, so only the chosen one keeps its brackets.
    if move is None:
        return _plain(text).translate(_ROUND_BRACKETS).strip()
    before, after = (
        _plain(part).translate(_ROUND_BRACKETS) for part in (text[: move.start], text[move.end :])
    )
    return f"{before}{move.action}{after}".strip()


def _plain(text: str) -> str:
    return UNSEEN.sub("", _LINE_BREAKS.sub("\n", text))


def _without_speaker_tags(text: str, speakers: Collection[str]) -> str:
    """A log opens each message with `[Speaker]` on a new line. Speech must not."""
    for speaker in speakers:
        text = text.replace(f"[{speaker}]", f"({speaker})")
    return _SPEAKER_TAG.sub(_round_tag, text)


def _round_tag(tag: re.Match[str]) -> str:
    return tag[0] if _HARMLESS_TAG.fullmatch(tag[0]) else tag[0].translate(_ROUND_BRACKETS)
