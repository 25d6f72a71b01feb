"""Small, non-interactive drawings: a game's picture, and the position of a match."""

import re
from datetime import datetime
from functools import cache, lru_cache

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from arena_games import catalog
from arena_games.drawings import Viewer, pictures
from arena_games.steps import View, view_for
from matches.models import Match, Move
from matches.pages import drawings

_TAG = re.compile(r"<[^<>]+>")
_CONTROL = re.compile(r"^(</?)(?:form|button)\b")
_IDENTITY = re.compile(r' (?:id|name|role|tabindex|aria-label\w*|data-square)="[^"]*"')


@cache
def of_game(game_id: str) -> SafeString:
    """Return the picture of a game, which all variants of its family share."""
    family = catalog.games()[game_id].family
    game = next(each for each in catalog.families() if each.family == family)
    view = pictures.stored(game)
    return _miniature(game.id, game.rules_version, view, Viewer(0, False))


def of_match(match: Match) -> SafeString:
    """Return a miniature of the position that spectators see now."""
    return _after_move(
        match.pk, match.created_at, match.move_count, match.game, match.rules_version
    )


@lru_cache(maxsize=256)
def _after_move(
    match_id: int, created_at: datetime, number: int, game_id: str, rules_version: int
) -> SafeString:
    """Return a miniature of the public position after this move.

    `created_at` is only part of the cache's key: a restored database can use an id again.
    """
    moves = Move.objects.filter(match_id=match_id, number=number)
    views = moves.values_list("views", flat=True).first()
    return _miniature(game_id, rules_version, views and view_for(None, views), Viewer(None, False))


def _miniature(game_id: str, rules_version: int, view: View | None, viewer: Viewer) -> SafeString:
    """Draw a view as an inert miniature.

    A page holds many, inside links and forms, so each loses its own ids and forms.
    """
    drawn = drawings.render(game_id, rules_version, view, viewer, None) if view else ""
    inert = _TAG.sub(lambda tag: _CONTROL.sub(r"\1div", _IDENTITY.sub("", tag[0])), drawn)
    return format_html(
        '<div class="miniature" inert aria-hidden="true"><div>{}</div></div>', mark_safe(inert)
    )
