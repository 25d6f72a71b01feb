"""The library's families that cannot be played here, each with the reason."""

LEFT_OUT = {
    "Tak": "The library's game crashes when a player completes a road. SimpleTak is playable.",
    "SettlersOfCatan": (
        "No scripted match of the library's game reached an end, and invalid moves never end one."
    ),
    "CharacterConclave": "The library's game crashes on the first message.",
    "Debate": "Its result comes from a jury of models, called through OpenRouter.",
    "IteratedStagHunt": "The library's code is a syntax error on Python 3.11.",
    "ScenarioPlanning": "Its result comes from a jury of models, called through OpenRouter.",
    "ScorableGames": "Its data files are missing from the library's package.",
    "UsedCar": "The library registers it under a module that does not exist.",
    "UsedCarNegotiation": "Its data files are missing from the library's package.",
    "GuessWho": "A language model answers its questions, so its matches could not be replayed.",
    "TwentyQuestions": (
        "A language model answers its questions, so its matches could not be replayed."
    ),
    "Klondike": "The library's source for it has a syntax error.",
    "BabyAiText": "It needs gym and the BabyAI packages, which the library does not install.",
    "UltimateTexasHoldem": "The library's source for it is a syntax error on Python 3.11.",
}
