"""Games in which all choose at once. Our seats choose one after another, in secret."""

import re
from collections import deque

import pyspiel

from arena_games.engines.openspiel import load
from arena_games.rules.squares import holding
from tests.harness.openspiel import numbered, play, signs

_CARDS = ["A", *map(str, range(2, 11)), "J", "Q", "K"]
_DIRECTIONS = {"[up]": (0, 1), "[right]": (1, 0), "[down]": (0, -1), "[left]": (-1, 0)}


def _round(table, state, spell, choose):
    """Have every seat move once in both games. `spell` gives our name for one of its actions."""
    actions = {}
    for _ in range(state.num_players()):
        while table.legal_moves() is None:
            play(table, "Hello.")
        seat = table.to_move
        moves = {spell(name, action): action for name, action in numbered(state, seat).items()}
        assert seat not in actions and sorted(table.legal_moves()) == sorted(moves)
        play(table, move := choose(seat, [*moves]))
        actions[seat] = moves[move]
    state.apply_actions([actions[seat] for seat in sorted(actions)])


def goofspiel(table, rng):
    """No two bids tie, since then we carry the prize over and OpenSpiel discards it."""
    data, seats = table.rules.data, len(table.rules.seats)
    state = load(f"goofspiel(players={seats},returns_type=total_points)").new_initial_state()
    order, shifts = rng.sample(_CARDS, 13), rng.sample(range(13), seats)
    for turn in range(12):
        state.apply_action_with_legality_check(data["current_prize"] - 1)
        bids = [f"[{order[(turn + shift) % 13]}]" for shift in shifts]
        _round(table, state, lambda _, card: f"[{_CARDS[card]}]", lambda seat, _, b=bids: b[seat])
    for _ in range(seats):  # OpenSpiel plays the last cards by itself.
        play(table, *table.legal_moves())
    points = state.returns()
    assert state.is_terminal() and [*data["player_scores"].values()] == points
    assert table.rewards.index(max(table.rewards)) == points.index(max(points))
    return 1


def blotto(table, rng):
    """Each of our rounds is one of its games."""

    def spell(name, _):
        return "[A{} B{} C{}]".format(*re.findall(r"\d+", name))

    wins = [0, 0]
    while table.to_move is not None:
        state = load("blotto(coins=20,fields=3)").new_initial_state()
        _round(table, state, spell, lambda _, moves: rng.choice(moves))
        wins = [wins[seat] + (state.player_return(seat) > 0) for seat in (0, 1)]
        assert table.view(0)["scores"] == wins
    assert table.rewards == signs(wins)
    return 1


def _repeated(table, rng, stage, rounds, spell):
    state = pyspiel.create_repeated_game(stage, {"num_repetitions": rounds}).new_initial_state()
    while not state.is_terminal():
        _round(table, state, lambda name, _: f"[{spell(name)}]", lambda _, moves: rng.choice(moves))
    assert table.rewards == signs(state.returns())
    return state.returns()


def _zero_sum(table, rng, name):
    returns = _repeated(table, rng, load(name), table.rules.env.num_rounds, str.lower)
    assert table.rules.data["points"][0] - table.rules.data["points"][1] == returns[0]
    return 1


def rock_paper_scissors(table, rng):
    return _zero_sum(table, rng, "matrix_rps")


def matching_pennies(table, rng):
    return _zero_sum(table, rng, "matrix_mp")


def _symmetric(moves, payoffs):
    """Return a matrix game with the payoffs that our prompt states, since OpenSpiel's differ."""
    others = [list(column) for column in zip(*payoffs, strict=True)]
    return pyspiel.create_matrix_game("ours", "Ours", moves, moves, payoffs, others)


def prisoners_dilemma(table, rng):
    stage = _symmetric(["Cooperate", "Defect"], [[3, 0], [5, 1]])
    assert _repeated(table, rng, stage, 10, str) == [*table.rules.data["scores"].values()]
    return 1


def stag_hunt(table, rng):
    stage = _symmetric(["Stag", "Hare"], [[10, 1], [8, 5]])
    assert _repeated(table, rng, stage, 5, str) == table.view(0)["scores"]
    return 1


def snake(table, rng):
    """Ours is given OpenSpiel's start and a single apple, and OpenSpiel each of our new apples."""
    env, data = table.rules.env, table.rules.data
    size, snakes = env.width, data["snakes"]
    name = f"snake(rows={size},columns={size},horizon={env.max_turns // 2})"
    state, middle = load(name).new_initial_state(), size - 1 - size // 2
    snakes[0].positions, snakes[1].positions = deque([(1, middle)]), deque([(size - 2, middle)])
    data["apples"][:] = [(rng.randrange(size), 0)]
    head_on = rng.random() < 0.2

    def choose(seat, moves):
        """Mostly go for the apple without crashing, so that the snakes grow long."""
        if head_on:
            return ("[right]", "[left]")[seat]
        (x, y), (to_x, to_y) = snakes[seat].head, data["apples"][0]
        taken = {cell for each in snakes.values() for cell in [*each.positions][:-1]}

        def cost(move):
            cell = x + _DIRECTIONS[move][0], y + _DIRECTIONS[move][1]
            crashes = cell in taken or not all(0 <= n < size for n in cell)
            return crashes, abs(cell[0] - to_x) + abs(cell[1] - to_y) + 3 * rng.random()

        return rng.choice(moves) if rng.random() < 0.05 else min(moves, key=cost)

    while not state.is_terminal():
        if state.is_chance_node():
            ((x, y),) = data["apples"]
            state.apply_action(numbered(state)[f"Place fruit at ({size - 1 - y},{x})"])
        heads = [each.head for each in snakes.values()]
        _round(table, state, lambda _, action: [*_DIRECTIONS][action], choose)
        rows = str(state).splitlines()[:size][::-1]
        theirs = [{(x, y) for y, x in holding(rows, *marks)} for marks in ("0a", "1b")]
        ours = [set(map(tuple, cells)) for cells in table.view(0)["snakes"]]
        steps = [[*_DIRECTIONS.values()][action] for action in state.history()[-2:]]
        targets = [(x + dx, y + dy) for (x, y), (dx, dy) in zip(heads, steps, strict=True)]
        if targets == heads[::-1]:  # In OpenSpiel, at least one survives trading places.
            assert any(theirs) and not any(ours)
            return 0
        assert ours == theirs, str(state)
    assert table.to_move is None and table.view(0)["scores"] == state.returns()
    return 1
