"""`arena serve --demo`: house bots play real matches, slowly enough to watch."""

import random

from agents.house import FILLER_POLICY, house_players
from agents.models import Kind
from arena_games import catalog
from matches.actions import starting
from matches.matchmaking import queue
from matches.models import Match

MATCHES = 4


def keep_playing() -> None:
    playing = list(Match.objects.open().filter(paced=True).values_list("game", flat=True))
    if len(playing) >= MATCHES:
        return
    # Bots have nothing to say, so games of talk make poor viewing.
    idle = queue.playable_games() - set(playing)
    games = [game for game in catalog.core_games() if game.id in idle and not game.talk]
    if not games:
        return
    game = random.choice(games)
    bots = [bot for bot in house_players() if bot.kind == Kind.BOT and bot.policy in game.bots]
    players = sorted(bots, key=lambda bot: bot.policy == FILLER_POLICY)[: game.seats]
    if len(players) == game.seats:
        random.shuffle(players)
        starting.start_match(*starting.deal(game, game.seats), players, rated=True, paced=True)
