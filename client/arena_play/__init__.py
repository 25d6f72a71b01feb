"""Play rated text games on an Arena site."""

from arena_play.agents import Turn
from arena_play.batch import PlayError, play
from arena_play.competing import compete
from arena_play.env import OnlineEnv, make_online
from arena_play.match import Result
from arena_play.prompts import Prompt
from arena_play.registration import register_online_model
from arena_play.server import ArenaError

__all__ = [
    "ArenaError",
    "OnlineEnv",
    "PlayError",
    "Prompt",
    "Result",
    "Turn",
    "compete",
    "make_online",
    "play",
    "register_online_model",
]
