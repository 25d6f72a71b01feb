"""Playing games directly."""

from games import bots, catalog
from games.referee.pool import History, referees
from games.steps import Setup, view_for
from games.table import Table


def setup(game, seed=1, seats=None):
    entry = catalog.games()[game]
    return Setup(game, entry.rules_version, seed, seats or entry.seats)


def table_after(game, *replies, seed=1, seats=None):
    """A table and its last step."""
    table = Table(setup(game, seed, seats))
    step = table.opening()
    for reply in replies:
        step = table.play(reply)
    return table, step


class Refereed:
    """A match played through the referee pool, with this object as its database."""

    def __init__(self, setup, pool=referees):
        self.setup, self.pool = setup, pool
        self.steps = [pool.open(setup)]

    @property
    def over(self):
        return self.steps[-1].to_move is None

    def history(self):
        actions = [step.action for step in self.steps[1:]]
        return History(self.setup, self.steps[-1].digest, lambda start: actions[start:])

    def play(self, reply):
        self.steps.append(self.pool.play(self.history(), reply))
        return self.steps[-1]

    def play_bot(self, policy="random"):
        step, game = self.steps[-1], catalog.games()[self.setup.game]
        view = view_for(step.to_move, step.views)
        return self.play(bots.reply(game, policy, view, self.setup.seed, len(self.steps)))
