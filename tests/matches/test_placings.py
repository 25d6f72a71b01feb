"""Which results count, and as what."""

import pytest

from agents import house
from leaderboard.models import Rating, Result
from matches.actions import ending, saving
from matches.actions.moving import submit_move


def end_with(match, rewards):
    with saving.locked(match.pk) as stored:
        ending.finish(stored, rewards, "It is over.")
    match.refresh_from_db()


@pytest.fixture
def codenames(new_match):
    house.sync_bots()
    return new_match("Codenames-v0")


def give_a_clue(match):
    submit_move(match.seats.get(number=0), 1, "[zebrafish 1]")


@pytest.mark.parametrize("rewards", [[-1, -1, 1, 1], [1, 1, -1, -1]])
def test_the_partner_of_a_seat_that_a_bot_played_is_not_rated(codenames, rewards):
    ending.leave(codenames.seats.get(number=0))
    give_a_clue(codenames)
    end_with(codenames, rewards)

    assert [*Result.objects.order_by("seat").values_list("counted", flat=True)] == [1, 0, 1, 1]
    assert Rating.objects.get(player=codenames.seats.get(number=1).player).games == 0
    assert "teammates are not rated" in codenames.reason


def test_nor_is_the_partner_of_a_house_model_whose_budget_ran_out(codenames):
    ending.hand_seat_to_bot(codenames.pk, 0, "A hosted model's budget ran out.", "")
    give_a_clue(codenames)
    end_with(codenames, [-1, -1, 1, 1])
    assert not Result.objects.filter(counted=True).exists()


def test_leaving_after_ones_last_move_spares_a_partner_nothing(codenames):
    give_a_clue(codenames)
    ending.leave(codenames.seats.get(number=0))
    end_with(codenames, [-1, -1, 1, 1])
    assert Result.objects.filter(counted=True).count() == 4


@pytest.mark.parametrize(
    ("game", "reward", "outcome"),
    [
        ("Blackjack-v0", 0.6, "win"),
        ("Blackjack-v0", 0.4, "loss"),
        ("UltimateTexasHoldem-v0", 0.55, "win"),
        ("UltimateTexasHoldem-v0", 0.5, "draw"),
        ("Set-v0", 0.95, "win"),
        ("AgeUp-v0", 0.8, "win"),
        ("Wordle-v0", 0.8, "loss"),
    ],
)
def test_a_game_for_a_score_is_won_above_par_and_pages_give_the_score(
    new_match, client, game, reward, outcome
):
    match = new_match(game)
    end_with(match, [reward])

    seat = match.seats.get()
    assert (seat.outcome, Result.objects.get().outcome) == (outcome, outcome)
    for page in (f"/matches/?player={seat.player.slug}", seat.player.get_absolute_url()):
        assert f"Scored {reward:.2f}" in client.get(page).text
