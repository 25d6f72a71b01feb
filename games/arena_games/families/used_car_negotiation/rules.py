import re

from arena_games import display as d
from arena_games.replies import Talk
from arena_games.rules.own import OwnRules, require
from arena_games.rules.places import rewards_by_place
from arena_games.steps import View
from arena_games.textarena_compat import random

_HIGHEST_PRICE = 1_000_000
_CARS = {
    "a nine-year-old hatchback with new tyres and a dented door": 6_000,
    "a six-year-old estate with a full service history and a worn clutch": 11_000,
    "a four-year-old electric runabout whose battery holds 88% of its charge": 14_000,
    "a twelve-year-old pickup with low mileage and some rust": 9_000,
    "a seven-year-old convertible with one owner and a leaking roof": 16_000,
    "a five-year-old van that has been used for deliveries": 12_000,
}
"""The cars that can be dealt, each with its guide price."""
_ROOM = {True: (2, 12), False: (8, 30)}
"""A side's limit, in percent past the guide price, by whether it has a good alternative."""


class UsedCarNegotiation(OwnRules):
    moves = {
        r"(?:counter[ -]?)?offer:? ?\$? ?(\d+)(?:\.00)?": "[Offer: {}]",
        r"accept(?: (?:the )?offer)?": "[Accept]",
        r"(?:reject|deny|decline)(?: (?:the )?offer)?": "[Reject]",
    }

    def deal(self) -> None:
        self.most_turns: int = 2 * self.game.options["max_rounds"]
        self.car, self.guide = random.choice([*_CARS.items()])
        self.sides = random.sample(["Buyer", "Seller"], 2)
        named = self.game.options.get("strong")
        self.strong = [side in named if named else random.random() < 0.5 for side in self.sides]
        self.limits = [
            self.guide + self._sign(seat) * self.guide * random.randint(*_ROOM[strong]) // 100
            for seat, strong in enumerate(self.strong)
        ]
        self.offers: list[list[int]] = []
        """The offers so far, each as a seat and a price."""
        self.is_open = False
        self.turns = 0

    def prompt(self, seat: int) -> str:
        buys, limit = self.sides[seat] == "Buyer", f"${self.limits[seat]:,}"
        brief = (
            f"You could get a similar car elsewhere for {limit}, so you gain whatever you pay "
            "under that."
            if buys
            else f"A dealer would pay you {limit}, so you gain whatever you get over that."
        )
        return (
            f"You are Player {seat}, the {self.sides[seat].lower()} of {self.car}. Its guide "
            f"price is ${self.guide:,}. {brief} The other side has a secret limit too, and a "
            "price exists at which you both gain.\n"
            f"You take turns, {self.most_turns // 2} each. Say what you like. [Offer: 9000] "
            "proposes a price in dollars, and [Accept] or [Reject] answers the other side's last "
            "offer, which lapses after your turn. If there is a deal, whoever gains more wins. "
            "No deal is a draw."
        )

    def spell(self, text: str) -> str | None:
        return super().spell(text.replace(",", ""))

    def talk(self) -> Talk:
        return Talk.MOVE_OPTIONAL

    def legal_moves(self) -> list[str] | None:
        return ["[Accept]", "[Reject]"] if self.is_open else None

    def play(self, seat: int, action: str) -> None:
        offer = re.search(r"\[Offer: (\d+)\]", action)
        require(
            self.is_open or not re.search(r"\[(Accept|Reject)\]", action),
            "There is no offer to answer.",
        )
        require(
            not offer or 0 < int(offer[1]) <= _HIGHEST_PRICE,
            f"A price is from 1 to {_HIGHEST_PRICE:,}.",
        )
        self.echo(action)
        self.turns, self.is_open = self.turns + 1, bool(offer)
        self.offers += [[seat, int(offer[1])]] if offer else []
        self.pass_to(seat + 1)
        if "[Accept]" in action:
            price = self.offers[-1][1]
            gains = [self._sign(each) * (self.limits[each] - price) for each in self.seats]
            told = "Player 0 gained {:,} and Player 1 gained {:,}.".format(*gains)
            self.finish(rewards_by_place(gains), f"The car was sold for ${price:,}. {told}")
        elif self.turns == self.most_turns:
            self.finish([0, 0], "There was no deal.")

    def board(self, seat: int) -> str:
        return f"Turn {self.turns + 1} of {self.most_turns}. {self._standing_offer()}"

    def roles(self) -> list[str]:
        return [*self.sides]

    def view(self, seat: int | None) -> View:
        return {
            "sides": [*self.sides],
            "guide": self.guide,
            "offers": [[*offer] for offer in self.offers],
            "turns_left": self.most_turns - self.turns,
            "limit": None if seat is None else self.limits[seat],
        }

    def display(self, seat: int | None) -> d.Display:
        facts: dict[str, object] = {
            "Turns played": (self.turns, self.most_turns),
            "Guide price": f"${self.guide:,}",
        }
        if seat is not None:
            facts[f"Limit, as the {self.sides[seat].lower()}"] = f"${self.limits[seat]:,}"
        return d.display(
            d.note(f"{self.car.capitalize()}.", "For sale"),
            d.tracks(facts),
            d.scores({"Side": self.sides}),
            d.note("Player {} offered ${:,}.".format(*self.offers[-1])) if self.is_open else None,
            d.form("Offer", "[Offer: {}]", d.number_field("Price in dollars", 1, _HIGHEST_PRICE)),
        )

    def _sign(self, seat: int) -> int:
        return 1 if self.sides[seat] == "Buyer" else -1

    def _standing_offer(self) -> str:
        if not self.is_open:
            return "No offer is on the table."
        return "The offer of Player {} is ${:,}.".format(*self.offers[-1])
