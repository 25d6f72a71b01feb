"""The ladder's pairing, in a simulation in which each agent plays one match at a time."""

import itertools
import random
from collections import Counter, defaultdict

import pytest

from competitions.matchmaking.steering import LONGEST_HOLD_SECONDS, Field, Waiting, steer

SEATS = {"blotto": 2, "ipd": 3, "codenames": 4, "mafia": 6}
THREE = ["blotto", "ipd", "codenames"]


def simulate(agents, seed, seconds=20_000, least=10):
    """`agents` has each one's team and games. A match takes 1 to 10 minutes."""
    rng, played, groups = random.Random(seed), Counter(), []
    free_at = {player: rng.uniform(0, 120) for player in range(len(agents))}
    for now in range(0, seconds, 20):
        waiting = [
            Waiting(player, player, *agents[player], waited=now - since)
            for player, since in free_at.items()
            if since <= now
        ]
        busy = defaultdict(set)
        for player, (team, games) in enumerate(agents):
            for game in games if free_at[player] > now else ():
                busy[game].add(team)
        for group in steer(waiting, Field(SEATS, dict.fromkeys(SEATS, least), played, busy), rng):
            groups.append(group)
            ends = now + rng.uniform(60, 600)
            free_at |= {member.player: ends + rng.uniform(0, 30) for member in group.members}
    return played, groups


@pytest.mark.parametrize("seed", range(3))
def test_eight_agents_that_queue_for_three_games_play_them_evenly(seed):
    played, _ = simulate([(team, THREE) for team in range(8)], seed)
    for player in range(8):
        counts = [played[player, game] for game in THREE]
        assert min(counts) >= 10
        assert max(counts) - min(counts) <= 5


def test_a_game_for_six_fills_though_its_players_would_play_one_for_two():
    agents = [(player // 2, ["blotto", "mafia"]) for player in range(14)]
    played, groups = simulate(agents, 0)
    assert all(played[player, "mafia"] >= 10 for player in range(14))
    assert all(len({each.team for each in group.members}) == SEATS[group.game] for group in groups)


def test_a_game_that_too_few_teams_play_holds_nobody_up():
    played, groups = simulate([(player // 2, THREE) for player in range(6)], 0)
    assert {group.game for group in groups} == {"blotto", "ipd"}
    assert all(played[player, "ipd"] >= 10 for player in range(6))


def test_everybody_meets_everybody():
    _, groups = simulate([(team, THREE) for team in range(8)], 0)
    met = {
        two
        for g in groups
        for two in itertools.combinations(sorted(m.player for m in g.members), 2)
    }
    assert len(met) == 28


@pytest.mark.parametrize(("waited", "games"), [(60, []), (LONGEST_HOLD_SECONDS, ["blotto"])])
def test_a_ticket_waits_only_so_long_for_the_game_that_it_lacks(waited, games):
    waiting = [Waiting(each, each, each, ["blotto", "ipd"], waited) for each in (0, 1)]
    ladder = Field(SEATS, dict.fromkeys(SEATS, 5), Counter(), {"ipd": {2}})
    assert [group.game for group in steer(waiting, ladder, random.Random(0))] == games
