import random

from hypothesis import given, settings
from hypothesis import strategies as st

from leaderboard.maths.skill import Skill
from matches.matchmaking.pairing import Entry, delay, pair

SEATS = {"solo": 1, "duel": 2, "other": 2, "quartet": 4}


def entry(player, mu=25, sigma=1, waited=0, games=("duel",), **facts):
    return Entry(player, player, dict.fromkeys(games, Skill(mu, sigma)), waited, **facts)


def met(*entries, house=()):
    groups = pair(entries, SEATS, lambda *_: list(house), random.Random(0))
    return [sorted(each.player for each in group.entries) + group.house for group in groups]


def test_equals_and_solo_players_start_at_once():
    assert met(entry(1), entry(2), entry(3, games=["solo"])) == [[1, 2], [3]]


def test_the_delay_grows_with_the_gap_and_shrinks_with_doubt_and_group_size():
    delays = [delay("duel", [entry(1), entry(2, 25 + gap)]) for gap in (0, 3, 6, 9)]
    assert delays == sorted(set(delays))
    assert delay("duel", [entry(1, sigma=8), entry(2, 34)]) < delays[-1]
    assert delay("duel", [entry(1), entry(2), entry(3, 34), entry(4, 34)]) < delays[-1]


def test_any_two_meet_in_the_end():
    assert met(entry(1, -100), entry(2, 200)) == []
    assert met(entry(1, -100, waited=30), entry(2, 200)) == [[1, 2]]
    assert met(entry(1, -100, waited=400, standard=True), entry(2, standard=True)) == [[1, 2]]


def test_standard_models_wait_for_people_and_new_models():
    standards = [entry(player, waited=60, standard=True) for player in (1, 2)]
    assert met(*standards) == []
    assert met(*standards, entry(3, 40)) == [[1, 3]]


def test_an_unsure_rating_gets_the_close_opponent_whose_rating_is_sure():
    newcomer = entry(1, sigma=8, waited=9)
    assert met(newcomer, entry(2, sigma=8), entry(3, 26), entry(4, 45))[0] == [1, 3]


def test_a_rematch_waits_a_moment_for_somebody_else():
    again = entry(1, waited=0.1, just_met={2: 1})
    assert met(again, entry(2)) == []
    assert met(again, entry(2), entry(3, 26)) == [[1, 3]]
    assert met(entry(1, waited=5, just_met={2: 3}), entry(2)) == []


def test_the_house_fills_only_what_waiting_players_cannot():
    assert met(entry(1), house=[8, 9]) == []
    assert met(entry(1, house_may_fill=True), entry(2, 90), house=[8, 9]) == [[1, 2]]
    four = [entry(1, games=["quartet"], house_may_fill=True), entry(2, games=["quartet"])]
    assert met(*four, house=[7, 8, 9]) == [[1, 2, 7, 8]]
    assert met(*four, house=[7]) == []


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 6), st.sets(st.sampled_from(list(SEATS)), min_size=1))))
def test_groups_are_sound_and_leave_no_match_unmade(requests):
    entries = [
        entry(player, player * 9, waited=60, games=sorted(games)) for player, games in requests
    ]
    groups = pair(entries, SEATS, lambda *_: [], random.Random(0))

    seated = [each for group in groups for each in group.entries]
    assert len(seated) == len(set(seated))
    for group in groups:
        assert len({each.player for each in group.entries}) == SEATS[group.game]
        assert all(group.game in each.skills for each in group.entries)
    for game, seats in SEATS.items():
        assert len({e.player for e in entries if e not in seated and game in e.skills}) < seats
