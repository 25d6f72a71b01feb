from arena_games.drawings import Download, Record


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
    return f"{game}\n"


PGN = Download("pgn", "application/x-chess-pgn; charset=utf-8", _write)
