"""Whose live ratings a match moves, and in what order."""

import pytest
from django.utils import timezone

from agents.models import Kind, Player
from leaderboard import recording
from leaderboard.maths.skill import Skill, rate
from leaderboard.models import OPEN, Ladder, Rating, Result

NEW = Skill()


@pytest.fixture
def results(db):
    """Make a match's results, not yet stored, from each player's rank."""

    def results(match, teams=None, ladder=OPEN, **ranks):
        return [
            Result(
                ladder_id=ladder,
                match_id=match,
                game="Nim-v0",
                player=Player.objects.get_or_create(name=name, kind=Kind.REMOTE)[0],
                seat=seat,
                seats=len(ranks),
                team=teams[seat] if teams else seat,
                rank=rank,
                reward=-1 if rank else 1,
                outcome="loss" if rank else "win",
                ended_at=timezone.now(),
            )
            for seat, (name, rank) in enumerate(ranks.items())
        ]

    return results


def test_a_seat_that_does_not_count_keeps_its_rating(results):
    stayed, left = results(1, stayed=0, left=1)
    stayed.counted = False
    recording.record("Nim-v0", [stayed, left])

    ratings = {each.player.name: each for each in Rating.objects.all()}
    assert (ratings["stayed"].mu, ratings["stayed"].games, stayed.change) == (NEW.mu, 0, 0)
    assert (ratings["left"].mu, ratings["left"].games) == (pytest.approx(20.604, abs=5e-4), 1)


@pytest.mark.parametrize(
    ("teams", "sizes", "ranks"), [([0, 1, 1], [1, 2], [0, 1]), ([0, 1, 2], [1, 1, 1], [0, 1, 1])]
)
def test_partners_are_rated_as_one_side_and_rivals_who_tie_apart(results, teams, sizes, ranks):
    recording.record("Nim-v0", played := results(1, teams, a=0, b=1, c=1))
    expected = rate([[NEW] * size for size in sizes], ranks)
    assert [(each.mu, each.sigma) for each in played] == [s for side in expected for s in side]


def test_matches_that_end_together_are_rated_in_order_and_each_on_its_ladder(results):
    Ladder.objects.create(slug="side", name="Side")
    first, second = results(1, a=0, b=1), results(2, a=1, b=0)
    apart = results(3, ladder="side", a=0, b=1)
    recording.record_together([("Nim-v0", each) for each in (first, apart, second)])

    assert [each[0].mu_before for each in (first, apart, second)] == [NEW.mu, NEW.mu, first[0].mu]
    stored = Rating.objects.filter(player__name="a").values_list("ladder", "mu", "solo")
    assert set(stored) == {(OPEN, second[0].mu, False), ("side", apart[0].mu, False)}
