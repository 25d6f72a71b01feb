"""Ways in which somebody arranged a rank, tried through the stored standings and the API."""

import itertools

import pytest
from django.contrib.auth.models import User

from agents.models import Kind, Player
from leaderboard.models import GameSummary
from leaderboard.standings.refreshing import refresh
from tests.leaderboard.history import board, split

HONEST = ["best", "good", "fair", "worst"]
GAMES = ["Nim-v0", "ConnectFour-v0"]


def honest_league(record, names=HONEST):
    for game, (better, worse) in itertools.product(GAMES, itertools.combinations(names, 2)):
        split(record, better, worse, 3, 1, game=game)


def throwaways(record, count, before=lambda name: None):
    for number in range(count):
        before(f"throwaway {number}")
        record("mine", f"throwaway {number}", game=GAMES[number % 2], swap=True)


def leaders(client):
    refresh()
    queries = ["", "subset=1", "game=Nim", "clean=true", "skill=planning"]
    return {client.get(f"/api/v1/standings?{each}").json()["items"][0]["name"] for each in queries}


@pytest.mark.parametrize("first", ["nobody", "each other", "a bot"])
def test_beating_throwaways_wins_no_board(client, record, first):
    Player.objects.create(name="Random", kind=Kind.BOT, policy="random")
    honest_league(record)
    for name in HONEST:
        record(name, "Random")
    record("worst", "mine")
    before = {
        "nobody": lambda name: None,
        "each other": lambda name: record(name, "spare" if name[-1] < "5" else "another"),
        "a bot": lambda name: record(name, "Random"),
    }
    throwaways(record, 24, before[first])

    assert leaders(client) == {"best"}
    assert client.get("/api/v1/leaderboard?game=Nim").json()["items"][0]["name"] in HONEST


def test_a_larger_group_of_newcomers_changes_nothing_for_the_others(record):
    honest_league(record, HONEST[:3])
    before = {name: (row.rating, row.section) for name, row in board("overall").items()}
    throwaways(record, 30)

    after = board("overall")
    assert list(after)[:3] == HONEST[:3]
    for name, figures in before.items():
        assert after[name].connected
        assert (after[name].rating, after[name].section) == pytest.approx(figures, abs=1)
    for summary in GameSummary.objects.all():
        assert sum(term for _, term in summary.advantages) == pytest.approx(0, abs=1e-6)


def test_a_lab_with_no_set_up_gets_a_full_board(record):
    honest_league(record)
    rows = board("overall")
    assert list(rows) == HONEST
    assert not any(row.provisional for row in rows.values())


def test_the_verified_view_follows_whom_an_admin_vouches_for(admin_client, record):
    def act(action, name):
        form = {"action": action, "_selected_action": [Player.objects.get(name=name).pk]}
        admin_client.post("/admin/agents/player/", form)
        return {name: row.games for name, row in board(verified=True).items()}

    Player.objects.create(name="Random", kind=Kind.BOT, policy="random")
    honest_league(record)
    record("best", "Random")
    Player.objects.filter(name__in=["good", "fair"]).update(owner=User.objects.create_user("lab"))

    assert act("vouch", "good") == {"best": 9, "good": 4, "fair": 4, "worst": 8, "Random": 1}
    assert act("withdraw", "fair") == {"best": 1, "Random": 1}


def test_others_playing_other_games_do_not_lower_a_rating(record):
    for policy in ("random", "reference"):
        Player.objects.create(name=policy, kind=Kind.BOT, policy=policy)
    for game in GAMES:
        split(record, "model", "random", 17, 3, game=game)
        split(record, "reference", "random", 8, 1, game=game)
    before = board("overall")["model"]
    for game in ("Chess-v0", "Poker-v0", "Othello-v0", "LiarsDice-v0"):
        split(record, "reference", "random", 8, 1, game=game)

    after = board("overall")
    assert list(after) == ["reference", "model", "random"]
    assert after["random"].rating == 50
    assert after["model"].rating == pytest.approx(before.rating, abs=3)
