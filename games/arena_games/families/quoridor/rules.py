from arena_games import display as d
from arena_games.families.quoridor.maze import SIZE, maze_of, wall_of
from arena_games.rules.openspiel import OpenSpielRules
from arena_games.steps import View

_COLUMNS = "abcdefghi"
_ROWS = range(SIZE, 0, -1)
_WALLS = 10
_MOST_MOVES = 4 * SIZE * SIZE
_WALL_TONES = {"h": "wall-above", "v": "wall-right"}
_PICKS = {
    r"\[(\w\d)\]": ["{0}", "Move here"],
    r"\[(\w\d)h\]": ["{0}", "Wall above"],
    r"\[(\w\d)v\]": ["{0}", "Wall on the right"],
}


class Quoridor(OpenSpielRules):
    """Quoridor, with rows counted from the first pawn's side.

    OpenSpiel counts them from the top.
    """

    spiel_name = f"quoridor(board_size={SIZE},wall_count={_WALLS})"
    moves = {
        r"(?:move (?:to )?)?(?:[a-z]\d ?(?:-|->|to)? ?)?([a-z]\d{1,2})": "[{}]",
        r"(?:wall )?([a-z]\d{1,2})[ -]?([hv])(?:orizontal|ertical)?": "[{}{}]",
        r"(?:wall )?([hv])[ -]?([a-z]\d{1,2})": "[{1}{0}]",
    }

    def prompt(self, seat: int) -> str:
        return (
            f"You are Player {seat} in Quoridor, on a {SIZE} by {SIZE} board with a1 at the bottom "
            "left. Player 0 starts on e1, moves first, and wins by reaching row 9. Player 1 starts "
            "on e9, and wins by reaching row 1.\n"
            f"On your turn, move your pawn or place one of your {_WALLS} walls.\n"
            "A pawn steps one square up, down, left or right, and never through a wall. Name its "
            "new square, as in [e2]. If the other pawn is on that square, you may jump straight "
            "over it. If a wall or the edge is behind that pawn, you may instead go to a square on "
            "either side of it, unless a wall is between it and that square.\n"
            "A wall is two squares long. Name the bottom left one of the four squares that it "
            "touches, and then h for horizontal or v for vertical. [e3h] lies above e3 and f3. "
            "[e3v] lies to the right of e3 and e4. Walls may not overlap or cross, and must leave "
            "each pawn some way to its goal.\n"
            f"If nobody has won before move {_MOST_MOVES}, the game is drawn."
        )

    def name_of(self, action: int) -> str:
        if wall_of(action)[1]:
            return _wall_name(action)
        theirs = super().name_of(action)
        return f"{theirs[0]}{SIZE + 1 - int(theirs[1])}"

    def why_not(self, move: str) -> str:
        if move[-2] not in _WALL_TONES:
            return "Your pawn cannot reach that square in one move."
        if not maze_of(self.spiel).walls_left[self.to_move]:
            return "You have no walls left."
        return (
            "A wall is named from a1 to h8, may not overlap or cross another, and must leave each "
            "pawn a way to its goal."
        )

    def why_ended(self, winner: int | None) -> str:
        if winner is None:
            return f"Nobody won before move {_MOST_MOVES}."
        return f"Player {winner} reached the far side."

    def board(self, seat: int) -> str:
        maze, view = maze_of(self.spiel), self.view(seat)
        lines = [f"   {'   '.join(_COLUMNS)}"]
        for row, number in enumerate(_ROWS):
            squares = range(row * SIZE, (row + 1) * SIZE)
            marks = (str(maze.pawns.index(n)) if n in maze.pawns else "." for n in squares)
            sides = ("   " if maze.open_right >> n & 1 else " | " for n in squares)
            lines.append(f"{number}  {''.join(map(str.__add__, marks, sides))[:-3]}")
            if number > 1:
                floors = ("   " if maze.open_down >> n & 1 else "---" for n in squares)
                lines.append(f"  {' '.join(floors)}".rstrip())
        held = (
            f"Player {n} is on {view['pawns'][n]}. Walls left: {maze.walls_left[n]}."
            for n in self.seats
        )
        return "\n".join([*lines, *held, f"Walls placed: {', '.join(view['walls']) or 'none'}."])

    def view(self, seat: int | None) -> View:
        maze = maze_of(self.spiel)
        return {
            "pawns": list(map(_square_name, maze.pawns)),
            "walls": [_wall_name(each) for each in self.spiel.history() if wall_of(each)[1]],
            "walls_left": list(maze.walls_left),
        }

    def display(self, seat: int | None) -> d.Display:
        view = self.view(seat)
        walls = {wall[:2]: _WALL_TONES[wall[2]] for wall in view["walls"]}
        pawns = {square: f"seat{n}" for n, square in enumerate(view["pawns"])}

        def cell(square: str) -> d.Item:
            last = "last" if square == self.last_move[:2] else None
            return d.item("", " ".join(filter(None, [pawns.get(square), walls.get(square), last])))

        return d.display(
            d.grid(
                ([cell(f"{column}{row}") for column in _COLUMNS] for row in _ROWS),
                key="{col}{row}",
                row_labels=_ROWS,
                col_labels=_COLUMNS,
                sides=("to row 9", "to row 1"),
            ),
            d.scores({"Walls left": view["walls_left"]}),
            d.note("A wall starts at the chosen square, and runs two squares right or up."),
            picks=_PICKS,
        )


def _square_name(square: int) -> str:
    return f"{_COLUMNS[square % SIZE]}{SIZE - square // SIZE}"


def _wall_name(action: int) -> str:
    square, kind = wall_of(action)
    return _square_name(square + SIZE) + kind
