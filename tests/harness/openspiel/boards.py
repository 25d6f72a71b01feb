"""Games with no luck and no secrets."""

import re

import pyspiel

from arena_games import engines
from arena_games.engines.openspiel import load
from tests.harness.openspiel import numbered, play


def _in_step(table, state, rng, theirs, *, seats=(0, 1), ours=list, playable=None):
    """Play until either game is over, and return the last step.

    `theirs` gives OpenSpiel's moves in our notation, each with its actions. `ours` leaves out the
    moves that only we allow, and `playable` those after which the two games would part.
    """
    while table.to_move is not None and not state.is_terminal():
        moves = theirs(state)
        assert table.to_move == seats[state.current_player()]
        assert sorted(ours(table.legal_moves())) == sorted(moves), str(state)
        if not (choices := sorted(playable(moves) if playable else moves)):
            return None
        step = play(table, move := rng.choice(choices))
        for action in moves[move]:
            state.apply_action(action)
    return step


def _same_result(table, state, seats=(0, 1)):
    assert state.is_terminal(), str(state)
    assert table.rewards == [state.player_return(player) for player in seats], str(state)
    return 1


def _spelled(spell):
    return lambda state: {spell(name, each): [each] for name, each in numbered(state).items()}


def tic_tac_toe(table, rng, name="tic_tac_toe"):
    state = load(name).new_initial_state()
    _in_step(table, state, rng, _spelled(lambda _, cell: f"[{cell}]"))
    return _same_result(table, state)


def reverse_tic_tac_toe(table, rng):
    return tic_tac_toe(table, rng, "misere(game=tic_tac_toe())")


def connect_four(table, rng):
    state = engines.engine_of(table.game).state_of(table.position())
    _in_step(table, state, rng, _spelled(lambda _, column: f"[col {column}]"))
    return _same_result(table, state)


def ultimate_tic_tac_toe(table, rng):
    engine = engines.engine_of(table.game)

    def theirs(state):
        is_free = next(iter(numbered(state))).startswith("Choose")
        boards = map(state.child, state.legal_actions()) if is_free else [state]
        moves = [
            f"[{name.split()[2][0]} {cell}]"
            for board in boards
            for name, cell in numbered(board).items()
        ]
        return {move: engine.actions(state, move) for move in moves}

    _in_step(table, state := engine.state_of(table.position()), rng, theirs)
    return _same_result(table, state)


def othello(table, rng):
    def spell(name, cell):
        return "[pass]" if name == "pass" else "[{}, {}]".format(*divmod(cell, 8))

    _in_step(table, state := load("othello").new_initial_state(), rng, _spelled(spell))
    return _same_result(table, state)


def nim(table, rng):
    def spell(name, _):
        pile, taken = map(int, re.findall(r"\d+", name))
        return f"[{pile - 1} {taken}]"

    piles = ";".join(map(str, table.view(0)["piles"]))
    state = load(f"nim(pile_sizes={piles},is_misere=false)").new_initial_state()
    _in_step(table, state, rng, _spelled(spell))
    return _same_result(table, state)


def chess(table, rng):
    def theirs(state):
        board, read = state.board(), pyspiel.chess.action_to_move
        return {f"[{read(each, board).to_lan()}]": [each] for each in state.legal_actions()}

    def mates_first(moves):
        """Random moves alone would hardly ever end a game."""
        return [move for move in moves if state.child(*moves[move]).is_terminal()] or moves

    state = load("chess").new_initial_state()
    step = _in_step(table, state, rng, theirs, seats=(1, 0), playable=mates_first)
    if "moves each were played" in step.reason and not state.is_terminal():
        return 0
    return _same_result(table, state, seats=(1, 0))


def breakthrough(table, rng):
    size = len(table.rules.data["board"])

    def theirs(state):
        """Its first player starts at the top, and may also step diagonally to an empty square."""
        squares = {
            re.match(r"(.)(.)(.)(.)(\*?)", n).groups(): a for n, a in numbered(state).items()
        }
        return {
            f"[{file}{size + 1 - int(rank)}{to_file}{size + 1 - int(to_rank)}]": [action]
            for (file, rank, to_file, to_rank, captures), action in squares.items()
            if captures or file == to_file
        }

    state = load(f"breakthrough(rows={size},columns={size})").new_initial_state()
    step = _in_step(table, state, rng, theirs)
    if not state.is_terminal():
        assert "cannot move" in step.reason and not theirs(state)
        return 0
    return _same_result(table, state)


def lines_of_action(table, rng):
    def no_repetition(moves):
        """OpenSpiel draws as soon as a board comes up again."""
        after = {move: state.child(*moves[move]) for move in moves}
        wins = [move for move in moves if any(after[move].returns())]
        return wins or [move for move in moves if not after[move].is_terminal()]

    state = load("lines_of_action").new_initial_state()
    theirs = _spelled(lambda name, _: f"[{name[:2]}{name[3:]}]")
    step = _in_step(table, state, rng, theirs, playable=no_repetition)
    if "without capture" in step.reason and not state.is_terminal():
        return 0
    return _same_result(table, state)


def checkers(table, rng):
    def spell(name, _):
        squares = name[:2], name[2:]
        return "[{} {} {} {}]".format(
            *(n for file, rank in squares for n in (8 - int(rank), "abcdefgh".index(file)))
        )

    def forced(moves):
        return [move for move in moves if abs(int(move[1]) - int(move[5])) == 2] or moves

    def is_single(before, action, depth):
        """Return whether a move ends the turn, and the next few turns can be single moves too."""
        after = before.child(action)
        if after.current_player() == before.current_player():
            return False
        replies = after.legal_actions() if depth else ()
        return not replies or any(is_single(after, reply, depth - 1) for reply in replies)

    def single(moves):
        return [move for move in moves if is_single(state, *moves[move], depth=4)]

    state = load("checkers").new_initial_state()
    step = _in_step(table, state, rng, _spelled(spell), ours=forced, playable=single)
    is_their_draw = state.is_terminal() and not any(state.returns())  # 40 moves with no capture.
    return 0 if step is None or is_their_draw else _same_result(table, state)
