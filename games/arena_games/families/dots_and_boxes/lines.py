"""The names of the lines, and which of them go round each box."""

SIZE = 4
"""The number of boxes along a side."""
COLUMNS = "abcde"


def across(row: int, column: int) -> str:
    """Return the line to the right of a dot. Rows and columns count from 0, at the top left."""
    return f"{COLUMNS[column]}{SIZE + 1 - row}-{COLUMNS[column + 1]}{SIZE + 1 - row}"


def down(row: int, column: int) -> str:
    """Return the line below a dot."""
    return f"{COLUMNS[column]}{SIZE - row}-{COLUMNS[column]}{SIZE + 1 - row}"


LINES = [
    *(across(row, column) for row in range(SIZE + 1) for column in range(SIZE)),
    *(down(row, column) for row in range(SIZE) for column in range(SIZE + 1)),
]
"""The names of all the lines, in the order of OpenSpiel's actions."""
BOXES = [
    {across(row, column), across(row + 1, column), down(row, column), down(row, column + 1)}
    for row in range(SIZE)
    for column in range(SIZE)
]
