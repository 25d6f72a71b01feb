"""For each family, the replies that win a match. They may look at its secrets."""

import copy
from itertools import combinations

from textarena.envs.Set.env import _is_set

from arena_games.families.rush_hour import rules as rush_hour
from arena_games.families.word_ladder import rules as word_ladder
from arena_games.rules.puzzle import STEPS


def search(start, successors, solved):
    routes, queue = {start: []}, [start]
    for position in queue:
        if solved(position):
            return routes[position]
        for move, after in successors(position):
            if after not in routes:
                routes[after] = [*routes[position], move]
                queue.append(after)
    raise AssertionError("There is no solution.")


def beside(cell, step):
    return cell[0] + step[0], cell[1] + step[1]


def cells(grid, wanted):
    return [(r, c) for r, row in enumerate(grid) for c, value in enumerate(row) if wanted(value)]


def game_2048(rules):
    while True:
        legal = rules.legal_moves()
        yield next(move for move in ("[left]", "[down]", "[right]", "[up]") if move in legal)


def bandit(rules):
    means = rules.data["ground_truth"]
    return [f"[{max(means, key=means.get)}]"] * (rules.env.num_turns + 1)


def blackjack(rules):
    while True:
        rules.data.update(player_hand=["K♠", "Q♠"], dealer_hand=["K♥", "7♥"])
        yield "[Stand]"


def countdown(rules):
    """Every deal has a solution that takes in one number at a time."""
    env = rules.env

    def successors(position):
        value, rest = position
        for at, number in enumerate(rest):
            results = {"+": value + number, "-": value - number, "*": value * number}
            results["/"] = 0 if value % number else value // number
            for operator, result in results.items():
                if result > 0:
                    yield (value, number, operator), (result, rest[:at] + rest[at + 1 :])

    def first_numbers(position):
        if position is not None:
            return successors(position)
        dealt = tuple(env.numbers)
        return [(None, (each, dealt[:at] + dealt[at + 1 :])) for at, each in enumerate(dealt)]

    _, *steps = search(None, first_numbers, lambda at: at and at[0] == env.target)
    for value, number, operator in steps:
        first = env.numbers.index(value)
        second = next(at for at, each in enumerate(env.numbers) if each == number and at != first)
        yield f"[{first} {second} {operator}]"


def cryptarithm(rules):
    """Give the letters digits one column at a time, from the right."""
    env, found = rules.env, [{}]
    words = [*env.addends, env.result]
    for width in range(1, len(env.result) + 1):
        ends = [word[-width:] for word in words]
        for letter in sorted(set("".join(ends)) - found[0].keys()):
            digits = range(letter in env.first_letters, 10)
            found = [f | {letter: n} for f in found for n in digits if n not in f.values()]

        def remainder(known, ends=ends):
            first, second, total = (int("".join(str(known[c]) for c in end)) for end in ends)
            return first + second - total

        found = [known for known in found if remainder(known) % 10**width == 0]
    solution = next(known for known in found if remainder(known) == 0)
    return [f"[{letter} {digit}]" for letter, digit in solution.items()]


def crosswords(rules):
    grid = rules.data["solution"]
    return [f"[{r} {c} {grid[r][c]}]" for r, c in cells(grid, lambda letter: letter != ".")]


def fifteen_puzzle(rules):
    tiles = [*range(1, 14), None, 14, 15]
    rules.env.board[:] = [tiles[start : start + 4] for start in range(0, 16, 4)]
    return ["[left]", "[left]"]


def frozen_lake(rules):
    ice = cells(rules.data["grid"], lambda cell: cell != "H")
    return search(
        rules.data["player_pos"],
        lambda at: [(move, to) for move, step in STEPS.items() if (to := beside(at, step)) in ice],
        lambda at: at == rules.data["goal_pos"],
    )


def lights_out(rules):
    """Try each set of presses on the top row, and chase the lights down."""
    solutions = []
    for top in range(32):
        grid, presses = copy.deepcopy(rules.data["grid"]), []
        for row, column in cells(grid, lambda _: True):
            if grid[row - 1][column] if row else top >> column & 1:
                rules.env._toggle_lights(grid, row, column)
                presses.append(f"[{row} {column}]")
        if not any(map(any, grid)):
            solutions.append(presses)
    return min(solutions, key=len)


def logic_puzzle(rules):
    answer = rules.env.game_board_solution
    return [f"[{row} {col} {answer[name][row][col]}]" for name, row, col in rules.env.cells()]


def minesweeper(rules):
    yield "[2 2]"
    for row, column in cells(rules.env.grid, lambda count: count >= 0):
        if not rules.env.revealed[row][column]:
            yield f"[{row} {column}]"


def peg_jump(rules):
    return search(
        frozenset(hole for hole, has_peg in enumerate(rules.data["board"]) if has_peg),
        lambda pegs: [
            (f"[{start} {end}]", pegs ^ {start, over, end})
            for start, over, end in rules.env.ALLOWED_MOVES
            if {start, over} <= pegs and end not in pegs
        ],
        lambda pegs: len(pegs) == 1,
    )


def secretary(rules):
    draws = rules.data["draws"]
    return ["[continue]"] * draws.index(max(draws)) + ["[accept]"]


def find_sets(rules):
    while True:
        threes = combinations(enumerate(rules.data["board"], 1), 3)
        found = next(three for three in threes if _is_set([card for _, card in three]))
        yield str([number for number, _ in found])


def slitherlink(rules):
    """Every deal has a rectangle among its solutions."""
    trial = copy.deepcopy(rules.env)
    for top, bottom in combinations(range(5), 2):
        for left, right in combinations(range(5), 2):
            trial.h_edges = {(r, c) for r in (top, bottom) for c in range(left, right)}
            trial.v_edges = {(r, c) for r in range(top, bottom) for c in (left, right)}
            if trial._is_solved():
                across = [f"[h {r} {c}]" for r, c in sorted(trial.h_edges)]
                return across + [f"[v {r} {c}]" for r, c in sorted(trial.v_edges)]
    raise AssertionError("There is no solution.")


def sokoban(rules):
    floor = set(cells(rules.env.room_fixed, bool))
    goals = set(cells(rules.env.room_fixed, lambda cell: cell == 2))

    def successors(position):
        player, boxes = position
        for move, step in STEPS.items():
            to = beside(player, step)
            if to in floor and to not in boxes:
                yield move, (to, boxes)
            elif to in boxes and (beyond := beside(to, step)) in floor and beyond not in boxes:
                yield move, (to, boxes ^ {to, beyond})

    (player,) = cells(rules.env.room_state, lambda cell: cell == 5)
    boxes = frozenset(cells(rules.env.room_state, lambda cell: cell == 4))
    return search((player, boxes), successors, lambda position: position[1] == goals)


def sudoku(rules):
    empty = cells(rules.data["board"], lambda digit: not digit)
    return [f"[{r + 1} {c + 1} {rules.env.full_grid[r][c]}]" for r, c in empty]


def hanoi(disks, source="A", spare="B", target="C"):
    if disks:
        yield from hanoi(disks - 1, source, target, spare)
        yield f"[{source} {target}]"
        yield from hanoi(disks - 1, spare, source, target)


def ladder(rules):
    graph = word_ladder.neighbours(len(rules.env.start_word))
    return search(
        rules.env.start_word,
        lambda word: [(f"[{other}]", other) for other in graph[word]],
        lambda word: word == rules.env.target_word,
    )


def word_search(rules):
    for word, (row, column, direction) in rules.env.placed_words.items():
        down, right = (0, len(word) - 1) if direction == "across" else (len(word) - 1, 0)
        yield f"[{row} {column} {row + down} {column + right}]"


SOLVERS = {
    "Bandit": bandit,
    "Blackjack": blackjack,
    "Countdown": countdown,
    "Crosswords": crosswords,
    "Cryptarithm": cryptarithm,
    "FifteenPuzzle": fifteen_puzzle,
    "FrozenLake": frozen_lake,
    "Game2048": game_2048,
    "GuessTheNumber": lambda rules: [f"[{rules.env.game_number}]"],
    "GuessWho": lambda rules: [f"[{rules.secret}]"],
    "TwentyQuestions": lambda rules: [f"[{rules.secret}]"],
    "Hangman": lambda rules: [f"[{letter}]" for letter in dict.fromkeys(rules.data["target_word"])],
    "LightsOut": lights_out,
    "LogicPuzzle": logic_puzzle,
    "Mastermind": lambda rules: [str(rules.data["secret_code"])],
    "Minesweeper": minesweeper,
    "PegJump": peg_jump,
    "RushHour": lambda rules: rush_hour.solution(list(rules.data["vehicles"].values())),
    "Secretary": secretary,
    "Set": find_sets,
    "Slitherlink": slitherlink,
    "Sokoban": sokoban,
    "Sudoku": sudoku,
    "ThreeCardMonte": lambda rules: [f"[{rules.env.ball_pos}]"],
    "TowerOfHanoi": lambda rules: hanoi(rules.env.num_disks),
    "WordLadder": ladder,
    "WordSearch": word_search,
    "Wordle": lambda rules: [f"[{rules.data['secret_word']}]"],
}
