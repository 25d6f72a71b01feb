"""Players whom no match links, on a board and on its game's page."""

from itertools import combinations

from leaderboard.standings.refreshing import refresh


def test_a_games_page_has_every_group_of_its_board_and_both_number_them_from_one(client, record):
    record("newcomer", "other", game="Chess-v0")
    for _ in range(12):
        for pair in combinations(["alpha", "beta", "gamma"], 2):
            record(*pair, game="Chess-v0", swap=True)
    refresh()

    def listed(path, key):
        tables = client.get(path).context[key]
        return [(table.heading, table.rows[0].standing.name) for table in tables]

    assert listed("/leaderboard/?game=Chess", "tables") == [
        ("Group 1", "alpha"),
        ("Group 2, provisional", "newcomer"),
    ]
    assert listed("/games/Chess-v0/", "top") == [("Group 1", "alpha"), ("Group 2", "newcomer")]
    assert listed("/leaderboard/?game=Chess&name=newcomer", "tables") == [
        ("Provisional", "newcomer")
    ]
