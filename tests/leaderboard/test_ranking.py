import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leaderboard import rules
from leaderboard.maths import elo, ranks, seats, strengths
from leaderboard.maths.ranking import HUMANITY, Entrant, Game, Ranking

GAMES = dict.fromkeys("abcdef", 1.0)
RANDOM, REFERENCE = Entrant("random", house=True), Entrant("reference", house=True)
HONEST = ["best", "good", "fair", "worst"]


class League:
    def __init__(self, **entrants):
        self.entrants = {"random": RANDOM, "reference": REFERENCE} | entrants
        self.names, self.tables, self.matches = [], {}, itertools.count()

    def play(self, *names, game="a", times=1, left=None):
        """Names come best first. Seats alternate, so that no seat has an advantage."""
        self.names += [name for name in dict.fromkeys(names) if name not in self.names]
        for match in itertools.islice(self.matches, times):
            table = np.zeros(len(names), list(seats.COLUMNS.items()))
            table["match_id"], table["player"] = match, list(map(self.names.index, names))
            table["team"] = table["rank"] = range(len(names))
            table["seat"] = (table["rank"] + match) % len(names)
            table["outcome"] = 2 * (table["rank"] > 0)
            table["at_fault"] = [name == left for name in names]
            table["witnessed"] = ~table["at_fault"] & (left is not None)
            table["counted"] = True
            self.tables.setdefault(game, []).append(table)

    def series(self, one, other, wins, losses, games="a"):
        for game in games:
            self.play(one, other, game=game, times=wins)
            self.play(other, one, game=game, times=losses)

    def board(self, game=None, **view):
        entrants = {at: self.entrants.get(name, Entrant()) for at, name in enumerate(self.names)}
        games = {
            name: Game(np.concatenate(tables), entrants, seats.View(**view))
            for name, tables in self.tables.items()
            if tables and game in (None, name)
        }
        rows = Ranking(games, entrants, single=bool(game)).board({game: 1} if game else GAMES)
        names = dict(enumerate(self.names)) | {HUMANITY: "Humanity"}
        return {names[row.player]: row.figures | row.sums for row in rows}


def width(row):
    return row["high"] - row["low"]


def ranked(board):
    return [name for name, row in board.items() if row["section"] < rules.FIRST_PROVISIONAL]


def four_honest(rounds=1):
    league = League()
    for better, worse in itertools.combinations(HONEST, 2):
        league.series(better, worse, 2 * rounds, rounds)
    return league


def test_the_reference_bot_stands_above_the_random_bot_that_plays_more_games():
    league = League()
    league.series("reference", "random", 8, 1, games="ab")
    league.series("model", "random", 3, 3, games="cdef")
    board = league.board()
    assert next(iter(board)) == "reference"
    assert board["random"]["rating"] == 50


def test_a_rating_is_the_chance_of_beating_the_random_bot():
    league = League()
    league.series("model", "random", 170, 30, games=GAMES)
    assert league.board()["model"]["rating"] == pytest.approx(85, abs=1.5)
    assert league.board("a")["model"]["rating"] == pytest.approx(math.log(85 / 15), abs=0.05)


def test_bots_playing_other_games_do_not_lower_a_model():
    league = League()
    league.series("model", "random", 34, 6, games="ab")
    before = league.board()["model"]["rating"]
    league.series("reference", "random", 45, 5, games="cdef")
    assert league.board()["model"]["rating"] == pytest.approx(before, abs=2)


def test_an_unplayed_game_widens_the_interval_and_does_not_lower_the_estimate():
    league = League()
    league.series("broad", "random", 15, 5, games=GAMES)
    league.series("narrow", "random", 30, 10, games="abc")
    board = league.board()
    assert board["narrow"]["rating"] == pytest.approx(board["broad"]["rating"], abs=2)
    assert board["narrow"]["lead_margin"] > board["broad"]["lead_margin"]


def test_a_game_played_a_hundred_times_as_often_weighs_the_same():
    league = League()
    league.series("model", "random", 1500, 500, games="a")
    league.series("model", "random", 5, 15, games="b")
    assert league.board()["model"]["rating"] == pytest.approx(50, abs=5)


def test_one_game_cannot_win_the_board():
    league = League()
    league.series("broad", "random", 12, 8, games=GAMES)
    league.series("specialist", "random", 200, 0)
    assert list(league.board()) == ["broad", "random", "specialist"]
    assert ranked(league.board()) == ["broad", "random"]
    assert ranked(league.board("a"))[0] == "specialist"


@pytest.mark.parametrize("rounds", [1, 4])
@pytest.mark.parametrize("first", ["nothing", "each other", "a bot"])
@pytest.mark.parametrize("game", [None, "a"])
def test_wins_against_throwaways_buy_no_rank(first, game, rounds):
    league = four_honest(rounds)
    league.play("worst", "mine")
    throwaways = [f"throwaway {number}" for number in range(24)]
    for one, other in itertools.pairwise(throwaways):
        if first == "each other":
            league.series(one, other, 6, 6)
        elif first == "a bot":
            league.play(one, "random")
    for name in throwaways:
        league.play("mine", name)
    board = league.board(game)
    by_rating = sorted([*HONEST[:3], "mine"], key=lambda name: -board[name]["rating"])
    assert by_rating == [*HONEST[:3], "mine"]
    assert "mine" not in ranked(board)


@pytest.mark.parametrize("game", [None, "a"])
def test_a_larger_group_of_newcomers_changes_nothing_for_the_others(game):
    league = League()
    for better, worse in itertools.combinations(HONEST[:3], 2):
        league.series(better, worse, 4, 2, games="ab")
    before = league.board(game)
    for name in "xyz":
        league.play("mine", name, times=20)
    after = league.board(game)
    assert ranked(after) == HONEST[:3]
    for name, row in before.items():
        assert after[name] == pytest.approx(row, abs=0.01)


def test_a_lab_with_no_bots_and_no_admin_gets_a_full_board():
    league = League()
    models = [f"model {number}" for number in range(8)]
    for better, worse in itertools.combinations(models, 2):
        league.series(better, worse, 3, 1, games="ab")
    assert ranked(league.board()) == ranked(league.board("a")) == models
    assert not any(row["anchored"] for row in league.board().values())


def test_two_models_alone_get_a_board():
    league = League()
    league.series("one", "other", 8, 4)
    assert ranked(league.board("a")) == ["one", "other"]


def test_the_clean_view_counts_an_error_against_its_maker_alone():
    league = League()
    league.series("lucky", "random", 6, 6)
    league.series("leaver", "random", 6, 6)
    league.play("lucky", "leaver", times=10, left="leaver")
    plain, clean = league.board("a"), league.board("a", clean=True)
    assert (plain["lucky"]["wins"], clean["lucky"]["wins"], clean["lucky"]["games"]) == (16, 6, 12)
    assert clean["lucky"]["rating"] == pytest.approx(0, abs=0.01)
    assert clean["leaver"]["losses"] == 16
    assert clean["leaver"]["rating"] < -0.7


def test_the_verified_view_keeps_matches_against_house_and_vouched_players():
    league = League(known=Entrant(vouched=True))
    league.series("mine", "random", 5, 5)
    league.series("mine", "known", 2, 2)
    league.series("known", "random", 5, 5)
    league.series("feeder", "random", 10, 0)
    league.play("mine", "feeder", times=50)
    board = league.board("a", verified=True)
    assert (board["mine"]["games"], board["known"]["games"]) == (14, 10)
    assert board["mine"]["rating"] == pytest.approx(0, abs=0.1)


def test_people_are_also_rated_as_one_without_moving_anybody():
    people = {f"person {number}": Entrant(person=True) for number in range(20)}
    league = League(**people)
    for number, name in enumerate(people):
        league.play(*(name, "random")[:: 1 if number < 16 else -1])
    league.play("person 0", "person 1")
    humanity = league.board("a")["Humanity"]
    assert ranked(league.board("a")) == ["Humanity", "random"]
    assert humanity["rating"] == pytest.approx(math.log(16 / 4), abs=0.25)


def test_a_bots_matches_against_its_own_copies_are_not_counted():
    league = League()
    league.play("random", "random", times=5)
    league.play("model", "random", "random")
    assert league.board("a")["random"]["games"] == 1


def test_players_past_the_core_are_rated_against_it(monkeypatch):
    league = four_honest(rounds=10)
    league.series("late", "good", 12, 4)
    whole = league.board("a")
    monkeypatch.setattr(strengths, "CORE_PLAYERS", 4)
    split = league.board("a")
    assert ranked(split) == ranked(whole)
    gaps = [board["late"]["rating"] - board["good"]["rating"] for board in (whole, split)]
    assert gaps[1] == pytest.approx(gaps[0], abs=0.1)
    assert width(split["late"]) == pytest.approx(width(whole["late"]), rel=0.2)


NAMES = st.sampled_from(["random", "reference", "person", "known", *"uvwxyz"])
SERIES = st.tuples(
    st.lists(NAMES, min_size=2, max_size=4),
    st.sampled_from("abc"),
    st.sampled_from([1, 1, 2, 30]),
    st.booleans(),
)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(SERIES, min_size=1, max_size=12), st.sampled_from(seats.VIEWS))
def test_any_history_gives_finite_ratings_inside_intervals_with_a_width(history, view):
    league = League(person=Entrant(person=True), known=Entrant(vouched=True))
    for names, game, times, left in history:
        league.play(*names, game=game, times=times, left=names[-1] if left else None)
    for row in league.board(history[0][1], **vars(view)).values():
        assert -20 < row["low"] < row["rating"] - 0.001 < row["high"] < 20
    for row in league.board(**vars(view)).values():
        assert 0 < row["low"] < row["rating"] < row["high"] < 100


def test_a_lead_over_the_random_bot_is_only_as_sure_as_the_link_to_it():
    league = League(a=Entrant(vouched=True), b=Entrant(vouched=True))
    league.series("a", "b", 100, 100)
    league.series("b", "random", 2, 2)
    row = league.board("a")["a"]
    assert row["lead_margin"] > 1.5 * width(row) / 2


def test_many_wins_over_a_player_whom_one_match_measures_earn_no_rank():
    league = four_honest(3)
    league.play("worst", "link")
    league.series("link", "far", 15, 15)
    board = league.board("a")
    assert board["far"]["credited"] >= rules.PROVISIONAL_MATCHES
    assert set(ranked(board)) == set(HONEST)


@pytest.mark.parametrize("reward", [-1, 1])
def test_a_solo_score_is_ranked_from_ten_matches_and_its_interval_stays_on_the_scale(reward):
    league = League()
    league.play("ten", times=10)
    league.play("nine", times=9)
    for table in league.tables["a"]:
        table["reward"] = reward
    board = league.board("a")
    assert ranked(board) == ["ten"]
    assert -1 <= board["ten"]["low"] < board["ten"]["high"] <= 1


def test_a_lead_is_shown_in_elo_points_between_the_ends_of_its_interval():
    shown = elo.figures(math.log(10), math.log(10) / 4)
    assert shown == pytest.approx({"elo": 400, "elo_low": 300, "elo_high": 500})


def test_a_place_comes_with_the_best_and_the_worst_that_its_section_allows():
    found = ranks.ranks_of([(7, 0, 5, 9), (8, 0, 4, 6), (9, 0, 1, 2), (6, 3, 0, 9)])
    assert found == {7: (1, 1, 2), 8: (2, 1, 2), 9: (3, 3, 3), 6: (1, 1, 1)}
