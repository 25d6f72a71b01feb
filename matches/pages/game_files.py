"""An ended match in its game's own file format, such as PGN."""

from collections.abc import Iterator

from arena_games import catalog
from arena_games.drawings import Download, Record
from matches.models import Match, Matches
from matches.pages import drawings
from matches.records import exports
from matches.records.selection import Selection


def format_of(game: str, extension: str) -> Download | None:
    offered = drawings.download_of(game)
    return offered if offered and offered.extension == extension else None


def text_of(match: Match, form: Download, url: str) -> str:
    seats = list(match.seats.select_related("player"))
    valid = match.moves.exclude(seat=None).filter(invalid="")
    record = Record(
        title=f"Arena match {match.pk}",
        url=url,
        day=match.created_at.date(),
        names=[seat.player.name for seat in seats],
        outcomes=[seat.outcome for seat in seats],
        actions=list(valid.values_list("action", flat=True)),
    )
    return form.write(record)


def export(selection: Selection, among: Matches, extension: str, site: str) -> Iterator[bytes]:
    """Yield each selected match whose game has this format, with an empty line after it."""
    forms = {game: form for game in catalog.games() if (form := format_of(game, extension))}
    for batch in selection.batches(among.ended().filter(game__in=forms), exports.MATCHES_A_BATCH):
        for match in batch:
            text = text_of(match, forms[match.game], site + match.get_absolute_url())
            yield f"{text.rstrip()}\n\n".encode()
