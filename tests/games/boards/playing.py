"""Setting up positions and playing from them."""

from arena_games.steps import as_prompt, lines_for
from tests.harness.tables import table_after

FIRST, SECOND, DRAW = [1, -1], [-1, 1], [0, 0]


def play(table, moves):
    """Play moves separated by slashes. All must be accepted."""
    for move in moves.split("/"):
        step = table.play(f"[{move}]")
        assert not step.invalid, (move, step.why_invalid)
    return step


def start(game, **options):
    return table_after(game, **options)[0]


def set_out(board, *rows, empty=""):
    board[:] = [[empty if mark == "." else mark for mark in row] for row in rows]


def text(step, seat):
    return as_prompt(lines_for(seat, step.messages))
