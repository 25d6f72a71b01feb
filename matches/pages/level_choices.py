"""The levels of the house's bots, in the words of a visitor who is choosing one."""

from statistics import median

from arena_games import bots, catalog
from arena_games.game import Game
from leaderboard import levels

_GAMES_FOR_A_TYPICAL_RATING = 5
"""With fewer, a level could seem weaker than the one below it, which other games have too."""
_MANNERS = {
    "level-1": "mostly guesses",
    "level-2": "often slips",
    "level-3": "sometimes slips",
    "level-4": "seldom slips",
    "level-5": "plays steadily",
}


def label(level: str, game: Game | None) -> str:
    """Describe a level in one game, or with no game its typical Elo points over all games."""
    is_top = game is not None and level == bots.levels(game)[-1]
    manner = "the strongest" if is_top else _MANNERS.get(level, "thinks ahead")
    words = f"{levels.name_of(level)}: {manner}"
    rated = [levels.of_game(each.id) for each in ([game] if game else catalog.families())]
    points = [each[level] for each in rated if level in each]
    if len(points) < (1 if game else _GAMES_FOR_A_TYPICAL_RATING):
        return words
    return (
        f"{words} ({points[0]:.0f} Elo)"
        if game
        else f"{words} (about {round(median(points), -1):.0f} Elo)"
    )


def on_offer(game: Game) -> list[str]:
    """Return the game's levels above the random bot that can be played on this site."""
    playable = bots.policies(game)
    return [level for level in bots.levels(game)[1:] if level in playable and game.seats > 1]


def why_missing(level: str, game: Game) -> str:
    """Say why the game cannot be played at this level."""
    if level in bots.levels(game):
        return bots.why_levels_are_off(game)
    if not (own := bots.levels(game)):
        return f"{game.title} has no levels. Choose another opponent."
    return f"{game.title} goes up to {levels.name_of(own[-1]).lower()}."


def for_a_card(game: Game) -> dict[str, str]:
    """Return what `level_notes.js` needs to say how a chosen level plays this game."""
    rated = levels.of_game(game.id)
    return {
        "points": " ".join(
            f"{rated[each]:.0f}" if each in rated else "?" for each in on_offer(game)
        ),
        "off": bots.why_levels_are_off(game),
    }
