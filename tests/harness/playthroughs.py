"""`python -m tests.harness.playthroughs` records our variants, playing well where no bot does."""

import itertools
import random

from arena_games import catalog, words
from arena_games.conformance.playthroughs import SEED, play, record
from arena_games.replies import Talk
from tests.games.solo.solvers import SOLVERS


def script(running):
    """Replies for a variant that has no bot. They may look at its secrets."""
    game, rules = running.game, running.rules
    if game.id.endswith("-blind"):
        return [step.action for step in play(catalog.find(game.family), 2) if step.public]
    if game.family == "Taboo":
        return _taboo(rules)
    if game.family == "WordChains":
        return _word_chain(rules)
    if game.family == "Wordle":
        fitting = [word for word in words.nouns() if len(word) == rules.env.word_length]
        return [*(f"[{word}]" for word in fitting[:3]), *SOLVERS["Wordle"](rules)]
    if game.family == "Mastermind":
        wrong = list(range(1, rules.env.code_length + 1))
        return [str(wrong), str(wrong[::-1]), *SOLVERS["Mastermind"](rules)]
    return SOLVERS[game.family](rules)


def _taboo(rules):
    rng = random.Random(SEED)
    for number in itertools.count():
        secret = rules.env.secrets[rules.env.team]
        if rules.talk() is Talk.ONLY:
            yield secret if number % 7 == 6 else f"Hint {number}."
        else:
            yield f"[{secret}]" if rng.random() < 0.4 else "[nothing]"


def _word_chain(rules):
    dictionary = sorted(words.dictionary())
    while True:
        last = rules.data["current_word"]
        yield next(f"[{w}]" for w in dictionary if w[0] == last[-1] and len(w) == len(last) + 1)


if __name__ == "__main__":
    for each in catalog.OURS:
        if record(each, script):
            print(f"Recorded {each.id}.")
