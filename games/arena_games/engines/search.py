"""The general search, which plays any game whose moves are listed by playing copies of it.

Its budget counts the moves that it makes in those copies, so a long game takes it no longer than
a short one.
"""

import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from arena_games import bots
from arena_games.engines import Engine, Level, Position
from arena_games.engines.position import ImaginedMatch

_EXPLORATION = 0.7
_UNTRIED = -0.99
"""The value of a move that the budget did not reach. Only a proven loss is lower."""
_SAMPLED_MOVES = 3
"""How many replies of the random bot are tried in a game that lists only some of its moves."""


@dataclass(slots=True)
class _Node:
    """A node of the search tree. `total` sums the rewards of the seat whose move led to it."""

    visits: int = 0
    total: float = 0.0
    proven: list[float] | None = None
    """Each seat's reward under best play from here, once that is certain."""
    children: dict[str, "_Node"] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class GeneralSearch(Engine):
    """Monte Carlo tree search, for any game whose moves are listed.

    In a game with secrets it builds no tree, and plays every move out in the same deals. A tree
    would let the imagined opponent answer a move that the real one cannot see.
    """

    reference_budget: int = 150
    levels: Sequence[Level] = (Level(600), Level(2400))

    def choose(self, position: Position, budget: int, rng: random.Random) -> str | None:
        if len(position.legal) == 1 and not position.game.prompting.lists_some_moves:
            return position.legal[0]
        return super().choose(position, budget, rng)

    def values(
        self, position: Position, budget: int, rng: random.Random, wanted: Sequence[str]
    ) -> Mapping[str, float]:
        if position.game.hidden or position.game.talk:
            return self._by_playouts(position, budget, rng, wanted)
        root, spent, can_prove = _Node(), 0, not position.game.has_luck_in_play
        if can_prove and len(position.legal) <= budget:
            spent = _find_endings(root, position, rng)
        while spent < budget and not root.proven and position.legal:
            match = position.imagine(rng)
            first = match.moves
            self._grow(root, match, rng, can_prove=can_prove)
            spent += 1 + match.moves - first
        return {move: _value(root.children.get(move), position.seat) for move in position.legal}

    def _grow(
        self, node: _Node, match: ImaginedMatch, rng: random.Random, *, can_prove: bool
    ) -> list[float]:
        """Run one simulation: descend the tree to a new node, play on, and return the rewards."""
        seat, legal = match.to_move, match.legal_moves()
        if seat is None or not legal:
            return self._played_out(match, rng)
        untried = [move for move in legal if move not in node.children]
        move = rng.choice(untried) if untried else _most_promising(node, legal, seat)
        child = node.children.setdefault(move, _Node())
        if not (rewards := child.proven):
            match.apply(move)
            if untried:
                child.proven = match.rewards if can_prove else None
                rewards = self._played_out(match, rng)
            else:
                rewards = self._grow(child, match, rng, can_prove=can_prove)
        child.visits, child.total = child.visits + 1, child.total + rewards[seat]
        node.proven = child.proven and _proven(node, legal, seat)
        return rewards

    def _by_playouts(
        self, position: Position, budget: int, rng: random.Random, wanted: Sequence[str]
    ) -> dict[str, float]:
        moves = rng.sample(position.legal, len(position.legal))
        if position.game.prompting.lists_some_moves:
            moves += [self._bot_reply(position.imagine(rng), rng) for _ in range(_SAMPLED_MOVES)]
        results: dict[str, list[float]] = {move: [] for move in (*wanted, *moves)}
        spent, listed = 0, set(position.legal)
        while spent < budget and results:
            seed = rng.getrandbits(64)
            for move, own in results.items():
                if spent >= budget and not own and move not in wanted:
                    break
                same_luck = random.Random(seed)
                match = position.imagine(same_luck)
                first = match.moves
                (match.apply if move in listed else match.play)(move)
                own.append(self._played_out(match, same_luck)[position.seat])
                spent += 1 + match.moves - first
        return {move: sum(own) / len(own) for move, own in results.items() if own}

    def _played_out(self, match: ImaginedMatch, rng: random.Random) -> list[float]:
        while not (rewards := match.rewards):
            if outlook := match.rules.outlook():
                return list(outlook)
            if legal := match.legal_moves():
                match.apply(rng.choice(legal))
            else:
                match.play(self._bot_reply(match, rng))
        return rewards

    def _bot_reply(self, match: ImaginedMatch, rng: random.Random) -> str:
        assert match.to_move is not None
        view = match.view(match.to_move, with_display=False)
        return bots.reply(match.rules.game, "random", view, rng.getrandbits(32), 0)


ENGINE = GeneralSearch()


def _find_endings(root: _Node, position: Position, rng: random.Random) -> int:
    """Note the moves that end the game at once, and return the budget that this used."""
    for move in position.legal:
        match = position.imagine(rng)
        match.apply(move)
        if rewards := match.rewards:
            root.children[move] = _Node(1, rewards[position.seat], rewards)
    root.proven = _proven(root, position.legal, position.seat)
    return len(position.legal) // 2


def _most_promising(node: _Node, legal: Sequence[str], seat: int) -> str:
    spread = math.log(sum(child.visits for child in node.children.values()))

    def bound(move: str) -> float:
        child = node.children[move]
        if child.proven:
            return child.proven[seat]
        return child.total / child.visits + _EXPLORATION * math.sqrt(spread / child.visits)

    return max(legal, key=bound)


def _proven(node: _Node, legal: Sequence[str], seat: int) -> list[float] | None:
    """Return the rewards under best play, if a move is a certain win or every move is certain."""
    known = [child.proven for child in node.children.values() if child.proven]
    best = max(known, key=lambda rewards: rewards[seat], default=None)
    return best if best and (best[seat] >= 1 or len(known) == len(legal)) else None


def _value(child: _Node | None, seat: int) -> float:
    """Return a move's proven value, or else its mean result.

    One extra loss is counted, so that a move which was lucky once does not look the best.
    """
    if child is None:
        return _UNTRIED
    if child.proven:
        return child.proven[seat]
    return max(_UNTRIED, (child.total - 1) / (child.visits + 1))
