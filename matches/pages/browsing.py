"""`/matches/`: ended matches, filtered and paged."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import urlencode

from django.contrib.humanize.templatetags.humanize import ordinal
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.html import format_html, format_html_join
from django.utils.text import slugify

from agents.models import Kind, Player
from arena_games import catalog
from arena_games.catalog import game_title
from leaderboard.models import OPEN, Outcome
from leaderboard.pages import names
from leaderboard.pages.counts import result_in_words
from matches.models import Match, Seat, Status
from matches.records.latest import latest
from matches.records.seating import seats_by_match
from matches.records.selection import FilterError, Selection, UnknownNameError, UnknownPlayerError

PAGE_SIZE = 25
FORM_FILTERS = ("player", "opponent", "game", "outcome", "rated")
LINK_FILTERS = ("placed", "seat", "role", "board", "ladder", "counted", "rating", "verified")
"""The filters that have no field in the form. Counts on other pages link here with them."""
PLACINGS = {"ahead": "ahead of", "level": "level with", "behind": "behind"}


@dataclass(frozen=True)
class Row:
    """A match in the list, formatted in Python because a template is far slower."""

    url: str
    game: str
    players: str
    outcome: str
    """The outcome for the player that the list is filtered by, if there is one."""
    result: str
    tags: list[str]
    moves: str
    ended: str


def matches(request: HttpRequest) -> HttpResponse:
    given = {name: request.GET.get(name, "").strip() for name in (*FORM_FILTERS, *LINK_FILTERS)}
    asked = _usable(given)
    context: dict[str, Any] = {
        "given": given,
        "asked": asked,
        "player": given["player"],
        "opponent": given["opponent"],
        "games": _game_options(given["game"]),
        "kept": [(name, asked[name]) for name in LINK_FILTERS if name in asked],
    }
    try:
        selection = Selection.read(**asked)
        before = _page_start(request.GET.get("before", ""))
    except UnknownPlayerError as error:
        context |= {"unknown": error.name, "near": _with_near_names(asked, error.name)}
        return render(request, "matches/matches.html", context, status=404)
    except FilterError as error:
        status = 404 if isinstance(error, UnknownNameError) else 400
        context |= {"error": error, "kept": []}
        return render(request, "matches/matches.html", context, status=status)
    found = latest(selection, PAGE_SIZE + 1, before)
    context |= {
        "selection": selection,
        "player": _player_field_text(selection.player),
        "opponent": _player_field_text(selection.opponent),
        "games": _game_options(selection.game),
        "rows": _rows(found[:PAGE_SIZE], selection.player),
        "before": before,
        "older": found[PAGE_SIZE - 1].pk if len(found) > PAGE_SIZE else None,
        "narrowed": list(_hidden_filters_in_words(selection)),
        "widened": urlencode({name: asked[name] for name in FORM_FILTERS if name in asked}),
        "latest": urlencode(asked),
        "downloads": urlencode({"rated": "any"} | asked),
    }
    return render(request, "matches/matches.html", context)


def _usable(given: Mapping[str, str]) -> dict[str, str]:
    """Return the filters without those that need a name which the visitor has left out."""
    unusable: set[str] = set() if given["opponent"] else {"placed"}
    if not given["player"]:
        unusable = {"outcome", *LINK_FILTERS}
    return {name: value for name, value in given.items() if value and name not in unusable}


def _with_near_names(asked: Mapping[str, str], unknown: str) -> list[tuple[str, str]]:
    """Return each name that is like the unknown one, with the query that asks for it instead."""
    field = "player" if asked.get("player") == unknown else "opponent"
    return [(each.name, urlencode({**asked, field: each.slug})) for each in names.near(unknown)]


def _page_start(text: str) -> Match | None:
    if not text:
        return None
    ended = Match.objects.public().ended()
    if text.isdecimal() and len(text) < 19 and (match := ended.filter(pk=int(text)).first()):
        return match
    raise FilterError("The match at which this page began is not listed.")


def _player_field_text(player: Player | None) -> str:
    """Return the text for a player's filter field: its name, or else its slug.

    The slug is used if the name could be another player's slug, which a filter would find first.
    """
    if player is None:
        return ""
    return player.slug if slugify(player.name) == player.name else player.name


def _game_options(chosen: str | None) -> str:
    """Return the HTML options of the game filter.

    They are each family's main game, and the chosen one if it is a variant or has left the catalog.
    """
    options = _family_options()
    if chosen:
        selected = format_html(
            '<option value="{}" selected>{}</option>', chosen, game_title(chosen)
        )
        options = options | {chosen: selected}
    return format_html_join("", "{}", ([option] for option in options.values()))


@cache
def _family_options() -> dict[str, str]:
    games = sorted((game.id for game in catalog.families()), key=game_title)
    return {
        game: format_html('<option value="{}">{}</option>', game, game_title(game))
        for game in games
    }


def _hidden_filters_in_words(selection: Selection) -> Iterator[str]:
    """Yield the filters that the form does not show, in words that follow "Only matches"."""
    if view := selection.counted:
        kinds = "clean " * view.clean + "verified " * view.verified
        yield f"that count in the {kinds}standings"
    if selection.ladder and not (selection.ladder == OPEN and selection.counted):
        yield f"on the {selection.ladder} ladder"
    if selection.board:
        yield f"in the games of the {game_title(selection.board.title)} board"
    if selection.placed:
        yield f"that {selection.player} finished {PLACINGS[selection.placed]} {selection.opponent}"
    if selection.seat is not None:
        yield f"played from the {ordinal(selection.seat + 1)} seat"
    if selection.role:
        yield f"played as {selection.role}"


def _rows(found: Sequence[Match], player: Player | None) -> list[Row]:
    seats = seats_by_match(found)
    return [_row(match, seats[match.pk], player) for match in found]


def _row(match: Match, seats: Sequence[Seat], player: Player | None) -> Row:
    own = [seat for seat in seats if player and _stands_for(player, seat.player)]
    outcome = own[0].outcome if len({seat.outcome for seat in own}) == 1 else ""
    return Row(
        url=match.get_absolute_url(),
        game=game_title(match.game),
        players=format_html_join(", ", "{}", ([_name(seat)] for seat in seats)),
        outcome=outcome,
        result=result_in_words(outcome, own[0].reward, len(seats)) if outcome else "\u2013",
        tags=_tags(match, seats),
        moves=str(match.move_count),
        ended=f"{match.ended_at:%-d %b %Y, %H:%M}",
    )


def _stands_for(chosen: Player, seated: Player) -> bool:
    return chosen == seated or (chosen.is_humanity and seated.kind == Kind.HUMAN)


def _name(seat: Seat) -> str:
    """Return the HTML of a seat's player, linked unless it is a contestant, which has no page."""
    player, name = seat.player, seat.player.shown_name
    if seat.outcome == Outcome.WIN:
        name = format_html("<b>{}</b>", name)
    if player.kind != Kind.VARIANT:
        name = format_html('<a href="{}">{}</a>', player.get_absolute_url(), name)
    if seat.left:
        name = format_html('{} <span class="quiet">({})</span>', name, seat.get_left_display())
    return name


def _tags(match: Match, seats: Sequence[Seat]) -> list[str]:
    if match.status == Status.VOID:
        return ["void"]
    if match.last_move:
        return ["one move", "unrated"]
    drawn = all(seat.outcome == Outcome.DRAW for seat in seats)
    return ["draw"] * drawn + ["unrated"] * (not match.rated)
