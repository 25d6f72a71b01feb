from arena_games.drawings import Download, Record

_LONGEST_LINE = 255
"""The longest PGN line in bytes, with its line break. Standard programs read no more."""


def _write(record: Record) -> str:
    import chess.pgn  # Slow to import, and drawing a board does not need it.

    board = chess.Board()
    for action in record.actions:
        board.push_uci(action[1:-1])
    game = chess.pgn.Game.from_board(board)
    white, black = record.names
    game.headers.update(
        Event=record.title,
        Site=record.url,
        Date=f"{record.day:%Y.%m.%d}",
        White=white,
        Black=black,
        Result={"win": "1-0", "loss": "0-1", "draw": "1/2-1/2"}.get(record.outcomes[0], "*"),
    )
    game.headers.update({tag: _fitted(tag, value) for tag, value in game.headers.items()})
    return f"{game.accept(chess.pgn.StringExporter(columns=80))}\n"


def _fitted(tag: str, value: str) -> str:
    """Return as much of a tag's value as fits on its line."""
    value = " ".join(value.splitlines())[:_LONGEST_LINE]
    escapes = value.count('"') + value.count("\\")
    room = _LONGEST_LINE - len(f'[{tag} ""]\n') - escapes
    return value.encode()[:room].decode(errors="ignore")


PGN = Download("pgn", "application/x-chess-pgn; charset=utf-8", _write)
