"""Results as other programs publish them. Each file here is made up, in a published shape."""

import io
import json

import pytest

from leaderboard.files.rated import Options
from leaderboard.files.results_file import rate_file
from leaderboard.files.saved_table import BadFile

DUELS = "model_a,model_b,winner\nann,bob,model_a\ncy,ann,model_b\nbob,cy,tie\nbob,cy,model_a\n"
GAMES = [("ann", "bob", 3, 1), ("cy", "ann", 0, 2), ("bob", "cy", 1, 1), ("bob", "cy", 10, 9)]
RANKS = "match,player,rank\n1,ann,1\n1,bob,2\n1,cy,3\n2,cy,1\n2,ann,1\n3,bob,2\n3,ann,1\n"
POINTS = [{"ann": 10, "bob": 9, "cy": -2}, {"cy": 4.5, "ann": 4.5}, {"bob": 0, "ann": 1}]
PGN = """\
% Made up for this test
[Event "One"]
[White "ann"]
[Black "bob"]
[Result "1-0"]

1. e4 {Not 0-1, and not
[White "nobody"]

either} e5 ; 0-1 {
2. Qh5 1-0
[White "cy"] [Black "ann"] [Result "*"] 1. f3 e5 2. g4 Qh4# 0-1

[White "bob"]
[Black "cy"]
[Result "1/2-1/2"]
[White "bob"]
[Black "cy"]
[Result "1-0"]

[White "bob"]
[Black "dee"]
[Result "*"]

1. d4 *

[White "?"]
[Black "cy"]
[Result "1-0"]
"""


def rated(content, **options):
    text = content if isinstance(content, str) else json.dumps(content, indent=1)
    return rate_file(io.BytesIO(text.encode()), Options(**options))


def ratings(content, **options):
    found = rated(content, **options)
    return {
        name: (round(found.fit.rating[at], 6), found.matches[at])
        for at, name in enumerate(found.names)
    }


def notes(content, **options):
    return "\n".join(rated(content, **options).notes)


def with_results(header, *results):
    rows = (f"{one},{other},{cell}" for (one, other, *_), cell in zip(GAMES, results, strict=True))
    return "\n".join([header, *rows])


def with_scores(header, row="{},{},{},{}"):
    return "\n".join([header, *(row.format(*game) for game in GAMES)])


@pytest.mark.parametrize(
    "content",
    [
        PGN,
        with_results("White,Black,Result", "1-0", "0-1", "1/2-1/2", "1-0")
        + "\nann,cy,*\nann,cy,0-0",
        with_results("White,Black,Result", "1 \N{EN DASH} 0", "0:1", "½-½", "+/-"),
        with_results("white_name,black_name,result", "1-0 (mate)", "0F-1F", "0.5-0.5", "1.0-0.0"),
        with_results("White,Black,Result", "1", "0", "0.5", "1.0"),
        with_results("white_id,black_id,winner", "white", "Black wins", "draw", "White"),
        with_results("White,Black,Result", "W+R", "B+6.5", "Draw", "W+T"),
        with_results("player1,player2,result", "win", "loss", "draw", "W"),
        with_results("player1,player2,winner", "1", "2", "tie", "1"),
        with_results("HomeTeam,AwayTeam,FTR", "H", "A", "D", "H"),
        with_results("Team 1,Team 2,Score", "3-1", "0-2", "0-0", "10-9"),
        with_scores("home_team,away_team,home_score,away_score") + "\nann,dee,NA,NA",
        with_scores("HomeTeam,AwayTeam,FTHG,FTAG"),
        with_scores("player_one,player_two,player_one_score,player_two_score"),
        with_scores("model_a;score_a;model_b;score_b", "{0};{2},5;{1};{3},5"),
        with_scores("agent_0,agent_1,reward_0,reward_1,result", "{},{},{},{},checkmate"),
        {"matches": [{"team1": a, "team2": b, "score": {"ft": [x, y]}} for a, b, x, y in GAMES]},
        [
            {"home": {"name": a, "score": x}, "away": {"name": b, "score": y}}
            for a, b, x, y in GAMES
        ],
        [{"game": "hive", a: x / (x + y), b: y / (x + y)} for a, b, x, y in GAMES],
        [{"info": {"TeamNames": [a, b]}, "rewards": [x, y]} for a, b, x, y in GAMES],
        [
            {"players": [a, b], "winner": a if x > y else b if y > x else "tie"}
            for a, b, x, y in GAMES
        ],
    ],
    ids=lambda content: str(content)[:40],
)
def test_duels_in_any_shape_give_the_same_ratings(content):
    assert ratings(content) == ratings(DUELS)


def in_rows(header, row):
    rows = (row.format(m, *seat) for m, match in enumerate(POINTS) for seat in match.items())
    return "\n".join([header, *rows])


@pytest.mark.parametrize(
    "content",
    [
        in_rows("game_id,model,points", "{},{},{}"),
        in_rows("game,team,score", "{},{},{}"),
        in_rows("match,player,points,position", "{},{},{},wing"),
        "p1,score1,p2,score2,p3,score3\nann,10,bob,9,cy,-2\ncy,4,ann,4,,\nbob,0,ann,1,,",
        'match,player,score\n1,ann,"1,200"\n1,bob,950\n1,cy,(2)\n2,cy,1\n2,ann,1\n3,bob,0\n3,ann,1',
        [{"players": [{"name": k, "score": v} for k, v in each.items()]} for each in POINTS],
        [{"id": 7, "scores": each, "moves": [{"player": "ann", "score": 1}]} for each in POINTS],
        [{"agents": list(each), "rewards": list(each.values())} for each in POINTS],
        [{"players": sorted(each), "final_scores": each} for each in POINTS],
        [{"results": {k: {"points": v} for k, v in each.items()}} for each in POINTS],
        {"games": [{"scores": each} for each in POINTS], "players": [{"name": "ann", "wins": 2}]},
        "\n".join(json.dumps({"ranks": {k: -v for k, v in each.items()}}) for each in POINTS),
    ],
    ids=lambda content: str(content)[:40],
)
def test_points_in_any_shape_give_the_ratings_of_their_ranks(content):
    assert ratings(content) == ratings(RANKS)


def test_columns_that_are_not_known_can_be_named():
    nested = [{"cars": list(each), "laps": list(each.values())} for each in POINTS]
    assert ratings(nested, columns={"player": "car", "score": "lap"}) == ratings(RANKS)
    columns = {"first": "us", "second": "them", "first_score": "for", "second_score": "against"}
    assert ratings(with_scores("us,them,for,against"), columns=columns) == ratings(DUELS)


def test_numbers_of_wins_count_as_that_many_duels():
    series = "home,away,home_wins,away_wins,draws\nann,bob,1,0,0\ncy,ann,0,1,0\nbob,cy,1,0,1"
    assert ratings(series) == ratings(DUELS)
    shares = ratings([{"ann": 0.75, "bob": 0.25}], scores="wins", prior=0)
    assert shares == {"ann": (0.549306, 1), "bob": (-0.549306, 1)}


def test_a_player_in_several_seats_is_not_compared_with_itself():
    matches = [{"players": ["ann", "bob", "ann"], "scores": [2, 1, 3]}]
    assert ratings(matches)["ann"][0] > 0
    alone = {"players": ["cy", "cy"], "scores": [0, 1]}
    assert ratings([*matches, alone]) == ratings(matches)


def test_a_file_may_hold_one_match():
    match = {"players": [{"name": "ann", "score": 1, "errors": 0}, {"name": "bob", "score": 0}]}
    assert ratings(match) == ratings("winner,loser\nann,bob")


def test_one_game_of_a_file_of_duels_can_be_rated():
    both = "game,white,black,result\nGo,ann,bob,1-0\nHex,cy,bob,1-0"
    assert set(ratings(both, game="go")) == {"ann", "bob"}


A_AND_B = "model_a,model_b,winner\nA,B,a\nB,A,b\nB,A,b\n"
SEATED = "match,position,player,points\n1,0,ann,1\n1,1,bob,5\n2,0,ann,2\n2,1,bob,3\n"
RESULTS = "white,black,result\nann,bob,1\nbob,ann,0\n"
DOTTED = "match;player;score\n1;ann;1.200\n1;bob;950\n"
BLANK = "model_a,model_b,winner\nann,bob,ann\nbob,ann,\n"
CRASHED = [{"agents": ["ann", "bob"], "rewards": each} for each in ([0, 1], [0, None], [0, None])]
COLOURED = "player1,player2,white,black,result\nann,bob,bob,ann,1-0\n"


@pytest.mark.parametrize(
    ("content", "message", "options", "best"),
    [
        (A_AND_B, "line 3: .* --winner-is side", {"winner_is": "side"}, "A"),
        (A_AND_B, "--winner-is name", {"winner_is": "name"}, "B"),
        (SEATED, "--score-column 'points'", {"columns": {"score": "points"}}, "bob"),
        (SEATED, "--rank-column 'position'", {"columns": {"rank": "position"}}, "ann"),
        (RESULTS, "--winner-is score", {"winner_is": "score"}, "ann"),
        (RESULTS, "--winner-is index", {"winner_is": "index"}, "bob"),
        (DOTTED, "line 2: '1.200' could be 1.2 or 1200", {"decimal": "comma"}, "ann"),
        (DOTTED, "--decimal point", {"decimal": "point"}, "bob"),
        (BLANK, "line 3: .* --empty tie", {"empty": "tie"}, "ann"),
        (CRASHED, "line 12: .* --empty loss", {"empty": "loss"}, "ann"),
        (CRASHED, "--empty skip", {"empty": "skip"}, "bob"),
        (
            COLOURED,
            "--first-column 'white' --second-column 'black'",
            {"columns": {"first": "white", "second": "black"}},
            "bob",
        ),
    ],
)
def test_two_readings_are_refused_with_the_option_that_settles_them(
    content, message, options, best
):
    with pytest.raises(BadFile, match=message):
        rated(content)
    found = ratings(content, **options)
    assert max(found, key=found.get) == best
    assert found[best][0] > 0


def test_the_rest_of_a_file_can_show_whether_a_is_a_side_or_a_name():
    assert ratings(A_AND_B + "C,D,a\n")["A"][0] > 0
    assert ratings(A_AND_B + "C,D,C\n")["A"][0] < 0


def test_a_column_for_the_players_own_result_is_not_passed_over_for_the_seat():
    for heading, first, second in (("result", "loss", "win"), ("winner", "bob", "bob")):
        with pytest.raises(BadFile, match=f"--score-column '{heading}'"):
            rated(f"match,position,player,{heading}\n1,0,ann,{first}\n1,1,bob,{second}")


def test_the_reading_that_was_taken_is_noted():
    assert "position was read as the finishing place" in notes(RANKS.replace("rank", "position"))
    assert notes(RANKS.replace("rank", "position"), columns={"rank": "position"}) == ""
    race = "match,player,position,points\n1,ann,1,25\n1,bob,2,0\n1,cy,3,0"
    assert "other ratings come with --score-column 'points'" in notes(race)
    assert ratings(race)["bob"] > ratings(race)["cy"]
    shoot_out = "home,away,home_score,away_score,winner\nann,bob,1,1,bob"
    assert "--first-score-column 'home_score'" in notes(shoot_out)
    assert ratings(shoot_out)["bob"][0] > 0
    golf = "match,player,score\n1,ann,68\n1,bob,72"
    assert "--scores lower" in notes(golf)
    assert ratings(golf, scores="lower")["ann"][0] > 0
    assert "left out: 2" in notes(PGN)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PGN.replace('[Black "dee"]\n', ""), "line 21: this game has no Black tag"),
        (PGN.replace('"dee"', "dee"), "line 22: a tag must look like"),
        (PGN.replace("Qh5 1-0", "Qh5 0-1"), "line 2: Result is 1-0, but the moves end in 0-1"),
        (PGN.replace("either}", "either") + "{}", "line 7: a comment is not closed"),
        (with_scores("home,away,home_score,away_score") + "\nann,bob,x,1", "line 6: home_score is"),
        (with_results("home,away,winner", "ann", "ann", "tie", "bbo"), "line 5: winner is 'bbo'"),
        ([{"players": ["a", "b"], "scores": [1]}], "line 2: there are 2 players, but 1 value"),
        ([{"scores": {"a": 1, "b": 0}}, {"id": 2}], "line 8: this match lists no players"),
        ({"n": 1, "games": [{"white": "a", "black": "b", "result": "c"}]}, "line 4: result is 'c'"),
        ([{"players": ["a", "b"], "winner": n} for n in (0, 1)], "same for all players"),
        ([{"ann": 1, "bob": 0, "turns": 12}], "found no header"),
        ("Round,Black,Result\n1,ann,1-0", "line 1: the header lacks the opponent of Black"),
        ([{"players": [{"score": 1}, {"name": "b", "score": 0}]}], "line 2: player is empty"),
        ([{"us": "ann", "them": "bob", "w": 1, "l": 0}], "found no header"),
        ([{"ann": 1, "bob": 0}, {"ann": 1, "bob": 0, "turns": 9}], "line 6: the keys are players"),
    ],
)
def test_a_fault_is_named_with_its_line(content, message):
    with pytest.raises(BadFile, match=message):
        rated(content)


def test_results_under_old_rules_are_kept_apart():
    header = "match_id,game,seat,player,team,role,rank,counted,outdated\n"
    old = "1,Nim,0,ann,0,,0,true,true\n1,Nim,1,bob,1,,1,true,true\n"
    new = "2,Nim,0,cy,0,,0,true,false\n2,Nim,1,bob,1,,1,true,false\n"
    assert ratings(header + old + new) == ratings(header + new)
    assert "old rules or judges, left out: 1" in notes(header + old + new)
    assert set(ratings(header + old)) == {"ann", "bob"}
