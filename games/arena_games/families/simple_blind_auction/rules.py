import re
from typing import Any

from arena_games import display as d
from arena_games.replies import Talk
from arena_games.rules.base import Rules
from arena_games.rules.messages import describe, echo, refuse
from arena_games.textarena_compat.ta.envs.SimpleBlindAuction.env import SimpleBlindAuctionEnv

_BID = re.compile(r"\[Bid on Item (-?\d+): (-?\d+)\]")
_LISTED_AMOUNTS = range(50, 501, 50)
_MORE_RULES = (
    "Only winning bids are paid, and nobody wins an item on a tie. Your bids together may not "
    "exceed your coins. To bid on nothing, reply [Pass].\n"
)


def _bids(action: str) -> list[tuple[int, int]]:
    return [(int(item), int(amount)) for item, amount in _BID.findall(action)]


class CorrectedAuctionEnv(SimpleBlindAuctionEnv):
    def step(self, action: str) -> Any:
        """Play a move, and refuse faulty bids before the library sees them.

        The library ends a seat's bidding even when it refuses the bids.
        """
        if self.state.game_state["phase"] == "bidding" and (fault := self._fault(action)):
            return refuse(self.state, fault)
        return super().step(action)

    def _fault(self, action: str) -> str | None:
        bids = _bids(action)
        if bids and "[Pass]" in action:
            return "Either bid or pass."
        if any(item not in range(self.num_items) for item, _ in bids):
            return f"The items are numbered from 0 to {self.num_items - 1}."
        if len(dict(bids)) < len(bids):
            return "Bid only once on each item."
        if any(amount < 1 for _, amount in bids):
            return "A bid is at least 1 coin."
        if sum(amount for _, amount in bids) > self.starting_capital:
            return f"Your bids come to more than your {self.starting_capital} coins."
        return None

    def _prompt(self, player_id: int, game_state: dict[str, Any]) -> str:
        return f"{super()._prompt(player_id, game_state)}{_MORE_RULES}"

    def _handle_bidding_action(self, player_id: int, action: str) -> None:
        """Store a seat's bids, and announce them in the same words as a pass.

        If a pass showed, the second bidder could buy everything for 1.
        """
        self.state.game_state["player_bids"][player_id] = dict(_bids(action))
        echo(self.state, action, to=player_id)
        describe(self.state, f"Player {player_id} has handed in a sealed envelope.")

    def _determine_auction_results(self) -> None:
        data = self.state.game_state
        for seat, bids in data["player_bids"].items():
            rival = data["player_bids"][1 - seat]
            won = [amount for item, amount in bids.items() if amount > rival.get(item, 0)]
            data["remaining_capital"][seat] -= sum(won)
        super()._determine_auction_results()


class BlindAuction(Rules):
    env_class = CorrectedAuctionEnv
    moves = {
        r"pass|no bids?": "[Pass]",
        r"bid (?:on )?(?:item ?)?(-?\d+)(?: ?[:,] ?| )\$?(-?\d+)(?: coins?)?": (
            "[Bid on Item {}: {}]"
        ),
    }
    several = True

    def talk(self) -> Talk:
        return Talk.ONLY if self.data["phase"] == "conversation" else Talk.NONE

    def legal_moves(self) -> list[str] | None:
        """Return a pass and single bids of round amounts, or None during talk.

        Other bids are valid.
        """
        if self.talk() is Talk.ONLY:
            return None
        bids = [
            f"[Bid on Item {item}: {amount}]"
            for item in range(self.env.num_items)
            for amount in _LISTED_AMOUNTS
            if amount <= self.env.starting_capital
        ]
        return ["[Pass]", *bids]

    def display(self, seat: int | None) -> d.Display:
        data, talking = self.data, self.talk() is Talk.ONLY
        items = list(enumerate(data["item_names"]))
        columns = {"Item": [f"{at}. {name}" for at, name in items]}
        for side in self.seats:
            if side == seat or self.state.done:
                columns[f"Worth to Player {side}"] = [
                    data["player_item_values"][side][at] for at, _ in items
                ]
                if data["bidding_done"][side]:
                    columns[f"Player {side}'s bid"] = [
                        data["player_bids"][side].get(at, "") for at, _ in items
                    ]
        coins = self.env.starting_capital
        fields = [d.number_field(f"Item {at}", 1, coins) for at, _ in items]
        return d.display(
            d.tracks({"Now": "Talk" if talking else "Sealed bids", "Coins to spend": coins}),
            d.table(columns, zip(*columns.values(), strict=True)),
            None if talking else d.form("Bid", "{}", *fields, each="[Bid on {label}: {value}] "),
            picks={r"\[Bid.*": []},
        )
