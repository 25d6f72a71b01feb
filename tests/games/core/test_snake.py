from collections import deque

from arena_games.steps import as_prompt, lines_for, view_for
from tests.harness.tables import assert_secrets_kept, table_after

GAME = "Snake-v0-standard"


def arranged(*snakes, apples=(), game=GAME, seed=1):
    table, _ = table_after(game, seats=len(snakes), seed=seed)
    for seat, cells in enumerate(snakes):
        table.rules.data["snakes"][seat].positions = deque(cells)
    table.rules.data["apples"][:] = apples
    return table


def play(table, *replies):
    return [table.play(reply) for reply in replies][-1]


def test_a_wall_kills():
    assert play(arranged([(0, 0)], [(5, 5)]), "[a]", "[UP]").rewards == [-1, 1]


def test_a_head_on_crash_is_a_draw():
    assert play(arranged([(3, 5)], [(5, 5)]), "[right]", "[left]").rewards == [0, 0]


def test_the_first_invalid_move_is_only_a_warning():
    table, step = table_after(GAME, "hmm", seats=3)
    assert (step.to_move, step.fatal) == (0, False)
    step = table.play("hmm")
    assert (step.to_move, view_for(None, step.views)["snakes"][0]) == (1, [])
    assert not table.play("hmm").fatal


def test_a_forfeit_ranks_below_that_rounds_crashes_even_from_the_last_seat():
    assert play(arranged([(0, 0)], [(5, 5)]), "[left]", "?", "?").rewards == [1, -1]
    table = arranged([(3, 5)], [(5, 5)], [(8, 8)])
    assert play(table, "[right]", "[left]", "?", "?").rewards == [1, 1, -1]


def test_a_forfeit_ranks_above_earlier_crashes():
    table = arranged([(3, 5)], [(5, 5)], [(0, 0)])
    assert play(table, "[up]", "[up]", "[left]", "?", "?").rewards == [0, 1, -1]


def test_opening_apples_never_share_a_cell():
    for seed in range(100):
        assert len(set(table_after("Snake-v0", seed=seed, seats=9)[0].rules.data["apples"])) == 2


def test_no_apple_appears_under_a_snake_that_has_yet_to_move():
    for seed in range(100):
        table = arranged([(0, 0)], [(3, 3)], apples=[(0, 1)], game="Snake-v0", seed=seed)
        assert view_for(None, play(table, "[up]", "[up]").views)["scores"] == [1, 0]


def test_no_head_is_drawn_as_an_apple():
    _, step = table_after(GAME, seats=15)
    (_, prompt, _), (_, board, _) = lines_for(10, step.messages)
    grid = board.partition("\n")[2]
    assert "drawn as B" in prompt
    assert [grid.count(mark) for mark in "A0123456789BCDEF"] == [3] + [1] * 15


def test_the_limit_falls_at_the_end_of_a_round_and_apples_break_the_tie():
    table = arranged([(0, 0)], [(2, 0)], [(4, 0)], apples=[(2, 1)], game="Snake-v0")
    table.rules.env._random_free_cell = lambda *_: None
    step = play(table, *(["[up]"] * 3 + ["[down]"] * 3) * 7)
    assert step.rewards == [-1, 1, -1]


def test_a_pending_move_is_told_to_nobody_else():
    assert as_prompt(lines_for(1, table_after(GAME, "[up]")[1].messages)) == ""


def test_secrets_are_kept():
    def change(rules, viewer):
        pending = rules.env.pending_actions
        for seat in set(rules.seats) - {viewer}:
            pending[seat] = pending[seat] and ("[down]" if pending[seat] == "[up]" else "[up]")

    assert_secrets_kept(GAME, change, seats=3)
