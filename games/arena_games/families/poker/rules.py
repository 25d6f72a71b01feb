import copy

from arena_games.families.poker.env import HoldemEnv
from arena_games.rules.base import Rules
from arena_games.steps import View

_CHIPS = r" ?:? ?\$?(-?\d+)(?:\.0+)?(?: chips?)?"


class Poker(Rules):
    env_class = HoldemEnv
    idle_moves = ("[Check]",)
    moves = {
        r"fold": "[Fold]",
        r"check": "[Check]",
        rf"call(?:{_CHIPS})?(?: all[ -]?in)?": "[Call]",
        r"all[ -]?in": "[All-in]",
        rf"(?:bet|raise to){_CHIPS}": "[Bet {}]",
        rf"raise(?: by)?{_CHIPS}": "[Raise {}]",
        # A bet or raise with no amount is read as 0, so that the refusal names the minimum.
        r"bet": "[Bet 0]",
        r"raise": "[Raise 0]",
    }
    plays_on = True

    def spell(self, text: str) -> str | None:
        return super().spell(text.replace(",", ""))

    def legal_moves(self) -> list[str]:
        """Return the moves, with only four bet sizes: the least, half pot, pot and all-in."""
        hand = self.env.hand
        moves = ["[Fold]", "[Call]"] if hand.to_call else ["[Check]"]
        if limits := hand.bet_limits():
            least, most = limits
            pot = hand.pot + hand.to_call
            totals = {least, hand.current_bet + pot // 2, hand.current_bet + pot, most}
            moves += [self.env.wager(total) for total in sorted(totals) if least <= total <= most]
        return moves

    def view(self, seat: int | None) -> View:
        """Return the table as this seat sees it.

        `bet_limits` bound the N of [Bet N], which is the total bet of the seat on turn.
        """
        env, hand = self.env, self.env.hand
        bets, limits = hand.bets, hand.bet_limits()
        return {
            "hand_number": env.hand_number,
            "hands": env.num_rounds,
            "street": hand.street,
            "board": list(hand.board),
            "pot": hand.pot,
            "button": env.button,
            "blinds": [env.small_blind, env.big_blind],
            "blind_seats": hand.blind_seats,
            "stacks": env.stacks(),
            "bets": [bets.get(each, 0) for each in self.seats],
            "status": [env.status(each) for each in self.seats],
            "current_bet": hand.current_bet,
            "to_call": hand.to_call,
            "bet_limits": {"min": limits[0], "max": limits[1]} if limits else None,
            "last_hand": copy.deepcopy(env.last_hand),
            "hand": list(hand.holes[seat]) if seat in hand.holes else None,
        }

    def is_eliminated(self, seat: int) -> bool:
        return seat in self.env.exits

    def rewards_at_cap(self) -> list[float]:
        return list(self.env.standings())
