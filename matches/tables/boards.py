"""The tables of the games played on a board or with dice."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from games.steps import View
from matches.tables.layout import Layout, Viewer

Context = dict[str, Any]

_PIECES = {
    "k": ("king", "♚"),
    "q": ("queen", "♛"),
    "r": ("rook", "♜"),
    "b": ("bishop", "♝"),
    "n": ("knight", "♞"),
    "p": ("pawn", "♟"),
}
_AS_TEXT = "\ufe0e"
"""Without it, phones draw the pawn as an emoji, which takes no colour."""
_FILES = "abcdefgh"
_FACES = range(1, 7)
_SNAKE_CELL = 10
"""In SVG units."""


@dataclass(frozen=True)
class Cell:
    key: str
    name: str
    piece: str
    """What stands on it, as words for a screen reader and as classes for the stylesheet."""
    last: bool
    move: str
    """The action that a click sends, if this viewer may play here."""
    caption: str


def _legal(view: View, viewer: Viewer) -> list[str]:
    return (view.get("legal") or []) if viewer.may_move else []


def _sides(view: View, viewer: Viewer, count: int, **columns: Any) -> list[Context]:
    """A line for each seat, with its entry from each of the columns."""
    return [
        {
            "seat": seat,
            "name": "You" if seat == viewer.seat else f"Player {seat}",
            "mine": seat == viewer.seat,
            "on_turn": seat == view.get("turn"),
            **{name: column[seat] for name, column in columns.items()},
        }
        for seat in range(count)
    ]


def _cells(
    view: View, viewer: Viewer, pieces: list[str], *, name: str, move: str, caption: str = ""
) -> list[list[Cell]]:
    """The three formats may use a cell's `row`, `col` and `number`."""
    legal, piece_of = set(_legal(view, viewer)), dict(zip(view["marks"], pieces, strict=True))

    def cell(row: int, col: int, mark: str) -> Cell:
        place = {"row": row, "col": col, "number": row * len(view["board"][0]) + col}
        action = move.format(**place)
        return Cell(
            key=f"{row}-{col}",
            name=name.format(**place),
            piece=piece_of.get(mark, ""),
            last=view.get("last_move") == [row, col],
            move=action if action in legal else "",
            caption=caption.format(**place),
        )

    return [
        [cell(row, col, mark) for col, mark in enumerate(marks)]
        for row, marks in enumerate(view["board"])
    ]


def _numbered(view: View, viewer: Viewer) -> Context:
    pieces = [{"O": "nought", "X": "cross"}[mark] for mark in view["marks"]]
    rows = _cells(view, viewer, pieces, name="Cell {number}", move="[{number}]", caption="{number}")
    return {"rows": rows, "sides": _sides(view, viewer, 2, piece=pieces)}


def _connect_four(view: View, viewer: Viewer) -> Context:
    pieces = ["red", "yellow"]
    rows = _cells(view, viewer, pieces, name="Column {col}", move="[col {col}]")
    columns = [
        {
            "cells": cells,
            "move": cells[0].move,
            "stack": [cell for cell in reversed(cells) if cell.piece],
        }
        for cells in zip(*rows, strict=True)
    ]
    return {"columns": columns, "sides": _sides(view, viewer, 2, piece=pieces, mark=view["marks"])}


def _othello(view: View, viewer: Viewer) -> Context:
    pieces = ["black", "white"]
    return {
        "rows": _cells(view, viewer, pieces, name="Row {row}, column {col}", move="[{row}, {col}]"),
        "sides": _sides(view, viewer, 2, piece=pieces, score=view["scores"]),
        "must_pass": "[pass]" in _legal(view, viewer),
    }


def _chess(view: View, viewer: Viewer) -> Context:
    targets: dict[str, set[str]] = defaultdict(set)
    promoting = set()
    for move in _legal(view, viewer):
        origin, target, promotion = move[1:3], move[3:5], move[5:-1]
        targets[origin].add(target)
        if promotion:
            promoting.add(origin)
    reachable = {target for each in targets.values() for target in each}
    last = view["last_move"] or ""
    # The FEN still says whose king it is once the match is over and nobody is on turn.
    checked = {"w": "K", "b": "k"}[view["fen"].split()[1]] if view["check"] else None

    def square(row: int, col: int) -> Context:
        name, letter = f"{_FILES[col]}{8 - row}", view["board"][row][col]
        kind, glyph = _PIECES.get(letter.lower(), ("", ""))
        colour = "white" if letter.isupper() else "black"
        is_last, in_check = name in (last[:2], last[2:4]), letter == checked
        label = [
            name,
            kind and f"{colour} {kind}",
            is_last and "last move",
            in_check and "in check",
        ]
        return {
            "name": name,
            "label": ", ".join(part for part in label if part),
            "glyph": glyph and glyph + _AS_TEXT,
            "colour": colour,
            "last": is_last,
            "check": in_check,
            "targets": " ".join(sorted(targets.get(name, ()))),
            "promotes": name in promoting,
            "reachable": name in reachable,
        }

    order = range(7, -1, -1) if viewer.seat == 1 else range(8)
    promotions = [(letter, _PIECES[letter][0], _PIECES[letter][1] + _AS_TEXT) for letter in "qrbn"]
    return {
        "rows": [[square(row, col) for col in order] for row in order],
        "sides": _sides(view, viewer, 2, piece=["white", "black"]),
        "promotions": promotions if promoting else [],
    }


def _nim(view: View, viewer: Viewer) -> Context:
    last = view.get("last_move")
    piles = [
        {
            "size": size,
            "takes": range(size, 0, -1),
            "gone": range(last["taken"] if last and last["pile"] == pile else 0),
        }
        for pile, size in enumerate(view["piles"])
    ]
    return {"piles": piles, "sides": _sides(view, viewer, 2)}


def _snake(view: View, viewer: Viewer) -> Context:
    def centres(cells: list[list[int]]) -> list[tuple[int, int]]:
        half = _SNAKE_CELL // 2
        return [
            (x * _SNAKE_CELL + half, (view["height"] - y) * _SNAKE_CELL - half) for x, y in cells
        ]

    snakes = view["snakes"]
    bodies = [centres(snake) for snake in snakes]
    return {
        "width": view["width"] * _SNAKE_CELL,
        "height": view["height"] * _SNAKE_CELL,
        "apples": centres(view["apples"]),
        "sides": _sides(view, viewer, len(snakes), cells=snakes, body=bodies, score=view["scores"]),
        "steering": viewer.seat is not None and snakes[viewer.seat] and view["turn"] is not None,
        "directions": {"up": "↑", "left": "←", "down": "↓", "right": "→"},
    }


def _pig_dice(view: View, viewer: Viewer) -> Context:
    return {"sides": _sides(view, viewer, 2, score=view["scores"])}


def _liars_dice(view: View, viewer: Viewer) -> Context:
    counts, bid = view["dice_left"], view["bid"]
    dice = [
        sorted(view["hand"]) if seat == viewer.seat else [0] * count
        for seat, count in enumerate(counts)
    ]
    # The lowest bid that beats the standing one, counting bids in order from one 1.
    beaten = (bid["quantity"] - 1) * len(_FACES) + bid["face"] if bid else 0
    quantity, face = (part + 1 for part in divmod(beaten, len(_FACES)))
    return {
        "sides": _sides(view, viewer, len(counts), dice=dice),
        "in_play": sum(counts),
        "quantities": range(quantity, sum(counts) + 1),
        "faces": _FACES,
        "lowest_face": face,
    }


def _bid(fields: Mapping[str, str]) -> str:
    return f"[Bid: {fields.get('quantity', '')}, {fields.get('face', '')}]"


LAYOUTS: dict[str, Layout] = {
    "TicTacToe": Layout("tic_tac_toe", "board", _numbered),
    "SimpleTak": Layout("simple_tak", "board", _numbered),
    "ConnectFour": Layout("connect_four", "board", _connect_four),
    "Othello": Layout("othello", "board", _othello),
    "Chess": Layout("chess", "board", _chess, rules_versions=(1, 2)),
    "Nim": Layout("nim", "piles", _nim),
    "Snake": Layout("snake", "snakes", _snake),
    "PigDice": Layout("pig_dice", "scores", _pig_dice),
    "LiarsDice": Layout("liars_dice", "dice_left", _liars_dice, _bid),
}
