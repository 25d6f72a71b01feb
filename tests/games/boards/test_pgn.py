import io
from datetime import date

import chess.pgn

from arena_games.drawings import Record
from arena_games.families.chess.pgn import PGN
from tests.harness.tables import bot_match


def test_a_long_game_between_long_names_keeps_to_the_standards_line_lengths():
    actions = [step.action for _, step in bot_match("Chess-v0", 1, policies=["random"] * 2)][1:]
    names = ['深度求索 "R1" \\ b', "\U00020bb7" * 64]
    text = PGN.write(
        Record(
            title="A match",
            url="https://arena.example/matches/1/",
            day=date(2026, 1, 31),
            names=names,
            outcomes=["draw", "draw"],
            actions=actions,
        )
    )
    tags, moves = text.split("\n\n")
    assert max(len(line.encode()) for line in tags.splitlines()) < 255
    assert len(moves) > 255 and max(map(len, moves.splitlines())) < 80

    game = chess.pgn.read_game(io.StringIO(text))
    assert [f"[{move}]" for move in game.mainline_moves()] == actions
    assert (game.headers["White"], game.headers["Black"]) == (names[0], names[1][:61])
