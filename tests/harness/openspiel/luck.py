"""Games with dice, cards or hidden ships. OpenSpiel is dealt whatever our match has dealt."""

import re

from arena_games.engines.openspiel import load
from arena_games.families.poker.hand import codes
from arena_games.rules.squares import holding
from tests.harness.openspiel import numbered, play, signs


def _dealt(name, outcomes):
    state = load(name).new_initial_state()
    for outcome in outcomes:
        state.apply_action_with_legality_check(outcome)
    return state


def pig(table, rng):
    state = _dealt(f"pig(winscore={table.view(0)['target']})", ())
    while (seat := table.to_move) is not None:
        view = table.view(seat)
        moves = {["[roll]", "[hold]"][action]: action for action in state.legal_actions()}
        must_hold = view["scores"][seat] + view["turn_total"] >= view["target"]
        assert (seat, [*moves]) == (state.current_player(), table.legal_moves()[must_hold:])
        step = play(table, move := "[hold]" if must_hold or rng.random() < 0.2 else "[roll]")
        state.apply_action(moves[move])
        if move == "[roll]":
            state.apply_action(table.view(seat)["last_roll"] - 1)
        assert table.view(seat)["scores"] == [*map(int, re.findall(r"\d+", str(state))[:2])]
    if not state.is_terminal():
        assert "turn limit" in step.reason
        return 0
    assert table.rewards == state.returns()
    return 1


def kuhn_poker(table, rng):
    chips = [0, 0]
    while (opener := table.to_move) is not None:
        seats = opener, 1 - opener
        state = _dealt("kuhn_poker", ["JQK".index(*table.view(seat)["hand"]) for seat in seats])
        while not state.is_terminal():
            moves = ["[fold]", "[call]"] if 1 in state.history()[2:] else ["[check]", "[bet]"]
            assert (table.to_move, table.legal_moves()) == (seats[state.current_player()], moves)
            state.apply_action(action := rng.choice(state.legal_actions()))
            play(table, moves[action])
        gains = [state.player_return(seats.index(seat)) for seat in (0, 1)]
        assert table.view(0)["last_hand"]["gains"] == gains
        chips = [chips[seat] + gains[seat] for seat in (0, 1)]
    assert table.rewards == signs(chips)
    return 1


def liars_dice(table, rng):
    """OpenSpiel's top face is wild and its hands are equal, so it gets dice with eight faces.

    No eight is thrown, and sevens, on which nobody bids, stand in for the dice that were lost.
    """
    rounds, most = 0, max(table.view(0)["dice_left"])
    while (opener := table.to_move) is not None:
        before = table.view(0)["dice_left"]
        seats = opener, 1 - opener
        dice = [
            face - 1 for seat in seats for face in [*table.view(seat)["hand"], *[7] * most][:most]
        ]
        state = _dealt(f"liars_dice(numdice={most},dice_sides=8)", dice)
        while not state.is_terminal():
            theirs = numbered(state)
            moves = {"[Call]": theirs.pop("Liar")} if "Liar" in theirs else {}
            for name, action in theirs.items():
                quantity, face = map(int, name.split("-"))
                if face <= 6 and quantity <= sum(before):
                    moves[f"[Bid: {quantity}, {face}]"] = action
            assert (table.to_move, table.legal_moves()) == (seats[state.current_player()], [*moves])
            play(table, move := rng.choice([*moves][:6]))  # High bids would all be false.
            state.apply_action(moves[move])
        before[seats[state.returns().index(-1)]] -= 1
        assert table.view(0)["dice_left"] == before
        rounds += 1
    assert [reward == 1 for reward in table.rewards] == [left > 0 for left in before]
    return rounds


def holdem(table, rng):
    """Each hand is a game of its own, which begins with our stacks."""
    env, hands = table.rules.env, 0
    while table.to_move is not None and min(env.chips[seat] for seat in env.hand.order) > 20:
        hand, chips = env.hand, list(env.chips)
        seats, count = hand.order, len(hand.order)
        blinds, first = ("20 10", 2) if count == 2 else ("10 20" + " 0" * (count - 2), 3)
        cards = [*(card for seat in seats for card in hand.holes[seat]), *hand.runout]
        deck = [
            "23456789TJQKA".index(rank) * 4 + "cdhs".index(suit) for rank, suit in _pairs(cards)
        ]
        state = load(
            f"universal_poker(betting=nolimit,bettingAbstraction=fullgame,numPlayers={count},"
            f"blind={blinds},firstPlayer={first} 1 1 1,numRounds=4,numSuits=4,numRanks=13,"
            f"numHoleCards=2,numBoardCards=0 3 1 1,stack={' '.join(str(chips[s]) for s in seats)})"
        ).new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action_with_legality_check(deck.pop(0))
            elif env.hand is not hand or table.to_move != seats[state.current_player()]:
                # Only OpenSpiel asks a seat to check when everybody else is all-in.
                assert sum(hand.stacks[seat] > 0 for seat in hand.live) <= 1 or hand.over
                assert 0 not in state.legal_actions()
                state.apply_action(1)
            else:
                _bet_in_both(table, state, chips[table.to_move], rng)
        gains = {seat: hand.stacks[seat] - chips[seat] for seat in seats}
        assert hand.over  # OpenSpiel splits an odd chip, where we give it to one of the winners.
        assert all(abs(gains[s] - state.player_return(n)) < 1 for n, s in enumerate(seats))
        hands += 1
    return hands


def _pairs(cards):
    return re.findall("(.)(.)", codes(cards))


def _bet_in_both(table, state, chips, rng):
    """OpenSpiel's bet counts a seat's chips in the whole hand, and ours those of one street."""
    hand, theirs = table.rules.env.hand, state.legal_actions()
    earlier = chips - hand.stack_of(hand.actor) - hand.bets[hand.actor]
    raises = [action - earlier for action in theirs if action > 1]
    assert (0 in theirs) == ("[Fold]" in table.legal_moves())
    limits = hand.bet_limits()
    ours = [*range(limits[0], limits[1] + 1)] if limits else []
    if all(map(hand.stack_of, hand.live)):
        assert ours == raises, str(state)
    else:  # After a short all-in, OpenSpiel takes smaller raises, and from seats that have acted.
        assert ours == raises[len(raises) - len(ours) :], str(state)
    moves = {"[Call]" if hand.to_call else "[Check]": 1} | ({"[Fold]": 0} if 0 in theirs else {})
    move = rng.choice([*moves, *[next(iter(moves))] * 3])
    if ours and rng.random() < 0.25:
        total = rng.choice([ours[-1], *ours[:60]])
        moves[move := table.rules.env.wager(total)] = total + earlier
    play(table, move)
    state.apply_action(moves[move])


def blackjack(table, rng):
    """Our deck is endless, so OpenSpiel's single deck deals any card of the same rank."""
    env, data, results = table.rules.env, table.rules.data, []
    cards, draw = [*data["player_hand"], *data["dealer_hand"]], env._draw_card

    def noted():
        cards.append(draw())
        return cards[-1]

    env._draw_card = noted
    while table.to_move is not None:
        state = _dealt("blackjack", ())
        while not state.is_terminal():
            moves = numbered(state)
            if state.is_chance_node():
                rank = cards.pop(0)[:-1].replace("10", "T")
                state.apply_action(next(moves[name] for name in moves if name[1] == rank))
            else:
                assert table.legal_moves() == [f"[{name}]" for name in moves]
                play(table, f"[{(name := rng.choice([*moves]))}]")
                state.apply_action(moves[name])
        results += state.returns()
        assert [*data["results_summary"].values()] == [*map(results.count, (1, -1, 0))]
    assert not cards and table.rewards == [results.count(1) / len(results)]
    return len(results)


def game_2048(table, rng):
    data = table.rules.data
    state = _dealt(f"2048(max_tile={table.rules.env.target_tile})", ())

    def tiles():
        return [[*map(int, line.split())] for line in str(state).splitlines()]

    while True:
        while state.is_chance_node():
            row, column, tile = next(
                (row, column, tile)
                for row, (ours, theirs) in enumerate(zip(data["board"], tiles(), strict=True))
                for column, tile in enumerate(ours)
                if tile != theirs[column]
            )
            state.apply_action(
                numbered(state)[f"{tile} added to row {row + 1}, column {column + 1}"]
            )
        if state.is_terminal():
            break
        # OpenSpiel's list omits a slide that only merges a tile which the last move made.
        slides = [each for each in range(4) if str(state.child(each)) != str(state)]
        assert set(state.legal_actions()) <= set(slides)
        moves = {f"[{state.action_to_string(each).lower()}]": each for each in slides}
        assert (data["board"], sorted(table.legal_moves())) == (tiles(), sorted(moves))
        play(table, move := rng.choice([*moves]))
        state.apply_action(moves[move])
    assert data["score"] == state.player_return(0)
    assert (table.rewards == [1]) == (max(map(max, tiles())) == table.rules.env.target_tile)
    assert table.to_move is None
    return 1


def battleship(table, rng):
    """Our ships are placed at random, and OpenSpiel's players put theirs in the same places."""
    size, fleets = table.rules.env.grid_size, table.rules.data["board"]
    ships = [sorted(holding(fleets[seat], letter)) for letter in "ABSDP" for seat in (0, 1)]
    state = _dealt(
        f"battleship(board_width={size},board_height={size},ship_sizes=[5;4;3;3;2],"
        f"num_shots={size * size},allow_repeated_shots=false)",
        [
            size * size * (1 if row == ship[1][0] else 2) + row * size + column
            for ship in ships
            for row, column in ship[:1]
        ],
    )
    while not state.is_terminal():
        moves = {f"[{chr(ord('a') + n // size)}{n % size}]": n for n in state.legal_actions()}
        assert (table.to_move, table.legal_moves()) == (state.current_player(), [*moves])
        play(table, move := rng.choice([*moves]))
        state.apply_action(moves[move])
    assert table.rewards == signs(state.returns())
    return 1
