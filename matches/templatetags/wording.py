"""Template filters that put a game's texts into a person's words."""

from django import template

from arena_games import catalog
from arena_games.drawings import Viewer
from arena_lib import money
from matches.pages import wording

register = template.Library()
register.filter("bare", wording.bare)
register.filter("unmarked", wording.unmarked)
register.filter("game_title", catalog.game_title)
register.filter("dollars", money.exactly)


@register.filter
def named(text: object, viewer: Viewer) -> str:
    return wording.named(str(text), viewer)


@register.filter
def plain(text: str, viewer: Viewer) -> str:
    return wording.plain(text, viewer)


@register.filter
def seat_name(seat: int, viewer: Viewer) -> str:
    return viewer.name(seat)
