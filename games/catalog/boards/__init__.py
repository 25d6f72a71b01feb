"""Board and word games for two or more. Their numbers are from 2000 to 2999."""

from games.catalog.boards import marks, pieces, words

GAMES = [*pieces.GAMES, *marks.GAMES, *words.GAMES]

LEFT_OUT = {
    "Tak": "The library's game crashes when a player completes a road. SimpleTak is playable.",
    "SettlersOfCatan": (
        "No scripted match of the library's game reached an end, and invalid moves never end one."
    ),
}
