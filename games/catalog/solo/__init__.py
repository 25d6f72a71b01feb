"""Games for one player. Their numbers are from 5000 to 5999."""

from games.catalog.solo import chance, deduction, economy, movement, words

GAMES = [*chance.GAMES, *deduction.GAMES, *economy.GAMES, *movement.GAMES, *words.GAMES]

_NEEDS_A_MODEL = "A language model answers its questions, so its matches could not be replayed."
_TOO_LONG = "Reaching its target tile takes more than the 3,000 moves that a match may have."

LEFT_OUT = {
    "GuessWho": _NEEDS_A_MODEL,
    "TwentyQuestions": _NEEDS_A_MODEL,
    "Klondike": "The library's source for it has a syntax error.",
    "BabyAiText": "It needs gym and the BabyAI packages, which the library does not install.",
    "UltimateTexasHoldem": "The library's source for it is a syntax error on Python 3.11.",
    "2048-v0-very-hard": _TOO_LONG,
    "2048-v0-extreme": _TOO_LONG,
    "2048-v0-3x3": "It cannot be won: no tile on a 3x3 board can pass 1024.",
}
