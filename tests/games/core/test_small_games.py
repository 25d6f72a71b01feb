import pytest
import textarena

from tests.harness.tables import assert_secrets_kept, bot_match, table_after


@pytest.mark.parametrize(
    "game", ["TicTacToe-v0", "ConnectFour-v0", "Othello-v0", "SimpleTak-v0", "Nim-v0", "PigDice-v0"]
)
def test_an_uncorrected_game_says_exactly_what_the_library_says(game):
    steps = [step for _, step in bot_match(game, seed=3)]
    plain = textarena.make(f"{game}-raw")
    plain.reset(num_players=2, seed=3)
    for step in steps[1:]:
        plain.step(step.action)

    assert [message[:2] for step in steps for message in step.messages] == plain.state.logs
    assert dict(enumerate(steps[-1].rewards)) == plain.close()[0]


def test_a_called_kuhn_bet_doubles_the_pot():
    _, bet = table_after("KuhnPoker-v0", "[bet]")
    _, called = table_after("KuhnPoker-v0", "[bet]", "[call]")
    assert bet.views["public"]["pot"] == 3
    assert "pot of 4 chips" in str(called.messages)
    assert sorted(called.views["public"]["scores"]) == [-3, 1]  # The next antes are in.


def test_kuhn_deals_no_round_after_the_last():
    _, step = table_after("KuhnPoker-v0", *["[bet]", "[fold]"] * 3)
    assert (step.rewards, step.views["public"]["scores"]) == ([-1, 1], [-1, 1])
    assert "Starting round" not in str(step.messages)


@pytest.mark.parametrize(
    ("bid", "invalid"),
    [("3, 1", ""), ("2, 6", ""), ("2, 5", "illegal"), ("1, 6", "illegal"), ("11, 6", "illegal")],
)
def test_which_liars_dice_bids_are_higher(bid, invalid):
    assert table_after("LiarsDice-v0", "[Bid: 2, 5]", f"[Bid: {bid}]")[1].invalid == invalid


def test_whatever_a_seat_with_no_othello_move_says_is_a_pass():
    stuck = next(
        table
        for seed in range(50)
        for table, step in bot_match("Othello-v0-tiny", seed)
        if step.to_move is not None and table.rules.legal_moves() == ["[pass]"]
    )
    step = stuck.play("I have no valid moves, so I must skip.")
    assert (step.action, step.invalid) == ("[pass]", "")


def test_a_kuhn_card_is_secret():
    def change(rules, viewer):
        cards = rules.data["player_cards"]
        (spare,) = {0, 1, 2} - set(cards.values())
        cards[int(viewer == 0)] = spare

    assert_secrets_kept("KuhnPoker-v0", change)


def test_liars_dice_are_secret():
    def change(rules, viewer):
        for seat in set(rules.seats) - {viewer}:
            rules.data["dice_rolls"][seat] = [die % 6 + 1 for die in rules.data["dice_rolls"][seat]]

    assert_secrets_kept("LiarsDice-v0", change, seats=3)


def test_mafia_roles_night_phases_and_night_votes_are_secret():
    def change(rules, viewer):
        roles, phases = rules.env.player_roles, list(type(rules.env.phase))[:3]
        allied = roles.get(viewer) == "Mafia"
        unknown = [s for s in rules.seats if s != viewer and not (allied and roles[s] == "Mafia")]
        roles.update(zip(unknown, [roles[seat] for seat in unknown[1:] + unknown[:1]], strict=True))
        if rules.turn_is_secret() and viewer != rules.to_move:
            rules.env.phase = phases[phases.index(rules.env.phase) - 1]
            rules.data["votes"][unknown[0]] = rules.data["pending_elimination"] = unknown[1]

    assert_secrets_kept("SecretMafia-v0", change)


def test_pig_dice_shows_each_roll_and_what_a_hold_banks():
    """The conformance check cannot, since both of its moves may change nothing."""
    table, _ = table_after("PigDice-v0")
    for _ in range(8):
        seat, before = table.rules.to_move, table.rules.view(None)
        table.play("[roll]")
        rolled = table.rules.view(None)
        if rolled["last_roll"] == 1:
            assert (rolled["rolls"], rolled["scores"]) == ([], before["scores"])
            continue
        assert rolled["rolls"] == [rolled["turn_total"]] == [rolled["last_roll"]]
        table.play("[hold]")
        banked = table.rules.view(None)["scores"][seat] - before["scores"][seat]
        assert banked == rolled["last_roll"]
    assert any(table.rules.view(None)["scores"])
