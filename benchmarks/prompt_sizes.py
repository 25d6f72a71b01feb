"""The characters in a seat's first and 25th prompts, in matches between random bots.

python -m benchmarks.prompt_sizes
"""

from arena_games import catalog, prompts
from arena_games.prompts import samples

GAMES = ("Othello-v0", "Chess-v0", "Checkers-v0", "LinesOfAction-v0", "Stratego-v0", "Poker-v0")
TURN = 25


def sizes(game: str, form: prompts.Format) -> list[int]:
    """Return the sizes of seat 0's prompts, on the first seed whose match is long enough."""
    for seed in range(100):
        found = []
        for history, _ in samples.turns_of(catalog.find(game), seed):
            if history.seat == 0:
                messages = prompts.build(history, prompts.Style(form))
                found.append(sum(len(message["content"]) for message in messages))
            if len(found) == TURN:
                return found
    raise LookupError(f"No match of {game} had {TURN} turns.")


def main() -> None:
    for game in GAMES:
        for form in prompts.FORMATS:
            first, *_, last = sizes(game, form)
            growth = (last - first) / (TURN - 1)
            print(f"{game:17} {form:8} {first:6,} to {last:6,}, {growth:+6.0f} a turn")


if __name__ == "__main__":
    main()
