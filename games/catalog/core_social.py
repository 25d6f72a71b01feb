"""The core games of words and talk, with their variants."""

from games.game import LISTED_MOVES_BOT, Game, Prompting, weigh

_OUR_NOUNS = "Words are dealt from Arena's own list of nouns."

_SPELLING_BEE = Game(
    id="SpellingBee-v0",
    number=10,
    family="SpellingBee",
    rules="games.rules.core.spelling_bee:SpellingBee",
    description="Take turns to make words from a few letters, each no shorter than the last.",
    move_format="Give one word, as in [example], or concede with [I give up].",
    skills=weigh(patterns=4, memory=4, planning=2),
    turn_cap=3000,
    bots={"random": "games.bots.spelling_bee:any_short_word"},
    differences=[
        "Words are checked against Arena's own dictionary.",
        "A player may concede with [I give up]. The prompt says so, and that letters may repeat.",
        "The letters always include a vowel and a consonant.",
    ],
)

_DONT_SAY_IT = Game(
    id="DontSayIt-v0",
    number=3,
    family="DontSayIt",
    rules="games.rules.core.dont_say_it:DontSayIt",
    description="Steer a conversation until the other player says your secret word.",
    move_format="Just speak.",
    skills=weigh(mind=3, persuasion=3, bluffing=3, adaptability=1),
    talk=True,
    hidden=True,
    turn_cap=500,
    bots={"random": "games.bots.dont_say_it:ask_about_words"},
    differences=[
        _OUR_NOUNS,
        "The two secret words are never the same.",
        "Only the whole word counts as saying it, not a longer word that contains it.",
        "The match lasts the turns that the prompt states, not one more.",
    ],
)

_CODENAMES = Game(
    id="Codenames-v0",
    number=65,
    family="Codenames",
    rules="games.rules.core.codenames:Codenames",
    description="Two spymasters lead their partners to the team's words with one-word clues.",
    move_format="A spymaster gives a clue, as in [ocean 2]. An operative says [wave] or [pass].",
    skills=weigh(mind=4, patterns=3, uncertainty=2, logic=1),
    min_players=4,
    max_players=4,
    teams=True,
    hidden=True,
    turn_cap=200,
    bots={"random": "games.bots.codenames:any_clue_or_guess"},
    differences=[
        _OUR_NOUNS,
        "A clue that overlaps a board word, in any case, is an invalid move, not a lost match.",
        "A clue is one word of at most 20 letters, and its number is from 0 to 9.",
        "A team loses its turn on a second invalid move in a row, not on the first.",
        "Passes and the last guess of the match are announced.",
        "The limit is 80 moves, not 81, and the prompt states it.",
    ],
)

_NEGOTIATION = Game(
    id="SimpleNegotiation-v0",
    number=8,
    family="SimpleNegotiation",
    rules="games.rules.core.simple_negotiation:SimpleNegotiation",
    description="Haggle over five resources that each side values differently. Gain more to win.",
    move_format="Speak, and add any of [Accept], [Deny] or [Offer: 2 Wheat, 1 Ore -> 3 Sheep].",
    skills=weigh(persuasion=4, mind=3, planning=1, bluffing=1, adaptability=1),
    prompting=Prompting(lists_some_moves=True),
    talk=True,
    hidden=True,
    turn_cap=100,
    bots={"random": "games.bots.simple_negotiation:trade_at_a_profit"},
    differences=[
        "An offer lapses unless it is accepted on the next turn.",
        "An invalid turn changes nothing: it makes no trade and does not end the match.",
        "Accepting when there is no offer, an unclear answer and two offers at once are invalid.",
        "An offer may ask for at most 99 of a resource.",
        "Speech is sent as a quoted description, because the stock client hides player actions.",
        "Each player is told its holdings after a trade.",
        "The prompt says who wins, and that Player 0 has a last turn in which to answer.",
    ],
)

GAMES = [
    *_SPELLING_BEE.with_variants({"small": 1530, "large": 1531}),
    *_DONT_SAY_IT.with_variants({"hardcore": 1540}),
    _DONT_SAY_IT.variant(
        "unlimited",
        1541,
        differences=[*_DONT_SAY_IT.differences, "It is drawn after 200 turns."],
    ),
    *_CODENAMES.with_variants({"hardcore": 1550}),
    *_NEGOTIATION.with_variants({"short": 1560, "long": 1561}),
    Game(
        id="ThreePlayerIPD-v0",
        number=83,
        family="ThreePlayerIPD",
        rules="games.rules.core.three_player_ipd:ThreePlayerIPD",
        description="Three players talk, then secretly help or betray each other, for five rounds.",
        move_format="In a chat, just speak. Then decide for both, as in [1 defect] [2 cooperate].",
        skills=weigh(mind=3, persuasion=2, bluffing=2, adaptability=2, planning=1),
        chance=False,
        prompting=Prompting(boards_are_events=True),
        min_players=3,
        max_players=3,
        talk=True,
        hidden=True,
        turn_cap=100,
        bots=LISTED_MOVES_BOT,
        differences=[
            "A decision for each opponent is required. A missing one is not taken as cooperation.",
            "A second invalid move in a row ends the match: its player is last, the rest by score.",
            "The chat is shown to spectators too.",
        ],
    ),
    Game(
        id="SecretMafia-v0",
        number=75,
        family="SecretMafia",
        rules="games.rules.core.secret_mafia:SecretMafia",
        description="A hidden Mafia kills by night. By day the village talks and votes one out.",
        move_format="In a discussion, just speak. Otherwise name a player, as in [3].",
        skills=weigh(bluffing=3, persuasion=3, mind=2, logic=1, memory=1),
        min_players=6,
        max_players=15,
        teams=True,
        talk=True,
        rules_version=2,
        hidden=True,
        bots=LISTED_MOVES_BOT,
        differences=[
            "The Mafia still kills at night once the Doctor and the Detective are dead.",
            "Votes cast before an invalid move cannot kill a player twice or undo a win.",
            "A night target that was not offered is an invalid move.",
            "A day vote shows only its target. The Mafia may talk as it votes at night.",
        ],
    ),
]
