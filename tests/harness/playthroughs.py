"""The recorded matches of each variant: the setup, and every step with its messages and views.

python -m tests.harness.playthroughs            records what is new, or has a new rules version
python -m tests.harness.playthroughs GAME_ID    prints one recording
"""

import itertools
import json
import lzma
import os
import random
import sys
from dataclasses import asdict

from arena_games import catalog, words
from arena_games.game import folder_of
from arena_games.replies import Talk
from arena_games.steps import Setup, Step
from tests.games.solo.solvers import SOLVERS
from tests.harness.tables import bot_reply, setup, table_after

SEED = 11
UNREADABLE_AT, ILLEGAL_AT = 1, 4
"""The moves at which a seat makes a mistake, so that refusals are recorded too."""


def path_of(game):
    return folder_of(game.rules) / "playthroughs" / f"{game.id.replace('/', '-')}.json.xz"


def recorded(game):
    """Each match, as its setup and its steps."""
    matches = json.loads(lzma.decompress(path_of(game).read_bytes()))
    return [(Setup(**each["setup"]), [Step(**step) for step in each["steps"]]) for each in matches]


def record(game):
    sizes = dict.fromkeys([game.seats, game.sizes[:3][-1]])
    matches = [
        {
            "setup": asdict(setup(game.id, SEED, seats)),
            "steps": list(map(asdict, _play(game, seats))),
        }
        for seats in sizes
    ]
    path_of(game).write_bytes(lzma.compress(json.dumps(matches).encode()))


def _play(game, seats):
    table, step = table_after(game.id, seed=SEED, seats=seats)
    script = None if game.bots else iter(_script(table))
    yield step
    while step.to_move is not None:
        last_move = step.action.split("]")[0] + "]"
        if table.moves == UNREADABLE_AT:
            step = table.play("")
        elif table.moves == ILLEGAL_AT and _is_refused(table, last_move):
            step = table.play(last_move)
        elif script:
            step = table.play(next(script, ""))
        else:
            policy = "reference" if step.to_move == 0 and "reference" in game.bots else "random"
            step = table.play(_with_speech(table, bot_reply(table, step, policy, SEED)))
        yield step


def _is_refused(table, reply):
    legal = table.rules.legal_moves()
    return bool(legal) and reply not in legal and table.rules.talk() is Talk.NONE


def _with_speech(table, reply):
    if table.rules.talk() is Talk.NONE:
        return reply
    speech = f"Remark {table.moves}."
    return f"{{{speech}}}" if "{braces}" in table.game.move_format else f"{speech} {reply}"


def _script(table):
    """Replies for a variant that has no bot. They may look at its secrets."""
    game, rules = table.game, table.rules
    if game.id.endswith("-blind"):
        return [step.action for step in _play(catalog.find(game.family), 2) if step.public]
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


def _print(game):
    for match_setup, steps in recorded(game):
        print(match_setup)
        for step in steps:
            print(json.dumps(asdict(step), ensure_ascii=False))


def main(arguments):
    if arguments:
        _print(catalog.find(arguments[0]))
        return
    if os.environ.get("PYTHONHASHSEED") != "0":  # As in a referee.
        os.execve(sys.executable, sys.orig_argv, os.environ | {"PYTHONHASHSEED": "0"})
    for game in catalog.OURS:
        if not path_of(game).exists() or recorded(game)[0][0].rules_version < game.rules_version:
            record(game)
            print(f"Recorded {game.id}.")


if __name__ == "__main__":
    main(sys.argv[1:])
