"""How often a real model's first reply is a legal move, with the compact prompt and with the log.

python -m benchmarks.legal_replies http://127.0.0.1:8081/v1    (docs/real-model.md serves a model)
"""

import argparse
import itertools
from collections import Counter
from collections.abc import Iterator

import openai

from games import catalog, prompts
from games.game import Game
from games.prompts import SeatHistory, samples
from games.referee.pool import History, referees

FORMATS: tuple[prompts.Format, ...] = ("compact", "log")
POSITIONS_A_GAME = 8
EVERY = 3
"""Of a match's turns. It is odd, so that both seats of a duel come up."""
TURNS_A_MATCH = 12
MAX_TOKENS = 64


def positions(game: Game) -> Iterator[tuple[SeatHistory, History]]:
    """From the first turns of matches between random bots, on one seed after another."""
    for seed in itertools.count(100):
        yield from itertools.islice(samples.turns_of(game, seed), 0, TURNS_A_MATCH, EVERY)


def is_legal(
    client: openai.OpenAI, model: str, history: SeatHistory, match: History, form: prompts.Format
) -> bool:
    """As on the ladder, a reply that is cut off is an invalid move."""
    style = prompts.Style(form, system_prompt=prompts.DEFAULT_SYSTEM_PROMPT)
    body = {"messages": prompts.build(history, style), "temperature": 0, "max_tokens": MAX_TOKENS}
    answer = client.chat.completions.create(model=model, messages=[], extra_body=body).choices[0]
    reply = answer.message.content or ""
    return answer.finish_reason == "stop" and not referees.play(match, reply).invalid


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url")
    parser.add_argument("--model", default="smollm2")
    options = parser.parse_args()
    client = openai.OpenAI(base_url=options.url, api_key="-", max_retries=0)
    totals: dict[str, Counter[str]] = {"moves listed": Counter(), "not listed": Counter()}
    for game in catalog.core_games():
        counts: Counter[str] = Counter()
        for history, match in itertools.islice(positions(game), POSITIONS_A_GAME):
            legal = [f for f in FORMATS if is_legal(client, options.model, history, match, f)]
            kind = "moves listed" if history.turns[-1].view["legal"] else "not listed"
            for tally in (counts, totals[kind]):
                tally.update(["positions", *legal])
        print(_row(game.family, counts), flush=True)
    for kind, counts in totals.items():
        print(_row(kind, counts))


def _row(name: str, counts: Counter[str]) -> str:
    asked = counts["positions"]
    shares = (f"{form} {counts[form]:3} ({counts[form] / asked:4.0%})" for form in FORMATS)
    return f"{name:18} {asked:3} positions: {', '.join(shares)}"


if __name__ == "__main__":
    main()
