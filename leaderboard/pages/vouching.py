"""The mark on a player that the site itself vouches for."""

from collections.abc import Iterable

from django.utils.html import format_html

from agents.models import Player

_MARK = '<span class="tag vouched" title="{}">\u2713 {}</span>'
_HOUSE = format_html(_MARK, "This site runs it.", "house")
_VOUCHED = format_html(_MARK, "An admin of this site vouches for its owner.", "vouched")


def marks(players: Iterable[Player]) -> dict[int, str]:
    """Return the HTML for each player that has a mark, by its id."""
    # A cited board has unsaved players, which keep no record of who ran them.
    stored = [player for player in players if not player._state.adding]
    found = {player.pk: _HOUSE for player in stored if player.is_operators}
    others = [player.pk for player in stored if player.pk not in found]
    vouched = Player.objects.vouched_for().filter(pk__in=others).values_list("pk", flat=True)
    return {**found, **dict.fromkeys(vouched, _VOUCHED)}
