"""How often a real model's first reply is a legal move, with the compact prompt and with the log.

python -m benchmarks.legal_replies http://127.0.0.1:8081/v1    (docs/real-model.md serves a model)
"""

import argparse
import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import openai

from arena_games import catalog, prompts
from arena_games.game import Game
from arena_games.prompts import samples
from arena_games.referee.pool import History, referees

FORMATS: tuple[prompts.Format, ...] = ("compact", "log")
POSITIONS_A_GAME = 8
EVERY = 3
"""One in this many turns is sampled. It is odd, so that both seats of a duel are sampled."""
TURNS_A_MATCH = 12
MAX_TOKENS = 32


@dataclass(frozen=True)
class Position:
    seat: int
    match: History
    lists_moves: bool
    messages: dict[str, list[prompts.ChatMessage]]
    """The prompt in each format."""


def positions(game: Game) -> Iterator[Position]:
    """Yield positions from the first turns of matches between random bots, seed after seed."""
    styles = [prompts.Style(form, system_prompt=prompts.DEFAULT_SYSTEM_PROMPT) for form in FORMATS]
    for seed in itertools.count(100):
        for seat, match in itertools.islice(samples.turns_of(game, seed), 0, TURNS_A_MATCH, EVERY):
            messages = {str(style.format): prompts.build(seat, style) for style in styles}
            yield Position(seat.seat, match, bool(seat.turns[-1].view["legal"]), messages)


def is_legal(client: openai.OpenAI, model: str, position: Position, form: str) -> bool:
    """Return whether the model's reply is legal. As on the ladder, one that is cut off is not."""
    body = {"messages": position.messages[form], "temperature": 0, "max_tokens": MAX_TOKENS}
    answer = client.chat.completions.create(model=model, messages=[], extra_body=body).choices[0]
    reply = answer.message.content or ""
    return answer.finish_reason == "stop" and not referees.play(position.match, reply).invalid


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url")
    parser.add_argument("--model", default="smollm2")
    options = parser.parse_args()
    client = openai.OpenAI(base_url=options.url, api_key="-", max_retries=0)
    totals = {True: Counter[str](), False: Counter[str]()}
    for game in catalog.core_games():
        counts = Counter[str]()
        # In this order each prompt shares its start with the last, which the server has cached.
        chosen = list(itertools.islice(positions(game), POSITIONS_A_GAME))
        chosen.sort(key=lambda position: (position.seat, position.match.setup.seed))
        for form, position in itertools.product(FORMATS, chosen):
            legal = is_legal(client, options.model, position, form)
            for tally in (counts, totals[position.lists_moves]):
                tally["positions"] += form == FORMATS[0]
                tally[form] += legal
        print(_row(game.family, counts), flush=True)
    print(_row("Moves listed", totals[True]))
    print(_row("Not listed", totals[False]))


def _row(name: str, counts: Counter[str]) -> str:
    asked = counts["positions"]
    shares = (f"{form} {counts[form]:3} ({counts[form] / asked:4.0%})" for form in FORMATS)
    return f"{name:18} {asked:3} positions: {', '.join(shares)}"


if __name__ == "__main__":
    main()
