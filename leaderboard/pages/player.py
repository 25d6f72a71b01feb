"""`/players/<slug>/`. It reads summaries, so its cost does not grow with the player's matches."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from urllib.parse import urlencode

from django.contrib.humanize.templatetags.humanize import ordinal
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.html import format_html

from agents.models import Kind, Player
from agents.names import name_key
from arena_games import bots
from arena_games.catalog import game_title
from arena_games.game import SKILLS
from leaderboard import boards, levels
from leaderboard.listing import Listing, NotFoundError, find_ladder
from leaderboard.models import OPEN, Ladder, PlayerSummary, Rating, Result, Standing
from leaderboard.pages import charts, counts, scales, vouching
from leaderboard.pages.board import window_asked
from leaderboard.pages.rows import estimate_of

MOST_COMPARED = 3
RIVALS_SHOWN = 15
RECENT_MATCHES = 20
RADAR_LEVEL = "Level 5"
"""The level that the radar chart draws: the highest that every rated game has."""


def player(request: HttpRequest, slug: str) -> HttpResponse:
    player = get_object_or_404(Player.objects.listed(), slug=slug)
    every = list(Rating.objects.filter(_shown(player), games__gt=0).order_by("-games", "game"))
    ladders = sorted({rating.ladder_id for rating in every}, key=lambda slug: (slug != OPEN, slug))
    try:
        ladder = find_ladder(request.GET.get("ladder") or next(iter(ladders), OPEN))
    except NotFoundError as error:
        raise Http404(str(error)) from None
    ratings = [rating for rating in every if rating.ladder_id == ladder.pk]
    standings = {each.board: each for each in _standings(ladder).filter(player=player)}
    played = [rating.game for rating in ratings]
    game = request.GET.get("game", "")
    game = game if game in played else next(iter(played), "")
    summaries = PlayerSummary.objects.filter(ladder=ladder, player=player)
    summary, window = summaries.filter(game=game).defer("rivals").first(), window_asked(request)
    asked = [
        name.strip() for name in request.GET.getlist("vs") if name.strip() and name.isprintable()
    ]
    others, unknown = _compared(player, asked)
    skills, overall = _skills([player, *others], ladder), _overall(player, ladder)
    level = (
        _level_by_skill(ladder)
        if all(own.anchored for known in skills.values() for own in known.values())
        else {}
    )
    points = {
        name: {key: own.elo or 0 for key, own in known.items()} for name, known in skills.items()
    }
    counted = counts.matches_url(player, urlencode({"ladder": ladder.pk, "counted": "true"}))
    context = {
        "player": player,
        "mark": vouching.marks([player]).get(player.pk),
        "ratings": [
            (
                rating,
                (own := standings.get(rating.game)),
                _estimate(player, rating.game, own),
                _game_record(counted, rating),
            )
            for rating in ratings
        ],
        "preview": _preview(ratings, standings),
        "total": _total(counted, ratings),
        "ladder": ladder,
        "other_ladders": [slug for slug in ladders if slug != ladder.pk],
        "ranked_as": _ranked_as(player),
        "overall": overall,
        "is_level": player.policy in bots.LEVELS,
        "is_adrift": any(
            each.connected and each.lead is not None and not each.anchored
            for each in standings.values()
        ),
        "game": game,
        "summary": summary,
        "records": _by_seat_and_role(counted, summary) if summary else {},
        "window": window,
        "windows": charts.WINDOWS,
        "chart": _chart(ladder, standings.get(game), summary, window),
        "others": others,
        "unknown": unknown,
        "may_compare": len(others) < MOST_COMPARED,
        "radar": charts.radar(points, level),
        "radar_level": RADAR_LEVEL if level else "",
        "skills": [
            (
                title,
                [
                    estimate_of(scales.ELO, known[key]) if key in known else "none"
                    for known in skills.values()
                ],
            )
            for key, title in SKILLS.items()
        ],
        "rivals": _rivals(counted, summaries.values_list("rivals", flat=True)),
        "recent": _recent(player, ladder),
        "downloads": urlencode(
            {"player": player.slug}
            | ({"ladder": ladder.pk, "rated": "true"} if ratings else {"rated": "any"})
        ),
    }
    return render(request, "leaderboard/player.html", context)


def _shown(player: Player) -> Q:
    """Return a filter for the player's ratings outside competitions, whose own may be hidden."""
    return Q(player=player) & ~Q(ladder__in=Ladder.objects.of_competitions())


def _preview(ratings: Sequence[Rating], standings: Mapping[str, Standing]) -> str:
    """Return the text of the link preview for a player's page."""
    if not ratings:
        return "No rated match yet."
    played, won = sum(each.games for each in ratings), sum(each.wins for each in ratings)
    most = game_title(ratings[0].game)
    record = f"Won {won} of {played} rated matches. Most played: {most}."
    for title, board in (("Overall", boards.OVERALL), (most, ratings[0].game)):
        if (standing := standings.get(board)) and standing.connected:
            return f"{title}: {scales.in_words(standing)}. {record}"
    return record


def _estimate(player: Player, game: str, standing: Standing | None) -> str:
    """Return the HTML of the player's rating in a game, or "" if it has none to compare."""
    if (points := levels.of_game(game).get(player.policy)) is not None:
        return format_html('<b>{}</b> <small class="quiet">fixed</small>', round(points))
    if standing is None or not standing.connected:
        return ""
    if standing.lead is None:
        return format_html("Score {}", estimate_of(scales.MEAN_SCORE, standing))
    return estimate_of(scales.ELO, standing)


def _chart(
    ladder: Ladder, standing: Standing | None, summary: PlayerSummary | None, window: str
) -> charts.Chart | None:
    if not (standing and summary and standing.connected):
        return None
    scale = scales.of_board(Listing(standing.board, ladder), [standing])
    return charts.history([(standing, summary.history)], scale, window)


def _compared(player: Player, asked: Sequence[str]) -> tuple[list[Player], list[str]]:
    """Return the players to compare with, found by name or slug, and the unknown names."""
    asked = list(dict.fromkeys(asked))[:MOST_COMPARED]
    found = Player.objects.listed().filter(
        Q(slug__in=asked) | Q(key__in=[name_key(name) for name in asked])
    )
    by_name = {name: other for other in found for name in (other.slug, other.key)}
    others = dict.fromkeys(by_name[key] for key in map(name_key, asked) if key in by_name)
    unknown = [name for name in asked if name_key(name) not in by_name]
    return [other for other in others if other != player], unknown


def _standings(ladder: Ladder) -> QuerySet[Standing]:
    """Return the ladder's standings on every board, in the default view."""
    return Standing.objects.filter(ladder=ladder, clean_only=False, verified=False)


def _skills(players: Sequence[Player], ladder: Ladder) -> dict[str, dict[str, Standing]]:
    """Return each player's standings on the skills' boards."""
    names = {boards.skill_board(skill): skill for skill in SKILLS}
    rows = _standings(ladder).filter(player__in=players, board__in=names, connected=True)
    found = {(row.player_id, names[row.board]): row for row in rows}
    return {p.name: {s: found[p.pk, s] for s in SKILLS if (p.pk, s) in found} for p in players}


def _level_by_skill(ladder: Ladder) -> dict[str, float]:
    marks = {skill: dict(Listing(boards.skill_board(skill), ladder).marks) for skill in SKILLS}
    return {skill: own[RADAR_LEVEL] for skill, own in marks.items() if RADAR_LEVEL in own}


def _overall(player: Player, ladder: Ladder) -> dict[str, Any] | None:
    shown = Listing(ladder=ladder)
    field = shown.rows()
    if (standing := field.filter(player=player, connected=True).first()) is None:
        return None
    rivals = field.filter(section=standing.section).count()
    ranks = shown.ranks.get(player.pk)
    below = rivals - ranks.place if ranks else 0
    scale = scales.of_board(shown, [standing])
    axis, (points, low, high) = scale.axis([standing]), scale.estimate(standing)
    return {
        "rating": scales.in_words(standing),
        "scale": scale,
        "axis": axis,
        "bar": axis.interval(low, points, high, "provisional" * standing.provisional),
        "ranks": ranks,
        "others": rivals - 1,
        "below": below,
    }


def _ranked_as(player: Player) -> Player | None:
    """Return the first bot with this bot's policy, under which a later copy is ranked."""
    earlier = Player.objects.filter(kind=Kind.BOT, policy=player.policy, pk__lt=player.pk)
    return earlier.order_by("id").first() if player.kind == Kind.BOT else None


def _game_record(url: str, rating: Rating) -> str:
    url = counts.narrowed(url, game=rating.game)
    return counts.record(url, rating.wins, rating.draws, rating.losses)


def _total(url: str, ratings: Sequence[Rating]) -> dict[str, str]:
    wins, draws, losses = (
        sum(getattr(rating, name) for rating in ratings) for name in ("wins", "draws", "losses")
    )
    matches = counts.link(url, wins + draws + losses)
    return {"matches": matches, "record": counts.record(url, wins, draws, losses)}


def _by_seat_and_role(url: str, summary: PlayerSummary) -> dict[str, list[tuple[str, str]]]:
    """Return the player's records by seat and by role, as table rows under each heading."""
    url = counts.narrowed(url, game=summary.game)
    return {
        "Seat": [
            (f"{ordinal(seat + 1)} seat", counts.record(counts.narrowed(url, seat=seat), *record))
            for seat, *record in summary.seats
        ],
        "Role": [
            (role, counts.record(counts.narrowed(url, role=role), *record))
            for role, *record in summary.roles
        ],
    }


def _rivals(url: str, records_by_game: Iterable[list[list[int]]]) -> list[tuple[Player, str, str]]:
    """Return the players met most often, each with the number of meetings and how they went."""
    totals: dict[int, list[int]] = defaultdict(lambda: [0, 0, 0])
    for records in records_by_game:
        for rival, ahead, level, behind in records:
            total = totals[rival]
            total[0], total[1], total[2] = total[0] + ahead, total[1] + level, total[2] + behind
    most = sorted(totals, key=lambda rival: -sum(totals[rival]))[:RIVALS_SHOWN]
    players = Player.objects.in_bulk(most)
    rows = []
    for rival in most:
        meetings = counts.narrowed(url, opponent=players[rival].slug)
        met = counts.link(meetings, sum(totals[rival]))
        rows.append((players[rival], met, counts.placings(meetings, *totals[rival])))
    return rows


def _recent(player: Player, ladder: Ladder) -> list[dict[str, Any]]:
    """Return recent results, formatted here because templates format dates and numbers slowly."""
    own = list(Result.objects.filter(player=player, ladder=ladder).order_by("-id")[:RECENT_MATCHES])
    seats = Result.objects.filter(match_id__in=[result.match_id for result in own])
    company = defaultdict(list)
    for match, other, name in seats.values_list("match_id", "player", "player__name"):
        if other != player.pk:
            company[match].append(name)
    return [
        {
            "url": f"/matches/{result.match_id}/",
            "game": game_title(result.game),
            "company": _a_few(company[result.match_id]),
            "outcome": _in_words(result),
            "at_fault": result.at_fault,
            "change": f"{result.change:+.1f}",
            "ended": f"{result.ended_at:%-d %b %Y, %H:%M}",
        }
        for result in own
    ]


def _in_words(result: Result) -> str:
    if not result.counted:
        return "Not counted"
    return counts.result_in_words(result.outcome, result.reward, result.seats)


def _a_few(names: Sequence[str]) -> str:
    return ", ".join(names[:2]) + (f" and {len(names) - 2} more" if len(names) > 2 else "")
